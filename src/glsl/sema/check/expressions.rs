//! Types expressions: names, literals, subscripts and selections. Operators and calls have their own modules.

use super::Checker;
use super::names::NameKind;
use crate::base::diagnostic::find_nearest;
use crate::glsl::sema::const_eval::get_swizzle_index;
use crate::glsl::sema::findings::{Finding, FindingKind};
use crate::glsl::sema::language::Feature;
use crate::glsl::sema::literals::parse_literal;
use crate::glsl::sema::symbols::{Storage, SymbolId, SymbolKind};
use crate::glsl::sema::types::{ArraySize, Numeric, Opaque, Scalar, Type};
use crate::glsl::sema::{ExpressionInfo, keywords};
use crate::glsl::syntax::ast::{ExpressionId, ExpressionKind, TokenIndex};
use crate::glsl::syntax::qualifiers::Qualifier;

impl ExpressionInfo {
    /// A wrong expression counts as constant, so that it causes no second finding.
    pub(super) fn new(ty: Type, is_constant: bool) -> Self {
        Self { ty, is_constant: is_constant || ty.is_error(), builtin: None }
    }
}

impl Checker<'_> {
    /// Types each node of the expression at `root`. Operands come before their operator, so this needs no recursion.
    pub(super) fn check_expression(&mut self, root: ExpressionId) -> ExpressionInfo {
        let mut id = self.ast[root].first;
        while id <= root {
            self.analysis.expressions[id.0 as usize] = self.check_node(id);
            id.0 += 1;
        }
        self.analysis[root]
    }

    fn check_node(&mut self, id: ExpressionId) -> ExpressionInfo {
        let span = self.ast[id].span;
        match self.ast[id].kind {
            ExpressionKind::Name => self.check_name(span.start),
            ExpressionKind::Number => ExpressionInfo::new(self.check_literal(span.start), true),
            ExpressionKind::Boolean(_) => ExpressionInfo::new(Type::BOOL, true),
            ExpressionKind::Parenthesized(inner) => ExpressionInfo { builtin: None, ..self.analysis[inner] },
            ExpressionKind::Unary(operator, operand) => self.check_unary(id, operator, operand),
            ExpressionKind::Binary(operator, left, right) => {
                ExpressionInfo::new(self.check_binary(id, operator, left, right), self.are_constant(&[left, right]))
            }
            ExpressionKind::Assignment(operator, target, value) => {
                ExpressionInfo::new(self.check_assignment(id, operator, target, value), false)
            }
            ExpressionKind::Conditional(condition, if_true, if_false) => {
                self.check_conditional(id, condition, [if_true, if_false])
            }
            ExpressionKind::Sequence(left, right) => ExpressionInfo::new(
                self.analysis[right].ty,
                self.are_constant(&[left, right]) && self.language.version < 430,
            ),
            ExpressionKind::Index(base, index) => {
                ExpressionInfo::new(self.check_index(base, index), self.are_constant(&[base, index]))
            }
            ExpressionKind::Field(base) => {
                ExpressionInfo::new(self.check_field(base, span.end - 1), self.are_constant(&[base]))
            }
            ExpressionKind::Length(base) => self.check_length(id, base),
            ExpressionKind::Call(ref arguments) => self.check_call(id, arguments),
            ExpressionKind::ArrayConstructor(ref dimensions, ref arguments) => {
                let element = self.resolve_type_name(span.start);
                let ty = self.apply_dimensions(element, dimensions);
                ExpressionInfo::new(self.check_array_constructor(id, ty, arguments), self.are_constant(arguments))
            }
            ExpressionKind::Error => ExpressionInfo::new(Type::Error, true),
        }
    }

    pub(super) fn are_constant(&self, operands: &[ExpressionId]) -> bool {
        operands.iter().all(|operand| self.analysis[*operand].is_constant)
    }

    fn check_name(&mut self, token: TokenIndex) -> ExpressionInfo {
        let is_removed = self.is_removed;
        let Some(variable) = self.resolve_variable(token).and_then(|symbol| self.get_variable_mut(symbol)) else {
            return ExpressionInfo::new(Type::Error, true);
        };
        if !is_removed {
            variable.first_use.get_or_insert(token);
        }
        let info = ExpressionInfo::new(variable.ty, variable.is_constant);
        if variable.builtin.is_some()
            && let Some(variable) = self.analysis.get_variable_at(token)
            && variable.block.is_none()
            && self.is_in_redeclared_block(variable)
        {
            self.report_invalid(
                token,
                format!("the stage's `gl_PerVertex` has no member `{}`", self.ast.get_text(token)),
            );
        }
        info
    }

    /// Returns the variable that the identifier at `token` names, or reports that it names none.
    pub(super) fn resolve_variable(&mut self, token: TokenIndex) -> Option<SymbolId> {
        let name = self.ast.get_text(token);
        let symbol = self.scopes.find(name).or_else(|| self.find_builtin_variable(token));
        match symbol.map(|symbol| &self.analysis[symbol].kind) {
            Some(SymbolKind::Variable(_)) => {
                self.record_reference(token, symbol?);
                return symbol;
            }
            Some(SymbolKind::Function(_)) => self.report_invalid(token, format!("`{name}` is a function, not a value")),
            None if keywords::find_type(name).is_none() => self.report_undeclared(token, NameKind::Variable),
            _ => self.report_invalid(token, format!("`{name}` is a type, not a value")),
        };
        None
    }

    fn check_literal(&mut self, token: TokenIndex) -> Type {
        let text = self.ast.get_text(token);
        let literal = match parse_literal(&text) {
            Ok(literal) => literal,
            Err(cause) => return self.report_invalid(token, format!("`{text}` {cause}")),
        };
        if literal.has_suffix {
            self.require(literal.scalar.get_feature().unwrap_or(Feature::Glsl120), token);
        }
        Type::scalar(literal.scalar)
    }

    fn check_index(&mut self, base: ExpressionId, index: ExpressionId) -> Type {
        let (base_type, index_info, index_span) = (self.analysis[base].ty, self.analysis[index], self.ast[index].span);
        let (element, size) = match (base_type, self.analysis.types.get_array(base_type)) {
            (_, Some(array)) => (array.element, array.size),
            (Type::Numeric(Numeric { scalar, columns: 1, rows: rows @ 2.. }), _) => {
                (Type::scalar(scalar), ArraySize::Known(rows.into()))
            }
            (Type::Numeric(Numeric { scalar, columns: columns @ 2.., rows }), _) => {
                (Type::vector(scalar, rows), ArraySize::Known(columns.into()))
            }
            (Type::Error, _) => return Type::Error,
            _ => {
                return self.report_invalid(
                    self.ast[base].span,
                    format!("a `{}` cannot be indexed", self.format_type(base_type)),
                );
            }
        };
        if index_info.ty.is_error() {
            return element;
        }
        if !index_info.ty.is_integer_scalar() {
            self.report_invalid(
                index_span,
                format!("an index must be an integer, and this is a `{}`", self.format_type(index_info.ty)),
            );
        } else if !index_info.is_constant {
            self.check_variable_index(base, index, element, size);
        } else if let Some(value) = self.evaluate(index) {
            if value < 0.0 || matches!(size, ArraySize::Known(size) if value >= f64::from(size)) {
                self.report_invalid(
                    index_span,
                    format!("the index {value} is out of range for a `{}`", self.format_type(base_type)),
                );
            } else if size == ArraySize::Unsized {
                self.grow_implicit_size(base, index, value as u32);
            }
        }
        element
    }

    fn check_variable_index(&mut self, base: ExpressionId, index: ExpressionId, element: Type, size: ArraySize) {
        let (span, element) = (self.ast[index].span, self.analysis.types.get_innermost(element));
        let is_sampler = matches!(element, Type::Opaque(Opaque::Sampler { .. }));
        let variable = self.analysis.find_accessed_variable(self.ast, base);
        let is_uniform_block = variable.is_some_and(|it| it.storage == Storage::Uniform && it.block == Some(element));
        if size == ArraySize::Unsized {
            self.report_invalid(span, "an array with no size needs a constant index");
        } else if is_sampler && self.language.version >= 130 && !self.language.has(Feature::Bindless)
            || is_uniform_block
        {
            self.require(Feature::VariableIndex, span);
        }
    }

    /// Records that the unsized array `base` has an element at the constant `position`.
    fn grow_implicit_size(&mut self, base: ExpressionId, index: ExpressionId, position: u32) {
        /// GL's minimum for `gl_ClipDistance`, `gl_CullDistance` and `gl_TexCoord`.
        const MAX_BUILTIN_SIZE: u32 = 8;
        let Some(symbol) = self.analysis.find_accessed_symbol(self.ast, base) else { return };
        let Some(variable) = self.get_variable_mut(symbol) else { return };
        variable.implicit_size = variable.implicit_size.max(position.saturating_add(1));
        if variable.builtin.is_some() && position >= MAX_BUILTIN_SIZE {
            self.report_invalid(self.ast[index].span, format!("this array has at most {MAX_BUILTIN_SIZE} elements"));
        }
    }

    fn check_field(&mut self, base: ExpressionId, token: TokenIndex) -> Type {
        let (base_type, name) = (self.analysis[base].ty, self.ast.get_text(token));
        match base_type {
            Type::Error => return Type::Error,
            Type::Numeric(numeric) if !numeric.is_matrix() => return self.check_swizzle(numeric, token),
            _ => {}
        }
        let members = self.analysis.types.get_struct(base_type).map_or(&[][..], |definition| &definition.members);
        if let Some(member) = members.iter().find(|member| member.name == name) {
            return member.ty;
        }
        let mut finding = Finding::new(
            FindingKind::Invalid,
            token,
            format!("a `{}` has no member `{name}`", self.format_type(base_type)),
        );
        finding.help =
            find_nearest(&name, members.iter().map(|member| member.name)).map(|it| format!("did you mean `{it}`?"));
        self.report(finding);
        Type::Error
    }

    fn check_swizzle(&mut self, vector: Numeric, token: TokenIndex) -> Type {
        let name = self.ast.get_text(token);
        let first_set = get_swizzle_index(name.as_bytes()[0]).map(|(set, _)| set);
        let is_valid = |letter| {
            get_swizzle_index(letter).is_some_and(|(set, index)| Some(set) == first_set && index < vector.rows.into())
        };
        if name.len() > 4 || !name.bytes().all(is_valid) {
            return self.report_invalid(token, format!("a `{vector}` has no components `{name}`"));
        }
        if vector.is_scalar() {
            self.require(Feature::ScalarSwizzle, token);
        }
        Type::vector(vector.scalar, name.len() as u8)
    }

    fn check_length(&mut self, id: ExpressionId, base: ExpressionId) -> ExpressionInfo {
        let (ty, span) = (self.analysis[base].ty, self.ast[id].span);
        let size = self.analysis.types.get_array(ty).map(|array| array.size);
        match (ty, size) {
            (_, Some(ArraySize::Unsized)) => _ = self.report_invalid(span, "this array has no size yet"),
            (_, Some(_)) => _ = self.require(Feature::ArrayValue, span),
            (Type::Numeric(numeric), _) if !numeric.is_scalar() => _ = self.require(Feature::VectorLength, span),
            (Type::Error, _) => {}
            _ => _ = self.report_invalid(span, format!("a `{}` has no `length()`", self.format_type(ty))),
        }
        ExpressionInfo::new(Type::scalar(Scalar::Int), size != Some(ArraySize::Runtime))
    }

    /// Reports if the expression at `id` is an array that cannot be used as a whole.
    pub(super) fn check_array_value(&mut self, id: ExpressionId) {
        let (span, ty) = (self.ast[id].span, self.analysis[id].ty);
        match self.analysis.types.get_array(ty).map(|array| array.size) {
            Some(ArraySize::Unsized | ArraySize::Runtime) => {
                _ = self.report_invalid(span, "an array with no size cannot be used as a whole")
            }
            Some(_) => _ = self.require(Feature::ArrayValue, span),
            None => {}
        }
    }

    /// Checks that the expression at `target` can be written, and records the write.
    pub(super) fn check_write(&mut self, target: ExpressionId) {
        let (span, mut id) = (self.ast[target].span, target);
        let mut is_read_only = false;
        while let ExpressionKind::Parenthesized(base) | ExpressionKind::Field(base) | ExpressionKind::Index(base, _) =
            self.ast[id].kind
        {
            if let ExpressionKind::Field(_) = self.ast[id].kind {
                let (name, base_type) = (self.ast.get_text(self.ast[id].span.end - 1), self.analysis[base].ty);
                let member = self
                    .analysis
                    .types
                    .get_struct(base_type)
                    .and_then(|it| it.members.iter().find(|it| it.name == name));
                is_read_only |= member.is_some_and(|member| member.qualifiers.contains(Qualifier::ReadOnly));
                let repeats = |(index, letter): (usize, u8)| name.as_bytes()[..index].contains(&letter);
                if base_type.as_numeric().is_some() && name.len() <= 4 && name.bytes().enumerate().any(repeats) {
                    self.report_invalid(span, format!("`.{name}` repeats a component, so it cannot be written"));
                }
            }
            id = base;
        }
        let (token, is_removed) = (self.ast[id].span.start, self.is_removed);
        let Some(variable) =
            self.analysis.find_accessed_symbol(self.ast, id).and_then(|symbol| self.get_variable_mut(symbol))
        else {
            if !self.analysis[id].ty.is_error() {
                self.report_invalid(span, "this is not a variable, so it cannot be written");
            }
            return;
        };
        if !is_removed {
            variable.first_write.get_or_insert(token);
        }
        let (ty, storage) = (variable.ty, variable.storage);
        is_read_only |=
            variable.is_read_only || storage == Storage::Buffer && variable.qualifiers.contains(Qualifier::ReadOnly);
        let is_opaque = self.analysis.types.get_contents(self.analysis[target].ty).has_opaque
            && !self.language.has(Feature::Bindless);
        if (is_read_only || is_opaque) && !ty.is_error() {
            let cause = match storage {
                Storage::Input => "an input",
                Storage::Uniform => "a uniform",
                _ => "read-only",
            };
            self.report_invalid(span, format!("`{}` is {cause}, so it cannot be written", self.ast.get_text(token)));
        }
    }
}
