//! Parses statements.

use super::Parser;
use crate::glsl::syntax::ast::{ExpressionId, ItemKind, Loop, Statement, StatementId, StatementKind, TokenIndex};
use crate::glsl::syntax::terminals::Terminal;

impl Parser {
    /// Parses `{ … }`.
    pub(super) fn parse_block(&mut self) -> StatementId {
        let start = self.position;
        let mut statements = Vec::new();
        if self.expect(Terminal::OpenBrace, "`{`") {
            self.is_recovering = false;
            while !self.eat(Terminal::CloseBrace) {
                if self.peek() == Terminal::End || self.is_at_function_definition() {
                    self.report(start.into(), "this `{` is never closed".to_owned());
                    self.is_recovering = self.depth > 0;
                    break;
                }
                statements.push(self.parse_statement());
            }
        }
        self.push_statement(start, StatementKind::Block(statements))
    }

    fn parse_statement(&mut self) -> StatementId {
        // Attributes, such as `[[unroll]]`, have no meaning to the checker.
        if self.peek_at(self.position + 1) == Terminal::OpenBracket {
            self.position = self.skip_brackets(self.position);
        }
        let start = self.position;
        let statement = self.parse_nested(|parser| {
            if parser.peek() == Terminal::OpenBrace {
                return parser.parse_block();
            }
            let kind = parser.parse_statement_kind();
            if parser.is_recovering {
                parser.skip_statement(start);
            }
            parser.push_statement(start, kind)
        });
        statement.unwrap_or_else(|| self.push_statement(start, StatementKind::Error))
    }

    fn parse_statement_kind(&mut self) -> StatementKind {
        let kind = match self.peek() {
            Terminal::If => return self.parse_if(),
            Terminal::For => return self.parse_for(),
            Terminal::While => return self.parse_while(),
            Terminal::Switch => {
                self.advance();
                return StatementKind::Switch { selector: self.parse_parenthesized(), body: self.parse_block() };
            }
            Terminal::Case | Terminal::Default => {
                let keyword = self.advance();
                let label = (self.peek_at(keyword) == Terminal::Case).then(|| self.parse_expression());
                self.expect(Terminal::Colon, "`:`");
                return StatementKind::Case(label);
            }
            Terminal::Do => self.parse_do_while(),
            Terminal::Break => self.advance_with(StatementKind::Break),
            Terminal::Continue => self.advance_with(StatementKind::Continue),
            Terminal::Discard => self.advance_with(StatementKind::Discard),
            Terminal::Return => {
                self.advance();
                StatementKind::Return((self.peek() != Terminal::Semicolon).then(|| self.parse_expression()))
            }
            _ => return self.parse_simple_statement(),
        };
        self.expect_semicolon();
        kind
    }

    /// Parses a declaration, an expression or nothing, with its `;`.
    fn parse_simple_statement(&mut self) -> StatementKind {
        if self.eat(Terminal::Semicolon) {
            return StatementKind::Empty;
        }
        if self.is_at_declaration() {
            return match self.parse_item_kind(false) {
                ItemKind::Declaration(declaration) => StatementKind::Declaration(Box::new(declaration)),
                other => StatementKind::Item(Box::new(other)),
            };
        }
        let expression = self.parse_expression();
        self.expect_semicolon();
        StatementKind::Expression(expression)
    }

    fn parse_if(&mut self) -> StatementKind {
        let mut branches = Vec::new();
        while self.eat(Terminal::If) {
            branches.push((self.parse_parenthesized(), self.parse_statement()));
            if !self.eat(Terminal::Else) {
                return StatementKind::If { branches, otherwise: None };
            }
        }
        StatementKind::If { branches, otherwise: Some(self.parse_statement()) }
    }

    fn parse_for(&mut self) -> StatementKind {
        self.advance();
        self.expect(Terminal::OpenParenthesis, "`(`");
        let start = self.position;
        let initializer = self.parse_simple_statement();
        let initializer = Some(self.push_statement(start, initializer));
        let condition = (self.peek() != Terminal::Semicolon).then(|| self.parse_condition());
        self.expect(Terminal::Semicolon, "`;`");
        let step = (self.peek() != Terminal::CloseParenthesis).then(|| self.parse_expression());
        self.close_header();
        StatementKind::Loop(Loop { tests_last: false, initializer, condition, step, body: self.parse_statement() })
    }

    fn parse_while(&mut self) -> StatementKind {
        self.advance();
        self.expect(Terminal::OpenParenthesis, "`(`");
        let condition = Some(self.parse_condition());
        self.close_header();
        let body = self.parse_statement();
        StatementKind::Loop(Loop { tests_last: false, initializer: None, condition, step: None, body })
    }

    fn parse_do_while(&mut self) -> StatementKind {
        self.advance();
        let body = self.parse_statement();
        self.expect(Terminal::While, "`while`");
        let start = self.position;
        let condition = self.parse_parenthesized();
        let condition = Some(self.push_statement(start, StatementKind::Expression(condition)));
        StatementKind::Loop(Loop { tests_last: true, initializer: None, condition, step: None, body })
    }

    fn parse_condition(&mut self) -> StatementId {
        let start = self.position;
        let kind = match self.is_at_declaration() {
            true => {
                self.parse_single_declaration().map_or(StatementKind::Error, |it| StatementKind::Declaration(it.into()))
            }
            false => StatementKind::Expression(self.parse_expression()),
        };
        self.push_statement(start, kind)
    }

    fn parse_parenthesized(&mut self) -> ExpressionId {
        self.expect(Terminal::OpenParenthesis, "`(`");
        let expression = self.parse_expression();
        self.close_header();
        expression
    }

    /// Consumes the `)` after a condition. After an error, it skips to the body if that begins on the same line.
    fn close_header(&mut self) {
        self.expect(Terminal::CloseParenthesis, "`)`");
        while self.is_recovering
            && !matches!(self.peek(), Terminal::OpenBrace | Terminal::CloseBrace)
            && !self.starts_line(self.position)
        {
            self.advance();
        }
    }

    fn advance_with(&mut self, kind: StatementKind) -> StatementKind {
        self.advance();
        kind
    }

    fn is_at_declaration(&self) -> bool {
        match self.peek() {
            Terminal::Qualifier(_) | Terminal::Struct | Terminal::Precision => true,
            Terminal::Identifier => {
                let after_type = self.skip_brackets(self.position + 1);
                self.peek_at(after_type) == Terminal::Identifier
            }
            _ => false,
        }
    }

    /// Whether `type name(…) {` is next, which inside a function means that a `}` is missing.
    fn is_at_function_definition(&self) -> bool {
        let head = [Terminal::Identifier, Terminal::Identifier, Terminal::OpenParenthesis];
        let rest = &self.terminals[self.position as usize..];
        let is_header_end = |terminal: &&Terminal| matches!(terminal, Terminal::OpenBrace | Terminal::Semicolon);
        rest.starts_with(&head) && rest.iter().find(is_header_end) == Some(&Terminal::OpenBrace)
    }

    fn push_statement(&mut self, start: TokenIndex, kind: StatementKind) -> StatementId {
        self.ast.statements.push(Statement { kind, span: self.get_span_from(start) });
        StatementId(self.ast.statements.len() as u32 - 1)
    }
}
