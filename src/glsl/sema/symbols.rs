//! What a stage declares, and the scopes in which names are looked up.

use ustr::{Ustr, UstrMap};

use super::builtins::BuiltinVariable;
use super::overload::Signature;
use super::types::Type;
use crate::glsl::syntax::ast::{ExpressionId, TokenIndex};
use crate::glsl::syntax::qualifiers::{Qualifier, QualifierSet};
use crate::gpu_types::Stage;

/// An index in [`Analysis::symbols`](super::Analysis::symbols).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SymbolId(pub u32);

#[derive(Clone, Debug)]
pub struct Symbol {
    pub name: Ustr,
    /// The name in its first declaration, or `None` for a built-in.
    pub declaration: Option<TokenIndex>,
    pub kind: SymbolKind,
}

#[derive(Clone, Debug)]
pub enum SymbolKind {
    Variable(Variable),
    Function(Function),
    Struct(Type),
}

#[derive(Clone, Debug, Default)]
pub struct Variable {
    pub ty: Type,
    pub storage: Storage,
    /// Its own, and those of its interface block.
    pub qualifiers: QualifierSet,
    pub is_read_only: bool,
    /// Whether it is a constant expression.
    pub is_constant: bool,
    /// `None` for an initializer list too.
    pub initializer: Option<ExpressionId>,
    pub has_initializer: bool,
    pub location: Option<u32>,
    pub has_binding: bool,
    /// The type of the interface block that it is a member or the instance of.
    pub block: Option<Type>,
    pub builtin: Option<&'static BuiltinVariable>,
    pub is_redeclared: bool,
    /// The first use, and the first write, in code that the loader keeps.
    pub first_use: Option<TokenIndex>,
    pub first_write: Option<TokenIndex>,
    /// The least size that the constant indices of an unsized array need.
    pub implicit_size: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Storage {
    #[default]
    Local,
    Parameter,
    /// Private to an invocation, or constant.
    Global,
    Input,
    Output,
    Uniform,
    Buffer,
    Shared,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub signature: Signature,
    /// The index of the item that has its body.
    pub definition: Option<usize>,
    /// The overload that was declared before it.
    pub previous_overload: Option<SymbolId>,
    /// The pack's functions that its body calls, each with the name in the call.
    pub calls: Vec<(SymbolId, TokenIndex)>,
}

impl Storage {
    /// Returns the storage of a global with `qualifiers` in `stage`.
    pub fn of_global(qualifiers: QualifierSet, stage: Stage) -> Self {
        let get_storage = |qualifier| match qualifier {
            Qualifier::In | Qualifier::Attribute => Some(Self::Input),
            Qualifier::Out => Some(Self::Output),
            Qualifier::Varying if stage == Stage::Fragment => Some(Self::Input),
            Qualifier::Varying => Some(Self::Output),
            Qualifier::Uniform => Some(Self::Uniform),
            Qualifier::Buffer => Some(Self::Buffer),
            Qualifier::Shared => Some(Self::Shared),
            _ => None,
        };
        qualifiers.iter().find_map(get_storage).unwrap_or(Self::Global)
    }
}

impl Symbol {
    pub fn as_variable(&self) -> Option<&Variable> {
        if let SymbolKind::Variable(variable) = &self.kind { Some(variable) } else { None }
    }

    pub fn as_function(&self) -> Option<&Function> {
        if let SymbolKind::Function(function) = &self.kind { Some(function) } else { None }
    }
}

/// The names in scope. Leaving a scope restores what its names hid.
#[derive(Default)]
pub struct Scopes {
    /// Each name's symbol, and the depth of its scope.
    bindings: UstrMap<(SymbolId, usize)>,
    hidden: Vec<(Ustr, Option<(SymbolId, usize)>)>,
    /// The length of `hidden` when each open scope was entered.
    starts: Vec<usize>,
}

impl Scopes {
    pub fn is_global(&self) -> bool {
        self.starts.is_empty()
    }

    pub fn enter(&mut self) {
        self.starts.push(self.hidden.len());
    }

    pub fn leave(&mut self) {
        let start = self.starts.pop().unwrap_or_default();
        for (name, previous) in self.hidden.drain(start..).rev() {
            match previous {
                Some(binding) => self.bindings.insert(name, binding),
                None => self.bindings.remove(&name),
            };
        }
    }

    pub fn bind(&mut self, name: Ustr, symbol: SymbolId) {
        let previous = self.bindings.insert(name, (symbol, self.starts.len()));
        if !self.is_global() {
            self.hidden.push((name, previous));
        }
    }

    pub fn find(&self, name: Ustr) -> Option<SymbolId> {
        self.bindings.get(&name).map(|(symbol, _)| *symbol)
    }

    pub fn find_in_innermost(&self, name: Ustr) -> Option<SymbolId> {
        self.bindings.get(&name).filter(|(_, depth)| *depth == self.starts.len()).map(|(symbol, _)| *symbol)
    }

    pub fn iter(&self) -> impl Iterator<Item = SymbolId> {
        self.bindings.values().map(|(symbol, _)| *symbol)
    }
}
