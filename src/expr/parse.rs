//! Parses an expression into postfix order: [`parse_expression`].

use super::{CompileError, MAX_NESTING_DEPTH};

/// A node of an expression in postfix order, in which operands precede their operator.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Node<'a> {
    Int(i32),
    Float(f32),
    Identifier(&'a str),
    /// An element access such as `.x` or `.0`, without the dot.
    Element(&'a str),
    /// A function call. An operator is represented as a call to the equivalent Iris function.
    Call {
        name: &'a str,
        argument_count: usize,
    },
}

/// The token and function name of each binary operator, from lowest to highest precedence. All are left-associative.
const PRECEDENCE_LEVELS: [&[(&str, &str)]; 4] = [
    &[("&&", "and"), ("||", "or")],
    &[
        ("==", "equals"),
        ("!=", "notEquals"),
        ("≠", "notEquals"),
        ("<=", "lessThanOrEquals"),
        ("≤", "lessThanOrEquals"),
        (">=", "moreThanOrEquals"),
        ("≥", "moreThanOrEquals"),
        ("<", "lessThan"),
        (">", "moreThan"),
    ],
    &[("+", "add"), ("-", "subtract")],
    &[("*", "multiply"), ("/", "divide"), ("%", "remainder")],
];

const UNARY_OPERATORS: [(&str, &str); 2] = [("-", "negate"), ("!", "not")];

pub fn parse_expression(source: &str) -> Result<Vec<Node<'_>>, CompileError<'_>> {
    let mut parser = Parser { cursor: Cursor::new(source), nodes: Vec::new() };
    parser.parse_binary(0, 0)?;
    if parser.cursor.is_at_end() { Ok(parser.nodes) } else { Err(parser.cursor.create_syntax_error("an operator")) }
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    nodes: Vec<Node<'a>>,
}

impl<'a> Parser<'a> {
    fn parse_binary(&mut self, precedence: usize, depth: usize) -> Result<(), CompileError<'a>> {
        let Some(operators) = PRECEDENCE_LEVELS.get(precedence) else { return self.parse_unary(depth) };
        self.parse_binary(precedence + 1, depth)?;
        while let Some(name) = self.consume_operator(operators) {
            self.parse_binary(precedence + 1, depth)?;
            self.nodes.push(Node::Call { name, argument_count: 2 });
        }
        Ok(())
    }

    fn parse_unary(&mut self, depth: usize) -> Result<(), CompileError<'a>> {
        if depth > MAX_NESTING_DEPTH {
            return Err(CompileError::NestingTooDeep);
        }
        if self.cursor.consume("+") {
            return self.parse_unary(depth + 1);
        }
        if let Some(name) = self.consume_operator(&UNARY_OPERATORS) {
            self.parse_unary(depth + 1)?;
            self.nodes.push(Node::Call { name, argument_count: 1 });
            return Ok(());
        }
        self.parse_operand(depth)?;
        while self.cursor.consume(".") {
            let Some(element) = self.cursor.read_identifier() else {
                return Err(self.cursor.create_syntax_error("an element such as `x`"));
            };
            self.nodes.push(Node::Element(element));
        }
        Ok(())
    }

    fn parse_operand(&mut self, depth: usize) -> Result<(), CompileError<'a>> {
        if self.cursor.consume("(") {
            self.parse_binary(0, depth + 1)?;
            if !self.cursor.consume(")") {
                return Err(self.cursor.create_syntax_error("`)`"));
            }
            return Ok(());
        }
        let node = if let Some(literal) = self.cursor.read_numeric_literal() {
            parse_numeric_literal(literal)
                .ok_or(CompileError::Syntax { expected: "a number", actual: Some(literal) })?
        } else {
            let name = self.cursor.read_identifier().ok_or_else(|| self.cursor.create_syntax_error("a value"))?;
            if self.cursor.consume("(") {
                Node::Call { name, argument_count: self.parse_arguments(depth + 1)? }
            } else {
                Node::Identifier(name)
            }
        };
        self.nodes.push(node);
        Ok(())
    }

    /// Parses an argument list through its closing parenthesis, and returns its length. A trailing comma is allowed.
    fn parse_arguments(&mut self, depth: usize) -> Result<usize, CompileError<'a>> {
        let mut argument_count = 0;
        while !self.cursor.consume(")") {
            self.parse_binary(0, depth)?;
            argument_count += 1;
            if !self.cursor.consume(",") && !self.cursor.remaining.starts_with(')') {
                return Err(self.cursor.create_syntax_error("`,` or `)`"));
            }
        }
        Ok(argument_count)
    }

    /// Consumes the first of `operators` that matches at the cursor, and returns its function name.
    fn consume_operator(&mut self, operators: &[(&str, &'static str)]) -> Option<&'static str> {
        for &(token, name) in operators {
            if self.cursor.consume(token) {
                return Some(name);
            }
        }
        None
    }
}

/// Parses `text` as Java does: as an int if possible, and otherwise as a float with an optional `f` or `d` suffix.
fn parse_numeric_literal(text: &str) -> Option<Node<'static>> {
    let (digits, radix) = match text.as_bytes() {
        [b'0', b'x', ..] => (&text[2..], 16),
        [b'0', b'b', ..] => (&text[2..], 2),
        [b'0', _, ..] => (text, 8),
        _ => (text, 10),
    };
    if let Ok(value) = i32::from_str_radix(digits, radix) {
        return Some(Node::Int(value));
    }
    text.strip_suffix(['f', 'F', 'd', 'D']).unwrap_or(text).parse().ok().map(Node::Float)
}

/// A position in an expression's text.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    /// The unread text. It never starts with whitespace.
    remaining: &'a str,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { remaining: text.trim_start() }
    }

    pub fn is_at_end(&self) -> bool {
        self.remaining.is_empty()
    }

    /// Advances past `token` and returns true if the remaining text starts with it.
    pub fn consume(&mut self, token: &str) -> bool {
        self.remaining.starts_with(token) && self.read_bytes(token.len()).is_some()
    }

    /// Reads a non-empty sequence of letters, digits and underscores.
    pub fn read_identifier(&mut self) -> Option<&'a str> {
        let end = self.remaining.find(|character: char| !character.is_alphanumeric() && character != '_');
        self.read_bytes(end.unwrap_or(self.remaining.len()))
    }

    fn read_numeric_literal(&mut self) -> Option<&'a str> {
        let bytes = self.remaining.as_bytes();
        if !matches!(bytes.first(), Some(b'0'..=b'9' | b'.')) {
            return None;
        }
        let continues_literal = |pair: &&[u8; 2]| match **pair {
            [b'e' | b'E', b'+' | b'-'] => !bytes.starts_with(b"0x"),
            [_, next] => next.is_ascii_alphanumeric() || next == b'.',
        };
        self.read_bytes(1 + bytes.array_windows().take_while(continues_literal).count())
    }

    /// Reads `length` bytes and skips the whitespace after them. Returns `None` if `length` is 0.
    fn read_bytes(&mut self, length: usize) -> Option<&'a str> {
        let (token, remaining) = self.remaining.split_at(length);
        *self = Self::new(remaining);
        (length > 0).then_some(token)
    }

    /// Creates an error that reports the next token as a mismatch for `expected`.
    fn create_syntax_error(mut self, expected: &'static str) -> CompileError<'a> {
        let actual = self.read_identifier().or_else(|| self.read_bytes(self.remaining.chars().next()?.len_utf8()));
        CompileError::Syntax { expected, actual }
    }
}
