//! Types calls: of constructors, of the stage's own functions, and of built-in ones.

use enumset::EnumSet;
use itertools::Itertools;
use ustr::Ustr;

use super::Checker;
use super::names::NameKind;
use crate::glsl::sema::ExpressionInfo;
use crate::glsl::sema::builtins::{self, Overload};
use crate::glsl::sema::findings::{Finding, FindingKind};
use crate::glsl::sema::language::Feature;
use crate::glsl::sema::overload::{Parameter, Resolution, Signature, find_conversion, resolve_overload};
use crate::glsl::sema::symbols::{Storage, SymbolId, SymbolKind};
use crate::glsl::sema::types::{ArraySize, Numeric, Opaque, Type};
use crate::glsl::syntax::ast::{ExpressionId, TokenIndex};
use crate::glsl::syntax::qualifiers::{Qualifier, QualifierSet};

/// A call whose function is being looked for.
#[derive(Clone, Copy)]
struct Call<'a> {
    id: ExpressionId,
    name: TokenIndex,
    /// The built-in function that the driver would look for.
    builtin_name: Ustr,
    arguments: &'a [ExpressionId],
    argument_types: &'a [Type],
}

impl Checker<'_> {
    pub(super) fn check_call(&mut self, id: ExpressionId, arguments: &[ExpressionId]) -> ExpressionInfo {
        let token = self.ast[id].span.start;
        if let Some(ty) = self.find_type(token) {
            return ExpressionInfo::new(self.check_constructor(id, ty, arguments), self.are_constant(arguments));
        }
        let name = self.ast.get_text(token);
        let argument_types: Vec<_> = arguments.iter().map(|argument| self.analysis[*argument].ty).collect();
        let renamed = self.language.rewrites.renamed_calls.iter().find(|(old_name, _)| name == *old_name);
        let builtin_name = renamed.map_or(name, |(_, new_name)| (*new_name).into());
        let call = Call { id, name: token, builtin_name, arguments, argument_types: &argument_types };
        let symbol = self.scopes.find(name);
        match symbol.map(|symbol| (symbol, &self.analysis[symbol].kind)) {
            Some((symbol, SymbolKind::Function(_))) => self.check_own_call(call, symbol),
            // The type of a subroutine uniform is not modelled.
            Some((_, SymbolKind::Variable(variable))) if variable.ty.is_error() => {
                ExpressionInfo::new(Type::Error, true)
            }
            Some(_) if !self.is_renamed_variable(name) => {
                let kind = if builtins::find_overloads(name).is_empty() {
                    FindingKind::Invalid
                } else {
                    FindingKind::ReservedName
                };
                self.report(Finding::new(kind, token, format!("`{name}` is a variable here, so it cannot be called")));
                ExpressionInfo::new(Type::Error, true)
            }
            _ => self.check_builtin_call(call),
        }
    }

    fn check_own_call(&mut self, call: Call<'_>, latest: SymbolId) -> ExpressionInfo {
        let (name, types) = (self.ast.get_text(call.name), &self.analysis.types);
        let resolve =
            |features| resolve_overload(self.iter_overloads(Some(latest)), call.argument_types, types, features);
        let resolution = match resolve(self.language.get_features()) {
            Resolution::NotFound => resolve(EnumSet::all()),
            resolution => resolution,
        };
        if let Resolution::Found(symbol) = resolution
            && let Some(function) = self.analysis[symbol].as_function()
        {
            let signature = function.signature.clone();
            if call.builtin_name != name
                && !matches!(self.resolve_builtin(call, |_| true, EnumSet::all()), Resolution::Found(_))
            {
                let message = format!("Iris renames this call to `{}`, which has no such overload", call.builtin_name);
                self.report(
                    Finding::new(FindingKind::ReservedName, call.name, message).with_help("rename the function"),
                );
            }
            self.record_reference(call.name, symbol);
            self.function.iter_mut().for_each(|context| context.calls.push((symbol, call.name)));
            self.check_arguments(call, &signature, false);
            return ExpressionInfo::new(signature.return_type, false);
        }
        if let Resolution::Found(overload) = self.resolve_builtin(call, |_| true, self.language.get_features()) {
            if call.builtin_name == name && !self.language.rewrites.provided_names.contains(&name) {
                let message = format!(
                    "the stage's own `{name}` hides the built-in function, and has no overload for these arguments"
                );
                self.report(
                    Finding::new(FindingKind::Invalid, self.ast[call.id].span, message)
                        .with_help("rename the stage's own"),
                );
            }
            return self.apply_builtin(call, overload);
        }
        self.record_reference(call.name, latest);
        let signatures = self.iter_overloads(Some(latest)).map(|(_, signature)| signature.clone()).collect();
        self.report_no_overload(call, matches!(resolution, Resolution::Ambiguous), signatures)
    }

    fn check_builtin_call(&mut self, call: Call<'_>) -> ExpressionInfo {
        let (name, language) = (call.builtin_name, self.language);
        let overloads = builtins::find_overloads(name);
        if overloads.is_empty() {
            return ExpressionInfo::new(self.report_undeclared(call.name, NameKind::Function), true);
        }
        let has_types = |overload: &Overload| overload.features.is_subset(language.get_features());
        let is_available = |overload: &Overload| has_types(overload) && overload.section.check(name, language).is_ok();
        let resolution = self.resolve_builtin(call, is_available, language.get_features());
        if let Resolution::Found(overload) = resolution {
            return self.apply_builtin(call, overload);
        }
        // The call may be valid in another version, profile or stage.
        if let Resolution::NotFound = resolution
            && let Resolution::Found(overload) = match self.resolve_builtin(call, has_types, language.get_features()) {
                Resolution::NotFound => self.resolve_builtin(call, |_| true, EnumSet::all()),
                resolution => resolution,
            }
        {
            if let Err(cause) = overload.section.check(name, language) {
                self.report_unavailable(call.name, cause, overload.section, None);
            } else if let Some(feature) = (overload.features - language.get_features()).iter().next() {
                self.require(feature, call.name);
            }
            return self.apply_builtin(call, overload);
        }
        let signatures =
            overloads.iter().filter(|overload| is_available(overload)).map(|it| it.signature.clone()).collect();
        self.report_no_overload(call, matches!(resolution, Resolution::Ambiguous), signatures)
    }

    fn resolve_builtin(
        &self,
        call: Call<'_>,
        is_candidate: impl Fn(&Overload) -> bool,
        features: EnumSet<Feature>,
    ) -> Resolution<&'static Overload> {
        let overloads = builtins::find_overloads(call.builtin_name).iter();
        // The first test is the cheapest way to drop most overloads.
        let first_argument = call.argument_types.first().and_then(|ty| ty.as_numeric());
        let fits = |overload: &&Overload| match (first_argument, overload.signature.parameters.first()) {
            (Some(argument), Some(Parameter { ty: Type::Numeric(parameter), .. }))
                if !argument.has_same_shape(*parameter) =>
            {
                false
            }
            _ => is_candidate(overload),
        };
        resolve_overload(
            overloads.filter(fits).map(|it| (it, &it.signature)),
            call.argument_types,
            &self.analysis.types,
            features,
        )
    }

    fn apply_builtin(&mut self, call: Call<'_>, overload: &'static Overload) -> ExpressionInfo {
        let (signature, name) = (&overload.signature, self.ast.get_text(call.name));
        self.check_arguments(call, signature, true);
        if name.starts_with("interpolateAt")
            && self.find_storage(call.arguments[0]).is_some_and(|it| it != Storage::Input)
        {
            self.report_invalid(self.ast[call.arguments[0]].span, format!("`{name}` needs an input of the stage"));
        }
        let is_constant = self.language.version > 110
            && !call.arguments.is_empty()
            && self.are_constant(call.arguments)
            && !name.starts_with("noise")
            && !name.starts_with("subgroup");
        ExpressionInfo { builtin: Some(overload), ..ExpressionInfo::new(signature.return_type, is_constant) }
    }

    fn report_no_overload(
        &mut self,
        call: Call<'_>,
        is_ambiguous: bool,
        mut signatures: Vec<Signature>,
    ) -> ExpressionInfo {
        const MAX_LISTED: usize = 3;
        if !call.argument_types.iter().any(|ty| ty.is_error()) {
            let name = self.ast.get_text(call.name);
            let format_call = |types: &mut dyn Iterator<Item = Type>| {
                format!("`{name}({})`", types.map(|ty| self.format_type(ty)).join(", "))
            };
            let verb = if is_ambiguous { "more than one overload matches" } else { "no overload matches" };
            let message = format!("{verb} {}", format_call(&mut call.argument_types.iter().copied()));
            let mut finding = Finding::new(FindingKind::Invalid, self.ast[call.id].span, message);
            let count_mismatches = |signature: &Signature| {
                let pairs = signature.parameters.iter().zip(call.argument_types);
                let equal_count = pairs.filter(|(parameter, argument)| parameter.ty == **argument).count();
                signature.parameters.len().max(call.arguments.len()) - equal_count
            };
            signatures.sort_by_key(count_mismatches);
            let nearest = signatures
                .iter()
                .take(MAX_LISTED)
                .map(|it| format_call(&mut it.parameters.iter().map(|it| it.ty)))
                .join(", ");
            if !nearest.is_empty() {
                finding = finding.with_help(format!("the nearest: {nearest}"));
            }
            self.report(finding);
        }
        ExpressionInfo::new(Type::Error, true)
    }

    /// Checks what the overload's parameter qualifiers ask of the arguments.
    fn check_arguments(&mut self, call: Call<'_>, signature: &Signature, is_builtin: bool) {
        for (&argument, parameter) in call.arguments.iter().zip(&signature.parameters) {
            let (info, span) = (self.analysis[argument], self.ast[argument].span);
            if info.ty != parameter.ty {
                let (from, to) = if parameter.is_read() { (info.ty, parameter.ty) } else { (parameter.ty, info.ty) };
                if let Some(feature) = find_conversion(from, to) {
                    self.require(feature, span);
                }
            }
            if parameter.is_written() {
                self.check_write(argument);
            }
            if is_builtin && parameter.qualifiers.contains(Qualifier::Const) && !info.is_constant {
                let message =
                    format!("this argument of `{}` must be a constant expression", self.ast.get_text(call.name));
                self.report(Finding::new(FindingKind::NotConstant, span, message));
            }
            if parameter.qualifiers.contains(Qualifier::Shared)
                && self.find_storage(argument).is_some_and(|it| !matches!(it, Storage::Shared | Storage::Buffer))
            {
                self.report_invalid(span, "an atomic operation needs a shared or buffer variable");
            }
            if let Type::Opaque(Opaque::Image { .. }) = info.ty {
                self.check_image_argument(argument, parameter.qualifiers, is_builtin);
            }
        }
    }

    fn check_image_argument(&mut self, argument: ExpressionId, accepted: QualifierSet, is_builtin: bool) {
        let Some(image) = self.analysis.find_accessed_variable(self.ast, argument) else { return };
        let checked = if is_builtin { Qualifier::ReadOnly | Qualifier::WriteOnly } else { Qualifier::MEMORY };
        if let Some(dropped) = ((image.qualifiers & checked) - accepted).iter().next() {
            self.report_invalid(
                self.ast[argument].span,
                format!("this image is `{dropped}`, and the parameter is not"),
            );
        }
    }

    fn find_storage(&self, id: ExpressionId) -> Option<Storage> {
        Some(self.analysis.find_accessed_variable(self.ast, id)?.storage)
    }

    fn check_constructor(&mut self, id: ExpressionId, ty: Type, arguments: &[ExpressionId]) -> Type {
        let span = self.ast[id].span;
        match ty {
            Type::Numeric(numeric) => self.check_numeric_constructor(id, numeric, arguments),
            Type::Struct(_) => {
                let members = self.analysis.types.get_struct(ty).into_iter().flat_map(|definition| &definition.members);
                let member_types: Vec<_> = members.map(|member| member.ty).collect();
                if member_types.len() != arguments.len() {
                    let (name, count) = (self.format_type(ty), member_types.len());
                    self.report_invalid(
                        span,
                        format!("`{name}` has {count} members, and this has {} arguments", arguments.len()),
                    );
                    return ty;
                }
                for (argument, member_type) in arguments.iter().zip(member_types) {
                    self.expect_type(*argument, member_type);
                }
            }
            Type::Opaque(_) if self.language.has(Feature::Bindless) => {}
            Type::Error => {}
            _ => return self.report_invalid(span, format!("a `{}` has no constructor", self.format_type(ty))),
        }
        ty
    }

    fn check_numeric_constructor(&mut self, id: ExpressionId, result: Numeric, arguments: &[ExpressionId]) {
        let (needed_count, mut component_count) = (result.count_components(), 0);
        for &argument in arguments {
            let (ty, span) = (self.analysis[argument].ty, self.ast[argument].span);
            let message = match ty {
                Type::Error => return,
                Type::Opaque(_) if self.language.has(Feature::Bindless) => return,
                Type::Numeric(_) if component_count >= needed_count => {
                    format!("a `{result}` has no room for this argument")
                }
                Type::Numeric(numeric) if numeric.is_matrix() && result.is_matrix() => {
                    if arguments.len() == 1 {
                        self.require(Feature::Glsl120, span);
                        return;
                    }
                    "a matrix must be the only argument of a matrix constructor".to_owned()
                }
                Type::Numeric(numeric) => {
                    component_count += numeric.count_components();
                    continue;
                }
                _ => format!("a `{result}` cannot be constructed from a `{}`", self.format_type(ty)),
            };
            self.report_invalid(span, message);
            return;
        }
        if component_count < needed_count && component_count != 1 {
            self.report_invalid(
                self.ast[id].span,
                format!("a `{result}` needs {needed_count} components, and this has {component_count}"),
            );
        }
    }

    pub(super) fn check_array_constructor(&mut self, id: ExpressionId, ty: Type, arguments: &[ExpressionId]) -> Type {
        let span = self.ast[id].span;
        self.require(Feature::ArrayValue, span);
        let Some(array) = self.analysis.types.get_array(ty) else { return Type::Error };
        if arguments.is_empty() || matches!(array.size, ArraySize::Known(size) if size as usize != arguments.len()) {
            return self.report_invalid(
                span,
                format!("a `{}` cannot have {} elements", self.format_type(ty), arguments.len()),
            );
        }
        let element = self.infer_sizes(array.element, self.analysis[arguments[0]].ty);
        for argument in arguments {
            self.expect_type(*argument, element);
        }
        self.analysis.types.intern_array(element, ArraySize::Known(arguments.len() as u32))
    }
}
