//! Checks `layout(…)`, and records what it says of the stage.

use super::Checker;
use super::qualifiers::Context;
use crate::base::diagnostic::find_nearest;
use crate::glsl::sema::builtins;
use crate::glsl::sema::findings::{Finding, FindingKind};
use crate::glsl::sema::language::Feature;
use crate::glsl::sema::symbols::{Storage, SymbolId};
use crate::glsl::sema::types::{Opaque, Scalar, Type};
use crate::glsl::syntax::ast::{ExpressionKind, TokenIndex};
use crate::glsl::syntax::qualifiers::{LayoutEntry, Qualifier, Qualifiers};
use crate::gpu_types::Stage;

/// What a layout qualifies.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Target {
    /// `layout(…) in;` and its kin.
    Defaults,
    Variable(Type),
    /// A redeclaration of the built-in variable with this name.
    Builtin(&'static str),
    Block,
    BlockMember,
}

/// What a layout says of its variable.
#[derive(Clone, Copy, Default)]
pub(super) struct Layout {
    pub location: Option<u32>,
    pub has_binding: bool,
    pub has_format: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Group {
    Location,
    Component,
    Index,
    Binding,
    Offset,
    Packing,
    MatrixOrder,
    Format(Scalar),
    Bindless,
    FragmentCoordinate,
    FragmentDepth,
    FragmentTests,
    LocalSize,
    /// A primitive, with its vertex count as a geometry stage's input.
    Primitive(u32),
    Tessellator,
    VertexCount,
    Invocations,
    Feedback,
}

#[rustfmt::skip]
const IDENTIFIERS: &[(Group, &str)] = &[
    (Group::Location, "location"),
    (Group::Component, "component"),
    (Group::Index, "index"),
    (Group::Binding, "binding"),
    (Group::Offset, "offset align"),
    (Group::Packing, "shared packed std140 std430"),
    (Group::MatrixOrder, "row_major column_major"),
    (Group::Format(Scalar::Float), "rgba32f rgba16f rg32f rg16f r11f_g11f_b10f r32f r16f rgba16 rgb10_a2 rgba8 rg16 rg8 \
        r16 r8 rgba16_snorm rgba8_snorm rg16_snorm rg8_snorm r16_snorm r8_snorm"),
    (Group::Format(Scalar::Int), "rgba32i rgba16i rgba8i rg32i rg16i rg8i r32i r16i r8i"),
    (Group::Format(Scalar::Uint), "rgba32ui rgba16ui rgb10_a2ui rgba8ui rg32ui rg16ui rg8ui r32ui r16ui r8ui"),
    (Group::Bindless, "bindless_sampler bindless_image bound_sampler bound_image"),
    (Group::FragmentCoordinate, "origin_upper_left pixel_center_integer"),
    (Group::FragmentDepth, "depth_any depth_greater depth_less depth_unchanged"),
    (Group::FragmentTests, "early_fragment_tests pixel_interlock_ordered pixel_interlock_unordered \
        sample_interlock_ordered sample_interlock_unordered"),
    (Group::LocalSize, "local_size_x local_size_y local_size_z"),
    (Group::Primitive(1), "points"),
    (Group::Primitive(2), "lines"),
    (Group::Primitive(3), "triangles"),
    (Group::Primitive(4), "lines_adjacency"),
    (Group::Primitive(6), "triangles_adjacency"),
    (Group::Primitive(0), "line_strip triangle_strip quads isolines"),
    (Group::Tessellator, "equal_spacing fractional_even_spacing fractional_odd_spacing cw ccw point_mode"),
    (Group::VertexCount, "max_vertices vertices"),
    (Group::Invocations, "invocations"),
    (Group::Feedback, "stream xfb_buffer xfb_offset xfb_stride"),
];

fn iter_identifiers() -> impl Iterator<Item = (Group, &'static str)> {
    IDENTIFIERS.iter().flat_map(|(group, names)| names.split_whitespace().map(|name| (*group, name)))
}

impl Group {
    fn takes_value(self) -> bool {
        use Group::*;
        matches!(
            self,
            Location | Component | Index | Binding | Offset | LocalSize | VertexCount | Invocations | Feedback
        )
    }
}

impl Checker<'_> {
    /// Checks the layout in `qualifiers`, of a `target` with `storage`.
    pub(super) fn check_layout(&mut self, qualifiers: &Qualifiers, target: Target, storage: Storage) -> Layout {
        let (mut layout, mut local_size, mut seen) = (Layout::default(), None, Vec::new());
        for (index, entry) in qualifiers.layout.iter().enumerate() {
            let later_entries = &qualifiers.layout[index + 1..];
            let text = self.ast.get_text(entry.name);
            let Some((group, name)) = iter_identifiers().find(|(_, name)| name.eq_ignore_ascii_case(&text)) else {
                self.report_unknown_identifier(entry.name);
                continue;
            };
            let value = self.check_layout_value(entry, group, name);
            match self.find_layout_feature(group, name, target, storage) {
                Ok(feature) => _ = self.require(feature, entry.name),
                Err(subject) => _ = self.report_invalid(entry.name, format!("`{name}` is valid only for {subject}")),
            }
            if seen.contains(&name)
                && (group.takes_value() || matches!(group, Group::Primitive(_)))
                && !self.language.has(Feature::EnhancedLayout)
            {
                self.require(Feature::QualifierOrder, entry.name);
            }
            if !seen.contains(&name) {
                seen.push(name);
            }
            match group {
                Group::Location => layout.location = value,
                Group::Binding => layout.has_binding = true,
                Group::Format(_) => layout.has_format = true,
                Group::LocalSize => {
                    let axis = usize::from(name.as_bytes()[name.len() - 1] - b'x');
                    local_size.get_or_insert([1; 3])[axis] = value.unwrap_or(1);
                }
                // Of two values in one declaration, the last applies.
                _ if later_entries.iter().any(|later| self.ast.get_text(later.name) == text) => {}
                _ if target == Target::Defaults => self.record_stage_layout(entry.name, (group, name), value, storage),
                _ => {}
            }
        }
        if target == Target::Builtin("gl_FragCoord") {
            seen.sort_unstable();
            if self.fragment_coordinate_layout.replace(seen.clone()).is_some_and(|earlier| earlier != seen) {
                self.report_invalid(qualifiers.span, "this layout of `gl_FragCoord` differs from an earlier one");
            }
        }
        if let Some(size) = local_size
            && self.analysis.layout.local_size.replace(size).is_some_and(|earlier| earlier != size)
        {
            self.report_invalid(qualifiers.span, "this local size differs from an earlier one");
        }
        layout
    }

    fn report_unknown_identifier(&mut self, token: TokenIndex) {
        if self.language.has_unknown_extension(builtins::is_known_extension) {
            return;
        }
        let name = self.ast.get_text(token);
        let mut finding = Finding::new(FindingKind::Invalid, token, format!("`{name}` is not a layout qualifier"));
        let nearest = find_nearest(&name, iter_identifiers().map(|(_, name)| name));
        finding.help = nearest.map(|nearest| format!("did you mean `{nearest}`?"));
        self.report(finding);
    }

    fn check_layout_value(&mut self, entry: &LayoutEntry, group: Group, name: &str) -> Option<u32> {
        if entry.value.is_some() != group.takes_value() {
            let verb = if group.takes_value() { "needs a" } else { "takes no" };
            self.report_invalid(entry.name, format!("`{name}` {verb} value"));
            return None;
        }
        let id = entry.value?;
        let span = self.ast[id].span;
        let value = self.check_constant_integer(id, &format!("`{name}`")).ok()?;
        if !matches!(self.ast[self.ast.skip_parentheses(id)].kind, ExpressionKind::Number) {
            self.require(Feature::EnhancedLayout, span);
        }
        let minimum = i64::from(matches!(group, Group::LocalSize | Group::Invocations) || name == "vertices");
        let maximum = match group {
            Group::Index => 1,
            Group::Component => 3,
            _ => i64::from(i32::MAX),
        };
        if !(minimum..=maximum).contains(&value?) {
            self.report_invalid(span, format!("`{name}` cannot be {}", value?));
            return None;
        }
        Some(value? as u32)
    }

    /// Returns the feature that an identifier needs on `target`, or else a description of what it can qualify.
    fn find_layout_feature(
        &self,
        group: Group,
        name: &str,
        target: Target,
        storage: Storage,
    ) -> Result<Feature, &'static str> {
        use {Feature as F, Stage as S, Storage::*};
        let stage = self.language.stage;
        let opaque = match target {
            Target::Variable(ty) if let Type::Opaque(opaque) = self.analysis.types.get_innermost(ty) => Some(opaque),
            Target::Variable(ty) if self.analysis.types.get_contents(ty).has_error => return Ok(F::Layout),
            _ => None,
        };
        let (is_defaults, is_variable) = (target == Target::Defaults, matches!(target, Target::Variable(_)));
        let is_in_block = matches!(storage, Uniform | Buffer) && !is_variable;
        let is_interface = matches!(storage, Input | Output) && !is_defaults;
        let is_stage_default = |stages: &[(Stage, Storage)]| is_defaults && stages.contains(&(stage, storage));
        let (is_valid, feature, subject) = match group {
            Group::Location => {
                let feature = match storage {
                    Uniform => F::UniformLocation,
                    _ if target == Target::BlockMember => F::EnhancedLayout,
                    _ if self.is_varying(storage) => F::VaryingLocation,
                    _ => F::AttributeLocation,
                };
                (is_interface || storage == Uniform && is_variable, feature, "an input, an output or a uniform")
            }
            Group::Component => (is_interface, F::EnhancedLayout, "an input or an output"),
            Group::Index => (stage == S::Fragment && storage == Output, F::AttributeLocation, "a fragment output"),
            Group::Binding => {
                (is_in_block && target == Target::Block || opaque.is_some(), F::Binding, "a block or an opaque uniform")
            }
            Group::Offset if opaque == Some(Opaque::AtomicCounter) => (true, F::AtomicCounter, ""),
            Group::Offset => (is_in_block && !is_defaults, F::EnhancedLayout, "a block member"),
            Group::Packing if name == "std430" => {
                (is_in_block && storage == Buffer && target != Target::BlockMember, F::StorageBlock, "a storage block")
            }
            Group::Packing => {
                (is_in_block && target != Target::BlockMember, F::UniformBlock, "a uniform or storage block")
            }
            Group::MatrixOrder => (matches!(storage, Uniform | Buffer), F::UniformBlock, "a uniform or storage block"),
            Group::Format(expected) => {
                let is_valid = matches!(opaque, Some(Opaque::Image { scalar, .. }) if scalar == expected);
                (is_valid, F::Images, "an image of the same kind of component")
            }
            Group::Bindless => (storage == Uniform, F::Bindless, "a uniform"),
            Group::FragmentCoordinate => {
                (target == Target::Builtin("gl_FragCoord"), F::FragmentCoordinateLayout, "`gl_FragCoord`")
            }
            Group::FragmentDepth => (target == Target::Builtin("gl_FragDepth"), F::ConservativeDepth, "`gl_FragDepth`"),
            Group::FragmentTests => (is_stage_default(&[(S::Fragment, Input)]), F::Images, "`in` of a fragment stage"),
            Group::LocalSize => (is_stage_default(&[(S::Compute, Input)]), F::Compute, "`in` of a compute stage"),
            Group::Primitive(_) => {
                let stages: &[_] = match name {
                    "points" => &[(S::Geometry, Input), (S::Geometry, Output)],
                    "triangles" => &[(S::Geometry, Input), (S::TessEvaluation, Input)],
                    "quads" | "isolines" => &[(S::TessEvaluation, Input)],
                    "line_strip" | "triangle_strip" => &[(S::Geometry, Output)],
                    _ => &[(S::Geometry, Input)],
                };
                (is_stage_default(stages), F::Glsl150, "the `in` or `out` of a stage that has this primitive")
            }
            Group::Tessellator => {
                (is_stage_default(&[(S::TessEvaluation, Input)]), F::Tessellation, "`in` of an evaluation stage")
            }
            Group::VertexCount if name == "vertices" => {
                (is_stage_default(&[(S::TessControl, Output)]), F::Tessellation, "`out` of a control stage")
            }
            Group::VertexCount => (is_stage_default(&[(S::Geometry, Output)]), F::Glsl150, "`out` of a geometry stage"),
            Group::Invocations => {
                (is_stage_default(&[(S::Geometry, Input)]), F::GpuShader5, "`in` of a geometry stage")
            }
            Group::Feedback if name == "stream" => {
                (stage == S::Geometry && storage == Output, F::GpuShader5, "a geometry output")
            }
            Group::Feedback => {
                (stage != S::Fragment && storage == Output, F::EnhancedLayout, "an output before the fragment stage")
            }
        };
        if is_valid { Ok(feature) } else { Err(subject) }
    }

    fn record_stage_layout(
        &mut self,
        token: TokenIndex,
        (group, name): (Group, &'static str),
        value: Option<u32>,
        storage: Storage,
    ) {
        let layout = &mut self.analysis.layout;
        let conflicts = match (group, storage) {
            (Group::Primitive(vertex_count), Storage::Input) => {
                let vertex_count = if self.language.stage == Stage::Geometry { vertex_count } else { 0 };
                let conflicts =
                    layout.input_primitive.replace((name, vertex_count)).is_some_and(|(old, _)| old != name);
                self.resize_per_vertex_variables(Storage::Input, vertex_count);
                conflicts
            }
            (Group::Primitive(_), _) => layout.output_primitive.replace(name).is_some_and(|old| old != name),
            (Group::VertexCount, _) => {
                // A count that is not known still declares the layout.
                let earlier = layout.output_vertex_count.replace(value.unwrap_or(0));
                if self.language.stage == Stage::TessControl {
                    self.resize_per_vertex_variables(Storage::Output, value.unwrap_or(0));
                }
                earlier.zip(value).is_some_and(|(old, new)| old != new)
            }
            _ => false,
        };
        if conflicts {
            self.report_invalid(token, format!("`{name}` conflicts with an earlier layout"));
        }
    }

    /// Gives the per-vertex arrays with `storage` the size that a layout has just declared, unless that is 0.
    fn resize_per_vertex_variables(&mut self, storage: Storage, vertex_count: u32) {
        for id in (0..self.analysis.symbols.len() as u32).map(SymbolId) {
            let symbol = &self.analysis[id];
            let Some(variable) = symbol.as_variable() else { continue };
            if vertex_count > 0 && variable.storage == storage && !variable.qualifiers.contains(Qualifier::Patch) {
                let (ty, token) = (variable.ty, symbol.declaration.or(variable.first_use).unwrap_or_default());
                if variable.implicit_size > vertex_count {
                    self.report_invalid(
                        token,
                        format!("`{}` is indexed past its {vertex_count} vertices", symbol.name),
                    );
                }
                let ty = self.size_per_vertex_array(ty, vertex_count, token);
                self.get_variable_mut(id).into_iter().for_each(|variable| variable.ty = ty);
            }
        }
    }

    /// Checks `layout(…) in;`, or `invariant a, b;`.
    pub(super) fn check_qualification(&mut self, qualifiers: &Qualifiers, names: &[TokenIndex]) {
        let is_global = self.scopes.is_global();
        self.check_qualifiers(qualifiers, if is_global { Context::Global } else { Context::Local });
        for &name in names {
            self.check_requalified_variable(qualifiers, name);
        }
        let storage = Storage::of_global(qualifiers.set, self.language.stage);
        if !names.is_empty() {
            return;
        }
        if qualifiers.layout.is_empty() || matches!(storage, Storage::Global | Storage::Shared) {
            self.report_invalid(qualifiers.span, "expected a type after these qualifiers");
        } else {
            self.check_layout(qualifiers, Target::Defaults, storage);
        }
    }

    fn check_requalified_variable(&mut self, qualifiers: &Qualifiers, token: TokenIndex) {
        let Some(symbol) = self.resolve_variable(token) else { return };
        let Some(variable) = self.analysis[symbol].as_variable() else { return };
        let (storage, is_used) = (variable.storage, variable.first_use.is_some());
        if is_used {
            self.report_invalid(token, format!("`{}` cannot be qualified after it is used", self.ast.get_text(token)));
        }
        self.check_storage_qualifiers(qualifiers, storage);
    }
}
