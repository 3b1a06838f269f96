//! Tests `Reloader`, and compares its reloads with initial loads.

use std::fs;
use std::process::Command;
use std::sync::{Arc, Mutex, mpsc};

use glam::UVec2;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use shadebox::base::diagnostic::Result;
use shadebox::base::progress::Progress;
use shadebox::gl::Device;
use shadebox::gpu_types::Value;
use shadebox::project::Request;
use shadebox::reload::{LoadedPack, Reloader};
use shadebox::render::{Renderer, compile};

use super::*;

const SIZE: UVec2 = UVec2::new(8, 8);

impl Workspace {
    fn create_request(&self) -> Request {
        Request { pack: self.resolve_path(""), ..Request::default() }
    }

    fn load_pack(&self, reloader: &mut Reloader) -> Result<LoadedPack> {
        reloader.load(&self.create_request(), SIZE, None, &())
    }
}

fn open_device() -> Arc<Device> {
    Arc::new(Device::open(2).unwrap())
}

/// Compiles and commits the exact programs, if the last load has promoted literals. Returns the exact renderer and the
/// labels of the compiled programs.
fn compile_exact_programs(reloader: &mut Reloader) -> Option<(Renderer, Vec<String>)> {
    let mut renderer = reloader.create_exact_renderer()?;
    let compiled_labels = renderer.prepare_programs(&renderer.world().get_initial_input(), &()).unwrap();
    reloader.commit_exact_programs(&renderer);
    Some((renderer, compiled_labels))
}

fn render_pixels(renderer: &mut Renderer) -> Vec<[u8; 4]> {
    renderer.render_frames(2, None, &()).unwrap();
    renderer.read_output_image().unwrap().pixels
}

/// The edited program is compiled in another context than the other object's program, and its old version is deleted.
#[test]
fn objects_keep_their_draw_order_when_their_programs_are_replaced() {
    let workspace = Workspace::new();
    let mut reloader = Reloader::new(open_device()).with_literal_promotion();
    let format_object = |name| format!("[[object]]\nmesh = 'quad'\ncull = false\nprogram = 'gbuffers_{name}'\n");
    workspace.write_file("scene.toml", ["a", "b", "a"].map(format_object).concat());
    workspace
        .write_file(PROPERTIES_PATH, "blend.gbuffers_b = ZERO SRC_COLOR ONE ZERO\nblend.gbuffers_a = ONE ONE ONE ZERO");
    fs::remove_file(workspace.resolve_path("shaders/composite.fsh")).unwrap();
    let write_program = |name: &str, red: &str| {
        let create_shader = |code: &str| format!("#version 120\nvoid main() {{ {code}; }}");
        workspace.write_file(
            &format!("shaders/gbuffers_{name}.vsh"),
            create_shader("gl_Position = vec4(gl_Vertex.xy * 9.0, 0, 1)"),
        );
        workspace.write_file(
            &format!("shaders/gbuffers_{name}.fsh"),
            create_shader(&format!("gl_FragData[0] = vec4({red}, 0, 0, 1)")),
        );
    };
    // The second object multiplies the framebuffer by zero, so only the third object contributes to the image.
    write_program("b", "0.0");
    for (name, red, expected) in [("a", "0.2", 51), ("a", "0.4", 102), ("a", "abs(0.6)", 153), ("b", "sin(0.0)", 153)] {
        write_program(name, red);
        let mut renderer = workspace.load_pack(&mut reloader).unwrap().renderer;
        assert_eq!(render_pixels(&mut renderer)[0][0], expected, "{name}: {red}");
    }
}

#[test]
fn reload_preserves_the_clock_and_history_and_reruns_setup_only_if_it_changed() {
    let workspace = Workspace::new();
    let mut reloader = Reloader::new(open_device()).with_literal_promotion();
    let header = "#version 430 compatibility\nlayout(std430, binding = 0) buffer Counter { uint count; };\n";
    let create_compute = |code: &str| {
        format!(
            "{header}layout(local_size_x = 1) in;\nconst ivec3 workGroups = ivec3(1, 1, 1);\nvoid main() {{ {code} }}"
        )
    };
    workspace.write_file(
        PROPERTIES_PATH,
        "iris.features.required = SSBO\nbufferObject.0 = 4\nuniform.int.doubledFrame = frameCounter * 2",
    );
    workspace.write_file("shaders/setup.csh", create_compute("count += 100u;"));
    workspace.write_file("shaders/composite.csh", create_compute("count++;"));
    workspace.write_file("shaders/final.fsh", format!("{header}void main() {{ gl_FragColor = vec4(count) / 255.0; }}"));

    let draw_frame = |renderer: &mut Renderer| {
        renderer.draw_frame(&renderer.world().get_initial_input(), 0.1, |_| {}).unwrap();
        let uniform = renderer.get_uniform_values().into_iter().find(|(name, _)| name == "doubledFrame");
        let Some((_, Value::Int(doubled_frame))) = uniform else { panic!("the custom uniform is missing") };
        (renderer.read_output_image().unwrap().pixels[0][0], doubled_frame)
    };
    let mut reload = |previous: Renderer| {
        let mut renderer = workspace.load_pack(&mut reloader).unwrap().renderer;
        renderer.continue_from(previous);
        renderer
    };
    let mut renderer = reload(Renderer::load(|| Ok(open_device()), &workspace.create_request(), SIZE).unwrap());
    let (count, initial_value) = draw_frame(&mut renderer);
    assert_eq!((count, draw_frame(&mut renderer)), (101, (102, initial_value + 2)));

    workspace.write_file("shaders/composite.csh", create_compute("count += 10u;"));
    renderer = reload(renderer);
    assert_eq!(draw_frame(&mut renderer), (112, initial_value + 4));
    workspace.write_file("shaders/setup.csh", create_compute("count += 50u;"));
    renderer = reload(renderer);
    assert_eq!(draw_frame(&mut renderer), (60, initial_value + 6));
    renderer.reset_history();
    assert_eq!(draw_frame(&mut renderer), (60, initial_value));
}

#[test]
fn last_successful_renderer_draws_while_another_thread_compiles() {
    /// Blocks the compile job, with its context current, until a frame has been drawn.
    struct BlockingProgress {
        compile_sender: mpsc::Sender<()>,
        frame_receiver: Mutex<mpsc::Receiver<()>>,
    }
    impl Progress for BlockingProgress {
        fn report(&self, _: &'static str, _: usize, _: usize) {
            self.compile_sender.send(()).unwrap();
            self.frame_receiver.lock().unwrap().recv_timeout(TIMEOUT).expect("compilation should not block a frame");
        }
    }
    let workspace = Workspace::new();
    let mut reloader = Reloader::new(open_device()).with_literal_promotion();
    let mut old_renderer = workspace.load_pack(&mut reloader).unwrap().renderer;
    workspace.write_file(LIBRARY_PATH, create_library("0.2 + 0.2"));
    let (frame_sender, frame_receiver) = mpsc::channel();
    let (compile_sender, compile_receiver) = mpsc::channel();
    let progress = BlockingProgress { compile_sender, frame_receiver: Mutex::new(frame_receiver) };
    let mut new_renderer = std::thread::scope(|scope| {
        let load_thread =
            scope.spawn(|| reloader.load(&workspace.create_request(), SIZE, None, &progress).unwrap().renderer);
        compile_receiver.recv_timeout(TIMEOUT).unwrap();
        while !load_thread.is_finished() {
            assert_eq!(render_pixels(&mut old_renderer)[0][0], 51);
            frame_sender.send(()).unwrap();
        }
        load_thread.join().unwrap()
    });
    assert_eq!((render_pixels(&mut old_renderer)[0][0], render_pixels(&mut new_renderer)[0][0]), (51, 102));
}

#[test]
fn without_literal_promotion_each_literal_change_compiles_the_exact_program() {
    let workspace = Workspace::new();
    let mut reloader = Reloader::new(open_device());
    workspace.load_pack(&mut reloader).unwrap();
    for (literal, red) in [("0.4", 102), ("0.6", 153), ("0.8", 204)] {
        workspace.write_file(LIBRARY_PATH, create_library(literal));
        let LoadedPack { mut renderer, compiled_labels: compiled, .. } = workspace.load_pack(&mut reloader).unwrap();
        assert_eq!(
            (compiled.len(), renderer.has_promoted_literals(), render_pixels(&mut renderer)[0][0]),
            (1, false, red)
        );
    }
}

#[test]
fn changed_literal_compiles_one_variant_until_the_exact_program_is_committed() {
    let workspace = Workspace::new();
    let mut reloader = Reloader::new(open_device()).with_literal_promotion();
    let write_library = |red: &str| {
        workspace.write_file(
            LIBRARY_PATH,
            format!("const float a = {red}, b = a;\nconst float c = b;\n{}", create_library("abs(c)")),
        )
    };
    let summarize_load = |(mut renderer, compiled_labels): (Renderer, Vec<String>)| {
        let [red, green, ..] = render_pixels(&mut renderer)[0];
        (compiled_labels.len(), renderer.has_promoted_literals(), red, green)
    };
    let load_with_green = |reloader: &mut Reloader, green: &str| {
        let mut request = workspace.create_request();
        request.choices.values.push(("GREEN".to_owned(), green.to_owned()));
        let loaded = reloader.load(&request, SIZE, None, &()).unwrap();
        summarize_load((loaded.renderer, loaded.compiled_labels))
    };
    write_library("0.2");
    assert_eq!(load_with_green(&mut reloader, "0.0"), (2, false, 51, 0));
    write_library("0.4");
    assert_eq!(load_with_green(&mut reloader, "0.0"), (1, true, 102, 0));
    write_library("-0.6");
    assert_eq!(load_with_green(&mut reloader, "0.0"), (0, true, 153, 0));
    assert_eq!(summarize_load(compile_exact_programs(&mut reloader).unwrap()), (1, false, 153, 0));
    write_library("0.8");
    assert_eq!(load_with_green(&mut reloader, "0.0"), (0, true, 204, 0));

    assert_eq!(load_with_green(&mut reloader, "0.4"), (1, true, 204, 102));
    write_library("0.2");
    assert_eq!(load_with_green(&mut reloader, "0.8"), (0, true, 51, 204));

    // Only the driver detects that this literal is an array size.
    let create_array_library =
        |length: &str| format!("const int n = {length};\nfloat a[n];\n{}", create_library("float(a.length()) / 5.0"));
    for (length, red) in [("1", 51), ("2", 102)] {
        workspace.write_file(LIBRARY_PATH, create_array_library(length));
        assert_eq!(load_with_green(&mut reloader, "0.0"), (1, false, red, 0));
    }
}

/// Returns edits as pairs of a path and its new content, or `None` to remove the file. Some edits cause errors.
fn list_edits() -> Vec<(&'static str, Option<Vec<u8>>)> {
    let history_source = "#version 120\nuniform sampler2D colortex1;\n/* DRAWBUFFERS:01 */\n\
        const bool colortex1Clear = false;\n\
        void main() { gl_FragData[0] = gl_FragData[1] = texture2D(colortex1, vec2(0.5)) + 0.25; }";
    let libraries = ["0.2", "0.4", "0.6", "1", "0.2 /* same */", "sqrt(0.5)", "broken("].map(create_library);
    let properties = [
        "uniform.float.blue = frameCounter / 10.0",
        "uniform.float.blue = smooth(0.5)\nflip.composite.colortex0 = false",
        "program.composite.enabled = false",
        "texture.composite.colortex0 = paint.png",
    ];
    let composites = [
        COMPOSITE_SOURCE,
        history_source,
        &history_source.replace("const bool", "const int colortex1Format = R8;\nconst bool"),
    ];
    let writes = (libraries.map(|text| (LIBRARY_PATH, text.into_bytes())).into_iter())
        .chain(properties.map(|text| (PROPERTIES_PATH, text.into())))
        .chain(composites.map(|text| ("shaders/composite1.fsh", text.into())))
        .chain([create_png([9, 8, 7, 255]), create_png([1, 2, 3, 255])].map(|bytes| ("shaders/paint.png", bytes)))
        .chain(["", "time = 18000"].map(|text| ("scene.toml", text.into())));
    let removals = [PROPERTIES_PATH, "shaders/composite1.fsh", "shaders/paint.png"].map(|path| (path, None));
    writes.map(|(path, content)| (path, Some(content))).chain(removals).collect()
}

#[test]
fn reload_equals_an_initial_load_after_any_edit_sequence() {
    let device = open_device();
    let edits = list_edits();
    let config = Config { cases: 12, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let steps = prop::collection::vec((0..edits.len(), any::<bool>()), 1..16);
    let result = TestRunner::new(config).run(&steps, |steps| {
        let workspace = Workspace::new();
        let mut reloader = Reloader::new(device.clone()).with_literal_promotion();
        let mut current_renderer = workspace.load_pack(&mut reloader).unwrap().renderer;
        for (edit_index, commits_exact_programs) in steps {
            match &edits[edit_index] {
                (path, Some(content)) => workspace.write_file(path, content),
                (path, None) => _ = fs::remove_file(workspace.resolve_path(path)),
            }
            let expected = workspace.load_pack(&mut Reloader::new(device.clone()));
            let (mut loaded, mut expected) = match (workspace.load_pack(&mut reloader), expected) {
                (Ok(loaded), Ok(expected)) => (loaded, expected.renderer),
                (loaded, expected) => {
                    prop_assert_eq!(
                        loaded.err().map(|error| error.to_string()),
                        expected.err().map(|error| error.to_string())
                    );
                    continue;
                }
            };
            if commits_exact_programs && let Some((exact_renderer, _)) = compile_exact_programs(&mut reloader) {
                loaded.renderer = exact_renderer;
            }
            loaded.renderer.continue_from(current_renderer);
            current_renderer = loaded.renderer;
            current_renderer.draw_frame(&expected.world().get_initial_input(), 0.1, |_| {}).unwrap();

            let take_snapshot = |renderer: &Renderer| {
                let plan = renderer.plan();
                let programs: Vec<_> = plan
                    .programs
                    .iter()
                    .map(|program| (program.label.clone(), compile::get_program_text(program)))
                    .collect();
                (
                    programs,
                    plan.setup_passes.clone(),
                    plan.passes.clone(),
                    plan.textures.clone(),
                    plan.custom_uniforms.clone(),
                    renderer.world().get_initial_input(),
                )
            };
            prop_assert_eq!(take_snapshot(&current_renderer), take_snapshot(&expected));
            prop_assert_eq!(render_pixels(&mut current_renderer), render_pixels(&mut expected));
        }
        Ok(())
    });
    result.unwrap();
}

/// Other tests would affect the memory measurement, so this test reruns itself alone in a child process.
#[cfg(target_os = "linux")]
#[test]
fn five_hundred_reloads_leak_no_memory_or_gl_objects() {
    const ISOLATION_VARIABLE: &str = "SHADEBOX_TEST_IS_ISOLATED";
    if std::env::var_os(ISOLATION_VARIABLE).is_none() {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.arg("five_hundred_reloads").env(ISOLATION_VARIABLE, "1").env("MESA_SHADER_CACHE_DISABLE", "true");
        let run = common::run_command(&mut command);
        assert!(run.exit_code == Some(0) && run.stdout.contains("1 passed"), "{}{}", run.stdout, run.stderr);
        return;
    }
    let workspace = Workspace::new();
    let device = open_device();
    let mut reloader = Reloader::new(device.clone()).with_literal_promotion();
    let mut current_renderer = workspace.load_pack(&mut reloader).unwrap().renderer;
    let mut samples = Vec::new();
    for iteration in 1..=500 {
        let red = match iteration % 5 {
            0 | 1 => format!("0.{iteration}"),
            2 => format!("undeclared{iteration}"),
            _ => format!("sqrt(0.{iteration})"),
        };
        workspace.write_file(LIBRARY_PATH, create_library(&red));
        workspace.write_file(PROPERTIES_PATH, format!("size.buffer.colortex0 = {} 8", 8 + iteration % 2));
        let loaded = workspace.load_pack(&mut reloader);
        assert_eq!(loaded.is_err(), iteration % 5 == 2);
        if let Ok(LoadedPack { mut renderer, .. }) = loaded {
            renderer.continue_from(current_renderer);
            current_renderer = renderer;
        }
        current_renderer.draw_frame(&current_renderer.world().get_initial_input(), 0.1, |_| {}).unwrap();
        if iteration % 100 == 0 {
            // Making a context current deletes the queued objects.
            drop(device.make_current(0));
            let status = fs::read_to_string("/proc/self/status").unwrap();
            let resident_kib = status.lines().find_map(|line| line.strip_prefix("RssAnon:")?.split_whitespace().next());
            samples.push((device.get_live_object_count(), resident_kib.unwrap().parse::<u64>().unwrap()));
        }
    }
    let (initial_object_count, initial_kib) = samples[0];
    for &(object_count, resident_kib) in &samples {
        assert!(object_count == initial_object_count && resident_kib < initial_kib + 4096, "{samples:?}");
    }
}
