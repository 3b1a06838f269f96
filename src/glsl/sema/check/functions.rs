//! Checks the headers of functions, and the calls between them.

use super::qualifiers::Context;
use super::{BodyPolicy, Checker};
use crate::glsl::sema::language::Feature;
use crate::glsl::sema::overload::{Parameter, Signature};
use crate::glsl::sema::symbols::{self, Storage, SymbolId, SymbolKind, Variable};
use crate::glsl::sema::types::Type;
use crate::glsl::syntax::ast::{Declaration, Function, TokenIndex, TypeSpecifierKind};
use crate::glsl::syntax::qualifiers::Qualifier;

impl Checker<'_> {
    /// Checks the global function that is the item at `item_index`.
    pub(super) fn check_function(&mut self, function: &Function, item_index: usize, policy: BodyPolicy) {
        let signature = self.check_signature(function);
        if function.qualifiers.contains(Qualifier::Subroutine) && function.body.is_none() {
            // It declares a subroutine type, which the checker does not model.
            self.declare(function.name, SymbolKind::Struct(Type::Error));
            return;
        }
        let symbol = self.declare_function(function.name, &signature, function.body.and(Some(item_index)));
        let Some(body) = function.body.filter(|_| policy != BodyPolicy::Skip) else { return };
        self.scopes.enter();
        let parameters = if signature.parameters.is_empty() { &[] } else { &function.parameters[..] };
        for (declaration, parameter) in parameters.iter().zip(&signature.parameters) {
            let Some(declarator) = declaration.declarators.first() else {
                self.report_invalid(declaration.ty.span, "a parameter of a function definition needs a name");
                continue;
            };
            let (ty, qualifiers) = (parameter.ty, parameter.qualifiers);
            let is_read_only = qualifiers.contains(Qualifier::Const);
            let variable =
                Variable { ty, storage: Storage::Parameter, qualifiers, is_read_only, ..Variable::default() };
            self.declare(declarator.name, SymbolKind::Variable(variable));
        }
        let context = self.check_body(body, signature.return_type);
        self.scopes.leave();
        if !context.has_return && !matches!(signature.return_type, Type::Void | Type::Error) {
            let (name, ty) = (self.ast.get_text(function.name), self.format_type(signature.return_type));
            self.report_invalid(function.name, format!("`{name}` must return a `{ty}`, and has no `return`"));
        }
        if let SymbolKind::Function(checked) = &mut self.analysis.symbols[symbol.0 as usize].kind
            && !self.is_removed
        {
            checked.calls = context.calls;
        }
    }

    pub(super) fn check_local_prototype(&mut self, function: &Function) {
        if self.language.version > 110 {
            self.report_invalid(function.name, "a function cannot be declared inside another");
        }
        let signature = self.check_signature(function);
        self.declare_function(function.name, &signature, None);
    }

    fn check_signature(&mut self, function: &Function) -> Signature {
        self.check_qualifiers(&function.qualifiers, Context::ReturnType);
        let mut return_type = self.resolve_type(&function.return_type);
        self.check_type_qualifiers(&function.qualifiers, return_type, false);
        let types = &self.analysis.types;
        if types.is_unsized(return_type)
            || types.get_contents(return_type).has_opaque && !self.language.has(Feature::Bindless)
        {
            let message = format!("a function cannot return a `{}`", self.format_type(return_type));
            return_type = self.report_invalid(function.return_type.span, message);
        }
        let mut parameters = Vec::new();
        for declaration in &function.parameters {
            let parameter = self.check_parameter(declaration);
            if parameter.ty != Type::Void {
                parameters.push(parameter);
            } else if function.parameters.len() > 1 || !declaration.declarators.is_empty() {
                parameters.push(Parameter {
                    ty: self.report_invalid(declaration.ty.span, "a parameter cannot be `void`"),
                    ..parameter
                });
            }
        }
        if self.ast.get_text(function.name) == "main" && (return_type != Type::Void || !parameters.is_empty()) {
            self.report_invalid(function.name, "`main` must return `void` and have no parameters");
        }
        Signature { return_type, parameters }
    }

    fn check_parameter(&mut self, declaration: &Declaration) -> Parameter {
        self.check_qualifiers(&declaration.qualifiers, Context::Parameter);
        if matches!(declaration.ty.kind, TypeSpecifierKind::Struct { .. }) && self.language.version > 110 {
            self.report_invalid(declaration.ty.span.start, "a struct cannot be defined in a parameter");
        }
        let (mut ty, mut qualifiers) = (self.resolve_type(&declaration.ty), declaration.qualifiers.set);
        self.check_type_qualifiers(&declaration.qualifiers, ty, false);
        for declarator in &declaration.declarators {
            ty = self.apply_dimensions(ty, &declarator.dimensions);
            if declarator.initializer.is_some() {
                self.report_invalid(declarator.span, "a parameter cannot have a default value");
            }
        }
        if qualifiers.is_disjoint(Qualifier::Out | Qualifier::InOut) {
            qualifiers |= Qualifier::In;
        } else if self.analysis.types.get_contents(ty).has_opaque && !self.language.has(Feature::Bindless) {
            self.report_invalid(
                declaration.qualifiers.span,
                format!("a `{}` cannot be an output parameter", self.format_type(ty)),
            );
        }
        if self.analysis.types.is_unsized(ty) {
            ty = self.report_invalid(declaration.ty.span, "an array parameter needs a size");
        }
        Parameter { ty, qualifiers }
    }

    /// Declares an overload, or matches the header at `token` with an earlier prototype.
    fn declare_function(&mut self, token: TokenIndex, signature: &Signature, definition: Option<usize>) -> SymbolId {
        let name = self.ast.get_text(token);
        let previous_overload =
            self.scopes.find_in_innermost(name).filter(|it| self.analysis[*it].as_function().is_some());
        let has_same_parameters = |(_, other): &(SymbolId, &Signature)| {
            let get_type = |parameter: &Parameter| Some(parameter.ty).filter(|ty| !ty.is_error());
            other.parameters.iter().map(get_type).eq(signature.parameters.iter().map(|parameter| Some(parameter.ty)))
        };
        let Some((symbol, earlier)) = self.iter_overloads(previous_overload).find(has_same_parameters) else {
            let function =
                symbols::Function { signature: signature.clone(), definition, previous_overload, calls: Vec::new() };
            if previous_overload.is_none() {
                return self.declare(token, SymbolKind::Function(function));
            }
            let symbol = self.add_symbol(name, Some(token), SymbolKind::Function(function));
            self.scopes.bind(name, symbol);
            return symbol;
        };
        let get_passing = |parameter: &Parameter| parameter.qualifiers - Qualifier::PRECISION - Qualifier::Precise;
        if !self.analysis.types.are_same(earlier.return_type, signature.return_type) {
            self.report_invalid(
                token,
                format!("`{name}` is already declared with these parameters and another return type"),
            );
        } else if !earlier.parameters.iter().map(get_passing).eq(signature.parameters.iter().map(get_passing)) {
            self.report_invalid(
                token,
                format!("the parameter qualifiers of `{name}` differ from its earlier declaration"),
            );
        }
        self.record_reference(token, symbol);
        if let SymbolKind::Function(function) = &mut self.analysis.symbols[symbol.0 as usize].kind
            && let Some(definition) = definition
            && function.definition.replace(definition).is_some()
        {
            self.report_invalid(token, format!("`{name}` is already defined with these parameters"));
        }
        symbol
    }

    /// Returns `latest` and each overload that was declared before it.
    pub(super) fn iter_overloads(
        &self,
        latest: Option<SymbolId>,
    ) -> impl Iterator<Item = (SymbolId, &Signature)> + Clone {
        let symbols = std::iter::successors(latest, |symbol| self.analysis[*symbol].as_function()?.previous_overload);
        symbols.filter_map(|symbol| Some((symbol, &self.analysis[symbol].as_function()?.signature)))
    }

    /// Reports each call that closes a cycle. The search has its own stack, since a chain of calls has no limit.
    pub(super) fn check_recursion(&mut self) {
        #[derive(Clone, Copy, PartialEq)]
        enum State {
            Unvisited,
            Open,
            Closed,
        }
        let mut states = vec![State::Unvisited; self.analysis.symbols.len()];
        let (mut recursive_calls, mut stack) = (Vec::new(), Vec::new());
        for root in 0..states.len() {
            let mut next = Some(root);
            loop {
                if let Some(index) = next.take()
                    && states[index] == State::Unvisited
                    && let Some(function) = self.analysis.symbols[index].as_function()
                {
                    states[index] = State::Open;
                    stack.push((index, function.calls.iter()));
                }
                let Some((caller, calls)) = stack.last_mut() else { break };
                match calls.next() {
                    Some((callee, token)) if states[callee.0 as usize] == State::Open => recursive_calls.push(*token),
                    Some((callee, _)) => next = Some(callee.0 as usize),
                    None => {
                        states[*caller] = State::Closed;
                        stack.pop();
                    }
                }
            }
        }
        for token in recursive_calls {
            self.report_invalid(
                token,
                format!("this call of `{}` is recursive, which GLSL forbids", self.ast.get_text(token)),
            );
        }
    }
}
