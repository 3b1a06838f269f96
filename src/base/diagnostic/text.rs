//! Formats a diagnostic as text in the style of rustc.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Diagnostic, MacroExpansion, Place};

/// Replaces the parts of `text` that a terminal or a CI runner would interpret as commands, or that are invalid in XML.
pub fn sanitize_text(text: &str) -> String {
    let is_forbidden = |character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}');
    let text = text.replace('\t', "    ").replace(is_forbidden, "\u{fffd}");
    // GitHub's and Azure's runners interpret these prefixes as commands anywhere in a log line.
    text.replace("##[", "## [").replace("##vso[", "## vso[")
}

impl Diagnostic {
    /// Formats the diagnostic with ANSI colors.
    pub fn styled(&self) -> String {
        Renderer::styled().render(&[self.to_snippet_group()])
    }

    /// Formats the diagnostic without colors.
    pub fn plain(&self) -> String {
        Renderer::plain().render(&[self.to_snippet_group()])
    }

    /// Returns the notes that are printed between the excerpt and the help.
    pub fn notes(&self) -> Vec<String> {
        /// The maximum number of programs that are listed by name. The rest are only counted.
        const MAX_LISTED_PROGRAMS: usize = 4;
        let mut notes = Vec::new();
        if let Some(MacroExpansion { name, definition }) = &self.expanded_from {
            notes.push(format!("in the expansion of `{name}`, defined at {definition}"));
        }
        notes.extend(self.included_from.iter().map(|location| format!("included from {location}")));
        match self.programs.split_at(self.programs.len().min(MAX_LISTED_PROGRAMS)) {
            ([], _) => {}
            (listed, []) => notes.push(format!("in {}", listed.join(", "))),
            (listed, omitted) => notes.push(format!("in {} and {} more", listed.join(", "), omitted.len())),
        }
        if let Some(command) = &self.command {
            notes.push(format!("to reproduce: {command}"));
        }
        notes
    }

    fn to_snippet_group(&self) -> Group<'static> {
        let level = if self.is_error() { Level::ERROR } else { Level::WARNING };
        let mut title = level.primary_title(sanitize_text(&self.message));
        if let Some(code) = self.code {
            title = title.id(code.to_string());
        }
        let mut group = Group::with_title(title);
        if let Some(location) = &self.place {
            let path = sanitize_text(&location.file);
            let line = location.line as usize;
            let excerpt = sanitize_text(location.excerpt.trim_end());
            let span = find_underline(location, &excerpt);
            group = if span.is_empty() {
                group.element(Origin::path(path).line(line))
            } else {
                group.element(
                    Snippet::source(excerpt).path(path).line_start(line).annotation(AnnotationKind::Primary.span(span)),
                )
            };
        }
        group = group.elements(self.notes().into_iter().map(|note| Level::NOTE.message(sanitize_text(&note))));
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(sanitize_text(help)));
        }
        group
    }
}

/// Returns the bytes of the sanitized `excerpt` that are in the range of `location`.
fn find_underline(location: &Place, excerpt: &str) -> Range<usize> {
    let find_offset = |column: u32| {
        let before: String = location.excerpt.chars().take(column.saturating_sub(1) as usize).collect();
        excerpt.floor_char_boundary(sanitize_text(&before).len())
    };
    find_offset(location.column)..find_offset(if location.end_line > location.line {
        u32::MAX
    } else {
        location.end_column
    })
}

/// Joins the first `max_count` of `items` with commas, followed by the number of omitted items.
pub fn format_truncated_list(items: impl ExactSizeIterator<Item = String>, max_count: usize) -> String {
    let omitted_count = items.len().saturating_sub(max_count);
    let mut parts: Vec<_> = items.take(max_count).collect();
    if omitted_count > 0 {
        parts.push(format!("and {omitted_count} more"));
    }
    parts.join(", ")
}
