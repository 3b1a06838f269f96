//! What the linker checks: that each stage is complete, and that the stages agree: [`check_link`].

use itertools::Itertools;
use rustc_hash::FxHashMap;
use ustr::{Ustr, UstrMap};

use super::findings::{Finding, FindingKind};
use super::types::{ArraySize, Type};
use super::{Analysis, Evaluator, Language, Storage, Symbol, SymbolId, Variable};
use crate::glsl::syntax::ast::{Ast, TokenIndex, TokenSpan};
use crate::glsl::syntax::qualifiers::{Qualifier, QualifierSet};
use crate::gpu_types::Stage;

/// The most outputs that GL promises a fragment stage, and that the loaders can bind.
const MAX_DRAW_BUFFERS: u32 = 8;

#[derive(Clone, Copy)]
pub struct LinkedStage<'a> {
    pub ast: &'a Ast,
    pub analysis: &'a Analysis,
    pub language: &'a Language,
}

/// A global that the stage itself declares.
#[derive(Clone, Copy)]
struct Global<'a> {
    stage: LinkedStage<'a>,
    name: Ustr,
    token: TokenIndex,
    variable: &'a Variable,
}

/// Checks `stages`, which are in pipeline order. Returns each finding with the index of its stage.
pub fn check_link(stages: &[LinkedStage<'_>]) -> Vec<(usize, Finding)> {
    let mut all_findings = Vec::new();
    for (index, &stage) in stages.iter().enumerate() {
        let mut findings = Vec::new();
        check_completeness(stage, &mut findings);
        if stage.language.stage == Stage::Fragment {
            check_output_locations(stage, &mut findings);
        }
        for &earlier in &stages[..index] {
            check_uniforms(earlier, stage, &mut findings);
        }
        if let Some(previous) = index.checked_sub(1) {
            check_varyings(stages[previous], stage, &mut findings);
        }
        all_findings.extend(findings.into_iter().map(|finding| (index, finding)));
    }
    all_findings
}

/// Returns the output of `earlier` that feeds the input `symbol`: the one at its location, or else the one with its name.
pub fn find_matching_output(earlier: &Analysis, input: &Symbol) -> Option<SymbolId> {
    let location = input.as_variable()?.location;
    let is_loose_output = |variable: &Variable| variable.storage == Storage::Output && variable.block.is_none();
    let outputs = || earlier.iter_variables().filter(|(_, _, variable)| is_loose_output(variable));
    let by_location = location.and_then(|_| outputs().find(|(_, _, output)| output.location == location));
    by_location.or_else(|| outputs().find(|(_, output, _)| output.name == input.name)).map(|(id, ..)| id)
}

impl<'a> LinkedStage<'a> {
    fn iter_globals(self, storage: Storage) -> impl Iterator<Item = Global<'a>> {
        let variables = self.analysis.iter_variables().filter(move |(_, _, variable)| variable.storage == storage);
        variables.filter_map(move |(_, symbol, _)| self.get_global(symbol))
    }

    fn get_global(self, symbol: &'a Symbol) -> Option<Global<'a>> {
        Some(Global { stage: self, name: symbol.name, token: symbol.declaration?, variable: symbol.as_variable()? })
    }

    /// Describes `ty` by its structure, so that types of different stages compare. `None` if any part is not known.
    fn describe(self, ty: Type, compares_interpolation: bool) -> Option<String> {
        /// Bounds the work on structs that nest one another many times.
        const MAX_LENGTH: usize = 4096;
        let types = &self.analysis.types;
        let (mut text, mut pending) = (String::new(), vec![ty]);
        while let Some(ty) = pending.pop() {
            let has_open_size =
                types.iter_dimensions(ty).any(|it| matches!(it.size, ArraySize::Unknown | ArraySize::Unsized));
            if ty.is_error() || has_open_size || text.len() > MAX_LENGTH {
                return None;
            }
            text += &types.format(ty);
            for member in types.get_struct(types.get_innermost(ty)).into_iter().flat_map(|it| &it.members) {
                let interpolation =
                    if compares_interpolation { get_interpolation(member.qualifiers) } else { Qualifier::Smooth };
                text += &format!(" {interpolation} {};", member.name);
                pending.push(member.ty);
            }
        }
        Some(text)
    }
}

impl Global<'_> {
    /// Returns its type for one vertex.
    fn get_vertex_type(self) -> Type {
        let is_per_vertex = match self.stage.language.stage {
            Stage::TessControl => true,
            Stage::Geometry | Stage::TessEvaluation => self.variable.storage == Storage::Input,
            _ => false,
        };
        let array = self.stage.analysis.types.get_array(self.variable.ty);
        match array {
            Some(array) if is_per_vertex && !self.variable.qualifiers.contains(Qualifier::Patch) => array.element,
            _ => self.variable.ty,
        }
    }

    fn get_block_name(self) -> Option<Ustr> {
        self.stage.analysis.types.get_struct(self.variable.block?)?.name
    }

    fn create_finding(self, message: String) -> Finding {
        Finding::new(FindingKind::Link, self.token, message)
    }
}

fn get_interpolation(qualifiers: QualifierSet) -> Qualifier {
    (qualifiers & Qualifier::INTERPOLATION).iter().next().unwrap_or(Qualifier::Smooth)
}

fn check_completeness(stage: LinkedStage<'_>, findings: &mut Vec<Finding>) {
    let (analysis, layout) = (stage.analysis, stage.analysis.layout);
    let functions = || analysis.symbols.iter().filter_map(|symbol| Some((symbol, symbol.as_function()?)));
    let Some((main, _)) = functions().find(|(symbol, function)| symbol.name == "main" && function.definition.is_some())
    else {
        return findings.push(Finding::new(
            FindingKind::Link,
            TokenSpan::default(),
            "this stage has no function `main`",
        ));
    };
    for (callee, token) in functions().flat_map(|(_, function)| &function.calls).unique_by(|(callee, _)| *callee) {
        if analysis[*callee].as_function().is_some_and(|function| function.definition.is_none()) {
            let message = format!("`{}` is declared with these parameters, and never defined", analysis[*callee].name);
            findings.push(Finding::new(FindingKind::Link, *token, message));
        }
    }
    let missing_layout = match stage.language.stage {
        Stage::Compute if layout.local_size.is_none() => "layout(local_size_x = …) in;",
        Stage::Geometry | Stage::TessEvaluation if layout.input_primitive.is_none() => "layout(triangles) in;",
        Stage::Geometry if layout.output_primitive.and(layout.output_vertex_count).is_none() => {
            "layout(triangle_strip, max_vertices = …) out;"
        }
        Stage::TessControl if layout.output_vertex_count.is_none() => "layout(vertices = …) out;",
        _ => return,
    };
    // `GL_ARB_geometry_shader4` had the loader set the layouts.
    let is_legacy = stage.language.stage == Stage::Geometry && layout.input_primitive.is_none();
    let kind = if is_legacy { FindingKind::LegacyName } else { FindingKind::Link };
    let finding =
        Finding::new(kind, main.declaration.unwrap_or_default(), "this stage lacks a layout that the linker needs");
    findings.push(finding.with_help(format!("add `{missing_layout}`")));
}

fn check_output_locations(stage: LinkedStage<'_>, findings: &mut Vec<Finding>) {
    let mut names_by_location = FxHashMap::default();
    for output in stage.iter_globals(Storage::Output).filter(|output| output.variable.first_use.is_some()) {
        let Some(location) = output.variable.location else { continue };
        let is_vec4 = output.variable.ty.as_numeric().is_some_and(|numeric| numeric.rows == 4);
        let has_index =
            stage.ast[stage.ast.items[stage.ast.find_item(output.token)].span].iter().any(|it| it.is("index"));
        if location >= MAX_DRAW_BUFFERS {
            findings
                .push(output.create_finding(format!("a fragment output's location must be below {MAX_DRAW_BUFFERS}")));
        } else if let Some(other) = names_by_location.insert(location, output.name)
            && !has_index
            && (is_vec4 || stage.language.version < 440)
        {
            findings.push(output.create_finding(format!("`{}` has the same location as `{other}`", output.name)));
        }
    }
}

fn check_uniforms(earlier: LinkedStage<'_>, later: LinkedStage<'_>, findings: &mut Vec<Finding>) {
    for storage in [Storage::Uniform, Storage::Buffer] {
        let get_key = |global: &Global<'_>| global.get_block_name().unwrap_or(global.name);
        let earlier_globals: UstrMap<_> =
            earlier.iter_globals(storage).map(|global| (get_key(&global), global)).collect();
        for global in later.iter_globals(storage).unique_by(get_key) {
            let Some(other) = earlier_globals.get(&get_key(&global)) else { continue };
            let extension = earlier.language.stage.get_file_extension();
            let [here, there] = [global, *other].map(|it| it.variable.block.unwrap_or(it.variable.ty));
            let evaluate = |it: Global<'_>| {
                Evaluator::default().evaluate_scalar(it.stage.ast, it.stage.analysis, it.variable.initializer?)
            };
            if differ((later, here), (earlier, there), false) {
                let (name, types) =
                    (get_key(&global), [later.analysis.types.format(here), earlier.analysis.types.format(there)]);
                findings.push(global.create_finding(format!(
                    "`{name}` is a `{}` here, and a different `{}` in the .{extension} stage",
                    types[0], types[1]
                )));
            } else if evaluate(global).zip(evaluate(*other)).is_some_and(|(a, b)| a != b) {
                findings.push(
                    global
                        .create_finding(format!("`{}` has another initializer in the .{extension} stage", global.name)),
                );
            }
        }
    }
}

/// Whether two types, each with its stage, are known to differ.
fn differ(first: (LinkedStage<'_>, Type), second: (LinkedStage<'_>, Type), compares_interpolation: bool) -> bool {
    if let (Type::Numeric(_) | Type::Opaque(_), Type::Numeric(_) | Type::Opaque(_)) = (first.1, second.1) {
        return first.1 != second.1;
    }
    let [first, second] = [first, second].map(|(stage, ty)| stage.describe(ty, compares_interpolation));
    first.zip(second).is_some_and(|(first, second)| first != second)
}

fn check_varyings(earlier: LinkedStage<'_>, later: LinkedStage<'_>, findings: &mut Vec<Finding>) {
    let compares_interpolation = earlier.language.version.max(later.language.version) < 440;
    let extension = earlier.language.stage.get_file_extension();
    let mut reported_blocks = Vec::new();
    for (_, symbol, variable) in later.analysis.iter_variables().filter(|(_, _, it)| it.storage == Storage::Input) {
        let Some(input) = later.get_global(symbol) else { continue };
        let Some((block_name, block_type)) = input.get_block_name().zip(variable.block) else {
            let output = find_matching_output(earlier.analysis, symbol)
                .and_then(|output| earlier.get_global(&earlier.analysis[output]));
            findings.extend(check_varying(output, input, compares_interpolation, extension));
            continue;
        };
        let output = earlier.iter_globals(Storage::Output).find(|output| output.get_block_name() == Some(block_name));
        let cause = match output.and_then(|output| output.variable.block) {
            Some(other) if differ((earlier, other), (later, block_type), compares_interpolation) => {
                "has other members in"
            }
            None if variable.first_use.is_some() && variable.location.is_none() => "is not an output of",
            _ => continue,
        };
        if !reported_blocks.contains(&block_name) {
            reported_blocks.push(block_name);
            findings.push(input.create_finding(format!("the block `{block_name}` {cause} the .{extension} stage")));
        }
    }
}

fn check_varying(
    output: Option<Global<'_>>,
    input: Global<'_>,
    compares_interpolation: bool,
    extension: &str,
) -> Option<Finding> {
    let (name, input_type) = (input.name, input.get_vertex_type());
    let (is_used, has_repairs) = (input.variable.first_use.is_some(), input.stage.language.rewrites.repairs);
    let Some(output) = output else {
        let is_repaired = has_repairs && matches!(input_type, Type::Numeric(_) | Type::Error);
        let message = format!("`{name}` is not an output of the .{extension} stage");
        return (is_used && !is_repaired).then(|| Finding::new(FindingKind::VaryingMismatch, input.token, message));
    };
    let create_mismatch = |cause: String| {
        let finding = Finding::new(FindingKind::VaryingMismatch, input.token, format!("`{name}` {cause}"));
        Some(finding.with_help("declare it alike in both stages"))
    };
    if output.variable.location != input.variable.location {
        return if is_used {
            create_mismatch(format!("does not have the same location in the .{extension} stage"))
        } else {
            None
        };
    }
    let output_type = output.get_vertex_type();
    // Iris converts between two scalars, two vectors or two matrices.
    let is_converted = has_repairs
        && output.name == name
        && output_type.as_numeric().zip(input_type.as_numeric()).is_some_and(|(from, to)| from.has_same_rank(to));
    let [here, there] = [input, output].map(|it| get_interpolation(it.variable.qualifiers));
    if !is_converted && differ((output.stage, output_type), (input.stage, input_type), false) {
        let (here, there) =
            (input.stage.analysis.types.format(input_type), output.stage.analysis.types.format(output_type));
        let cause = format!("is a `{here}` here, and `{}` is a `{there}` in the .{extension} stage", output.name);
        let is_struct = |ty| matches!(ty, Type::Struct(_));
        if is_struct(input_type) != is_struct(output_type) && input.variable.location.is_some() {
            return create_mismatch(cause);
        }
        Some(input.create_finding(format!("`{name}` {cause}")))
    } else if compares_interpolation && here != there {
        create_mismatch(format!("is `{here}` here, and `{there}` in the .{extension} stage"))
    } else {
        None
    }
}
