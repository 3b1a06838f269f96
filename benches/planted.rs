//! Injects errors at random reachable lines, one at a time, and counts those whose first diagnostic has the right file
//! and line: `scripts/bench planted [PACK...]`. It fails if any location is wrong.
//!
//! `$FAULTS` is the number of errors to inject, and `$SEED` is the random seed.

mod common;

use std::error::Error;
use std::process::ExitCode;

use regex::Regex;
use shadebox::base::diagnostic::{Code, Place};
use shadebox::gl::Device;
use shadebox::glsl::ROOT;
use shadebox::plan::{self, Program};
use shadebox::project::Request;
use shadebox::render::compile;

const FLOAT_LITERAL: &str = r"\b[0-9]+\.[0-9]+\b";
const TRAILING_SEMICOLON: &str = r";\s*$";
/// Matches only a complete statement. In a multi-line statement, an extra `)` closes a bracket from an earlier line, so
/// the edited line itself is valid.
const ASSIGNMENT: &str = r"^(.*[^(,]) = ([^=]*);\s*$";
/// The name of each kind of error, the pattern that it matches in a line, and the replacement.
const MUTATIONS: [(&str, &str, &str); 10] = [
    ("undeclared name", FLOAT_LITERAL, "injectedName"),
    ("unknown function", FLOAT_LITERAL, "injectedCall($0)"),
    ("bad operand", FLOAT_LITERAL, "($0 * true)"),
    ("bad swizzle", FLOAT_LITERAL, "vec2($0).z"),
    ("stray operator", FLOAT_LITERAL, "$0 + * 2.0"),
    ("extra bracket", ASSIGNMENT, "$1 = $2);"),
    ("unclosed bracket", ASSIGNMENT, "$1 = ($2;"),
    ("wrong type", r"^\s+(float|vec[234]) \w+ = .*;\s*$", "$0 int injectedInt = vec3(1.0);"),
    ("missing semicolon", TRAILING_SEMICOLON, ""),
    ("missing include", "^", "#include \"injected.glsl\"\n"),
];

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let pack_paths = common::get_arguments();
    let parse_variable = |name, default| std::env::var(name).map_or(Ok(default), |value| value.parse::<usize>());
    let target_count = parse_variable("FAULTS", 100)?;
    let mut rng = fastrand::Rng::with_seed(parse_variable("SEED", 1)? as u64);
    let device = Device::open(1)?;
    let context = device.make_current(0)?;
    let mut injected_count = 0;
    let mut mislocated_count = 0;
    common::print_table_header(&["Pack", "Injected errors", "Reported at the right line"]);
    for (pack_number, pack_path) in (1..).zip(&pack_paths) {
        let request = Request { pack: pack_path.into(), ..Request::default() };
        let (files, scene) = request.open()?;
        let pack = request.load_pack(files, &scene, device.driver())?;
        let mut configured_pack = request.configure(&pack)?;
        let directory = pack.get_program_directory(scene.dimension);
        let original_sources = configured_pack.sources.clone();
        let programs: Vec<_> = configured_pack
            .iter_enabled_programs(directory)
            .map(|program_files| plan::translate_program(&configured_pack, directory, program_files))
            .collect();
        let previous_injected_count = injected_count;
        let previous_mislocated_count = mislocated_count;
        while injected_count < target_count * pack_number / pack_paths.len() {
            let program = rng.choice(&programs).ok_or("the pack has no programs")?;
            let (kind, pattern, replacement) = MUTATIONS[injected_count % MUTATIONS.len()];
            let location = choose_reachable_line(program, &mut rng);
            let pattern = Regex::new(pattern)?;
            let code = location.excerpt.split("//").next().unwrap_or_default();
            let path = &location.file[ROOT.len() + 1..];
            let Ok(source) = original_sources.get(path) else { continue };
            if !pattern.is_match(code) || code.contains("/*") || code.contains(['#', '\\']) {
                continue;
            }
            let mut lines: Vec<_> = source.text.lines().collect();
            let mutated_line = pattern.replace(code, replacement);
            lines[location.line as usize - 1] = &mutated_line;
            configured_pack.sources = original_sources.clone();
            configured_pack.sources.replace(path, lines.join("\n"));
            let mutated_program = plan::translate_program(&configured_pack, directory, &program.files);
            let errors = match mutated_program.translation.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
                Some(error) => Some(vec![error.clone()]),
                // The mutation is in a macro argument that is not expanded, or in an unused declarator.
                None if compile::get_program_text(&mutated_program) == compile::get_program_text(program) => continue,
                None => compile::compile_group(&context, device.driver(), &[&mutated_program]).err(),
            };
            // Some mutations produce valid code, such as removing the `;` of an empty statement.
            let Some(errors) = errors else {
                eprintln!("still valid: {kind} at {location}: {}", mutated_line.trim());
                continue;
            };
            injected_count += 1;
            let is_located = |actual: &Place| actual.file == location.file && actual.line == location.line;
            if !errors[0].place.as_ref().is_some_and(is_located) {
                mislocated_count += 1;
                eprintln!("wrong location: {kind} at {location}: {}\n  reported: {}", mutated_line.trim(), errors[0]);
            }
        }
        let pack_injected_count = injected_count - previous_injected_count;
        let pack_located_count = pack_injected_count - (mislocated_count - previous_mislocated_count);
        let pack_name = pack_path.rsplit('/').next().unwrap_or(pack_path);
        println!("| {pack_name} | {pack_injected_count} | {pack_located_count} |");
    }
    Ok(if mislocated_count == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Returns the location of a random source line that remains in a translated stage of `program`.
fn choose_reachable_line(program: &Program, rng: &mut fastrand::Rng) -> Place {
    let shader = rng
        .choice(&program.translation.shaders)
        .expect("the unmodified program has no errors")
        .with_source_line_breaks();
    let line = rng.u32(1..=shader.text.lines().count() as u32);
    shader.locate(Code::Compile.error(""), Some(line)).place.expect("each emitted line has a source location")
}
