//! Parses declarations: of variables, structs, interface blocks and functions.

use super::Parser;
use crate::glsl::preprocess::TokenKind;
use crate::glsl::syntax::ast::{
    Declaration, Declarator, Dimensions, Function, Initializer, InterfaceBlock, ItemKind, TokenIndex, TypeSpecifier,
    TypeSpecifierKind,
};
use crate::glsl::syntax::qualifiers::{LayoutEntry, Qualifier, Qualifiers};
use crate::glsl::syntax::terminals::Terminal;

impl Parser {
    /// Parses any declaration with its `;`. Only one that `is_global` can define a function.
    pub(super) fn parse_item_kind(&mut self, is_global: bool) -> ItemKind {
        if self.eat(Terminal::Precision) {
            return self.parse_precision();
        }
        let qualifiers = self.parse_qualifiers();
        let is_qualified = !qualifiers.list.is_empty();
        let only_modifies = is_qualified && qualifiers.set.is_subset(Qualifier::Invariant | Qualifier::Precise);
        match (self.peek(), self.peek_at(self.position + 1)) {
            (Terminal::Semicolon, _) if is_qualified => self.parse_qualification(qualifiers),
            (Terminal::Identifier, Terminal::Semicolon | Terminal::Comma) if only_modifies => {
                self.parse_qualification(qualifiers)
            }
            (Terminal::Identifier, Terminal::OpenBrace) if is_qualified => self.parse_interface_block(qualifiers),
            _ => {
                let Some(ty) = self.parse_type() else { return ItemKind::Error };
                if self.peek() == Terminal::Identifier && self.peek_at(self.position + 1) == Terminal::OpenParenthesis {
                    return self.parse_function(qualifiers, ty, is_global);
                }
                let declarators =
                    if self.peek() == Terminal::Semicolon { Vec::new() } else { self.parse_declarators() };
                self.expect_semicolon();
                ItemKind::Declaration(Declaration { qualifiers, ty, declarators })
            }
        }
    }

    /// Parses the one initialized variable that a loop's condition can declare.
    pub(super) fn parse_single_declaration(&mut self) -> Option<Declaration> {
        let (qualifiers, ty, declarator) = (self.parse_qualifiers(), self.parse_type()?, self.parse_declarator()?);
        if declarator.initializer.is_none() {
            self.report_expected("`=`");
        }
        Some(Declaration { qualifiers, ty, declarators: vec![declarator] })
    }

    pub(super) fn parse_dimensions(&mut self) -> Dimensions {
        let (start, mut sizes) = (self.position, Vec::new());
        while self.eat(Terminal::OpenBracket) {
            sizes.push((self.peek() != Terminal::CloseBracket).then(|| self.parse_assignment()));
            self.expect(Terminal::CloseBracket, "`]`");
        }
        Dimensions { sizes, span: self.get_span_from(start) }
    }

    fn parse_precision(&mut self) -> ItemKind {
        match self.peek() {
            Terminal::Qualifier(qualifier) if Qualifier::PRECISION.contains(qualifier) => _ = self.advance(),
            _ => self.report_expected("`highp`, `mediump` or `lowp`"),
        }
        let kind = self.parse_type().map_or(ItemKind::Error, ItemKind::Precision);
        self.expect_semicolon();
        kind
    }

    fn parse_qualification(&mut self, qualifiers: Qualifiers) -> ItemKind {
        let mut names = Vec::new();
        if self.peek() == Terminal::Identifier {
            names.push(self.advance());
            while self.eat(Terminal::Comma) {
                names.extend(self.parse_name());
            }
        }
        self.expect_semicolon();
        ItemKind::Qualification(qualifiers, names)
    }

    fn parse_interface_block(&mut self, qualifiers: Qualifiers) -> ItemKind {
        let (name, members) = (self.advance(), self.parse_members());
        let instance = if self.peek() == Terminal::Identifier { self.parse_declarator() } else { None };
        self.set_token_kind(name, TokenKind::LocalName);
        self.expect_semicolon();
        ItemKind::Block(InterfaceBlock { qualifiers, name, members, instance })
    }

    fn parse_function(&mut self, qualifiers: Qualifiers, return_type: TypeSpecifier, is_global: bool) -> ItemKind {
        let name = self.advance();
        self.advance();
        let mut parameters = Vec::new();
        if !self.eat(Terminal::CloseParenthesis) {
            parameters.extend(self.parse_parameter());
            while self.eat(Terminal::Comma) {
                parameters.extend(self.parse_parameter());
            }
            self.expect(Terminal::CloseParenthesis, "`,` or `)`");
        }
        while self.is_recovering && !matches!(self.peek(), Terminal::OpenBrace | Terminal::Semicolon | Terminal::End) {
            self.advance();
        }
        let mut body = None;
        if is_global && self.peek() == Terminal::OpenBrace {
            body = Some(self.parse_block());
        } else if is_global && self.peek() != Terminal::Semicolon {
            self.report_expected("`{` or `;`");
        } else {
            self.expect_semicolon();
        }
        ItemKind::Function(Function { qualifiers, return_type, name, parameters, body })
    }

    fn parse_parameter(&mut self) -> Option<Declaration> {
        let (qualifiers, ty) = (self.parse_qualifiers(), self.parse_type()?);
        let declarator = if self.peek() == Terminal::Identifier { self.parse_declarator() } else { None };
        Some(Declaration { qualifiers, ty, declarators: Vec::from_iter(declarator) })
    }

    fn parse_qualifiers(&mut self) -> Qualifiers {
        let (start, mut qualifiers) = (self.position, Qualifiers::default());
        while let Terminal::Qualifier(qualifier) = self.peek() {
            qualifiers.set |= qualifier;
            qualifiers.list.push((qualifier, self.advance()));
            if qualifier == Qualifier::Layout {
                self.parse_layout_entries(&mut qualifiers.layout);
            } else if qualifier == Qualifier::Subroutine && self.peek() == Terminal::OpenParenthesis {
                self.parse_layout_entries(&mut Vec::new());
            }
        }
        Qualifiers { span: self.get_span_from(start), ..qualifiers }
    }

    fn parse_layout_entries(&mut self, entries: &mut Vec<LayoutEntry>) {
        self.expect(Terminal::OpenParenthesis, "`(`");
        while let Some(name) = self.parse_name() {
            let value = self.eat(Terminal::Assignment(None)).then(|| self.parse_assignment());
            self.set_token_kind(name, TokenKind::Keyword);
            entries.push(LayoutEntry { name, value });
            if !self.eat(Terminal::Comma) {
                break;
            }
        }
        self.expect(Terminal::CloseParenthesis, "`,` or `)`");
    }

    fn parse_type(&mut self) -> Option<TypeSpecifier> {
        let start = self.position;
        let kind = if self.eat(Terminal::Struct) {
            let name = (self.peek() == Terminal::Identifier).then(|| self.advance());
            TypeSpecifierKind::Struct { name, members: self.parse_members() }
        } else if self.expect(Terminal::Identifier, "a type") {
            TypeSpecifierKind::Named
        } else {
            return None;
        };
        Some(TypeSpecifier { kind, span: self.get_span_from(start), dimensions: self.parse_dimensions() })
    }

    /// Parses the braces of a struct or an interface block.
    fn parse_members(&mut self) -> Vec<Declaration> {
        let mut members = Vec::new();
        if !self.expect(Terminal::OpenBrace, "`{`") {
            return members;
        }
        self.parse_nested(|parser| {
            loop {
                let (start, qualifiers) = (parser.position, parser.parse_qualifiers());
                if let Some(ty) = parser.parse_type() {
                    members.push(Declaration { qualifiers, ty, declarators: parser.parse_declarators() });
                    parser.expect_semicolon();
                }
                if parser.is_recovering {
                    parser.skip_statement(start);
                }
                if matches!(parser.peek(), Terminal::CloseBrace | Terminal::End) {
                    break;
                }
            }
        });
        self.expect(Terminal::CloseBrace, "`}`");
        for declarator in members.iter().flat_map(|member| &member.declarators) {
            self.set_token_kind(declarator.name, TokenKind::LocalName);
        }
        members
    }

    fn parse_declarators(&mut self) -> Vec<Declarator> {
        let mut declarators = Vec::from_iter(self.parse_declarator());
        while self.eat(Terminal::Comma) {
            declarators.extend(self.parse_declarator());
        }
        declarators
    }

    fn parse_declarator(&mut self) -> Option<Declarator> {
        let (name, dimensions) = (self.parse_name()?, self.parse_dimensions());
        let initializer = self.eat(Terminal::Assignment(None)).then(|| self.parse_initializer());
        Some(Declarator { name, dimensions, initializer, span: self.get_span_from(name) })
    }

    fn parse_initializer(&mut self) -> Initializer {
        let start = self.position;
        if !self.eat(Terminal::OpenBrace) {
            return Initializer::Expression(self.parse_assignment());
        }
        let mut elements = Vec::new();
        self.parse_nested(|parser| {
            elements.push(parser.parse_initializer());
            while parser.eat(Terminal::Comma) && parser.peek() != Terminal::CloseBrace {
                elements.push(parser.parse_initializer());
            }
        });
        self.expect(Terminal::CloseBrace, "`,` or `}`");
        Initializer::List(elements, self.get_span_from(start))
    }

    fn parse_name(&mut self) -> Option<TokenIndex> {
        let name = self.position;
        self.expect(Terminal::Identifier, "a name").then_some(name)
    }
}
