//! Evaluates an `#if` as leniently as Iris does: a missing or meaningless operand is 0.

use ustr::Ustr;

use super::limits::{LimitError, MAX_NESTING};
use super::token::{Token, TokenKind};

/// How a conditional directive decides whether its branch is active.
#[derive(Clone, Copy)]
pub enum Condition {
    Expression,
    Defined(bool),
    Always,
}

/// Evaluates macro-expanded `tokens`. Any after the expression are ignored.
pub fn evaluate(tokens: &[Token], is_defined: impl Fn(Ustr) -> bool) -> Result<bool, LimitError> {
    Ok(Parser { tokens, is_defined, depth: 0 }.parse_expression(0)? != 0)
}

struct Parser<'a, F> {
    tokens: &'a [Token],
    is_defined: F,
    depth: usize,
}

/// The precedence of a binary operator, and its function.
type Operator = (u8, fn(i64, i64) -> i64);

fn find_operator(text: &str) -> Option<Operator> {
    Some(match text {
        "||" => (1, |a, b| (a != 0 || b != 0).into()),
        "&&" => (2, |a, b| (a != 0 && b != 0).into()),
        "|" => (3, |a, b| a | b),
        "^" => (4, |a, b| a ^ b),
        "&" => (5, |a, b| a & b),
        "==" => (6, |a, b| (a == b).into()),
        "!=" => (6, |a, b| (a != b).into()),
        "<" => (7, |a, b| (a < b).into()),
        ">" => (7, |a, b| (a > b).into()),
        "<=" => (7, |a, b| (a <= b).into()),
        ">=" => (7, |a, b| (a >= b).into()),
        "<<" => (8, |a, b| a.wrapping_shl(b as u32)),
        ">>" => (8, |a, b| a.wrapping_shr(b as u32)),
        "+" => (9, i64::wrapping_add),
        "-" => (9, i64::wrapping_sub),
        "*" => (10, i64::wrapping_mul),
        "/" => (10, |a, b| a.checked_div(b).unwrap_or(0)),
        "%" => (10, |a, b| a.checked_rem(b).unwrap_or(0)),
        _ => return None,
    })
}

const UNARY_PRECEDENCE: u8 = 11;

impl<F: Fn(Ustr) -> bool> Parser<'_, F> {
    fn parse_expression(&mut self, minimum_precedence: u8) -> Result<i64, LimitError> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(LimitError::Nesting);
        }
        let mut value = self.parse_operand()?;
        while let Some((precedence, apply)) = self.tokens.first().and_then(|next| find_operator(&next.text))
            && precedence >= minimum_precedence
        {
            self.tokens.split_off_first();
            value = apply(value, self.parse_expression(precedence + 1)?);
        }
        if minimum_precedence == 0 && self.eat("?") {
            let if_true = self.parse_expression(0)?;
            self.eat(":");
            let if_false = self.parse_expression(0)?;
            value = if value != 0 { if_true } else { if_false };
        }
        self.depth -= 1;
        Ok(value)
    }

    fn parse_operand(&mut self) -> Result<i64, LimitError> {
        let starts_operand = |token: &&Token| {
            matches!(token.kind, TokenKind::Identifier | TokenKind::NoExpand | TokenKind::Number)
                || ["(", "!", "~", "-", "+"].contains(&&*token.text)
        };
        let Some(token) = self.tokens.first().filter(starts_operand) else { return Ok(0) };
        self.tokens.split_off_first();
        Ok(match token.text.as_str() {
            "(" => {
                let value = self.parse_expression(0)?;
                self.eat(")");
                value
            }
            "!" => (self.parse_expression(UNARY_PRECEDENCE)? == 0).into(),
            "~" => !self.parse_expression(UNARY_PRECEDENCE)?,
            "-" => self.parse_expression(UNARY_PRECEDENCE)?.wrapping_neg(),
            "+" => self.parse_expression(UNARY_PRECEDENCE)?,
            "defined" => {
                let is_parenthesized = self.eat("(");
                let is_defined = self.tokens.split_off_first().is_some_and(|name| (self.is_defined)(name.text));
                if is_parenthesized {
                    self.eat(")");
                }
                is_defined.into()
            }
            text if token.kind == TokenKind::Number => parse_integer(text).unwrap_or(0),
            _ => 0,
        })
    }

    fn eat(&mut self, text: &str) -> bool {
        self.tokens.first().is_some_and(|next| next.is(text)) && self.tokens.split_off_first().is_some()
    }
}

/// Returns the value of a decimal, octal or hexadecimal `literal`. A float loses its fraction.
fn parse_integer(literal: &str) -> Option<i64> {
    const MAX_LENGTH: usize = 64;
    if literal.len() > MAX_LENGTH {
        return None;
    }
    let digits = literal.trim_end_matches(['u', 'U', 'l', 'L']);
    let integer = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => i64::from_str_radix(&digits[2..], 16),
        [b'0', rest @ ..] if rest.iter().all(|digit| matches!(digit, b'0'..=b'7')) => i64::from_str_radix(digits, 8),
        _ => digits.parse(),
    };
    integer.ok().or_else(|| Some(digits.trim_end_matches(['f', 'F']).parse::<f64>().ok()? as i64))
}
