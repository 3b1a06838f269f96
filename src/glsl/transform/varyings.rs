//! Makes one stage's outputs match the next stage's inputs.

use std::fmt::Write;

use super::rewriter::generate_tokens;
use super::unit::{Declaration, Location, TranslationUnit, Variable};
use super::{PREFIX, add_prefix};
use crate::glsl::preprocess::join_tokens;
use crate::glsl::sema::types::Numeric;
use crate::glsl::sema::{StageLayout, Storage};
use crate::glsl::syntax::qualifiers::Qualifier;
use crate::gpu_types::Stage;

/// Gives each input of `later` an output of the same type in `earlier`, as Iris does: one that is missing or never
/// written is zero, and one of another size is converted.
pub fn link_varyings(earlier: &mut TranslationUnit, later: &mut TranslationUnit) {
    let referenced = earlier.collect_referenced_names();
    let later_stage = later.stage;
    let mut output_statements = String::new();
    for input in later.iter_variables_mut().filter(|variable| variable.is_own(Storage::Input)) {
        let dimensions = format_element_dimensions(input, later_stage);
        let Some(output) = find_output(earlier, input).cloned() else {
            declare_missing_output(earlier, input, &dimensions, &mut output_statements);
            continue;
        };
        let name = output.name.text;
        if output.location != input.location {
            remove_location(input);
            earlier.iter_variables_mut().filter(|variable| variable.name.text == name).for_each(remove_location);
        }
        let (Some(from), Some(to)) = (output.get_numeric_type(), input.get_numeric_type()) else { continue };
        if !dimensions.is_empty() || output.is_array() {
            continue;
        }
        if !referenced.contains(&name) {
            earlier.prepend_to_main(&format!("{name} = {}(0);", output.ty.text));
        }
        if from != to && from.has_same_rank(to) {
            output_statements += &convert_output(earlier, &output, input, (from, to));
        }
    }
    if !output_statements.is_empty() {
        earlier.run_before_output(&output_statements);
    }
}

/// Returns the output at the location of `input`, or else the one with its name.
fn find_output<'a>(earlier: &'a TranslationUnit, input: &Variable) -> Option<&'a Variable> {
    let iter_outputs = || earlier.iter_variables().filter(|variable| variable.storage == Storage::Output);
    let by_location =
        iter_outputs().find(|output| matches!(input.location, Location::Known(_)) && output.location == input.location);
    by_location.or_else(|| iter_outputs().find(|output| output.name.text == input.name.text))
}

/// Returns the brackets of `input`, without the first pair if `stage` has one element for each vertex.
fn format_element_dimensions(input: &Variable, stage: Stage) -> String {
    let is_per_vertex = stage != Stage::Fragment && !input.qualifiers.contains(Qualifier::Patch);
    input.dimensions.iter().skip(is_per_vertex.into()).map(|brackets| join_tokens(brackets)).collect()
}

fn declare_missing_output(earlier: &mut TranslationUnit, input: &Variable, dimensions: &str, statements: &mut String) {
    if input.get_numeric_type().is_none() || earlier.stage == Stage::TessControl || input.location != Location::None {
        return;
    }
    let (name, ty) = (input.name.text, input.ty.text);
    if earlier.declares(name) {
        earlier.rename(name, add_prefix(&name));
    }
    earlier.prepend(&format!("{} out {ty} {name}{dimensions};", input.format_interpolation()));
    if dimensions.is_empty() {
        _ = write!(statements, "{name} = {ty}(0);");
    }
}

fn remove_location(varying: &mut Variable) {
    let direction = if varying.storage == Storage::Input { "in" } else { "out" };
    varying.qualifier_tokens = generate_tokens(&format!("{} {direction}", varying.format_interpolation()));
    varying.location = Location::None;
}

/// Makes `output` private, declares an output with the type of `input`, and returns the statement that converts.
fn convert_output(
    earlier: &mut TranslationUnit,
    output: &Variable,
    input: &Variable,
    (from, to): (Numeric, Numeric),
) -> String {
    let (name, ty) = (output.name.text, input.ty.text);
    let private_name = add_prefix(&name);
    earlier.rename(name, private_name);
    earlier.iter_variables_mut().filter(|variable| variable.name.text == private_name).for_each(Variable::make_private);
    let qualifiers =
        input.qualifier_tokens.iter().map(|token| if token.is("in") { token.with_text("out") } else { *token });
    earlier.prepend(&format!("{} {ty} {name};", join_tokens(&qualifiers.collect::<Vec<_>>())));
    let padding = ", 0".repeat(if to.is_matrix() { 0 } else { to.rows.saturating_sub(from.rows).into() });
    format!("{name} = {ty}({private_name}{padding});")
}

/// Splits each varying struct that has a location into one varying for each member, at the locations that they had.
/// Separate varyings in the other stage then match them, which Mesa otherwise rejects.
pub fn flatten_structs(unit: &mut TranslationUnit, layout: StageLayout) {
    if !matches!(unit.stage, Stage::Vertex | Stage::Geometry | Stage::Fragment) {
        return;
    }
    let is_struct_varying = |variable: &&Variable| {
        variable.storage != Storage::Uniform
            && variable.location != Location::None
            && variable.get_numeric_type().is_none()
    };
    for varying in unit.iter_variables().filter(is_struct_varying).cloned().collect::<Vec<_>>() {
        flatten_struct(unit, &varying, layout);
    }
}

fn flatten_struct(unit: &mut TranslationUnit, varying: &Variable, layout: StageLayout) {
    let is_input = varying.storage == Storage::Input;
    let is_per_vertex = is_input && unit.stage == Stage::Geometry;
    let (Location::Known(mut location), Some(members)) = (varying.location, list_flat_members(unit, varying)) else {
        return;
    };
    if is_per_vertex != varying.is_array() {
        return;
    }
    let (name, interpolation) = (varying.name.text, varying.format_interpolation());
    let direction = if is_input { "in" } else { "out" };
    let (brackets, index) = if is_per_vertex { ("[]", "[sb_vertex]") } else { ("", "") };
    let (mut declarations, mut copies) = (String::new(), String::new());
    for (member, slot_count) in members {
        let (ty, flat_name) = (member.ty.text, format!("{PREFIX}{name}_{}", member.name.text));
        let dimensions = join_tokens(&member.dimensions.concat());
        _ = write!(
            declarations,
            "layout(location = {location}) {interpolation} {direction} {ty} {flat_name}{brackets}{dimensions};"
        );
        let (flat, nested) = (format!("{flat_name}{index}"), format!("{name}{index}.{}", member.name.text));
        _ = if is_input { write!(copies, "{nested} = {flat};") } else { write!(copies, "{flat} = {nested};") };
        location = location.saturating_add(slot_count);
    }
    for private in unit.iter_variables_mut().filter(|variable| variable.name.text == name) {
        private.make_private();
        if is_per_vertex {
            private.dimensions = vec![generate_tokens("[gl_in.length()]")];
        }
    }
    unit.prepend(&declarations);
    if is_per_vertex {
        // `gl_in` has no length until the primitive is declared.
        unit.prepend(&format!(
            "layout({}) in;",
            layout.input_primitive.map_or("triangles", |(primitive, _)| primitive)
        ));
        unit.prepend_to_main(&format!(
            "for (int sb_vertex = 0; sb_vertex < gl_in.length(); sb_vertex++) {{ {copies} }}"
        ));
    } else if is_input {
        unit.prepend_to_main(&copies);
    } else {
        unit.run_before_output(&copies);
    }
}

/// Returns the members of the struct type of `varying`, each with its number of locations, if each is a scalar, vector or
/// matrix, or an array of those with a known length.
fn list_flat_members<'a>(unit: &'a TranslationUnit, varying: &Variable) -> Option<Vec<(&'a Variable, u32)>> {
    let definition = unit.declarations.iter().find(|declaration| declaration.get_names().contains(&varying.ty.text))?;
    let Declaration::Aggregate(definition) = definition else { return None };
    let count_slots = |member: &'a Variable| {
        let length = match member.dimensions.len() {
            0 => 1,
            1 => member.length?,
            _ => return None,
        };
        Some((member, length.checked_mul(member.get_numeric_type()?.columns.into())?))
    };
    definition.members.iter().map(count_slots).collect()
}
