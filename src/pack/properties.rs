//! Parses Java properties files as the loaders do.

use std::sync::Arc;

use indexmap::IndexMap;

use crate::base::diagnostic::{Diagnostic, Place};
use crate::glsl::{self, FileFormat, Macro, SourceFile, contains_identifier, is_blank, is_identifier_byte};

/// The entries of a properties file, in order of first appearance. A repeated key has its last value.
#[derive(Clone)]
pub struct Properties {
    source: Arc<SourceFile>,
    /// The value, and the first and last line number, of each key.
    entries: IndexMap<String, (String, [u32; 2])>,
}

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub key: &'a str,
    pub value: &'a str,
    /// The entry's first and last line number.
    line_range: [u32; 2],
    source: &'a SourceFile,
}

const DIRECTIVES: [&str; 9] = ["define", "undef", "if", "ifdef", "ifndef", "elif", "else", "endif", "error"];

impl Properties {
    /// Parses every entry in `text`, ignoring conditionals and macros. `path` is relative to `shaders`.
    pub fn parse_raw(path: &str, text: &str) -> Self {
        let lines = (1..).zip(text.lines()).map(|(line_number, line)| (line_number, line.trim_matches(is_blank)));
        Self::from_lines(path, text, lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#')))
    }

    /// Parses the entries in the active branches of `text`, with `macros` expanded.
    pub fn parse_preprocessed(path: &str, text: &str, macros: &[Macro], diagnostics: &mut Vec<Diagnostic>) -> Self {
        let source = Self::create_preprocessor_source(path, text);
        let (lines, preprocessor_diagnostics) = glsl::preprocess_lines(&source, macros);
        diagnostics.extend(preprocessor_diagnostics);
        Self::from_lines(path, text, lines.iter().map(|(line_number, line)| (*line_number, line.as_str())))
    }

    /// Returns `text` without its comment lines, and without any other `#` that does not start a directive.
    pub(super) fn create_preprocessor_source(path: &str, text: &str) -> Arc<SourceFile> {
        let is_directive = |rest: &str| {
            let length = rest.bytes().take_while(|byte| is_identifier_byte(*byte)).count();
            DIRECTIVES.contains(&&rest[..length])
        };
        let strip_line = |line: &str| match line.strip_prefix('#') {
            Some(rest) if is_directive(rest) => format!("{line}\n"),
            Some(_) => "\n".to_owned(),
            None => line.replace('#', "") + "\n",
        };
        let stripped_text = text.lines().map(|line| strip_line(line.trim_matches(is_blank))).collect();
        Arc::new(SourceFile::new(path.to_owned(), stripped_text, FileFormat::Properties))
    }

    /// Parses the numbered `lines` of `text`. A line continuation extends across comments, directives and blank lines.
    fn from_lines<'a>(path: &str, text: &str, lines: impl Iterator<Item = (u32, &'a str)>) -> Self {
        let mut entries = IndexMap::new();
        let mut lines = lines.peekable();
        while let Some((first_line_number, line)) = lines.next() {
            if line.starts_with('!') {
                continue;
            }
            let mut logical_line = line.to_owned();
            let mut last_line_number = first_line_number;
            while logical_line.bytes().rev().take_while(|byte| *byte == b'\\').count() % 2 == 1 {
                logical_line.pop();
                let Some((line_number, line)) =
                    lines.next_if(|(line_number, line)| *line_number == last_line_number + 1 || !is_entry_start(line))
                else {
                    break;
                };
                logical_line += line;
                last_line_number = line_number;
            }
            let key_end = logical_line.find(|character| character == '=' || character == ':' || is_blank(character));
            let (key, rest) = logical_line.split_at(key_end.unwrap_or(logical_line.len()));
            let rest = rest.trim_start();
            let value = rest.strip_prefix(['=', ':']).unwrap_or(rest).trim();
            entries.insert(key.to_owned(), (unescape_value(value), [first_line_number, last_line_number]));
        }
        Self { source: Arc::new(SourceFile::new(path.to_owned(), text.to_owned(), FileFormat::Properties)), entries }
    }

    pub fn iter(&self) -> impl Iterator<Item = Entry<'_>> {
        let source = &self.source;
        self.entries.iter().map(move |(key, (value, line_range))| Entry { key, value, line_range: *line_range, source })
    }

    pub fn get(&self, key: &str) -> Option<Entry<'_>> {
        let (key, (value, line_range)) = self.entries.get_key_value(key)?;
        Some(Entry { key, value, line_range: *line_range, source: &self.source })
    }

    /// Returns the entries whose keys start with `prefix`, each paired with the rest of its key.
    pub fn iter_with_prefix<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = (&'a str, Entry<'a>)> {
        self.iter().filter_map(move |entry| Some((entry.key.strip_prefix(prefix)?, entry)))
    }
}

impl Entry<'_> {
    /// Returns the location of the entry's first line.
    pub fn get_location(&self) -> Place {
        self.source.locate_line(self.line_range[0])
    }

    /// Returns the location of the entry's first line that contains `word`, or else of its first line.
    pub fn locate_word(&self, word: &str) -> Place {
        let [first, last] = self.line_range;
        self.source.locate_line(
            (first..=last).find(|line| contains_identifier(self.source.get_line(*line), word)).unwrap_or(first),
        )
    }

    /// Returns whether the entry is continued across a comment or a directive.
    pub fn spans_comment_or_directive(&self) -> bool {
        let [first, last] = self.line_range;
        (first..last).any(|line| self.source.get_line(line).trim_start().starts_with('#'))
    }
}

/// Returns whether `line` starts with a dotted key and `=`. After skipped lines, such a line indicates that the
/// preceding backslash was not meant as a continuation.
fn is_entry_start(line: &str) -> bool {
    let key = line.split_once('=').map(|(key, _)| key.trim_end());
    key.is_some_and(|key| key.contains('.') && key.bytes().all(|byte| is_identifier_byte(byte) || byte == b'.'))
}

/// Decodes the backslash escapes in `value`. An invalid `\u` escape or a trailing backslash is removed.
fn unescape_value(value: &str) -> String {
    let mut unescaped = String::with_capacity(value.len());
    let mut characters = value.chars();
    while let Some(character) = characters.next() {
        if character != '\\' {
            unescaped.push(character);
            continue;
        }
        match characters.next() {
            Some('n') => unescaped.push('\n'),
            Some('t') => unescaped.push('\t'),
            Some('u') => {
                let hex_digits: String = characters.by_ref().take(4).collect();
                if let Some(decoded) = u32::from_str_radix(&hex_digits, 16).ok().and_then(char::from_u32) {
                    unescaped.push(decoded);
                }
            }
            Some(escaped) => unescaped.push(escaped),
            None => {}
        }
    }
    unescaped
}
