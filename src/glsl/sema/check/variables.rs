//! Checks the declarations of variables, and their initializers.

use super::Checker;
use super::layouts::{Layout, Target};
use super::qualifiers::Context;
use crate::glsl::sema::builtins::{self, BuiltinVariable};
use crate::glsl::sema::findings::{Finding, FindingKind};
use crate::glsl::sema::language::Feature;
use crate::glsl::sema::symbols::{Storage, SymbolId, SymbolKind, Variable};
use crate::glsl::sema::types::{ArraySize, Numeric, Opaque, Scalar, Type};
use crate::glsl::syntax::ast::{Declaration, Declarator, Initializer, TokenIndex, TokenSpan};
use crate::glsl::syntax::qualifiers::{Qualifier, QualifierSet};
use crate::gpu_types::Stage;

impl Checker<'_> {
    pub(super) fn check_declaration(&mut self, declaration: &Declaration) {
        let (qualifiers, is_global) = (&declaration.qualifiers, self.scopes.is_global());
        self.check_qualifiers(qualifiers, if is_global { Context::Global } else { Context::Local });
        let base_type = self.resolve_type(&declaration.ty);
        self.check_type_qualifiers(qualifiers, base_type, false);
        let (mut storage, mut layout) = (Storage::Local, Layout::default());
        if is_global {
            storage = Storage::of_global(qualifiers.set, self.language.stage);
            self.check_storage_qualifiers(qualifiers, storage);
            let first_name = declaration.declarators.first().map(|it| self.ast.get_text(it.name).as_str());
            let target = match first_name {
                Some(name) if name.starts_with("gl_") => Target::Builtin(name),
                _ => Target::Variable(base_type),
            };
            layout = self.check_layout(qualifiers, target, storage);
        }
        for declarator in &declaration.declarators {
            let ty = self.apply_dimensions(base_type, &declarator.dimensions);
            let is_const = qualifiers.contains(Qualifier::Const);
            let mut variable = Variable {
                ty: self.check_variable_type(ty, storage, qualifiers.set, declarator.name),
                storage,
                qualifiers: qualifiers.set,
                is_read_only: is_const || matches!(storage, Storage::Input | Storage::Uniform),
                location: layout.location,
                has_binding: layout.has_binding,
                ..Variable::default()
            };
            self.check_image_format(&variable, layout, declarator.name);
            self.check_variable_initializer(&mut variable, declarator);
            if !self.redeclare(declarator.name, &variable) {
                self.declare(declarator.name, SymbolKind::Variable(variable));
            }
        }
    }

    /// Checks that a variable named at `name` can have `ty`, and returns it with any size that the stage implies.
    fn check_variable_type(&mut self, ty: Type, storage: Storage, qualifiers: QualifierSet, name: TokenIndex) -> Type {
        if ty == Type::Void {
            return self.report_invalid(name, "a variable cannot be `void`");
        }
        if self.analysis.types.get_contents(ty).has_opaque
            && storage != Storage::Uniform
            && !self.language.has(Feature::Bindless)
        {
            self.report_invalid(name, format!("a `{}` must be a uniform or a parameter", self.format_type(ty)));
        } else if storage == Storage::Buffer {
            self.report_invalid(name, "a `buffer` variable must be in a block");
        } else if matches!(storage, Storage::Input | Storage::Output) {
            self.check_interface_type(ty, storage, qualifiers, name);
        }
        self.check_per_vertex_array(ty, storage, qualifiers, name)
    }

    /// Checks the type of an input or output, or of a member of such a block.
    pub(super) fn check_interface_type(
        &mut self,
        ty: Type,
        storage: Storage,
        qualifiers: QualifierSet,
        name: TokenIndex,
    ) {
        let (types, stage) = (&self.analysis.types, self.language.stage);
        let (element, contents, is_array) =
            (types.get_innermost(ty), types.get_contents(ty), matches!(ty, Type::Array(_)));
        let scalar = element.as_numeric().map(|numeric| numeric.scalar);
        let is_invalid = match (stage, storage, element) {
            _ if contents.has_bool => true,
            (Stage::Vertex, Storage::Input, Type::Struct(_)) | (Stage::Fragment, Storage::Output, Type::Struct(_)) => {
                true
            }
            (Stage::Fragment, Storage::Output, Type::Numeric(it)) => it.is_matrix() || it.scalar.get_bit_count() == 64,
            _ => false,
        };
        let text = self.ast.get_text(name);
        if text.starts_with("gl_") {
            return;
        } else if is_invalid {
            self.report_invalid(
                name,
                format!("this stage cannot have an {storage} of type `{}`", self.format_type(ty)),
            );
        } else if stage == Stage::Fragment
            && storage == Storage::Input
            && contents.needs_flat
            && !qualifiers.contains(Qualifier::Flat)
        {
            let message = format!("`{text}` is a `{}`, which cannot be interpolated", self.format_type(ty));
            self.report(
                Finding::new(FindingKind::Invalid, name, message).with_help("declare it `flat` in both stages"),
            );
        }
        let is_attribute = stage == Stage::Vertex && storage == Storage::Input;
        if matches!(element, Type::Struct(_)) || is_attribute && is_array {
            self.require(Feature::Glsl150, name);
        } else if scalar.is_some_and(Scalar::is_integer) {
            self.require(Feature::Integers, name);
        } else if is_attribute && scalar == Some(Scalar::Double) {
            self.require(Feature::DoubleAttribute, name);
        }
    }

    /// Checks that a variable with one element for each vertex is an array, and returns its type with that size.
    pub(super) fn check_per_vertex_array(
        &mut self,
        ty: Type,
        storage: Storage,
        qualifiers: QualifierSet,
        name: TokenIndex,
    ) -> Type {
        let layout = self.analysis.layout;
        let vertex_count = match (self.language.stage, storage) {
            _ if qualifiers.contains(Qualifier::Patch) || ty.is_error() => return ty,
            (Stage::Geometry, Storage::Input) => layout.input_primitive.map(|(_, vertex_count)| vertex_count),
            (Stage::TessControl, Storage::Output) => layout.output_vertex_count,
            (Stage::TessControl | Stage::TessEvaluation, Storage::Input) => Some(0),
            _ => return ty,
        };
        if !matches!(ty, Type::Array(_)) {
            let message = format!("`{}` must be an array, with an element for each vertex", self.ast.get_text(name));
            return self.report_invalid(name, message);
        }
        let vertex_count = match (vertex_count, self.analysis.types.get_array(ty).map(|array| array.size)) {
            (Some(vertex_count), _) => vertex_count,
            (None, Some(ArraySize::Known(size))) => *self.implied_vertex_count.get_or_insert(size),
            (None, _) => return ty,
        };
        self.size_per_vertex_array(ty, vertex_count, name)
    }

    /// Returns the array type `ty` with `vertex_count` elements, or with an unknown number if that is 0.
    pub(super) fn size_per_vertex_array(&mut self, ty: Type, vertex_count: u32, name: TokenIndex) -> Type {
        let Some(array) = self.analysis.types.get_array(ty) else { return ty };
        let size = match array.size {
            ArraySize::Known(size) if size != vertex_count && vertex_count > 0 => {
                self.report_invalid(
                    name,
                    format!("this array has {size} elements, and there are {vertex_count} vertices"),
                );
                ArraySize::Unknown
            }
            _ if vertex_count == 0 => ArraySize::Unknown,
            _ => ArraySize::Known(vertex_count),
        };
        self.analysis.types.intern_array(array.element, size)
    }

    fn check_image_format(&mut self, variable: &Variable, layout: Layout, name: TokenIndex) {
        let is_image = matches!(self.analysis.types.get_innermost(variable.ty), Type::Opaque(Opaque::Image { .. }));
        if is_image && !layout.has_format && !variable.qualifiers.contains(Qualifier::WriteOnly) {
            self.require(Feature::UnformattedImage, name);
        }
    }

    fn check_variable_initializer(&mut self, variable: &mut Variable, declarator: &Declarator) {
        let (name, is_const) = (self.ast.get_text(declarator.name), variable.qualifiers.contains(Qualifier::Const));
        let Some(initializer) = &declarator.initializer else {
            if is_const {
                self.report_invalid(declarator.name, format!("the constant `{name}` needs an initializer"));
                variable.is_constant = true;
            }
            return;
        };
        let is_constant;
        (variable.ty, is_constant) = self.check_initializer(initializer, variable.ty);
        variable.has_initializer = true;
        variable.is_constant = is_const && is_constant;
        if let Initializer::Expression(expression) = initializer {
            variable.initializer = Some(*expression);
        }
        let span = TokenSpan { start: declarator.dimensions.span.end + 1, end: declarator.span.end };
        match variable.storage {
            Storage::Input | Storage::Output | Storage::Shared | Storage::Buffer => {
                self.report_invalid(
                    span,
                    format!("a variable with {} storage cannot have an initializer", variable.storage),
                );
            }
            _ if self.analysis.types.get_contents(variable.ty).has_opaque && !self.language.has(Feature::Bindless) => {
                self.report_invalid(span, format!("a `{}` cannot have an initializer", self.format_type(variable.ty)));
            }
            Storage::Uniform if !is_constant => {
                _ = self.report_invalid(span, "a uniform's initializer must be constant")
            }
            Storage::Uniform => _ = self.require(Feature::Glsl120, span),
            Storage::Global if is_const && !is_constant => {
                let message = format!("`{name}` is `const`, but its value is not a constant expression");
                self.report(Finding::new(FindingKind::NotConstant, span, message).with_help("remove `const`"));
            }
            _ if is_const && !is_constant && !self.loses_const(span) => _ = self.require(Feature::VariableConst, span),
            _ => {}
        }
    }

    /// Whether the loader removes `const` from the local with this initializer, because it uses a `const` parameter.
    fn loses_const(&self, initializer: TokenSpan) -> bool {
        let mut used = (initializer.start..initializer.end).filter_map(|token| self.analysis.get_variable_at(token));
        self.language.rewrites.repairs
            && used.any(|variable| {
                let is_in_function = matches!(variable.storage, Storage::Parameter | Storage::Local);
                is_in_function && variable.qualifiers.contains(Qualifier::Const) && !variable.is_constant
            })
    }

    /// Returns `expected` with the sizes that `initializer` gives it, and whether that is a constant expression.
    fn check_initializer(&mut self, initializer: &Initializer, expected: Type) -> (Type, bool) {
        let (elements, span) = match initializer {
            Initializer::List(elements, span) => (elements, *span),
            Initializer::Expression(id) => {
                let info = self.check_expression(*id);
                let ty = self.infer_sizes(expected, info.ty);
                self.check_array_value(*id);
                self.expect_type(*id, ty);
                return (ty, info.is_constant);
            }
        };
        self.require(Feature::InitializerList, span);
        let types = &self.analysis.types;
        let array = types.get_array(expected);
        let element_types = match (expected, array) {
            (_, Some(array)) => {
                let count = if let ArraySize::Known(size) = array.size { size as usize } else { elements.len() };
                vec![array.element; count.min(elements.len() + 1)]
            }
            (Type::Numeric(Numeric { scalar, columns: 1, rows: rows @ 2.. }), _) => {
                vec![Type::scalar(scalar); rows.into()]
            }
            (Type::Numeric(Numeric { scalar, columns: columns @ 2.., rows }), _) => {
                vec![Type::vector(scalar, rows); columns.into()]
            }
            (Type::Error, _) => vec![Type::Error; elements.len()],
            _ => types.get_struct(expected).iter().flat_map(|it| &it.members).map(|member| member.ty).collect(),
        };
        if element_types.len() != elements.len() {
            self.report_invalid(
                span,
                format!("a `{}` cannot have {} elements", self.format_type(expected), elements.len()),
            );
        }
        let (mut is_constant, mut inferred_element) = (true, None);
        for (index, element) in elements.iter().enumerate() {
            let declared = element_types.get(index).copied().unwrap_or_default();
            let (ty, is_element_constant) = self.check_initializer(element, inferred_element.unwrap_or(declared));
            inferred_element = array.and(Some(ty));
            is_constant &= is_element_constant;
        }
        let Some(element) = inferred_element else { return (expected, is_constant) };
        (self.analysis.types.intern_array(element, ArraySize::Known(elements.len() as u32)), is_constant)
    }

    /// Returns `declared`, with each `[]` given the size that `actual` has there.
    pub(super) fn infer_sizes(&mut self, declared: Type, actual: Type) -> Type {
        let Some(array) = self.analysis.types.get_array(declared) else { return declared };
        let source = self.analysis.types.get_array(actual);
        let size =
            if array.size == ArraySize::Unsized { source.map_or(ArraySize::Unknown, |it| it.size) } else { array.size };
        let element = self.infer_sizes(array.element, source.map_or(Type::Error, |it| it.element));
        self.analysis.types.intern_array(element, size)
    }

    /// Applies `new` to the variable named at `token` if it may be declared again, and returns whether it may: an array
    /// with no size, or one of some built-in variables.
    fn redeclare(&mut self, token: TokenIndex, new: &Variable) -> bool {
        let name = self.ast.get_text(token);
        let is_builtin =
            name.starts_with("gl_") && self.scopes.is_global() && !builtins::find_variables(name).is_empty();
        let symbol = if is_builtin { self.find_builtin_variable(token) } else { self.scopes.find_in_innermost(name) };
        let Some((symbol, old)) = symbol.and_then(|symbol| Some((symbol, self.analysis[symbol].as_variable()?))) else {
            return false;
        };
        let types = &self.analysis.types;
        let arrays = types.get_array(old.ty).zip(types.get_array(new.ty));
        let resizes = arrays.is_some_and(|(old, new)| old.size == ArraySize::Unsized && old.element == new.element);
        let is_requalified = is_builtin && types.are_same(old.ty, new.ty) && self.can_requalify(&name, old);
        if !(resizes || is_requalified) || old.storage != new.storage || self.is_in_redeclared_block(old) {
            if is_builtin {
                self.report_invalid(token, format!("`{name}` cannot be redeclared in this form"));
            }
            return is_builtin;
        }
        if let Some((_, new_array)) = arrays
            && let ArraySize::Known(size) = new_array.size
            && (size < old.implicit_size || is_builtin && size > 8)
        {
            self.report_invalid(token, format!("`{name}` cannot have the size {size}"));
        }
        self.update_variable(symbol, token, new);
        true
    }

    /// Whether the stage has redeclared the `gl_PerVertex` block that `variable` is a member of by default.
    pub(super) fn is_in_redeclared_block(&self, variable: &Variable) -> bool {
        variable.builtin.is_some_and(BuiltinVariable::is_per_vertex_output)
            && self.block_names.contains(&(Storage::Output, "gl_PerVertex".into()))
    }

    fn can_requalify(&self, name: &str, variable: &Variable) -> bool {
        let is_unused = variable.first_use.is_none();
        match name {
            "gl_FragCoord" => {
                self.language.has(Feature::FragmentCoordinateLayout) && (is_unused || variable.is_redeclared)
            }
            "gl_FragDepth" => self.language.has(Feature::ConservativeDepth) && is_unused,
            _ => {
                name.ends_with("Color")
                    && self.is_varying(variable.storage)
                    && self.language.has(Feature::Interpolation)
            }
        }
    }

    fn update_variable(&mut self, symbol: SymbolId, token: TokenIndex, new: &Variable) {
        self.record_reference(token, symbol);
        if let Some(variable) = self.get_variable_mut(symbol) {
            variable.ty = new.ty;
            variable.qualifiers |= new.qualifiers;
            variable.is_redeclared = true;
        }
    }

    /// Reports outputs that one stage cannot write together.
    pub(super) fn check_output_conflicts(&mut self) {
        let find_write = |name: &str| {
            let variable = self.analysis[*self.builtin_symbols.get(&name.into())?].as_variable()?;
            // A loader replaces these by outputs of its own.
            variable.first_write.filter(|_| !self.language.rewrites.provided_names.contains(&name.into()))
        };
        let own_outputs =
            self.analysis.iter_variables().filter(|(_, _, it)| it.storage == Storage::Output && it.builtin.is_none());
        let own_write = own_outputs.filter_map(|(_, _, output)| output.first_write).next();
        let (color, data) = (find_write("gl_FragColor"), find_write("gl_FragData"));
        let pairs = [
            color.zip(data),
            color.or(data).zip(own_write),
            find_write("gl_ClipVertex").zip(find_write("gl_ClipDistance")),
        ];
        for (first, second) in pairs.into_iter().flatten() {
            let (first_name, second_name) = (self.ast.get_text(first), self.ast.get_text(second));
            self.report_invalid(second, format!("a stage cannot write both `{first_name}` and `{second_name}`"));
        }
    }
}
