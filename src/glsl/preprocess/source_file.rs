//! One source file, with its line index and its tokens, both built on first use: [`SourceFile`].

use std::ops::Range;
use std::sync::OnceLock;

use super::items::{self, LexedFile};
use super::lex::{FileFormat, is_blank, lex};
use super::limits::MAX_INCLUSIONS;
use crate::base::diagnostic::Place;
use crate::base::vfs;

/// The directory that a pack's paths start from.
pub const ROOT: &str = "shaders";
const MAX_PATH_LENGTH: usize = 512;

pub struct SourceFile {
    /// Below [`ROOT`].
    pub path: String,
    pub text: String,
    pub(super) format: FileFormat,
    lexed: OnceLock<LexedFile>,
    line_starts: OnceLock<Vec<u32>>,
}

/// The operand of an `#include`.
pub struct IncludePath {
    /// As it is written.
    pub text: String,
    /// Below [`ROOT`].
    pub resolved: String,
    /// The path climbs out of [`ROOT`] and stays out. As in Iris, each extra `..` is then ignored.
    pub(super) escapes: bool,
}

impl SourceFile {
    pub fn new(path: String, mut text: String, format: FileFormat) -> Self {
        if text.contains('\0') || !text.is_ascii() {
            // Code pasted from a web page has no-break spaces.
            text = text
                .replace('\0', "")
                .replace(|character: char| character.is_whitespace() && !character.is_ascii(), " ");
        }
        Self { path, text, format, lexed: OnceLock::new(), line_starts: OnceLock::new() }
    }

    /// Returns the location of the whole line with `line_number`, counted from 1.
    pub fn locate_line(&self, line_number: u32) -> Place {
        Place::new(format!("{ROOT}/{}", self.path), line_number, self.get_line(line_number))
    }

    /// Returns the location of the bytes in `range`.
    pub fn locate_range(&self, range: Range<u32>) -> Place {
        let get_position = |offset: u32| {
            let line_number = self.find_line_number(offset);
            let before =
                self.get_line_range(line_number).start as usize..self.text.floor_char_boundary(offset as usize);
            (line_number, self.text[before].chars().count() as u32 + 1)
        };
        let ((line_number, column), (end_line, end_column)) = (get_position(range.start), get_position(range.end));
        Place { column, end_line, end_column, ..self.locate_line(line_number) }
    }

    /// Returns the text of the line with `line_number`, counted from 1. Past the end of the file it is empty.
    pub fn get_line(&self, line_number: u32) -> &str {
        let range = self.get_line_range(line_number);
        self.text[range.start as usize..range.end as usize].trim_end_matches('\n')
    }

    /// Returns the offsets of a line, with its newline.
    pub fn get_line_range(&self, line_number: u32) -> Range<u32> {
        let get_start =
            |index: u32| self.get_line_starts().get(index as usize).copied().unwrap_or(self.text.len() as u32);
        get_start(line_number.saturating_sub(1))..get_start(line_number)
    }

    /// Returns the number, counted from 1, of the line that has the byte at `offset`.
    pub fn find_line_number(&self, offset: u32) -> u32 {
        self.get_line_starts().partition_point(|start| *start <= offset) as u32
    }

    fn get_line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            std::iter::once(0).chain(self.text.match_indices('\n').map(|(end, _)| end as u32 + 1)).collect()
        })
    }

    pub fn get_lexed(&self) -> &LexedFile {
        self.lexed.get_or_init(|| items::split_into_items(self, lex(&self.text, self.format)))
    }

    /// Returns the resolved path of each `#include`, in comments too. It does not lex the file.
    pub(super) fn iter_includes(&self) -> impl Iterator<Item = String> {
        let operands = self.text.match_indices("include").filter_map(|(offset, keyword)| {
            let rest = &self.text[offset + keyword.len()..];
            if !self.text[..offset].trim_end_matches([' ', '\t']).ends_with('#') {
                return None;
            }
            rest[..rest.floor_char_boundary(MAX_PATH_LENGTH)].lines().next()
        });
        operands.take(MAX_INCLUSIONS).map(|operand| self.parse_include(operand).resolved)
    }

    /// Parses `operand`, the text after an `#include` in this file. The path ends at its closing quote, or with no
    /// quotes at the first space.
    pub fn parse_include(&self, operand: &str) -> IncludePath {
        let operand = operand.trim_matches(is_blank);
        let text = match operand.strip_prefix(['"', '<']) {
            Some(quoted) => quoted.split(['"', '>']).next(),
            None => operand.split(is_blank).next(),
        };
        let text = text.unwrap_or_default().trim().to_owned();
        let directory = match self.path.rsplit_once('/') {
            Some((directory, _)) if !text.starts_with(['/', '\\']) => directory,
            _ => "",
        };
        let path = format!("{directory}/{text}");
        if let Some(resolved) = resolve_below_root(&path) {
            return IncludePath { text, resolved, escapes: false };
        }
        let append = |path: String, component| vfs::resolve_path(&path, component).unwrap_or_default();
        IncludePath { text, resolved: path.split(['/', '\\']).fold(String::new(), append), escapes: true }
    }
}

/// Resolves `path` from [`ROOT`], if it ends below that directory. OptiFine lets a path climb out and come back.
fn resolve_below_root(path: &str) -> Option<String> {
    let resolved = vfs::resolve_path("", &format!("{ROOT}/{path}")).ok()?;
    Some(resolved.strip_prefix(ROOT)?.strip_prefix('/')?.to_owned())
}
