//! Finds where a stage needs more than OpenGL 4.5 guarantees: [`check_minimum_limits`].

use itertools::Itertools;

use super::Reporter;
use super::usage::Usage;
use crate::base::diagnostic::Code;
use crate::glsl::sema::types::{Footprint, Type};
use crate::glsl::sema::{Storage, Variable};
use crate::gpu_types::Stage;

/// A resource that each variable with `storage` takes some of.
struct Limit {
    storage: Storage,
    measure: fn(Footprint) -> u64,
    minimum: u64,
    description: &'static str,
    parameter: &'static str,
}

#[rustfmt::skip]
const LIMITS: &[Limit] = &[
    Limit { storage: Storage::Uniform, measure: |size| size.sampler_count, minimum: 16, description: "samplers", parameter: "GL_MAX_TEXTURE_IMAGE_UNITS" },
    Limit { storage: Storage::Uniform, measure: |size| size.image_count, minimum: 8, description: "images", parameter: "GL_MAX_FRAGMENT_IMAGE_UNIFORMS" },
    Limit { storage: Storage::Uniform, measure: |size| size.component_count, minimum: 1024, description: "uniform components", parameter: "GL_MAX_FRAGMENT_UNIFORM_COMPONENTS" },
    Limit { storage: Storage::Shared, measure: |size| size.component_count.saturating_mul(4), minimum: 32768, description: "bytes of shared memory", parameter: "GL_MAX_COMPUTE_SHARED_MEMORY_SIZE" },
];

const FRAGMENT_INPUTS: Limit = Limit {
    storage: Storage::Input,
    measure: |size| size.component_count,
    minimum: 128,
    description: "input components",
    parameter: "GL_MAX_FRAGMENT_INPUT_COMPONENTS",
};

pub fn check_minimum_limits(usage: &Usage, reporter: &mut Reporter<'_>) {
    let stage = reporter.stage;
    for limit in LIMITS.iter().chain((stage.get_stage() == Stage::Fragment).then_some(&FRAGMENT_INPUTS)) {
        let variables = usage
            .iter_used(stage, limit.storage)
            .filter(|(_, it)| limit.storage != Storage::Uniform || it.block.is_none());
        let amounts = variables
            .map(|(token, variable)| (token, (limit.measure)(stage.analysis.types.get_footprint(variable.ty))));
        check_total(amounts, (limit.minimum, limit.description, limit.parameter), reporter);
    }
    let get_block = |(_, variable): &(_, &Variable)| variable.block.unwrap_or(Type::Error);
    let blocks = usage.iter_used(stage, Storage::Buffer).unique_by(get_block).map(|(token, _)| (token, 1));
    check_total(blocks, (8, "storage blocks", "GL_MAX_FRAGMENT_SHADER_STORAGE_BLOCKS"), reporter);

    let layout = stage.analysis.layout;
    let Some(main) =
        stage.analysis.symbols.iter().find(|symbol| symbol.name == "main").and_then(|main| main.declaration)
    else {
        return;
    };
    let mut check_layout = |amount: u64, limit| check_total([(main, amount)].into_iter(), limit, reporter);
    if let Some(size @ [_, _, depth]) = layout.local_size.map(|size| size.map(u64::from)) {
        let invocation_count = size.into_iter().fold(1, u64::saturating_mul);
        check_layout(invocation_count, (1024, "invocations in a work group", "GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS"));
        check_layout(depth, (64, "invocations along z", "GL_MAX_COMPUTE_WORK_GROUP_SIZE"));
    }
    if let (Stage::Geometry, Some(vertex_count)) = (stage.get_stage(), layout.output_vertex_count.map(u64::from)) {
        let outputs = usage
            .iter_used(stage, Storage::Output)
            .map(|(_, output)| stage.analysis.types.get_footprint(output.ty).component_count);
        // `gl_Position` has four.
        let component_count = outputs.fold(4, u64::saturating_add).saturating_mul(vertex_count);
        check_layout(vertex_count, (256, "output vertices", "GL_MAX_GEOMETRY_OUTPUT_VERTICES"));
        check_layout(component_count, (1024, "output components", "GL_MAX_GEOMETRY_TOTAL_OUTPUT_COMPONENTS"));
    }
}

/// Warns at the first of `amounts` that takes their sum past `minimum`.
fn check_total(
    amounts: impl Iterator<Item = (u32, u64)>,
    (minimum, description, parameter): (u64, &str, &str),
    reporter: &mut Reporter<'_>,
) {
    let (mut total, mut first_excess) = (0u64, None);
    for (token, amount) in amounts {
        total = total.saturating_add(amount);
        if total > minimum {
            first_excess.get_or_insert(token);
        }
    }
    if let Some(token) = first_excess {
        let message = format!("this stage uses {total} {description}, and OpenGL guarantees only {minimum}");
        let help = format!("it does not link on a driver whose `{parameter}` is below {total}");
        reporter.report(token.into(), Code::MinimumLimit.warning(message).with_help(help));
    }
}
