//! Evaluates the conditions of `program.<name>.enabled`: [`evaluate_condition`].

use super::MAX_NESTING_DEPTH;
use super::parse::Cursor;

/// Evaluates a condition on boolean options, or returns `None` if `expression` is malformed. An identifier for which
/// `get_option` returns `None` is true.
///
/// Unlike in custom uniforms, `&&` has higher precedence than `||`.
pub fn evaluate_condition(expression: &str, get_option: impl Fn(&str) -> Option<bool>) -> Option<bool> {
    let mut parser = ConditionParser { cursor: Cursor::new(expression), get_option: &get_option };
    let value = parser.parse_or(0)?;
    if parser.cursor.is_at_end() { Some(value) } else { None }
}

/// A recursive-descent parser whose methods return the value of what they parse.
struct ConditionParser<'a> {
    cursor: Cursor<'a>,
    get_option: &'a dyn Fn(&str) -> Option<bool>,
}

impl ConditionParser<'_> {
    fn parse_or(&mut self, depth: usize) -> Option<bool> {
        let mut value = self.parse_and(depth)?;
        while self.cursor.consume("||") || self.cursor.consume("|") {
            value |= self.parse_and(depth)?;
        }
        Some(value)
    }

    fn parse_and(&mut self, depth: usize) -> Option<bool> {
        let mut value = self.parse_operand(depth)?;
        while self.cursor.consume("&&") || self.cursor.consume("&") {
            value &= self.parse_operand(depth)?;
        }
        Some(value)
    }

    fn parse_operand(&mut self, depth: usize) -> Option<bool> {
        if depth > MAX_NESTING_DEPTH {
            None
        } else if self.cursor.consume("!") {
            self.parse_operand(depth + 1).map(|value| !value)
        } else if self.cursor.consume("(") {
            let value = self.parse_or(depth + 1)?;
            if self.cursor.consume(")") { Some(value) } else { None }
        } else {
            Some(match self.cursor.read_identifier()? {
                "true" | "1" => true,
                "false" | "0" => false,
                name => (self.get_option)(name).unwrap_or(true),
            })
        }
    }
}
