//! A recursive descent parser with error recovery: [`parse`].
//!
//! After an error the parser reports nothing more until it reaches the next statement or item. Chains of operators and of
//! `else if` are parsed in loops, so only nesting takes stack, and that is bounded.

mod declarations;
mod expressions;
mod statements;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashMap;

use super::ast::{Ast, Item, ItemKind, SyntaxError, TokenIndex, TokenSpan};
use super::terminals::{self, Terminal};
use crate::base::diagnostic::MAX_DIAGNOSTICS_PER_CHECK;
use crate::glsl::preprocess::{MAX_NESTING, Token, TokenKind};

/// Parses a preprocessed stage. It always returns a tree, whose `errors` say what is malformed.
pub fn parse(mut tokens: Vec<Token>) -> Ast {
    let terminals = terminals::classify(&tokens);
    for (token, terminal) in tokens.iter_mut().zip(&terminals) {
        if token.is_identifier() && *terminal != Terminal::Identifier {
            token.kind = TokenKind::Keyword;
        }
    }
    let (expressions, statements) = (Vec::with_capacity(tokens.len() / 2), Vec::with_capacity(tokens.len() / 10));
    let ast = Ast { tokens, expressions, statements, ..Ast::default() };
    let closing_brackets = match_brackets(&terminals);
    let mut parser =
        Parser { ast, terminals, closing_brackets, position: 0, depth: 0, error_count: 0, is_recovering: false };
    while parser.peek() != Terminal::End {
        parser.parse_item();
    }
    parser.ast
}

struct Parser {
    ast: Ast,
    terminals: Vec<Terminal>,
    closing_brackets: FxHashMap<TokenIndex, TokenIndex>,
    position: TokenIndex,
    /// How many expressions, statements, structs and initializer lists enclose `position`.
    depth: usize,
    /// Includes the errors past [`MAX_DIAGNOSTICS_PER_CHECK`], which are not kept.
    error_count: usize,
    /// Set from an error to the end of its statement or item.
    is_recovering: bool,
}

impl Parser {
    fn parse_item(&mut self) {
        let (start, error_count) = (self.position, self.error_count);
        let (first_expression, first_statement) = (self.ast.expressions.len(), self.ast.statements.len());
        self.is_recovering = false;
        let kind = if self.eat(Terminal::Semicolon) { ItemKind::Empty } else { self.parse_item_kind(true) };
        if self.is_recovering {
            self.skip_statement(start);
        }
        if self.position == start {
            self.position += 1;
        }
        self.ast.items.push(Item {
            kind,
            span: self.get_span_from(start),
            expressions: first_expression as u32..self.ast.expressions.len() as u32,
            statements: first_statement as u32..self.ast.statements.len() as u32,
            has_syntax_error: self.error_count > error_count,
        });
    }

    fn peek(&self) -> Terminal {
        self.peek_at(self.position)
    }

    fn peek_at(&self, index: TokenIndex) -> Terminal {
        self.terminals.get(index as usize).copied().unwrap_or(Terminal::End)
    }

    /// Consumes the next token, which must not be the end, and returns its index.
    fn advance(&mut self) -> TokenIndex {
        self.position += 1;
        self.position - 1
    }

    fn eat(&mut self, terminal: Terminal) -> bool {
        let is_next = self.peek() == terminal;
        self.position += u32::from(is_next);
        is_next
    }

    /// Consumes `terminal`, or reports that `description` was expected.
    fn expect(&mut self, terminal: Terminal, description: &str) -> bool {
        let is_next = self.eat(terminal);
        if !is_next {
            self.report_expected(description);
        }
        is_next
    }

    /// Consumes the `;` that ends a statement. A missing one is reported at the end of that statement.
    fn expect_semicolon(&mut self) {
        if self.eat(Terminal::Semicolon) {
            self.is_recovering = false;
        } else if self.position > 0 && !self.is_recovering && self.starts_line(self.position) {
            let previous = self.position - 1;
            self.report(previous.into(), format!("expected `;` after `{}`", self.ast.get_text(previous)));
            self.is_recovering = false;
        } else {
            self.report_expected("`;`");
        }
    }

    fn starts_line(&self, index: TokenIndex) -> bool {
        self.ast.tokens.get(index as usize).is_none_or(Token::starts_line)
    }

    fn report_expected(&mut self, description: &str) {
        match self.ast.tokens.get(self.position as usize) {
            Some(token) => self.report(self.position.into(), format!("expected {description}, found `{}`", token.text)),
            None => {
                let last = self.position.saturating_sub(1);
                self.report(last.into(), format!("expected {description}, found the end of the file"));
            }
        }
    }

    fn report(&mut self, span: TokenSpan, message: String) {
        self.error_count += 1;
        let is_repeated = self.ast.errors.last().is_some_and(|last| last.span == span);
        if !self.is_recovering && !is_repeated && self.ast.errors.len() < MAX_DIAGNOSTICS_PER_CHECK {
            self.ast.errors.push(SyntaxError { span, message });
        }
        self.is_recovering = true;
    }

    /// Skips the rest of the statement or item that began at `start`: to a `;` or the `}` of a block that it opened, or
    /// to just before the `}` of the enclosing block.
    fn skip_statement(&mut self, start: TokenIndex) {
        self.is_recovering = false;
        if self.position > start
            && matches!(self.peek_at(self.position - 1), Terminal::Semicolon | Terminal::CloseBrace)
        {
            return;
        }
        let mut brace_depth = 0;
        loop {
            match self.peek() {
                Terminal::End => return,
                Terminal::CloseBrace if brace_depth == 0 => return,
                Terminal::OpenBrace => brace_depth += 1,
                Terminal::CloseBrace => brace_depth -= 1,
                _ => {}
            }
            let skipped = self.advance();
            if brace_depth == 0 && matches!(self.peek_at(skipped), Terminal::Semicolon | Terminal::CloseBrace) {
                return;
            }
        }
    }

    /// Calls `parse` one level deeper. Returns `None`, and gives up on the rest of the stage, past the limit of nesting.
    fn parse_nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> Option<T> {
        // A block counts both as a statement and as the body of one.
        if self.depth > 2 * MAX_NESTING {
            let last = self.position.min(self.ast.tokens.len() as u32 - 1);
            self.ast.nesting_overflow.get_or_insert(last);
            self.report(last.into(), format!("statements and expressions nest deeper than the limit of {MAX_NESTING}"));
            self.position = self.ast.tokens.len() as u32;
            return None;
        }
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        Some(result)
    }

    /// Returns the index after the run of `[…]` that starts at `index`.
    fn skip_brackets(&self, mut index: TokenIndex) -> TokenIndex {
        while self.peek_at(index) == Terminal::OpenBracket
            && let Some(close) = self.closing_brackets.get(&index)
        {
            index = close + 1;
        }
        index
    }

    fn set_token_kind(&mut self, index: TokenIndex, kind: TokenKind) {
        self.ast.tokens[index as usize].kind = kind;
    }

    fn get_span_from(&self, start: TokenIndex) -> TokenSpan {
        TokenSpan { start, end: self.position }
    }
}

/// Returns the index of the `]` of each `[` that is closed within its statement.
fn match_brackets(terminals: &[Terminal]) -> FxHashMap<TokenIndex, TokenIndex> {
    let (mut pairs, mut open) = (FxHashMap::default(), Vec::new());
    for (index, terminal) in (0..).zip(terminals) {
        match terminal {
            Terminal::OpenBracket => open.push(index),
            Terminal::CloseBracket => pairs.extend(open.pop().map(|start| (start, index))),
            Terminal::Semicolon => open.clear(),
            _ => {}
        }
    }
    pairs
}
