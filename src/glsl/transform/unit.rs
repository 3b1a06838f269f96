//! A stage as a list of global declarations, and the edits that the rewrites of whole declarations share.

use ustr::{Ustr, UstrSet};

use super::PREFIX;
use super::lower::generate_declarations;
use super::rewriter::generate_tokens;
use crate::glsl::preprocess::Token;
use crate::glsl::reachability::{self, Node, NodeKind};
use crate::glsl::sema::types::Numeric;
use crate::glsl::sema::{Storage, keywords};
use crate::glsl::syntax::qualifiers::{Qualifier, QualifierSet};
use crate::gpu_types::Stage;

#[derive(Clone)]
pub struct TranslationUnit {
    pub stage: Stage,
    pub declarations: Vec<Declaration>,
}

#[derive(Clone)]
pub enum Declaration {
    Function(Function),
    Variable(Variable),
    Aggregate(Aggregate),
}

/// A definition, or a prototype.
#[derive(Clone)]
pub struct Function {
    pub name: Ustr,
    pub header: Vec<Token>,
    /// With its braces. For a prototype, the `;`.
    pub body: Vec<Token>,
}

/// One declarator: `uniform float a, b;` is two of these.
#[derive(Clone)]
pub struct Variable {
    pub storage: Storage,
    pub qualifiers: QualifierSet,
    pub qualifier_tokens: Vec<Token>,
    pub location: Location,
    pub ty: Token,
    pub name: Token,
    /// Each with its brackets, outermost first.
    pub dimensions: Vec<Vec<Token>>,
    /// The size of the outermost dimension, if it is known.
    pub length: Option<u32>,
    /// Empty, or from the `=` on.
    pub initializer: Vec<Token>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Location {
    None,
    Known(u32),
    /// A layout gives one, with a value that was not evaluated.
    Unknown,
}

/// Any other item, which is emitted as it is: a struct, a block, `layout(…) in;`, or code that did not parse.
#[derive(Clone)]
pub struct Aggregate {
    /// The names that it brings into scope. With none, it is always kept.
    pub names: Vec<Ustr>,
    pub storage: Storage,
    /// Of a struct, or of a block that is not an array.
    pub members: Vec<Variable>,
    /// Of a block.
    pub instance: Option<Ustr>,
    pub tokens: Vec<Token>,
}

impl TranslationUnit {
    pub fn iter_variables(&self) -> impl Iterator<Item = &Variable> {
        self.declarations.iter().filter_map(Declaration::as_variable)
    }

    pub fn iter_variables_mut(&mut self) -> impl Iterator<Item = &mut Variable> {
        self.declarations.iter_mut().filter_map(|declaration| match declaration {
            Declaration::Variable(variable) => Some(variable),
            _ => None,
        })
    }

    pub fn iter_functions_mut(&mut self) -> impl Iterator<Item = &mut Function> {
        self.declarations.iter_mut().filter_map(|declaration| match declaration {
            Declaration::Function(function) => Some(function),
            _ => None,
        })
    }

    pub fn declares(&self, name: Ustr) -> bool {
        self.declarations.iter().any(|declaration| declaration.get_names().contains(&name))
    }

    /// Returns each use of a global or built-in name in a statement or an initializer.
    pub fn iter_references(&self) -> impl Iterator<Item = &Token> {
        self.declarations.iter().flat_map(Declaration::get_code).filter(|token| token.is_identifier())
    }

    pub fn collect_referenced_names(&self) -> UstrSet {
        self.iter_references().map(|token| token.text).collect()
    }

    /// Declares `code` before everything else.
    pub fn prepend(&mut self, code: &str) {
        self.declarations.splice(0..0, generate_declarations(code, self.stage));
    }

    pub fn append(&mut self, code: &str) {
        self.declarations.extend(generate_declarations(code, self.stage));
    }

    pub fn prepend_to_main(&mut self, statements: &str) {
        self.insert_in_main(statements, |_| 1);
    }

    /// Adds `statements` at the end of `main`, which an early `return` skips.
    pub fn append_to_main(&mut self, statements: &str) {
        self.insert_in_main(statements, |body| body.len() - 1);
    }

    /// Runs `statements` wherever the stage passes its outputs on: at each vertex that it emits, or after `main`.
    pub fn run_before_output(&mut self, statements: &str) {
        if self.stage != Stage::Geometry {
            return self.wrap_main(|main| format!("{main}(); {statements}"));
        }
        let emit = self.create_unused_name("emit");
        self.rename("EmitVertex".into(), emit);
        self.prepend(&format!("void {emit}();"));
        self.append(&format!("void {emit}() {{ {statements} EmitVertex(); }}"));
    }

    /// Renames `main`, and adds a new one whose statements `generate_body` makes from that name.
    pub fn wrap_main(&mut self, generate_body: impl FnOnce(Ustr) -> String) {
        let inner = self.create_unused_name("main");
        self.rename("main".into(), inner);
        self.append(&format!("void main() {{ {} }}", generate_body(inner)));
    }

    /// Renames a global function or variable.
    pub fn rename(&mut self, old_name: Ustr, new_name: Ustr) {
        let rename_all = |tokens: &mut [Token]| {
            for token in tokens.iter_mut().filter(|token| token.text == old_name && token.is_identifier()) {
                token.text = new_name;
            }
        };
        for declaration in &mut self.declarations {
            match declaration {
                Declaration::Function(function) => {
                    if function.name == old_name {
                        function.name = new_name;
                        rename_all(&mut function.header);
                    }
                    rename_all(&mut function.body);
                }
                Declaration::Variable(variable) => {
                    rename_all(std::slice::from_mut(&mut variable.name));
                    rename_all(&mut variable.initializer);
                }
                Declaration::Aggregate(aggregate) if aggregate.names.is_empty() => rename_all(&mut aggregate.tokens),
                Declaration::Aggregate(_) => {}
            }
        }
    }

    /// Removes each declaration that `main` cannot reach, except outputs and what declares no name.
    pub fn eliminate_dead_code(&mut self) {
        let nodes: Vec<_> = self.declarations.iter().map(Declaration::to_node).collect();
        let mut is_reachable =
            reachability::find_reachable(&nodes, |index| self.declarations[index].iter_parts()).into_iter();
        self.declarations.retain(|_| is_reachable.next() == Some(true));
    }

    fn create_unused_name(&self, stem: &str) -> Ustr {
        let mut name = format!("{PREFIX}{stem}");
        while self.declares(name.as_str().into()) {
            name.insert_str(0, PREFIX);
        }
        name.into()
    }

    fn insert_in_main(&mut self, statements: &str, select_index: impl Fn(&[Token]) -> usize) {
        for main in self.iter_functions_mut().filter(|function| function.name == "main" && function.body.len() > 1) {
            let index = select_index(&main.body);
            main.body.splice(index..index, generate_tokens(statements));
        }
    }
}

impl Declaration {
    pub fn as_variable(&self) -> Option<&Variable> {
        if let Self::Variable(variable) = self { Some(variable) } else { None }
    }

    pub fn get_names(&self) -> &[Ustr] {
        match self {
            Self::Function(function) => std::slice::from_ref(&function.name),
            Self::Variable(variable) => std::slice::from_ref(&variable.name.text),
            Self::Aggregate(aggregate) => &aggregate.names,
        }
    }

    pub fn get_storage(&self) -> Storage {
        match self {
            Self::Function(_) => Storage::Global,
            Self::Variable(Variable { storage, .. }) | Self::Aggregate(Aggregate { storage, .. }) => *storage,
        }
    }

    /// Returns its tokens in order, without a variable's final `;`.
    pub fn iter_parts(&self) -> impl Iterator<Item = &[Token]> {
        let (head, dimensions): ([&[Token]; 3], &[Vec<Token>]) = match self {
            Self::Function(function) => ([&function.header, &[], &[]], &[]),
            Self::Variable(Variable { qualifier_tokens, ty, name, dimensions, .. }) => {
                ([qualifier_tokens, std::slice::from_ref(ty), std::slice::from_ref(name)], dimensions)
            }
            Self::Aggregate(_) => ([&[]; 3], &[]),
        };
        head.into_iter().chain(dimensions.iter().map(Vec::as_slice)).chain([self.get_code()])
    }

    /// Returns the part that can hold statements and expressions.
    fn get_code(&self) -> &[Token] {
        match self {
            Self::Function(Function { body: code, .. })
            | Self::Variable(Variable { initializer: code, .. })
            | Self::Aggregate(Aggregate { tokens: code, .. }) => code,
        }
    }

    fn to_node(&self) -> Node<'_> {
        let kind = match self {
            Self::Function(_) => NodeKind::Function,
            Self::Variable(_) => NodeKind::Variable,
            Self::Aggregate(_) => NodeKind::Other,
        };
        let names = self.get_names();
        Node { kind, names, is_root: names.is_empty() || self.get_storage() == Storage::Output }
    }
}

impl Variable {
    /// Whether it has `storage`, and is not a redeclaration of a built-in variable.
    pub fn is_own(&self, storage: Storage) -> bool {
        self.storage == storage && !self.name.text.starts_with("gl_")
    }

    pub fn is_array(&self) -> bool {
        !self.dimensions.is_empty()
    }

    /// Returns the type of its elements, if that is a scalar, vector or matrix.
    pub fn get_numeric_type(&self) -> Option<Numeric> {
        keywords::find_type(self.ty.text)?.ty.as_numeric()
    }

    /// Returns the qualifiers that say how it is interpolated.
    pub fn format_interpolation(&self) -> String {
        let order =
            [Qualifier::Flat, Qualifier::NoPerspective, Qualifier::Centroid, Qualifier::Sample, Qualifier::Patch];
        let present = order.into_iter().filter(|qualifier| self.qualifiers.contains(*qualifier));
        present.map(<&str>::from).collect::<Vec<_>>().join(" ")
    }

    /// Makes it an ordinary global.
    pub fn make_private(&mut self) {
        self.storage = Storage::Global;
        self.qualifiers = QualifierSet::empty();
        self.qualifier_tokens.clear();
        self.location = Location::None;
    }
}
