//! A translated stage: its text, and the map from each line of that text to the author's.

use std::sync::Arc;

use super::printer::Printer;
use crate::base::diagnostic::Diagnostic;
use crate::glsl::preprocess::{Origin, SourceMap, Token, contains_identifier};
use crate::glsl::transform::PREFIX;
use crate::glsl::transform::unit::TranslationUnit;
use crate::gpu_types::{ProgramText, Stage};

/// The text depends on the reachable tokens alone, never on comments, spacing or line numbers, so it can key a cache.
#[derive(Clone)]
pub struct Shader {
    pub stage: Stage,
    pub text: String,
    /// The offset in `text` at which the directives end.
    code_start: usize,
    /// Each offset in `text` at which the code of another source line starts.
    line_origins: Vec<(usize, Origin)>,
    source_map: Arc<SourceMap>,
}

impl Shader {
    pub(in crate::glsl) fn new<'a>(
        unit: &TranslationUnit,
        extensions: impl Iterator<Item = &'a Vec<Token>>,
        source_map: Arc<SourceMap>,
    ) -> Self {
        let mut printer = Printer::new(&source_map);
        extensions.for_each(|operands| printer.print_extension(operands));
        let code_start = printer.text.len();
        unit.declarations.iter().for_each(|declaration| printer.print_declaration(declaration));
        let Printer { text, line_origins, .. } = printer;
        Self { stage: unit.stage, text, code_start, line_origins, source_map }
    }

    /// Returns what the driver gets of a program's `stages`.
    pub fn collect_texts(stages: &[Self]) -> ProgramText {
        stages.iter().map(|shader| (shader.stage, shader.text.clone())).collect()
    }

    /// Returns the same tokens with the author's line breaks, so that a driver's line number is exact even within a
    /// statement that spans several lines.
    pub fn with_source_line_breaks(&self) -> Self {
        let mut text = self.text[..self.code_start].to_owned();
        let mut line_origins = self.line_origins.clone();
        let mut copied_length = self.code_start;
        for (offset, _) in line_origins.iter_mut().filter(|(offset, _)| *offset >= self.code_start) {
            text += &self.text[copied_length..*offset].replace('\n', " ");
            text.push('\n');
            copied_length = std::mem::replace(offset, text.len());
        }
        text += &self.text[copied_length..].replace('\n', " ");
        Self { text, line_origins, ..self.clone() }
    }

    /// Attaches to `diagnostic` the source line of the text's `line`, or with no line the top of the stage's file.
    pub fn locate(&self, diagnostic: Diagnostic, line: Option<u32>) -> Diagnostic {
        let origin = line.and_then(|line| {
            let mut lines = self.text.split_inclusive('\n');
            let start: usize = lines.by_ref().take(line.saturating_sub(1) as usize).map(str::len).sum();
            let indent = lines.next().map_or(0, |line| line.len() - line.trim_start().len());
            let following = self.line_origins.partition_point(|(offset, _)| *offset <= start + indent);
            Some(self.line_origins[following.checked_sub(1)?].1)
        });
        self.source_map.attach_line(diagnostic, origin.unwrap_or_default())
    }

    /// Returns how many statements and braces precede `line`. It is the same for all lines of one statement.
    pub(super) fn count_statements_before(&self, line: u32) -> usize {
        self.text.lines().take(line.saturating_sub(1) as usize).map(|line| line.matches([';', '{', '}']).count()).sum()
    }

    /// Whether `line` starts like a statement, while the line before it ends with an operand.
    pub(super) fn is_missing_semicolon(&self, line: u32) -> bool {
        let mut lines = self.text.lines().skip(line.saturating_sub(2) as usize);
        let is_word = |character: char| character.is_ascii_alphanumeric() || character == '_';
        let ends_with_operand = |text: &str| {
            text.ends_with(|last| is_word(last) || ")].".contains(last)) || text.ends_with("++") || text.ends_with("--")
        };
        let starts_statement = |text: &str| text.starts_with(|first| is_word(first) || "{}".contains(first));
        lines.next().map(str::trim_end).is_some_and(ends_with_operand) && lines.next().is_some_and(starts_statement)
    }

    /// Whether a global variable has `name`, or had it before the translator added its prefix.
    pub(super) fn has_global(&self, name: &str) -> bool {
        let globals = self.text.lines().filter(|line| !line.starts_with('\t') && line.ends_with(';'));
        let mut names = globals.filter_map(|line| line.split(['[', ';']).next()?.rsplit(' ').next());
        names.any(|other| other.strip_prefix(PREFIX).unwrap_or(other) == name)
    }

    /// Returns the number, counted from 1, of the first line of the text that has `identifier`.
    pub fn find_line(&self, identifier: &str) -> Option<u32> {
        (1..).zip(self.text.lines()).find(|(_, line)| contains_identifier(line, identifier)).map(|(number, _)| number)
    }
}
