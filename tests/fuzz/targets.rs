//! One fuzz target for each parser. A target must return promptly and without panicking for any input.

use std::sync::{Arc, LazyLock};

use shadebox::base::diagnostic::{Place, Severity};
use shadebox::base::vfs::{FileTree, decode_text};
use shadebox::expr::{self, CustomUniforms, Definition, Input};
use shadebox::glsl::emit::log;
use shadebox::glsl::{
    self, AnalyzedProgram, FileFormat, LoaderContext, Macro, ProgramInput, ProgramUse, Shader, SourceFile, SourceSet,
    TranslateOptions,
};
use shadebox::gpu_types::{Stage, Type, Value};
use shadebox::lint;
use shadebox::minecraft::Dimension;
use shadebox::minecraft::ids::IdMaps;
use shadebox::pack::{Environment, Menu, OptionValues, Options, Pack, Properties};
use shadebox::plan::{self};

pub type Target = fn(&[u8]);

pub fn find_target(name: &str) -> Target {
    match name {
        "glsl" => fuzz_glsl,
        "properties" => fuzz_properties,
        "expressions" => fuzz_expressions,
        "logs" => fuzz_logs,
        _ => panic!("unknown fuzz target `{name}`"),
    }
}

/// The first byte of `input` selects the stages. The rest is split at `@` into those stages and an include file `a`.
fn fuzz_glsl(input: &[u8]) {
    use Stage::{Compute, Fragment, Geometry, TessControl, TessEvaluation, Vertex};
    const PIPELINES: [&[Stage]; 4] = [
        &[Vertex, Fragment],
        &[Compute],
        &[Vertex, Geometry, Fragment],
        &[Vertex, TessControl, TessEvaluation, Fragment],
    ];
    let Some((selector, input)) = input.split_first() else { return };
    let stages = PIPELINES[usize::from(selector % 4)];
    let names = stages.iter().map(|stage| stage.get_file_extension()).chain(["a"]);
    let texts = input.split(|byte| *byte == b'@').chain(std::iter::repeat(&[][..]));
    let files = FileTree::in_memory(names.clone().map(|name| format!("shaders/{name}")).zip(texts));
    let sources = SourceSet::read(&files, names.map(str::to_owned)).unwrap();

    let options = Options::from_sources(&sources, Default::default());
    let pick_value = |values: &[String]| values.first().map_or("false", String::as_str).to_owned();
    let values = options.iter().map(|(name, option)| (name.to_owned(), pick_value(&option.values))).collect();
    let sources = options.apply_values(&values, &sources);

    let stages: Vec<_> =
        stages.iter().map(|stage| (*stage, sources.get(stage.get_file_extension()).unwrap().clone())).collect();
    let program_use = [ProgramUse::Screen, ProgramUse::Terrain, ProgramUse::Lines, ProgramUse::OtherGeometry];
    let program = analyze_stages(&stages, &sources, program_use[usize::from(selector >> 3) % 4]);
    let translation =
        glsl::translate(&program, TranslateOptions { tests_alpha: true, widens_lines: selector & 4 != 0 });
    assert_eq!(translation.shaders.is_empty(), translation.diagnostics.iter().any(|diagnostic| diagnostic.is_error()));
    for diagnostic in lint::glsl::lint_program(&program).diagnostics {
        assert!(diagnostic.plain().contains("-->"));
    }
    for shader in &translation.shaders {
        let mut directives = shader.text.lines().filter(|line| line.trim_start().starts_with('#'));
        assert!(directives.all(|line| line.starts_with("#version") || line.starts_with("#extension")));
        assert!(
            log::parse_compile_log(&shader.with_source_line_breaks(), "0:9(1): error: x", Severity::Error)[0]
                .place
                .is_some()
        );
    }
}

/// Parses `input` as `shaders.properties` and as an id file. If it starts with a blank line, it is also loaded as part
/// of a pack, which is slow.
fn fuzz_properties(input: &[u8]) {
    let load_pack = |input: &[u8]| {
        let stage =
            b"#define A\n#ifdef A\n#endif\n#define B 1 // [1 2]\nuniform sampler2D gaux1; void main() { gaux1; }";
        let texts = ["shaders", "dimension"].map(|name| (format!("shaders/{name}.properties"), input));
        let files = FileTree::in_memory(texts.into_iter().chain([("shaders/composite.fsh".to_owned(), &stage[..])]));
        Pack::load(files, Environment::default(), &[]).ok()
    };
    let text = decode_text(input);
    let raw = Properties::parse_raw("a", &text);
    let mut diagnostics = Vec::new();
    let properties = Properties::parse_preprocessed("a", &text, &[Macro::new_object_like("A", "1")], &mut diagnostics);
    assert!(
        raw.iter()
            .chain(properties.iter())
            .all(|entry| entry.locate_word(entry.key).line as usize <= text.lines().count())
    );

    let entries: Vec<_> = properties.iter().map(|entry| (entry.key.to_owned(), entry.value.to_owned())).collect();
    IdMaps::new(Some(&entries), Some(&entries), None);
    diagnostics.extend(plan::validate_keys(&properties));
    assert!(diagnostics.iter().all(|diagnostic| diagnostic.code.is_some() && diagnostic.place.is_some()));

    if input.starts_with(b"\n")
        && let Some(pack) = load_pack(input)
    {
        Menu::from_properties(&pack.raw_properties, &pack.options);
        let configured = pack.configure(OptionValues::new());
        lint::check_pack(&configured, &[lint::LintedPlan::new(&configured, Dimension::Overworld, &[])]);
    }
}

/// Parses each line of `input` as the expression of a custom uniform (`a`, `b` and so on), and as a program condition.
fn fuzz_expressions(input: &[u8]) {
    const TYPES: [Type; 6] = [Type::Float, Type::Int, Type::Bool, Type::Vec2, Type::Vec3, Type::Vec4];
    let inputs = [("x", Value::Float(0.5)), ("n", Value::Int(i32::MIN)), ("m", Value::Mat4(Default::default()))];
    let text = decode_text(input);
    let mut definitions = Vec::new();
    for ((name, ty), source) in ('a'..='l').zip(TYPES.into_iter().cycle()).zip(text.lines()) {
        expr::evaluate_condition(source, |name| (name == "x").then_some(false));
        let location = Place::from_file_text("p", "", 1);
        definitions.push(Definition { name: name.into(), ty, source: source.to_owned(), location });
    }
    let resolve_input = |name: &str| {
        let index = inputs.iter().position(|(input_name, _)| *input_name == name)?;
        Some(Input::Uniform { index, ty: inputs[index].1.into() })
    };
    let (uniforms, diagnostics) = CustomUniforms::compile(&definitions, resolve_input, &[]);
    let mut state = uniforms.create_state();
    for _ in 0..2 {
        uniforms.evaluate(&mut state, 0.1, |index| inputs[index].1);
    }
    assert_eq!(state.values().len() + diagnostics.len(), definitions.len());
}

/// Parses `input` as a driver's compile log and as its link log.
fn analyze_stages(
    stages: &[(Stage, Arc<SourceFile>)],
    sources: &SourceSet,
    program_use: ProgramUse,
) -> AnalyzedProgram {
    let loader = LoaderContext { uses: program_use.into(), ..LoaderContext::default() };
    glsl::analyze_program(ProgramInput { stages, sources, macros: &[], loader, checks_removed_functions: true })
}

fn fuzz_logs(input: &[u8]) {
    static SHADERS: LazyLock<Vec<Shader>> = LazyLock::new(|| {
        let text = "#version 330\nin vec2 uv;\nout vec4 c;\nvoid main() {\n  c = vec4(uv,\n 0, 1);\n}".to_owned();
        let source = Arc::new(SourceFile::new("a.fsh".to_owned(), text, FileFormat::Glsl));
        let program = analyze_stages(&[(Stage::Fragment, source)], &SourceSet::default(), ProgramUse::Screen);
        glsl::translate(&program, TranslateOptions::default()).shaders
    });
    let text = decode_text(input);
    log::parse_compile_log(&SHADERS[0], &text, Severity::Warning);
    for errors in [log::parse_compile_log(&SHADERS[0], &text, Severity::Error), log::parse_link_log(&SHADERS, &text)] {
        assert!(!errors.is_empty());
        assert!(errors.iter().all(|error| error.place.as_ref().is_some_and(|location| location.line <= 7)));
    }
}
