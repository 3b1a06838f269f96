//! Oversized input, paths that escape the pack, and I/O failures must neither crash shadebox nor damage a user's files.

mod common;
#[path = "fuzz/targets.rs"]
mod targets;

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::os::unix::fs::{FileTypeExt, symlink};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::Command;

use common::{CommandOutput, create_temp_directory, run_shadebox};
use shadebox::base::image::Image;
use walkdir::WalkDir;
use zip::write::SimpleFileOptions;

const SHADEBOX: &str = env!("CARGO_BIN_EXE_shadebox");
const RENDER_ARGUMENTS: &str = "render . -o out.png --size 64x64 --distance 1 --jobs 2";
const NOISE_SHADER: &str = "#version 120\nuniform sampler2D noisetex;\n\
    void main() { gl_FragColor = texture2D(noisetex, gl_FragCoord.xy / 256.0); }";

/// Runs the shell command `setup`, such as a `ulimit`, and then the binary with `arguments`, in `directory`.
fn run_with_setup(setup: &str, directory: &Path, arguments: &str) -> CommandOutput {
    common::run_command(Command::new("bash").current_dir(directory).args([
        "-c",
        &format!("{setup}; exec \"$0\" {arguments}"),
        SHADEBOX,
    ]))
}

fn list_files(directory: &Path) -> BTreeSet<String> {
    let files = WalkDir::new(directory).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    files.map(|entry| entry.path().strip_prefix(directory).unwrap().display().to_string()).collect()
}

/// Concatenates `format_item(index)` for each index below `count`.
fn concat_indexed(count: usize, format_item: impl Fn(usize) -> String) -> String {
    (0..count).map(format_item).collect()
}

fn create_zip(path: &Path, entries: &[(&str, &str)]) -> zip::ZipWriter<fs::File> {
    let mut zip = zip::ZipWriter::new(fs::File::create(path).unwrap());
    for (name, text) in entries {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip
}

#[track_caller]
fn assert_rejected(files: &[(&str, String)], arguments: &str, expected_message: &str) {
    let files = files.iter().map(|(path, text)| (format!("shaders/{path}"), text));
    let files: Vec<_> = files.collect();
    let directory = create_temp_directory(&files.iter().map(|(path, text)| (path.as_str(), text)).collect::<Vec<_>>());
    let start = std::time::Instant::now();
    let run = run_with_setup("ulimit -v 4000000", directory.path(), arguments);
    println!("{:.2} s: {expected_message}", start.elapsed().as_secs_f32());
    assert_eq!(run.exit_code, Some(1), "{expected_message}: {:.2000}", run.stderr);
    assert!(run.stderr.contains(expected_message), "{expected_message}: {:.2000}", run.stderr);
}

#[test]
fn stage_that_exceeds_a_limit_is_rejected() {
    let wrap_in_main = |body: String| format!("void main() {{ float a = 1.0; {body} }}");
    let define_doubling_macros =
        |levels| concat_indexed(levels, |level| format!("#define M{level} M{0} M{0}\n", level + 1));
    let read_variables = |count| wrap_in_main(concat_indexed(count, |index| format!("a += v{index};")));
    for (text, expected_message) in [
        (define_doubling_macros(40) + "M0", "4000000 tokens"),
        (format!("{}#define M18 {}\nM0", define_doubling_macros(18), "x".repeat(100_000)), "16 MiB"),
        (format!("#define S(x) #x\n#define T(x) S(x x)\n{}a{}", "T(".repeat(60), ")".repeat(60)), "4000000 tokens"),
        (wrap_in_main(format!("a = {}a{};", "(".repeat(50_000), ")".repeat(50_000))), "brackets nest deeper"),
        (wrap_in_main(format!("a = a{};", " + a".repeat(50_000))), "chains more"),
        (wrap_in_main("if (a > 1.0) { a = 2.0; } else ".repeat(5000) + ";"), "chains more"),
        (concat_indexed(300, |index| format!("in float v{index};")) + &read_variables(300), "256 inputs and outputs"),
        (concat_indexed(5000, |index| format!("uniform float v{index};")) + &read_variables(5000), "4096 uniforms"),
        (" ".repeat(17 << 20), "larger than the limit of 16 MiB"),
    ] {
        assert_rejected(&[("final.fsh", format!("#version 330\n{text}"))], "expand . --jobs 2", expected_message);
    }
}

#[test]
fn driver_accepts_a_stage_just_within_the_limits() {
    let operator_chain = " + a".repeat(3990);
    let nested_calls = format!("{}a{}", "sin(".repeat(195), ")".repeat(195));
    let branches = concat_indexed(500, |index| format!("if (a > {index}.0) {{ a = 0.5; }} else "));
    let text = format!(
        "#version 120\nvoid main() {{ float a = gl_FragCoord.x; a = a{operator_chain}; a = {nested_calls}; \
         {branches}; gl_FragColor = vec4(a); }}"
    );
    let run = run_with_setup(":", create_temp_directory(&[("shaders/final.fsh", text)]).path(), RENDER_ARGUMENTS);
    assert_eq!(run.exit_code, Some(0), "{}", run.stderr);
}

#[test]
fn pack_that_exceeds_a_limit_is_rejected() {
    let format_includes = |count| concat_indexed(count, |index| format!("#include \"{index}\"\n"));
    assert_rejected(&[("final.fsh", format_includes(60_000))], "expand .", "50000 files");
    let large_files = ["0", "1", "2", "3", "4"].map(|name| (name, " ".repeat(15 << 20)));
    assert_rejected(&[&large_files[..], &[("final.fsh", format_includes(5))]].concat(), "expand .", "64 MiB");

    // The text of a file that is included from inside a comment counts toward the token limit.
    let names: Vec<_> = (1..100).map(|index| format!("composite{index}.fsh")).collect();
    let mut passes: Vec<_> = names.iter().map(|name| (name.as_str(), "/*\n#include \"a\"\n*/".to_owned())).collect();
    passes.push(("a", " ".repeat(3_000_000)));
    assert_rejected(&passes, "expand . --jobs 2", "40000000 tokens");
}

#[test]
fn resources_that_exceed_a_limit_are_rejected_at_their_line() {
    let images = concat_indexed(5, |index| {
        format!("image.i{index} = s{index} RGBA RGBA16 UNSIGNED_SHORT false false 16000 16000\n")
    });
    let sampler_code =
        concat_indexed(5, |index| format!("uniform sampler2D s{index};")) + "void main() { s0; s1; s2; s3; s4; }";
    let custom_textures = concat_indexed(300, |index| format!("customTexture.a{index} = minecraft:a\n"));
    let custom_uniforms = concat_indexed(20_000, |index| format!("uniform.int.a{index} = 1\n"));
    let compute = "#version 430\nconst ivec3 workGroups = ivec3(65535, 65535, 65535);\nvoid main() {}";
    for (path, text, properties, expected_message) in [
        ("final.fsh", NOISE_SHADER, "bufferObject.0 = 99999999999", "shaders.properties:2"),
        ("final.fsh", NOISE_SHADER, "bufferObject.0 = 9999999 true 1.0 1.0", "limit is below 2 GiB"),
        ("final.fsh", &format!("#version 330\n{sampler_code}"), &images, "limit of 8 GiB"),
        ("final.fsh", &format!("{NOISE_SHADER}\nconst int noiseTextureResolution = 1000000;"), "", "final.fsh:4"),
        ("final.fsh", NOISE_SHADER, &custom_textures, "256 textures"),
        ("composite.csh", compute, "", "composite.csh:2"),
        ("final.fsh", NOISE_SHADER, &custom_uniforms, "10000 keys"),
    ] {
        let properties = format!("iris.features.optional = SSBO CUSTOM_IMAGES\n{properties}");
        let files = [(path, text.to_owned()), ("shaders.properties", properties)];
        assert_rejected(&files, RENDER_ARGUMENTS, expected_message);
    }
}

#[test]
fn png_whose_decoded_size_exceeds_the_limit_is_not_decoded() {
    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, 16384, 16384);
    encoder.set_depth(png::BitDepth::One);
    drop(encoder.write_header().unwrap());
    let directory = create_temp_directory(&[
        ("shaders/final.fsh", NOISE_SHADER.as_bytes()),
        ("shaders/shaders.properties", b"texture.noise = a.png"),
        ("shaders/a.png", &png),
    ]);
    let run = run_with_setup("ulimit -v 4000000", directory.path(), RENDER_ARGUMENTS);
    assert!(run.exit_code == Some(1) && run.stderr.contains("limit of 1 GiB"), "{}", run.stderr);
}

#[test]
fn pathological_input_does_not_take_quadratic_time() {
    for text in [
        "/*DRAWBUFFERS:".repeat(50_000),
        "/*DRAWBUFFERS:\n".repeat(50_000),
        format!("#define A {}", "\"".repeat(300_000)),
        format!("// {}", "#include".repeat(30_000)),
        format!("void main() {{ {} }}", "struct ".repeat(100_000)),
        "#error no\n".repeat(50_000),
    ] {
        let run = run_with_setup(
            "ulimit -v 4000000 -t 20",
            create_temp_directory(&[("shaders/final.fsh", text)]).path(),
            "expand . -o out --jobs 2",
        );
        assert_eq!(run.exit_code, Some(0), "{:.2000}", run.stderr);
    }
}

#[test]
fn symbolic_links_cannot_escape_a_pack() {
    let raw_texture = "texture.noise = lib/secret TEXTURE_2D R8 2 2 RED UNSIGNED_BYTE";
    for (link, target, stage, properties) in [
        ("shaders/lib", "", "#include \"lib/secret\"", ""),
        ("shaders/lib", "", NOISE_SHADER, raw_texture),
        ("shaders/lib", "", NOISE_SHADER, "iris.features.optional = SSBO\nbufferObject.0 = 4 lib/secret"),
        ("shaders/composite.fsh", "secret", NOISE_SHADER, ""),
        ("shaders/block.properties", "secret", NOISE_SHADER, ""),
        ("scene.toml", "secret", NOISE_SHADER, ""),
    ] {
        let outside = create_temp_directory(&[("secret", "hidden words")]);
        let directory =
            create_temp_directory(&[("shaders/final.fsh", stage), ("shaders/shaders.properties", properties)]);
        symlink(outside.path().join(target), directory.path().join(link)).unwrap();
        let run = run_with_setup(":", directory.path(), RENDER_ARGUMENTS);
        assert!(run.stderr.contains("outside the pack") && !run.stderr.contains("hidden"), "{link}: {}", run.stderr);
        assert!(matches!(run.exit_code, Some(1 | 2)));
    }
    let outside = create_temp_directory(&[("final.fsh", NOISE_SHADER)]);
    let directory = tempfile::tempdir().unwrap();
    symlink(outside.path(), directory.path().join("shaders")).unwrap();
    assert!(run_with_setup(":", directory.path(), "expand .").stderr.contains("`shaders` is a symbolic link"));
}

#[test]
fn zip_entries_cannot_escape_a_pack() {
    let directory = create_temp_directory(&[("secret", "float hidden;")]);
    let secret = directory.path().join("secret");
    let entries = [
        ("shaders/final.fsh", "#version 120\n#include \"link\""),
        ("../shaders/composite.fsh", NOISE_SHADER),
        ("shaders/../../world0/final.fsh", NOISE_SHADER),
    ];
    let mut zip = create_zip(&directory.path().join("pack.zip"), &entries);
    zip.add_symlink("shaders/link", secret.to_str().unwrap(), SimpleFileOptions::default()).unwrap();
    zip.finish().unwrap();
    // A directory name in `dimension.properties` must not redirect the output either.
    let entries = [
        ("shaders/dimension.properties", "dimension.../.. = *\ndimension... = minecraft:overworld"),
        ("final.fsh", NOISE_SHADER),
        ("shaders/final.fsh", NOISE_SHADER),
    ];
    create_zip(&directory.path().join("up.zip"), &entries).finish().unwrap();
    for pack in ["pack.zip", "up.zip"] {
        run_shadebox(directory.path(), &["expand", pack, "-o", "deep/out"]);
        assert_eq!(
            list_files(directory.path()),
            ["deep/out/final.fsh", "pack.zip", "secret", "up.zip"].map(str::to_owned).into()
        );
        assert!(!fs::read_to_string(directory.path().join("deep/out/final.fsh")).unwrap().contains("hidden"));
    }
}

#[test]
fn failed_write_preserves_the_old_file_and_leaves_no_temporary_file() {
    let directory = create_temp_directory(&[("shaders/final.fsh", NOISE_SHADER), ("out.png", "old")]);
    let original_files = list_files(directory.path());
    let run = run_with_setup("export MESA_SHADER_CACHE_DISABLE=true; ulimit -f 1", directory.path(), RENDER_ARGUMENTS);
    assert!(
        run.exit_code == Some(2) && run.stderr.contains("cannot write `out.png`"),
        "{:?} {}",
        run.exit_code,
        run.stderr
    );
    assert_eq!(list_files(directory.path()), original_files);
    assert_eq!(fs::read(directory.path().join("out.png")).unwrap(), b"old");
}

#[test]
fn named_pipe_is_written_to_and_not_replaced() {
    let directory = create_temp_directory(&[("shaders/final.fsh", NOISE_SHADER)]);
    let run = run_with_setup("mkfifo out.png; { timeout 60 cat out.png > copy & }", directory.path(), RENDER_ARGUMENTS);
    assert_eq!(run.exit_code, Some(0), "{}", run.stderr);
    assert!(fs::metadata(directory.path().join("out.png")).unwrap().file_type().is_fifo());
    assert_eq!(Image::from_png(&fs::read(directory.path().join("copy")).unwrap()).unwrap().width, 64);
}

#[test]
fn concurrent_runs_and_a_corrupt_driver_cache_produce_the_same_image() {
    let directory = create_temp_directory(&[("shaders/final.fsh", NOISE_SHADER)]);
    let cache = tempfile::tempdir().unwrap();
    let setup = format!("unset MESA_SHADER_CACHE_DISABLE; export MESA_SHADER_CACHE_DIR={}", cache.path().display());
    let render = || {
        let run = run_with_setup(&setup, directory.path(), RENDER_ARGUMENTS);
        assert_eq!(run.exit_code, Some(0), "{}", run.stderr);
        Image::from_png(&fs::read(directory.path().join("out.png")).unwrap()).unwrap()
    };
    let (first, second) = std::thread::scope(|scope| {
        let thread = scope.spawn(render);
        (render(), thread.join().unwrap())
    });
    assert!(first == second);
    assert_eq!(list_files(directory.path()).len(), 2);

    let entries = list_files(cache.path());
    assert!(entries.len() > 1, "nothing was cached");
    for (index, entry) in entries.iter().enumerate() {
        let mut bytes = fs::read(cache.path().join(entry)).unwrap();
        let midpoint = bytes.len() / 2;
        if index % 2 == 0 {
            bytes.truncate(midpoint)
        } else {
            bytes[midpoint..].fill(0x55)
        }
        fs::write(cache.path().join(entry), bytes).unwrap();
    }
    assert!(render() == first);
}

#[test]
fn sigint_during_a_write_leaves_only_complete_files() {
    let text = format!("#version 120\nvoid main() {{ float {}; }}", "a".repeat(500_000));
    let names: Vec<_> = (1..100).map(|index| format!("shaders/composite{index}.fsh")).collect();
    let stages = names.iter().map(|name| (name.as_str(), "#include \"a\""));
    let directory = create_temp_directory(&stages.chain([("shaders/a", text.as_str())]).collect::<Vec<_>>());
    let output_directory = directory.path().join("out");
    // The shell's built-in `kill` and globbing are fast enough to observe a temporary file, but not on every attempt.
    let script = "(until compgen -G 'out/.tmp*' >/dev/null; do kill -0 $$ || exit; done; kill -INT $$) 2>/dev/null &\n\
        exec \"$0\" expand . -o out --jobs 2";
    let try_interrupt = |_| {
        let _ = fs::remove_dir_all(&output_directory);
        let status =
            Command::new("bash").current_dir(directory.path()).args(["-c", script, SHADEBOX]).status().unwrap();
        for name in list_files(&output_directory) {
            assert!(name.ends_with(".fsh"), "{name}");
            assert!(fs::read(output_directory.join(&name)).unwrap().ends_with(b"}\n"), "{name}");
        }
        status.signal() == Some(2)
    };
    assert!((0..20).any(try_interrupt));
}

#[test]
fn saved_fuzz_inputs_pass() {
    let inputs = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fuzz/inputs");
    let names = list_files(&inputs);
    assert!(!names.is_empty());
    for name in names {
        println!("{name}");
        targets::find_target(name.split('/').next().unwrap())(&fs::read(inputs.join(&name)).unwrap());
    }
}
