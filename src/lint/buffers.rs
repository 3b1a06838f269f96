//! Lints for fragment outputs that do not match the draw buffers, and for buffers that are never written.

use std::collections::{BTreeMap, BTreeSet};

use super::ProgramContext;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::glsl::get_loader_name;
use crate::minecraft::{ProgramGroup, RenderTarget};
use crate::plan::{Binding, Plan, Program, TextureKey};

/// Reports each fragment output that has no draw buffer, and each listed draw buffer that has no output.
pub fn check_outputs(context: &ProgramContext<'_>) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    let Some((lints, outputs)) = context.stages.iter().find_map(|lints| Some((lints, lints.outputs.as_ref()?))) else {
        return diagnostics;
    };
    let is_final = context.program.files.group == ProgramGroup::Final;
    let list_location = match &context.plan.directives[context.program_index].draw_buffers {
        Some((_, location)) if !is_final => Some(location),
        _ => None,
    };
    let draw_buffers = get_draw_buffers(context.plan, context.program_index);
    for (output_index, token) in outputs {
        if (*output_index as usize) < draw_buffers.len() {
            continue;
        }
        let help = match list_location {
            Some(location) => format!("the draw buffer list at {location} has no entry for this output"),
            None if is_final => "`final` draws only to the screen".to_owned(),
            None => "list the draw buffers in a comment such as `/* RENDERTARGETS: 0,1 */`".to_owned(),
        };
        let message = format!("output {output_index} has no draw buffer, so its value is discarded");
        diagnostics
            .push(lints.source_map.attach_span(Code::OutputWithoutBuffer.warning(message).with_help(help), &[*token]));
    }
    // A stage with no outputs only discards fragments or writes depth or images, so its list is irrelevant.
    if let Some(list_location) = list_location
        && !outputs.is_empty()
    {
        for (output_index, buffer) in (0..).zip(&draw_buffers) {
            if let Some(buffer) = buffer
                && outputs.iter().all(|(written_index, _)| *written_index != output_index)
            {
                let message = format!("{buffer} is listed for output {output_index}, which is never written");
                let help = "in the game, the buffer receives undefined values: write the output, or shorten the list";
                diagnostics.push(
                    Code::BufferWithoutOutput.warning(message).with_location(list_location.clone()).with_help(help),
                );
            }
        }
    }
    diagnostics
}

/// Reports each sampled buffer or image that no program in `plans` has as a draw buffer or binds as an image.
pub fn check_unwritten_buffers(plans: &[&Plan]) -> Vec<Diagnostic> {
    // The outputs of a program that failed to translate are unknown.
    if plans.iter().flat_map(|plan| &plan.programs).any(|program| program.translation.shaders.is_empty()) {
        return Vec::new();
    }
    let mut written_names = BTreeSet::new();
    let mut readers_by_name = BTreeMap::<_, Vec<_>>::new();
    for plan in plans {
        for (index, program) in plan.programs.iter().enumerate() {
            if program.files.group != ProgramGroup::Final {
                written_names
                    .extend(get_draw_buffers(plan, index).into_iter().flatten().map(|buffer| buffer.to_string()));
            }
        }
        for bound_program in plan.iter_bound_programs() {
            for (uniform_name, binding) in &bound_program.bindings {
                match binding {
                    Binding::Image(Some(key)) => {
                        written_names.insert(key.to_base_name());
                    }
                    Binding::Texture(
                        key @ (TextureKey::Buffer(RenderTarget::Color(1..) | RenderTarget::ShadowColor(_), _)
                        | TextureKey::Image(_)),
                        _,
                    ) => {
                        let reader = (&plan.programs[bound_program.program_index], get_loader_name(uniform_name));
                        readers_by_name.entry(key.to_base_name()).or_default().push(reader);
                    }
                    _ => {}
                }
            }
        }
    }
    let create_warning = |(name, readers): (String, Vec<(&Program, &str)>)| {
        let warning = Code::UnwrittenBuffer.warning(format!("{name} is read, but no program writes it"));
        let warning = warning.with_help("it contains only its clear color");
        let (program, sampler_name) = readers[0];
        let (shader, line) =
            program.translation.shaders.iter().find_map(|shader| Some((shader, shader.find_line(sampler_name)?)))?;
        let programs = readers.iter().map(|(program, _)| program.label.clone()).collect();
        Some(Diagnostic { programs, ..shader.locate(warning, Some(line)) })
    };
    readers_by_name.into_iter().filter(|(name, _)| !written_names.contains(name)).filter_map(create_warning).collect()
}

/// Returns the draw buffers of the program at `program_index`, indexed by output location.
fn get_draw_buffers(plan: &Plan, program_index: usize) -> Vec<Option<RenderTarget>> {
    let program = &plan.programs[program_index];
    let directive = plan.directives.get(program_index).and_then(|directives| directives.draw_buffers.as_ref());
    let listed_buffers = directive.map(|(buffers, _)| buffers.as_slice());
    match program.files.group {
        _ if program.files.is_compute() => Vec::new(),
        ProgramGroup::Final => vec![None],
        group => RenderTarget::resolve_draw_buffers(
            group,
            listed_buffers,
            plan.settings.loader,
            program.translation.output_mask,
        ),
    }
}
