//! Macros and their expansion, by the rules of C.

use ustr::{Ustr, UstrMap};

use super::condition::{self, Condition};
use super::lex::lex_generated;
use super::limits::{LimitError, MAX_NESTING, MAX_TOKENS};
use super::token::{LeadingWhitespace, Token, TokenKind, find_closing_bracket, join_tokens};

#[derive(Clone, Debug, PartialEq)]
pub struct Macro {
    pub name: Ustr,
    /// `None` for an object-like macro. Those of a variadic one end with `__VA_ARGS__`, or the name given to it.
    parameters: Option<Vec<Ustr>>,
    is_variadic: bool,
    body: Vec<Token>,
}

impl Macro {
    /// Returns the macro of `#define <name> <body>`.
    pub fn new_object_like(name: &str, body: &str) -> Self {
        Self { name: name.into(), parameters: None, is_variadic: false, body: lex_generated(body) }
    }

    pub fn is_function_like(&self) -> bool {
        self.parameters.is_some()
    }

    pub fn body(&self) -> &[Token] {
        &self.body
    }

    /// Parses the tokens after `#define`.
    pub(super) fn parse(tokens: &[Token]) -> Option<Self> {
        let (name, rest) = tokens.split_first().filter(|(name, _)| name.is_identifier())?;
        if !rest.first().is_some_and(|next| next.is("(") && next.whitespace == LeadingWhitespace::None) {
            return Some(Self { name: name.text, parameters: None, is_variadic: false, body: rest.to_vec() });
        }
        let (list, body) = rest.split_at(find_closing_bracket(rest, 0)? + 1);
        let names = list[1..list.len() - 1].split(|token| token.kind == TokenKind::Comma).filter_map(<[Token]>::first);
        let parameters = names.map(|name| if name.is("...") { "__VA_ARGS__".into() } else { name.text }).collect();
        let is_variadic = list.iter().any(|token| token.is("..."));
        Some(Self { name: name.text, parameters: Some(parameters), is_variadic, body: body.to_vec() })
    }

    /// Splits `call`, an argument list with its parentheses, into arguments.
    fn split_arguments<'t>(&self, call: &'t [Token]) -> Vec<&'t [Token]> {
        let [_, inside @ .., _] = call else { return Vec::new() };
        let max_count = if self.is_variadic { self.parameters.as_ref().map_or(0, Vec::len) } else { usize::MAX };
        let mut depth = 0;
        let is_separator = |token: &Token| {
            depth += get_parenthesis_depth_change(token);
            depth == 0 && token.kind == TokenKind::Comma
        };
        inside.splitn(max_count, is_separator).collect()
    }
}

/// The macros that are defined, and the state of their expansion.
pub(super) struct Expander<'a> {
    pub macros: UstrMap<&'a Macro>,
    /// The macros that are being expanded, outermost first.
    active: Vec<Ustr>,
    argument_depth: usize,
    /// How many more tokens the stage may process.
    budget: usize,
    /// In an `#if`, the operand of `defined` is not expanded.
    in_condition: bool,
}

/// The tokens that are still to be read: those that expansions pushed back, last first, and then `rest`.
struct Input<'t> {
    pushed: Vec<Token>,
    rest: &'t [Token],
}

impl<'a> Expander<'a> {
    pub fn new(predefined: &'a [Macro]) -> Self {
        let macros = predefined.iter().map(|definition| (definition.name, definition)).collect();
        Self { macros, active: Vec::new(), argument_depth: 0, budget: MAX_TOKENS, in_condition: false }
    }

    /// Appends the expansion of `tokens` to `output`. Returns an invocation that lacks its `)`, which the caller passes
    /// in again with the code that follows it.
    pub fn expand(&mut self, tokens: &[Token], output: &mut Vec<Token>) -> Result<Vec<Token>, LimitError> {
        self.consume_budget(tokens.len())?;
        let mut input = Input { pushed: Vec::new(), rest: tokens };
        while let Some(name) = self.read_token(&mut input) {
            let definition = if name.is_identifier() { self.macros.get(&name.text).copied() } else { None };
            let Some(definition) = definition else {
                output.push(name);
                if self.in_condition && name.is("defined") {
                    self.copy_operand(&mut input, output);
                }
                continue;
            };
            if self.active.contains(&name.text) {
                output.push(Token { kind: TokenKind::NoExpand, ..name });
                continue;
            }
            let mut call = Vec::new();
            if definition.is_function_like() {
                if !input.peek().is_some_and(|next| next.is("(")) {
                    output.push(name);
                    continue;
                }
                if !self.read_call(&mut input, &mut call) {
                    call.insert(0, name);
                    return Ok(call);
                }
            }
            input.pushed.push(Token { kind: TokenKind::EndOfMacro, ..name });
            let start = input.pushed.len();
            self.substitute(definition, name, &call, &mut input.pushed)?;
            self.consume_budget(input.pushed.len() - start + 1)?;
            input.pushed[start..].reverse();
            if let Some(first) = input.pushed[start..].last_mut() {
                first.whitespace = name.whitespace;
            }
            self.active.push(name.text);
            if self.active.len() > MAX_NESTING {
                return Err(LimitError::Nesting);
            }
        }
        Ok(Vec::new())
    }

    /// Returns whether a branch with `condition` and the operands `tokens` is taken.
    pub fn evaluate_condition(&mut self, condition: Condition, tokens: &[Token]) -> Result<bool, LimitError> {
        match condition {
            Condition::Always => Ok(true),
            Condition::Defined(expected) => {
                Ok(tokens.first().is_some_and(|name| self.macros.contains_key(&name.text)) == expected)
            }
            Condition::Expression => {
                self.in_condition = true;
                let expanded = self.expand_argument(tokens);
                self.in_condition = false;
                condition::evaluate(&expanded?, |name| self.macros.contains_key(&name))
            }
        }
    }

    /// Defines or undefines the macro `name`, and returns its previous definition.
    pub fn set_macro(&mut self, name: Ustr, definition: Option<&'a Macro>) -> Option<&'a Macro> {
        match definition {
            Some(definition) => self.macros.insert(name, definition),
            None => self.macros.remove(&name),
        }
    }

    /// Calls `action` with `overrides` applied to the macros, and then restores the macros and the budget.
    pub fn with_overrides<T>(
        &mut self,
        overrides: impl Iterator<Item = (Ustr, Option<&'a Macro>)>,
        action: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let previous: Vec<_> = overrides.map(|(name, definition)| (name, self.set_macro(name, definition))).collect();
        let budget = self.budget;
        let result = action(self);
        self.budget = budget;
        self.argument_depth = 0;
        self.active.clear();
        for (name, definition) in previous {
            self.set_macro(name, definition);
        }
        result
    }

    pub fn get_consumed_budget(&self) -> usize {
        MAX_TOKENS - self.budget
    }

    pub fn consume_budget(&mut self, token_count: usize) -> Result<(), LimitError> {
        self.budget = self.budget.checked_sub(token_count).ok_or(LimitError::Tokens)?;
        Ok(())
    }

    /// Returns the expansion of `tokens`, which no later code continues.
    fn expand_argument(&mut self, tokens: &[Token]) -> Result<Vec<Token>, LimitError> {
        if self.argument_depth == MAX_NESTING {
            return Err(LimitError::Nesting);
        }
        self.argument_depth += 1;
        let mut output = Vec::with_capacity(tokens.len());
        let unfinished = self.expand(tokens, &mut output)?;
        output.extend(unfinished);
        self.argument_depth -= 1;
        Ok(output)
    }

    fn read_token(&mut self, input: &mut Input<'_>) -> Option<Token> {
        while let Some(token) = input.pushed.pop() {
            if token.kind != TokenKind::EndOfMacro {
                return Some(token);
            }
            self.active.pop();
        }
        input.rest.split_off_first().copied()
    }

    fn copy_operand(&mut self, input: &mut Input<'_>, output: &mut Vec<Token>) {
        let token_count = if input.peek().is_some_and(|next| next.is("(")) { 2 } else { 1 };
        output.extend((0..token_count).filter_map(|_| self.read_token(input)));
    }

    /// Moves the tokens from a `(` to its `)` into `call`. Returns whether `input` had the `)`.
    fn read_call(&mut self, input: &mut Input<'_>, call: &mut Vec<Token>) -> bool {
        let mut depth = 0;
        while let Some(token) = self.read_token(input) {
            call.push(token);
            depth += get_parenthesis_depth_change(&token);
            if depth == 0 {
                return true;
            }
        }
        false
    }

    /// Appends the body of `definition`, at the origin of `name`, with the arguments in `call` substituted.
    fn substitute(
        &mut self,
        definition: &Macro,
        name: Token,
        call: &[Token],
        output: &mut Vec<Token>,
    ) -> Result<(), LimitError> {
        let parameters = definition.parameters.as_deref().unwrap_or_default();
        // The search for parameters takes time even if their arguments are empty.
        self.consume_budget(definition.body.len() * parameters.len() / 4)?;
        let arguments = definition.split_arguments(call);
        let find_argument = |token: &Token| {
            let index = parameters.iter().position(|parameter| *parameter == token.text)?;
            Some(arguments.get(index).copied().unwrap_or_default())
        };

        let mut body = definition.body.iter().peekable();
        // The index in `output` of the left operand of a `##`.
        let mut operand_start = output.len();
        let mut is_pasting = false;
        while let Some(token) = body.next() {
            if token.is("##") {
                is_pasting = true;
                continue;
            }
            let start = output.len();
            if token.is("#")
                && let Some(argument) = body.peek().and_then(|next| find_argument(next))
            {
                self.consume_budget(argument.iter().map(|token| token.text.len()).sum())?;
                output.push(token.with_text(&format!("\"{}\"", join_tokens(argument))).with_origin(name.origin()));
                body.next();
            } else if let Some(argument) = find_argument(token) {
                if is_pasting || body.peek().is_some_and(|next| next.is("##")) {
                    self.consume_budget(argument.len())?;
                    output.extend_from_slice(argument);
                } else {
                    output.extend(self.expand_argument(argument)?);
                }
                if let Some(first) = output.get_mut(start) {
                    first.whitespace = token.whitespace;
                }
            } else {
                output.push(token.with_origin(name.origin()));
            }
            if !std::mem::take(&mut is_pasting) {
                operand_start = start;
            } else if operand_start < start && start < output.len() {
                self.paste(output, start)?;
            }
        }
        Ok(())
    }

    /// Joins the token at `index` to the one before it.
    fn paste(&mut self, tokens: &mut Vec<Token>, index: usize) -> Result<(), LimitError> {
        let left = tokens[index - 1];
        let text = format!("{}{}", left.text, tokens[index].text);
        self.consume_budget(text.len())?;
        let relocate = |token: Token| Token { whitespace: left.whitespace, ..token.with_origin(left.origin()) };
        tokens.splice(index - 1..=index, lex_generated(&text).into_iter().map(relocate));
        Ok(())
    }
}

impl Input<'_> {
    fn peek(&self) -> Option<&Token> {
        self.pushed.iter().rev().find(|token| token.kind != TokenKind::EndOfMacro).or(self.rest.first())
    }
}

/// Only parentheses keep a comma within one argument.
fn get_parenthesis_depth_change(token: &Token) -> i32 {
    if token.is("(") || token.is(")") { token.get_depth_change() } else { 0 }
}
