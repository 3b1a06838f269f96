//! Splits the text of an OBJ file into statements: [`iter_statements`].

/// A keyword or an argument.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    /// The 1-based line number.
    pub line: u32,
}

pub struct Statement<'a> {
    pub keyword: Token<'a>,
    pub arguments: Vec<Token<'a>>,
}

/// Yields the statements of `text`. A `#` starts a comment, and a backslash that ends a line outside a comment
/// continues the statement on the next line that is not a comment.
pub fn iter_statements(text: &str) -> impl Iterator<Item = Statement<'_>> {
    let mut lines = (1..).zip(text.lines());
    std::iter::from_fn(move || {
        let mut tokens = Vec::new();
        for (line, content) in lines.by_ref() {
            let code = match content.split_once('#') {
                Some((code, _)) if code.trim().is_empty() => continue,
                Some((code, _)) => code.trim_end(),
                None => content.trim_end(),
            };
            let continued_code = code.strip_suffix('\\');
            tokens.extend(continued_code.unwrap_or(code).split_whitespace().map(|text| Token { text, line }));
            if continued_code.is_none() && !tokens.is_empty() {
                break;
            }
        }
        if tokens.is_empty() {
            return None;
        }
        Some(Statement { keyword: tokens.remove(0), arguments: tokens })
    })
}
