//! The syntax tree of one preprocessed stage.
//!
//! Nodes refer to tokens by index, and the tree owns those tokens, so it loses nothing: a transform edits token ranges,
//! and code that did not parse still reaches the driver. Type names are identifiers here, and no rule depends on the
//! GLSL version.

use std::ops::{Index, Range};

use ustr::Ustr;

use super::qualifiers::Qualifiers;
use crate::glsl::preprocess::Token;

/// An index in [`Ast::tokens`].
pub type TokenIndex = u32;

/// A range of [`Ast::tokens`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TokenSpan {
    pub start: TokenIndex,
    pub end: TokenIndex,
}

#[derive(Default)]
pub struct Ast {
    pub tokens: Vec<Token>,
    /// The global declarations. Their spans cover all tokens.
    pub items: Vec<Item>,
    /// In post-order, so that a subtree is a range that ends at its root.
    pub expressions: Vec<Expression>,
    /// In post-order.
    pub statements: Vec<Statement>,
    pub errors: Vec<SyntaxError>,
    /// The token at which nesting exceeded its limit. The parser skipped the rest of the stage.
    pub nesting_overflow: Option<TokenIndex>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SyntaxError {
    pub span: TokenSpan,
    pub message: String,
}

pub struct Item {
    pub kind: ItemKind,
    pub span: TokenSpan,
    /// The indices of its nodes in [`Ast::expressions`] and [`Ast::statements`].
    pub expressions: Range<u32>,
    pub statements: Range<u32>,
    pub has_syntax_error: bool,
}

pub enum ItemKind {
    Function(Function),
    Declaration(Declaration),
    Block(InterfaceBlock),
    /// `layout(…) in;`, or with names `invariant a, b;`.
    Qualification(Qualifiers, Vec<TokenIndex>),
    /// `precision highp float;`
    Precision(TypeSpecifier),
    /// A stray semicolon.
    Empty,
    Error,
}

/// A definition, or a prototype.
pub struct Function {
    pub qualifiers: Qualifiers,
    pub return_type: TypeSpecifier,
    pub name: TokenIndex,
    /// Each has at most one declarator.
    pub parameters: Vec<Declaration>,
    /// A [`StatementKind::Block`].
    pub body: Option<StatementId>,
}

/// Variables, struct members or a parameter. With no declarators, it only defines a struct.
pub struct Declaration {
    pub qualifiers: Qualifiers,
    pub ty: TypeSpecifier,
    pub declarators: Vec<Declarator>,
}

pub struct TypeSpecifier {
    pub kind: TypeSpecifierKind,
    pub dimensions: Dimensions,
    /// Without the dimensions.
    pub span: TokenSpan,
}

pub enum TypeSpecifierKind {
    /// The name is the first token of the span.
    Named,
    Struct {
        name: Option<TokenIndex>,
        members: Vec<Declaration>,
    },
}

/// The brackets after a type or a name, outermost first.
#[derive(Default)]
pub struct Dimensions {
    /// `None` for `[]`.
    pub sizes: Vec<Option<ExpressionId>>,
    pub span: TokenSpan,
}

pub struct Declarator {
    pub name: TokenIndex,
    pub dimensions: Dimensions,
    pub initializer: Option<Initializer>,
    /// From the name to the end of the initializer.
    pub span: TokenSpan,
}

pub enum Initializer {
    Expression(ExpressionId),
    List(Vec<Initializer>, TokenSpan),
}

pub struct InterfaceBlock {
    pub qualifiers: Qualifiers,
    pub name: TokenIndex,
    pub members: Vec<Declaration>,
    pub instance: Option<Declarator>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StatementId(pub u32);

pub struct Statement {
    pub kind: StatementKind,
    pub span: TokenSpan,
}

pub enum StatementKind {
    Block(Vec<StatementId>),
    Declaration(Box<Declaration>),
    Expression(ExpressionId),
    /// An `if` and each `else if`, then the final `else`.
    If {
        branches: Vec<(ExpressionId, StatementId)>,
        otherwise: Option<StatementId>,
    },
    /// The body is a block.
    Switch {
        selector: ExpressionId,
        body: StatementId,
    },
    /// `None` for `default`.
    Case(Option<ExpressionId>),
    Loop(Loop),
    Break,
    Continue,
    Discard,
    Return(Option<ExpressionId>),
    /// Any other item that GLSL allows in a function: a prototype, a precision or a qualification.
    Item(Box<ItemKind>),
    Empty,
    Error,
}

#[derive(Clone, Copy)]
pub struct Loop {
    /// Whether it is `do … while`.
    pub tests_last: bool,
    pub initializer: Option<StatementId>,
    /// An expression, or the declaration of one variable.
    pub condition: Option<StatementId>,
    pub step: Option<ExpressionId>,
    pub body: StatementId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ExpressionId(pub u32);

pub struct Expression {
    pub kind: ExpressionKind,
    pub span: TokenSpan,
    /// The first node of its subtree.
    pub first: ExpressionId,
}

pub enum ExpressionKind {
    Name,
    Number,
    Boolean(bool),
    Parenthesized(ExpressionId),
    Unary(UnaryOperator, ExpressionId),
    Binary(BinaryOperator, ExpressionId, ExpressionId),
    /// With an operator for a compound assignment.
    Assignment(Option<BinaryOperator>, ExpressionId, ExpressionId),
    Conditional(ExpressionId, ExpressionId, ExpressionId),
    Sequence(ExpressionId, ExpressionId),
    Index(ExpressionId, ExpressionId),
    /// A member or a swizzle, whose name is the last token.
    Field(ExpressionId),
    /// `operand.length()`
    Length(ExpressionId),
    /// Of the function or type that the first token names.
    Call(Box<[ExpressionId]>),
    /// Of an array of the type that the first token names.
    ArrayConstructor(Box<Dimensions>, Box<[ExpressionId]>),
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOperator {
    Plus,
    Negate,
    Not,
    Complement,
    /// Prefix or postfix.
    Increment,
    Decrement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum BinaryOperator {
    #[strum(to_string = "*")]
    Multiply,
    #[strum(to_string = "/")]
    Divide,
    #[strum(to_string = "%")]
    Remainder,
    #[strum(to_string = "+")]
    Add,
    #[strum(to_string = "-")]
    Subtract,
    #[strum(to_string = "<<")]
    ShiftLeft,
    #[strum(to_string = ">>")]
    ShiftRight,
    #[strum(to_string = "<")]
    Less,
    #[strum(to_string = ">")]
    Greater,
    #[strum(to_string = "<=")]
    LessOrEqual,
    #[strum(to_string = ">=")]
    GreaterOrEqual,
    #[strum(to_string = "==")]
    Equal,
    #[strum(to_string = "!=")]
    NotEqual,
    #[strum(to_string = "&")]
    BitAnd,
    #[strum(to_string = "^")]
    BitXor,
    #[strum(to_string = "|")]
    BitOr,
    #[strum(to_string = "&&")]
    And,
    #[strum(to_string = "^^")]
    Xor,
    #[strum(to_string = "||")]
    Or,
}

impl TokenSpan {
    pub fn of_token(index: TokenIndex) -> Self {
        Self { start: index, end: index + 1 }
    }

    pub fn to_range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn contains(self, index: TokenIndex) -> bool {
        (self.start..self.end).contains(&index)
    }

    pub fn is_empty(self) -> bool {
        self.start >= self.end
    }
}

impl From<TokenIndex> for TokenSpan {
    fn from(index: TokenIndex) -> Self {
        Self::of_token(index)
    }
}

impl Ast {
    pub fn get_text(&self, index: TokenIndex) -> Ustr {
        self.tokens[index as usize].text
    }

    /// Returns the nodes of the expression at `root` in the order of evaluation, which ends with `root`.
    pub fn iter_subtree(&self, root: ExpressionId) -> impl DoubleEndedIterator<Item = ExpressionId> + use<> {
        (self[root].first.0..=root.0).map(ExpressionId)
    }

    pub fn skip_parentheses(&self, mut id: ExpressionId) -> ExpressionId {
        while let ExpressionKind::Parenthesized(inner) = self[id].kind {
            id = inner;
        }
        id
    }

    /// Returns the expression that `id` is an element, member or swizzle of, at any depth.
    pub fn find_access_root(&self, mut id: ExpressionId) -> ExpressionId {
        while let ExpressionKind::Parenthesized(base) | ExpressionKind::Field(base) | ExpressionKind::Index(base, _) =
            self[id].kind
        {
            id = base;
        }
        id
    }

    /// Returns the expressions that lie within `span`, in the order of evaluation.
    pub fn iter_expressions_in(&self, span: TokenSpan) -> impl Iterator<Item = ExpressionId> + use<> {
        let count_ended_by = |end| self.expressions.partition_point(|expression| expression.span.end <= end) as u32;
        (count_ended_by(span.start)..count_ended_by(span.end)).map(ExpressionId)
    }

    /// Returns the statement at `root` and those within it, inner ones first.
    pub fn iter_nested_statements(&self, root: StatementId) -> impl Iterator<Item = StatementId> + use<> {
        let first = self.statements[..root.0 as usize].partition_point(|it| it.span.end <= self[root].span.start);
        (first as u32..=root.0).map(StatementId)
    }

    /// Whether a `(` follows the name at `index`, as it does in a call and in a function's header.
    pub fn is_followed_by_arguments(&self, index: TokenIndex) -> bool {
        self.tokens.get(index as usize + 1).is_some_and(|next| next.is("("))
    }

    /// Returns the index of the item that holds the token at `index`.
    pub fn find_item(&self, index: TokenIndex) -> usize {
        self.items.partition_point(|item| item.span.end <= index).min(self.items.len().saturating_sub(1))
    }
}

impl ExpressionKind {
    /// Calls `visit` with each direct operand or argument.
    pub fn visit_operands(&self, visit: impl FnMut(ExpressionId)) {
        let operands: &[ExpressionId] = match *self {
            Self::Name | Self::Number | Self::Boolean(_) | Self::Error => &[],
            Self::Parenthesized(operand) | Self::Unary(_, operand) | Self::Field(operand) | Self::Length(operand) => {
                &[operand]
            }
            Self::Binary(_, left, right) | Self::Assignment(_, left, right) => &[left, right],
            Self::Sequence(left, right) | Self::Index(left, right) => &[left, right],
            Self::Conditional(condition, if_true, if_false) => &[condition, if_true, if_false],
            Self::Call(ref arguments) | Self::ArrayConstructor(_, ref arguments) => arguments,
        };
        operands.iter().copied().for_each(visit);
    }
}

impl TypeSpecifier {
    /// Returns `None` for an anonymous struct.
    pub fn get_name(&self) -> Option<TokenIndex> {
        match self.kind {
            TypeSpecifierKind::Named => Some(self.span.start),
            TypeSpecifierKind::Struct { name, .. } => name,
        }
    }
}

impl Initializer {
    /// Returns the expressions in it, at any depth of braces.
    pub fn list_expressions(&self) -> Vec<ExpressionId> {
        match self {
            Self::Expression(expression) => vec![*expression],
            Self::List(elements, _) => elements.iter().flat_map(Self::list_expressions).collect(),
        }
    }
}

impl Item {
    pub fn iter_expressions(&self) -> impl Iterator<Item = ExpressionId> + use<> {
        self.expressions.clone().map(ExpressionId)
    }

    pub fn iter_statements(&self) -> impl Iterator<Item = StatementId> + use<> {
        self.statements.clone().map(StatementId)
    }

    /// Returns a well-formed declaration whose variables can each be declared alone, apart from any struct that it defines.
    pub fn as_separable(&self) -> Option<&Declaration> {
        /// Each variable gets a copy of the qualifiers and of the type's dimensions.
        const MAX_SHARED_TOKENS: usize = 64;
        let ItemKind::Declaration(declaration) = &self.kind else { return None };
        let shared_count =
            declaration.qualifiers.span.to_range().len() + declaration.ty.dimensions.span.to_range().len();
        let is_separable =
            !self.has_syntax_error && declaration.ty.get_name().is_some() && shared_count <= MAX_SHARED_TOKENS;
        let is_empty = declaration.declarators.is_empty() && matches!(declaration.ty.kind, TypeSpecifierKind::Named);
        (is_separable && !is_empty).then_some(declaration)
    }

    /// Returns the qualifiers of a declaration, a block or a qualification.
    pub fn get_qualifiers(&self) -> Option<&Qualifiers> {
        match &self.kind {
            ItemKind::Declaration(Declaration { qualifiers, .. })
            | ItemKind::Block(InterfaceBlock { qualifiers, .. })
            | ItemKind::Qualification(qualifiers, _) => Some(qualifiers),
            _ => None,
        }
    }

    pub fn as_function(&self) -> Option<&Function> {
        if let ItemKind::Function(function) = &self.kind { Some(function) } else { None }
    }
}

impl Index<ExpressionId> for Ast {
    type Output = Expression;

    fn index(&self, id: ExpressionId) -> &Expression {
        &self.expressions[id.0 as usize]
    }
}

impl Index<StatementId> for Ast {
    type Output = Statement;

    fn index(&self, id: StatementId) -> &Statement {
        &self.statements[id.0 as usize]
    }
}

impl Index<TokenSpan> for Ast {
    type Output = [Token];

    fn index(&self, span: TokenSpan) -> &[Token] {
        &self.tokens[span.to_range()]
    }
}
