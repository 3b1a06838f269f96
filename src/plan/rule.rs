//! The row type of the tables of properties keys and const directives.

use super::config::Config;
use super::value::{Literal, ValueError};
use crate::base::diagnostic::Place;
use crate::minecraft::RenderTarget;

/// The [`Rule::value_syntax`] of a boolean key.
pub const BOOLEAN_SYNTAX: &str = "true | false";

/// One key or directive: its syntax, its documentation, and the function that applies it.
pub struct Rule {
    /// Captures are written `<name>`. `<buffer>` matches only a buffer name, and `<n>` only an integer.
    pub pattern: &'static str,
    /// A directive's GLSL type, or the syntax of a key's value.
    pub value_syntax: &'static str,
    pub support: Support,
    pub doc: &'static str,
    pub(super) apply: ApplyFn,
}

pub(super) type ApplyFn = fn(&mut Config, &RuleInput<'_>) -> ApplyResult;
pub(super) type ApplyResult = Result<(), ValueError>;

/// The loaders that implement a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Support {
    Both,
    Iris,
    Optifine,
    /// An extension that the game's loaders ignore.
    Shadebox,
    /// Accepted with no effect. [`Rule::doc`] gives the reason.
    Ignored,
}

/// One occurrence of a key or directive that matches a rule.
pub(super) struct RuleInput<'a> {
    /// The full key or directive name.
    pub name: &'a str,
    /// The text of each capture in [`Rule::pattern`].
    pub captures: Vec<&'a str>,
    pub value: &'a str,
    pub get_location: &'a dyn Fn() -> Place,
}

impl Rule {
    pub(super) const fn new(
        pattern: &'static str,
        value_syntax: &'static str,
        support: Support,
        doc: &'static str,
        apply: ApplyFn,
    ) -> Self {
        Self { pattern, value_syntax, support, doc, apply }
    }
}

/// The `apply` function of a rule that is ignored, or that another module implements.
pub(super) const NO_OP: ApplyFn = |_, _| Ok(());

/// Returns the first of `rules` whose pattern matches `name`, and the captures.
pub fn find_rule<'a>(rules: &'static [Rule], name: &'a str) -> Option<(&'static Rule, Vec<&'a str>)> {
    rules.iter().find_map(|rule| Some((rule, match_pattern(rule.pattern, name)?)))
}

/// Returns the captures of `pattern` in `text`, or `None` if `text` does not match.
fn match_pattern<'a>(mut pattern: &str, mut text: &'a str) -> Option<Vec<&'a str>> {
    if text.as_bytes().last() != pattern.as_bytes().last() && !pattern.ends_with('>') {
        return None;
    }
    let mut captures = Vec::new();
    while let Some((literal, rest)) = pattern.split_once('<') {
        text = text.strip_prefix(literal)?;
        let (capture_name, remaining_pattern) = rest.split_once('>')?;
        let capture_length = match remaining_pattern.split_once('<') {
            Some((separator, _)) => text.find(separator)?,
            None => text.strip_suffix(remaining_pattern)?.len(),
        };
        let (capture, remaining_text) = text.split_at(capture_length);
        let is_valid = match capture_name {
            "buffer" => capture.parse::<RenderTarget>().is_ok(),
            "n" => capture.parse::<u8>().is_ok(),
            _ => !capture.is_empty(),
        };
        if !is_valid {
            return None;
        }
        captures.push(capture);
        text = remaining_text;
        pattern = remaining_pattern;
    }
    (text == pattern).then_some(captures)
}

impl RuleInput<'_> {
    /// Splits the value at whitespace.
    pub fn split_tokens(&self) -> Vec<&str> {
        self.value.split_whitespace().collect()
    }

    pub fn parse_buffer(&self, capture_index: usize) -> Result<RenderTarget, ValueError> {
        let name = self.captures[capture_index];
        name.parse().map_err(|()| ValueError::from_mismatch("a buffer name", name))
    }

    /// Parses the value as a boolean or a number, and stores it in `field`.
    pub fn parse_into<T: Literal>(&self, field: &mut T) -> ApplyResult {
        *field = T::parse_token(self.value)?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use crate::plan::{COMMENT_DIRECTIVES, CONST_DIRECTIVES, KEYS};

    #[test]
    fn rule_patterns_are_unique() {
        let patterns = [KEYS, CONST_DIRECTIVES, COMMENT_DIRECTIVES].into_iter().flatten().map(|rule| rule.pattern);
        assert_eq!(patterns.duplicates().collect_vec(), [""; 0]);
    }
}
