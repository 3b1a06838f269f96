//! Measures `expand` and `check` on each pack and on a pack ten times its size: `scripts/bench scale [PACK...]`.
//!
//! The large pack has ten copies of every source file, full-screen pass and geometry program. Scene objects use the
//! copies of the geometry programs. Each copy has different text, so no cached result is shared between copies.

mod common;

use std::error::Error;
use std::path::Path;
use std::process::Command;

use regex::{Captures, Regex};
use shadebox::base::vfs::{decode_text, write_atomically};
use shadebox::glsl::ROOT;
use shadebox::minecraft::ProgramGroup;
use shadebox::pack::{Environment, OptionValues, Pack};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const COPY_COUNT: usize = 10;

fn main() -> Result<()> {
    common::print_table_header(&["Pack", "Command", "Time", "Time at 10× size", "Memory", "Memory at 10× size"]);
    for pack_path in common::get_arguments() {
        let temp_directory = tempfile::tempdir()?;
        let [small_pack, large_pack, output_directory] =
            ["small", "large", "out"].map(|name| temp_directory.path().join(name));
        write_scaled_pack(Path::new(&pack_path), &small_pack, 1)?;
        write_scaled_pack(Path::new(&pack_path), &large_pack, COPY_COUNT)?;
        for arguments in [&["expand", "-o", &*output_directory.to_string_lossy()][..], &["check"]] {
            let [small_time, small_memory] = measure_resource_usage(arguments, &small_pack)?;
            let [large_time, large_memory] = measure_resource_usage(arguments, &large_pack)?;
            println!(
                "| {} | `{}` | {small_time:.2} s | {large_time:.2} s ({:.1}×) \
                 | {small_memory:.0} MB | {large_memory:.0} MB ({:.1}×) |",
                common::get_pack_name(&pack_path),
                arguments[0],
                large_time / small_time,
                large_memory / small_memory,
            );
        }
    }
    Ok(())
}

/// Writes a pack to `output_directory` that has `copy_count` copies of the overworld graphics programs of the pack at
/// `original_path`.
fn write_scaled_pack(original_path: &Path, output_directory: &Path, copy_count: usize) -> Result<()> {
    let pack = Pack::load(shadebox::pack::open_pack(original_path)?, Environment::default(), &[])?;
    let configured_pack = pack.configure(OptionValues::new());
    let programs: Vec<_> = configured_pack
        .iter_enabled_programs(pack.get_program_directory(Default::default()))
        .filter(|program| !program.is_compute())
        .collect();
    let absolute_include_pattern = Regex::new(r#"(#include\s*")/"#)?;
    let main_pattern = Regex::new(r"void\s+main\s*\(\s*\)\s*\{")?;
    let write_source =
        |path: String, text: &str| write_atomically(&output_directory.join(ROOT).join(path), text.as_bytes());
    let mut pass_names = [ProgramGroup::Composite, ProgramGroup::Deferred, ProgramGroup::Prepare]
        .into_iter()
        .flat_map(ProgramGroup::list_pass_names);
    let mut scene_toml = String::new();
    for copy_index in 0..copy_count {
        for source in configured_pack.sources.iter() {
            let text = absolute_include_pattern.replace_all(&source.text, format!("${{1}}/{copy_index}/"));
            let text = main_pattern
                .replace_all(&text, |captures: &Captures<'_>| format!("{} int copy{copy_index} = 0;", &captures[0]));
            write_source(format!("{copy_index}/{}", source.path), &text)?;
        }
        for program in &programs {
            let name = if program.group.draws_geometry() {
                let name = format!("gbuffers_{copy_index}_{}", program.name);
                scene_toml += &format!("[[object]]\nmesh = 'quad'\nprogram = '{name}'\n");
                name
            } else {
                pass_names.next().ok_or("the scaled pack has more full-screen passes than there are pass names")?
            };
            for (stage, path) in &program.stages {
                write_source(
                    format!("{name}.{}", stage.get_file_extension()),
                    &format!("#include \"/{copy_index}/{path}\"\n"),
                )?;
            }
        }
    }
    Ok(write_atomically(&output_directory.join("scene.toml"), scene_toml.as_bytes())?)
}

/// Runs shadebox under GNU `time`. Returns the total CPU seconds of the process and its workers, and the peak memory of
/// the largest of them in MB.
fn measure_resource_usage(arguments: &[&str], pack_path: &Path) -> Result<[f64; 2]> {
    let output = Command::new("time")
        .args(["-f", "%U %S %M", env!("CARGO_BIN_EXE_shadebox")])
        .args(arguments)
        .arg(pack_path)
        .output()?;
    let stderr = decode_text(&output.stderr);
    let fields: Vec<f64> = stderr.lines().last().unwrap_or_default().split(' ').flat_map(str::parse).collect();
    match fields[..] {
        [user_time, system_time, kilobytes] if output.status.success() => {
            Ok([user_time + system_time, kilobytes * 1024.0 / 1e6])
        }
        _ => Err(stderr.into()),
    }
}
