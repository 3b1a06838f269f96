//! Parses expressions, by precedence climbing.

use super::Parser;
use crate::glsl::preprocess::TokenKind;
use crate::glsl::syntax::ast::{BinaryOperator, Expression, ExpressionId, ExpressionKind, TokenIndex, UnaryOperator};
use crate::glsl::syntax::terminals::Terminal;

/// An operator that associates to the right, with the operands before its last.
enum PendingOperator {
    Assignment(Option<BinaryOperator>, ExpressionId),
    Conditional(ExpressionId, ExpressionId),
}

impl Parser {
    /// Parses an expression that may have the comma operator.
    pub(super) fn parse_expression(&mut self) -> ExpressionId {
        let mut left = self.parse_assignment();
        while self.eat(Terminal::Comma) {
            let right = self.parse_assignment();
            left = self.push_after(left, ExpressionKind::Sequence(left, right));
        }
        left
    }

    /// Parses an expression with no comma operator.
    pub(super) fn parse_assignment(&mut self) -> ExpressionId {
        self.parse_nested(Self::parse_right_associative).unwrap_or_else(|| self.push_error())
    }

    fn parse_right_associative(&mut self) -> ExpressionId {
        let mut pending = Vec::new();
        let mut last = self.parse_binary(0);
        loop {
            if let Terminal::Assignment(operator) = self.peek() {
                self.advance();
                pending.push(PendingOperator::Assignment(operator, last));
            } else if self.eat(Terminal::Question) {
                pending.push(PendingOperator::Conditional(last, self.parse_expression()));
                self.expect(Terminal::Colon, "`:`");
            } else {
                break;
            }
            last = self.parse_binary(0);
        }
        for operator in pending.into_iter().rev() {
            last = match operator {
                PendingOperator::Assignment(operator, target) => {
                    self.push_after(target, ExpressionKind::Assignment(operator, target, last))
                }
                PendingOperator::Conditional(condition, value) => {
                    self.push_after(condition, ExpressionKind::Conditional(condition, value, last))
                }
            };
        }
        last
    }

    fn parse_binary(&mut self, minimum_precedence: u8) -> ExpressionId {
        let mut left = self.parse_unary();
        while let Terminal::Binary(operator) = self.peek()
            && get_precedence(operator) >= minimum_precedence
        {
            self.advance();
            let right = self.parse_binary(get_precedence(operator) + 1);
            left = self.push_after(left, ExpressionKind::Binary(operator, left, right));
        }
        left
    }

    fn parse_unary(&mut self) -> ExpressionId {
        let start = self.position;
        while get_prefix_operator(self.peek()).is_some() {
            self.advance();
        }
        let prefixes = start..self.position;
        let mut operand = self.parse_postfix();
        for index in prefixes.rev() {
            if let Some(operator) = get_prefix_operator(self.peek_at(index)) {
                operand = self.push(index, self.ast[operand].first, ExpressionKind::Unary(operator, operand));
            }
        }
        operand
    }

    fn parse_postfix(&mut self) -> ExpressionId {
        let mut base = self.parse_primary();
        loop {
            let kind = if self.eat(Terminal::OpenBracket) {
                let index = self.parse_expression();
                self.expect(Terminal::CloseBracket, "`]`");
                ExpressionKind::Index(base, index)
            } else if self.eat(Terminal::Dot) {
                self.parse_selection(base)
            } else if self.eat(Terminal::Increment) {
                ExpressionKind::Unary(UnaryOperator::Increment, base)
            } else if self.eat(Terminal::Decrement) {
                ExpressionKind::Unary(UnaryOperator::Decrement, base)
            } else {
                return base;
            };
            base = self.push_after(base, kind);
        }
    }

    /// Parses what follows the `.` after `base`.
    fn parse_selection(&mut self, base: ExpressionId) -> ExpressionKind {
        let name = self.position;
        if !self.expect(Terminal::Identifier, "a member or a swizzle") {
            return ExpressionKind::Error;
        }
        self.set_token_kind(name, TokenKind::LocalName);
        if self.ast.get_text(name) != "length" || !self.eat(Terminal::OpenParenthesis) {
            return ExpressionKind::Field(base);
        }
        self.expect(Terminal::CloseParenthesis, "`)`");
        ExpressionKind::Length(base)
    }

    fn parse_primary(&mut self) -> ExpressionId {
        let (start, first) = (self.position, self.get_next_id());
        let terminal = self.peek();
        if !matches!(
            terminal,
            Terminal::Identifier | Terminal::Number | Terminal::True | Terminal::False | Terminal::OpenParenthesis
        ) {
            self.report_expected("an expression");
            return self.push_error();
        }
        self.advance();
        let kind = match terminal {
            Terminal::Number => ExpressionKind::Number,
            Terminal::True | Terminal::False => ExpressionKind::Boolean(terminal == Terminal::True),
            Terminal::OpenParenthesis => {
                let inner = self.parse_expression();
                self.expect(Terminal::CloseParenthesis, "`)`");
                ExpressionKind::Parenthesized(inner)
            }
            _ if self.peek() == Terminal::OpenParenthesis => ExpressionKind::Call(self.parse_arguments()),
            _ if self.peek_at(self.skip_brackets(self.position)) == Terminal::OpenParenthesis => {
                ExpressionKind::ArrayConstructor(Box::new(self.parse_dimensions()), self.parse_arguments())
            }
            _ => ExpressionKind::Name,
        };
        self.push(start, first, kind)
    }

    fn parse_arguments(&mut self) -> Box<[ExpressionId]> {
        let mut arguments = Vec::new();
        if !self.expect(Terminal::OpenParenthesis, "`(`") {
            return arguments.into();
        }
        if self.peek_at(self.position + 1) == Terminal::CloseParenthesis && self.ast.get_text(self.position) == "void" {
            self.advance();
        }
        if !self.eat(Terminal::CloseParenthesis) {
            arguments.push(self.parse_assignment());
            while self.eat(Terminal::Comma) {
                arguments.push(self.parse_assignment());
            }
            self.expect(Terminal::CloseParenthesis, "`,` or `)`");
        }
        arguments.into()
    }

    fn get_next_id(&self) -> ExpressionId {
        ExpressionId(self.ast.expressions.len() as u32)
    }

    /// Adds a node that spans from `start` to the current position, and whose subtree begins at `first`.
    fn push(&mut self, start: TokenIndex, first: ExpressionId, kind: ExpressionKind) -> ExpressionId {
        let id = self.get_next_id();
        self.ast.expressions.push(Expression { kind, span: self.get_span_from(start), first });
        id
    }

    /// Adds a node whose leftmost operand is `left`.
    fn push_after(&mut self, left: ExpressionId, kind: ExpressionKind) -> ExpressionId {
        self.push(self.ast[left].span.start, self.ast[left].first, kind)
    }

    fn push_error(&mut self) -> ExpressionId {
        self.push(self.position, self.get_next_id(), ExpressionKind::Error)
    }
}

fn get_prefix_operator(terminal: Terminal) -> Option<UnaryOperator> {
    Some(match terminal {
        Terminal::Binary(BinaryOperator::Add) => UnaryOperator::Plus,
        Terminal::Binary(BinaryOperator::Subtract) => UnaryOperator::Negate,
        Terminal::Not => UnaryOperator::Not,
        Terminal::Complement => UnaryOperator::Complement,
        Terminal::Increment => UnaryOperator::Increment,
        Terminal::Decrement => UnaryOperator::Decrement,
        _ => return None,
    })
}

fn get_precedence(operator: BinaryOperator) -> u8 {
    use BinaryOperator::*;
    match operator {
        Or => 0,
        Xor => 1,
        And => 2,
        BitOr => 3,
        BitXor => 4,
        BitAnd => 5,
        Equal | NotEqual => 6,
        Less | Greater | LessOrEqual | GreaterOrEqual => 7,
        ShiftLeft | ShiftRight => 8,
        Add | Subtract => 9,
        Multiply | Divide | Remainder => 10,
    }
}
