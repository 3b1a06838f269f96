//! Resolves type specifiers: names, struct definitions and array dimensions.

use super::Checker;
use super::names::NameKind;
use super::qualifiers::Context;
use crate::glsl::sema::language::Feature;
use crate::glsl::sema::symbols::SymbolKind;
use crate::glsl::sema::types::{ArraySize, Member, Scalar, Type};
use crate::glsl::sema::{MAX_DIMENSIONS, builtins, keywords};
use crate::glsl::syntax::ast::{Declaration, Declarator, Dimensions, TokenIndex, TypeSpecifier, TypeSpecifierKind};

impl Checker<'_> {
    pub(super) fn resolve_type(&mut self, specifier: &TypeSpecifier) -> Type {
        let element = match &specifier.kind {
            TypeSpecifierKind::Named => self.resolve_type_name(specifier.span.start),
            TypeSpecifierKind::Struct { name, members } => self.define_struct(*name, members),
        };
        if !specifier.dimensions.sizes.is_empty() {
            self.require(Feature::ArrayValue, specifier.dimensions.span);
        }
        self.apply_dimensions(element, &specifier.dimensions)
    }

    pub(super) fn resolve_type_name(&mut self, token: TokenIndex) -> Type {
        self.find_type(token).unwrap_or_else(|| {
            let name = self.ast.get_text(token);
            match self.scopes.find(name) {
                Some(_) => self.report_invalid(token, format!("`{name}` is not a type")),
                None => self.report_undeclared(token, NameKind::Type),
            }
        })
    }

    /// Returns the type that the identifier at `token` names, if it names one.
    pub(super) fn find_type(&mut self, token: TokenIndex) -> Option<Type> {
        let name = self.ast.get_text(token);
        let builtin = keywords::find_type(name);
        let missing_features = builtin.map(|found| found.features - self.language.get_features());
        if missing_features.is_some_and(|missing| missing.is_empty()) {
            return builtin.map(|found| found.ty);
        }
        // A stage that lacks a built-in type may use its name.
        if let Some(symbol) = self.scopes.find(name) {
            let SymbolKind::Struct(ty) = self.analysis[symbol].kind else { return None };
            self.record_reference(token, symbol);
            return Some(ty);
        }
        if let Some(variable) = builtins::find_variable_of_type(name) {
            let symbol = self.find_builtin_variable_named(variable, token)?;
            return Some(self.analysis.types.get_innermost(self.analysis[symbol].as_variable()?.ty));
        }
        self.require(missing_features?.iter().next()?, token);
        builtin.map(|found| found.ty)
    }

    /// Returns an array of `element` with `dimensions`.
    pub(super) fn apply_dimensions(&mut self, element: Type, dimensions: &Dimensions) -> Type {
        let mut ty = element;
        for size in dimensions.sizes.iter().rev() {
            let checked = size.map(|size| (self.ast[size].span, self.check_constant_integer(size, "an array's size")));
            let size = match checked {
                None => ArraySize::Unsized,
                Some((span, Ok(Some(size @ ..=0)))) => {
                    self.report_invalid(span, format!("an array's size must be positive, and this is {size}"));
                    ArraySize::Unknown
                }
                Some((_, Ok(Some(size)))) => ArraySize::Known(size as u32),
                Some(_) => ArraySize::Unknown,
            };
            if ty == Type::Void {
                ty = self.report_invalid(dimensions.span, "there is no array of `void`");
            } else if self.analysis.types.iter_dimensions(ty).count() == MAX_DIMENSIONS {
                ty = self.report_invalid(dimensions.span, format!("an array has at most {MAX_DIMENSIONS} dimensions"));
            } else if matches!(ty, Type::Array(_)) {
                self.require(Feature::ArrayOfArrays, dimensions.span);
            }
            ty = self.analysis.types.intern_array(ty, size);
        }
        ty
    }

    fn define_struct(&mut self, name: Option<TokenIndex>, declarations: &[Declaration]) -> Type {
        let mut members = Vec::new();
        for declaration in declarations {
            self.check_qualifiers(&declaration.qualifiers, Context::StructMember);
            let base_type = self.resolve_member_type(declaration);
            for declarator in &declaration.declarators {
                let member = self.check_member(declaration, declarator, base_type, &members);
                if self.analysis.types.is_unsized(member.ty) {
                    self.report_invalid(declarator.span, format!("the member `{}` needs an array size", member.name));
                }
                members.push(member);
            }
        }
        let ty = self.analysis.types.add_struct(name.map(|name| self.ast.get_text(name)), members);
        if let Some(name) = name {
            self.declare(name, SymbolKind::Struct(ty));
        }
        ty
    }

    /// Resolves the type that the members in `declaration` share.
    pub(super) fn resolve_member_type(&mut self, declaration: &Declaration) -> Type {
        if matches!(declaration.ty.kind, TypeSpecifierKind::Struct { .. }) && self.language.version > 110 {
            self.report_invalid(declaration.ty.span.start, "a struct cannot be defined inside a struct or block");
        }
        match self.resolve_type(&declaration.ty) {
            Type::Void => self.report_invalid(declaration.ty.span, "a member cannot be `void`"),
            ty => ty,
        }
    }

    /// Checks a member of a struct or block, which follows the members `earlier`.
    pub(super) fn check_member(
        &mut self,
        declaration: &Declaration,
        declarator: &Declarator,
        base_type: Type,
        earlier: &[Member],
    ) -> Member {
        let name = self.ast.get_text(declarator.name);
        if !name.starts_with("gl_") {
            self.check_new_name(declarator.name);
        }
        if earlier.iter().any(|member| member.name == name) {
            self.report_invalid(declarator.name, format!("there is already a member `{name}`"));
        }
        if declarator.initializer.is_some() {
            self.report_invalid(declarator.span, "a member cannot have an initializer");
        }
        Member {
            name,
            ty: self.apply_dimensions(base_type, &declarator.dimensions),
            qualifiers: declaration.qualifiers.set,
        }
    }

    /// Checks `precision … type;`.
    pub(super) fn check_precision(&mut self, specifier: &TypeSpecifier) {
        self.require(Feature::Precision, specifier.span);
        let ty = self.resolve_type(specifier);
        if !matches!(ty, Type::INT | Type::Opaque(_) | Type::Error) && ty != Type::scalar(Scalar::Float) {
            self.report_invalid(specifier.span, "a default precision applies only to `float`, `int` and opaque types");
        }
    }
}
