//! Compiles a translated program with the driver, and maps the driver's messages to the pack's source lines.

use ::log::info;
use indexmap::IndexMap;
use itertools::Itertools;

use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::gl::{self, CurrentContext, LinkError, StorageBlock};
use crate::glsl::Shader;
use crate::glsl::emit::log;
use crate::glsl::transform::{loops, spill};
use crate::gpu_types::{DriverInfo, ProgramText};
use crate::plan::{Program, get_compile_order_key};

/// A GL program, and the storage blocks that the translator added to it.
pub struct CompiledProgram {
    pub program: gl::Program,
    /// The block that replaces shared memory, if that was spilled to a storage buffer. Its size is per work group.
    pub spilled_memory: Option<StorageBlock>,
    /// The block that the loop guards write to, if the program has any.
    pub loop_status: Option<StorageBlock>,
}

impl CompiledProgram {
    /// Assigns bindings to the storage blocks that the translator added to `program`.
    pub fn new(context: &CurrentContext<'_>, mut program: gl::Program) -> Self {
        let spilled_memory = context.assign_free_binding(&mut program, spill::BLOCK);
        let loop_status = context.assign_free_binding(&mut program, loops::STATUS_BLOCK);
        Self { program, spilled_memory, loop_status }
    }

    /// Returns the bindings of the storage blocks that the pack declares.
    pub fn get_pack_bindings(&self) -> Vec<u8> {
        let mut bindings = self.program.storage_bindings.clone();
        for block in [self.spilled_memory, self.loop_status].into_iter().flatten() {
            bindings.retain(|binding| *binding != block.binding);
        }
        bindings.into_iter().filter_map(|binding| u8::try_from(binding).ok()).collect()
    }
}

/// Returns the translated GLSL of each stage of `program`, which is the key of the program cache.
pub fn get_program_text(program: &Program) -> ProgramText {
    Shader::collect_texts(&program.translation.shaders)
}

/// Groups the `items` whose programs have identical GLSL. Returns the groups in compilation order, longest first.
pub fn group_by_source<'a, T>(
    items: impl IntoIterator<Item = T>,
    get_program: impl Fn(&T) -> &'a Program,
) -> Vec<Vec<T>> {
    let mut groups = IndexMap::<ProgramText, Vec<T>>::new();
    for item in items {
        groups.entry(get_program_text(get_program(&item))).or_default().push(item);
    }
    groups.into_values().sorted_by_key(|group| get_compile_order_key(get_program(&group[0]))).collect()
}

/// Compiles `programs`, which have identical GLSL, once. On failure, returns the errors of every program at its own
/// source lines.
pub fn compile_group(
    context: &CurrentContext<'_>,
    driver: &DriverInfo,
    programs: &[&Program],
) -> Result<CompiledProgram, Vec<Diagnostic>> {
    compile_program(context, driver, programs[0]).map_err(|mut errors| {
        for program in &programs[1..] {
            if let Err(program_errors) = compile_program(context, driver, program) {
                errors.extend(program_errors);
            }
        }
        errors
    })
}

fn compile_program(
    context: &CurrentContext<'_>,
    driver: &DriverInfo,
    program: &Program,
) -> Result<CompiledProgram, Vec<Diagnostic>> {
    let link_shaders = |shaders: &[Shader]| {
        let stages: Vec<_> = shaders.iter().map(|shader| (shader.stage, shader.text.as_str())).collect();
        context.create_program(&program.label, &stages)
    };
    Ok(CompiledProgram::new(context, link_with_fallback(driver, program, link_shaders)?.output))
}

/// The result of a successful [`link_with_fallback`].
pub struct LinkSuccess<'a, T> {
    output: T,
    /// The fallback that was linked instead of a compute stage that exceeds the driver's shared memory limit.
    spilled_shader: Option<&'a Shader>,
}

/// Links `program` by calling `link_shaders`. If the driver rejects its shared memory, retries with that memory spilled
/// to a storage buffer. On failure, returns the errors at the pack's source lines.
pub fn link_with_fallback<'a, T>(
    driver: &DriverInfo,
    program: &'a Program,
    mut link_shaders: impl FnMut(&[Shader]) -> Result<T, LinkError>,
) -> Result<LinkSuccess<'a, T>, Vec<Diagnostic>> {
    let code = &program.translation;
    if let Some(error) = &code.subgroup_error
        && !driver.extensions.iter().any(|name| name == "GL_KHR_shader_subgroup")
    {
        return Err(vec![program.attach_program(error.clone())]);
    }
    let link_error = match link_shaders(&code.shaders) {
        Ok(output) => return Ok(LinkSuccess { output, spilled_shader: None }),
        Err(error) => error,
    };
    // GL has no error code for the shared memory limit, so the driver's log is the only indication.
    if let Some(shader) = &code.spilled
        && link_error.log.to_lowercase().contains("shared")
        && let Ok(output) = link_shaders(std::slice::from_ref(shader))
    {
        info!("workaround: spilled the shared memory of `{}` to a storage buffer", program.label);
        return Ok(LinkSuccess { output, spilled_shader: Some(shader) });
    }
    let recompile = |shader: &Shader| link_shaders(std::slice::from_ref(shader)).err();
    let errors = map_compile_errors(&code.shaders, link_error, recompile);
    Err(errors.into_iter().map(|error| program.attach_program(error)).collect())
}

/// Returns the warnings in the info logs of a linked `program`, and a warning if its shared memory was spilled.
pub fn collect_warnings(program: &Program, success: LinkSuccess<'_, Vec<String>>) -> Vec<Diagnostic> {
    let LinkSuccess { output: info_logs, spilled_shader } = success;
    let shaders = spilled_shader.map_or(&*program.translation.shaders, std::slice::from_ref);
    let mut diagnostics = Vec::new();
    for (shader, info_log) in shaders.iter().zip(&info_logs) {
        diagnostics.extend(log::parse_compile_log(shader, info_log, Severity::Warning));
    }
    if spilled_shader.is_some() {
        let warning = Code::SharedMemory
            .warning("this compute shader exceeds the driver's shared memory limit")
            .with_help("shadebox uses a storage buffer instead; under Iris, the pack fails on this driver");
        let shader = &program.translation.shaders[0];
        diagnostics.push(shader.locate(warning, shader.find_line("shared")));
    }
    diagnostics.into_iter().map(|warning| program.attach_program(warning)).collect()
}

/// Converts `error` to diagnostics. A stage that failed to compile is passed to `recompile` with the source's line
/// breaks, so that each error maps to its exact source line.
fn map_compile_errors(
    shaders: &[Shader],
    error: LinkError,
    recompile: impl FnOnce(&Shader) -> Option<LinkError>,
) -> Vec<Diagnostic> {
    let Some(stage_index) = error.stage_index else { return log::parse_link_log(shaders, &error.log) };
    let shader = &shaders[stage_index];
    let line_exact_shader = shader.with_source_line_breaks();
    match recompile(&line_exact_shader) {
        Some(retry_error) if retry_error.stage_index.is_some() => {
            log::parse_compile_log(&line_exact_shader, &retry_error.log, Severity::Error)
        }
        _ => log::parse_compile_log(shader, &error.log, Severity::Error),
    }
}
