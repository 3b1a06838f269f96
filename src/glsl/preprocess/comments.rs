//! Finds the text in a comment that the loaders interpret: [`find_interpreted_text`].

use std::sync::LazyLock;

use regex::Regex;
use ustr::Ustr;

static KEY: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new("(DRAWBUFFERS|RENDERTARGETS|SHADOWRES|SHADOWFOV|SHADOWHPL|WETNESSHL|DRYNESSHL|GAUX4FORMAT):")
        .expect("the pattern is valid")
});

/// Returns each such text with its offset in `comment`. It is a `const` or `#include` line, a `KEY:value*/` that directly
/// follows `/*`, a `KEY:value` that has a line to itself, or else a bare `KEY`.
pub fn find_interpreted_text(comment: &str) -> Vec<(usize, Ustr)> {
    // These exceed what any real line has, and keep the work linear in the comment's length.
    const MAX_KEYS_PER_LINE: usize = 8;
    const MAX_TEXT_LENGTH: usize = 256;
    let mut texts = Vec::new();
    let mut line_start = 0;
    for line in comment.split_inclusive('\n') {
        let trimmed = line.trim();
        if trimmed.starts_with("const") || trimmed.starts_with("#include") {
            texts.push((line_start + line.len() - line.trim_start().len(), trimmed.into()));
        }
        for key in KEY.find_iter(line).take(MAX_KEYS_PER_LINE) {
            let (before, rest) = comment.split_at(line_start + key.start());
            let rest = &rest[..rest.floor_char_boundary(MAX_TEXT_LENGTH)];
            let line_text = trimmed.trim_start_matches(['/', ' ']).trim_end_matches("*/");
            let text = match rest.find("*/") {
                Some(end) if before.trim_end().ends_with("/*") => &rest[..end + 2],
                _ if line_text.starts_with(key.as_str()) => line_text,
                _ => &rest[..key.len() - 1],
            };
            texts.push((before.len(), text.into()));
        }
        line_start += line.len();
    }
    texts
}
