//! Diagnostics about the input, and the error type of commands.

mod code;
mod levels;
mod text;

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

pub use self::code::{Code, CodeCategory};
pub use self::levels::{DenyEntry, LintLevels, apply_levels};
pub use self::text::{format_truncated_list, sanitize_text};

/// The maximum number of diagnostics that one check reports for one stage or file. Fixing these reveals the rest.
pub const MAX_DIAGNOSTICS_PER_CHECK: usize = 200;

/// The reason that a command failed. Each variant has a distinct exit code.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The pack was read, and has errors.
    #[error("{}", .0.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n"))]
    Pack(Vec<Diagnostic>),
    /// Invalid usage, or input that cannot be read.
    #[error("{0}")]
    Input(Box<Diagnostic>),
    /// OpenGL 4.5 is unavailable. The string is the reason.
    #[error("no OpenGL 4.5: {0}")]
    NoGl(String),
}

/// A result whose error type defaults to [`Error`](enum@Error).
pub type Result<T, E = Error> = std::result::Result<T, E>;

#[doc(hidden)]
impl Error {
    /// Creates an [`Error::Input`] with no source location.
    pub fn input(message: impl Into<String>) -> Self {
        Diagnostic::error(message).into_input_error()
    }

    /// Converts an error that the caller recovers from into a warning with the same message and location.
    pub fn into_warning(self) -> Diagnostic {
        match self {
            Self::Input(diagnostic) => Diagnostic { severity: Severity::Warning, ..*diagnostic },
            error => Diagnostic::warning(error.to_string()),
        }
    }

    pub fn from_thread_spawn_error(cause: impl fmt::Display) -> Self {
        Self::input(format!("cannot start a thread: {cause}"))
    }
}

/// An error or a warning, with its location in the original source file if it has one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnostic {
    pub severity: Severity,
    /// Present in every diagnostic about a pack, and absent in diagnostics about other input.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<Code>,
    #[serde(flatten)]
    pub place: Option<Place>,
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    /// The `#include` lines that led to `place`, innermost first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub included_from: Vec<Place>,
    /// The macro whose expansion has the code that this is about. `place` is then its invocation.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expanded_from: Option<MacroExpansion>,
    /// The affected programs, such as `world0/composite`.
    pub programs: Vec<String>,
    /// The minimal set of option changes that triggers the diagnostic.
    #[serde(default)]
    pub options: BTreeMap<String, String>,
    /// A command that reproduces the diagnostic, if reproducing it requires `options`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
}

/// Whether a [`Diagnostic`] makes the command fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

/// A source location: a range of text in a file, or else the code of one line.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Place {
    /// The file's path. For a file in a pack it is relative to the pack, such as `shaders/lib/sky.glsl`.
    pub file: String,
    /// The 1-based line number.
    pub line: u32,
    /// The 1-based column, in characters.
    #[serde(default)]
    pub column: u32,
    /// The line of the end of the range.
    #[serde(default)]
    pub end_line: u32,
    /// The column after the last character of the range.
    #[serde(default)]
    pub end_column: u32,
    /// The text of the line at `line`.
    #[serde(default)]
    pub excerpt: String,
}

/// A macro that a [`Diagnostic`]'s code comes from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MacroExpansion {
    pub name: String,
    /// Its `#define`.
    pub definition: Place,
}

#[doc(hidden)]
impl Place {
    /// Creates the location of the 1-based `line` in `file`, whose entire content is `text`.
    pub fn from_file_text(file: impl Into<String>, text: &str, line: u32) -> Self {
        Self::new(file, line, text.lines().nth(line.saturating_sub(1) as usize).unwrap_or_default())
    }

    /// Creates the location of `line_text` without its surrounding whitespace. The excerpt is truncated to 500 bytes.
    pub fn new(file: impl Into<String>, line: u32, line_text: &str) -> Self {
        const MAX_EXCERPT_BYTES: usize = 500;
        let excerpt = line_text[..line_text.floor_char_boundary(MAX_EXCERPT_BYTES)].to_owned();
        let end_column = excerpt.trim_end().chars().count() as u32 + 1;
        let column = end_column - excerpt.trim().chars().count() as u32;
        Self { file: file.into(), line, column, end_line: line, end_column, excerpt }
    }
}

#[doc(hidden)]
impl Diagnostic {
    /// Creates an error with no code. For an error about a pack, use [`Code::error`].
    pub fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message)
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, message)
    }

    fn new(severity: Severity, message: impl Into<String>) -> Self {
        let message = message.into();
        Self {
            severity,
            code: None,
            place: None,
            message,
            help: None,
            included_from: Vec::new(),
            expanded_from: None,
            programs: Vec::new(),
            options: BTreeMap::new(),
            command: None,
        }
    }

    pub fn with_location(self, location: Place) -> Self {
        Self { place: Some(location), ..self }
    }

    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Sets the help to suggest the candidate most similar to the misspelled `name`, if any is similar enough.
    pub fn with_suggestion<S: AsRef<str>>(self, name: &str, candidates: impl IntoIterator<Item = S>) -> Self {
        match find_nearest(name, candidates) {
            Some(nearest) => self.with_help(format!("did you mean `{}`?", nearest.as_ref())),
            None => self,
        }
    }

    /// Returns the severity and the code, such as `error[compile]`.
    pub fn format_label(&self) -> String {
        self.code.map_or(self.severity.to_string(), |code| format!("{}[{code}]", self.severity))
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Returns whether this reports an `#error` directive, with which a pack rejects a configuration.
    pub fn is_error_directive(&self) -> bool {
        self.code == Some(Code::ErrorDirective)
    }

    /// Returns whether this reports an `#error` directive that a sweep reached by changing options.
    pub fn is_unsupported_combination(&self) -> bool {
        self.is_error_directive() && !self.options.is_empty()
    }

    pub fn into_input_error(self) -> Error {
        Error::Input(Box::new(self))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = &self.place {
            write!(f, "{location}: ")?;
        }
        write!(f, "{}: {}", self.format_label(), self.message)?;
        if let Some(help) = &self.help {
            write!(f, " ({help})")?;
        }
        Ok(())
    }
}

/// Returns the candidate with the smallest relative edit distance to `name`, ignoring case, if any is similar enough.
pub fn find_nearest<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    const MIN_SIMILARITY: f64 = 0.5;
    const MAX_NAME_BYTES: usize = 100;
    if name.len() > MAX_NAME_BYTES {
        return None;
    }
    let name = name.to_lowercase();
    let compute_similarity = |candidate: &S| {
        let candidate = candidate.as_ref().to_lowercase();
        let max_length = name.chars().count().max(candidate.chars().count());
        1.0 - strsim::osa_distance(&name, &candidate) as f64 / max_length as f64
    };
    candidates
        .into_iter()
        .filter(|candidate| candidate.as_ref().len() <= 2 * name.len())
        .map(|candidate| (compute_similarity(&candidate), candidate))
        .filter(|(similarity, _)| *similarity >= MIN_SIMILARITY)
        .min_by(|(left, _), (right, _)| right.total_cmp(left))
        .map(|(_, candidate)| candidate)
}

/// Merges diagnostics with the same location, message and options into one that lists all their programs.
/// Errors are sorted first; the order is otherwise preserved.
pub fn merge_duplicates(diagnostics: impl IntoIterator<Item = Diagnostic>) -> Vec<Diagnostic> {
    let mut merged = indexmap::IndexMap::<_, Diagnostic>::new();
    for mut diagnostic in diagnostics {
        let programs = std::mem::take(&mut diagnostic.programs);
        let key = (diagnostic.place.clone(), diagnostic.message.clone(), diagnostic.options.clone());
        merged.entry(key).or_insert(diagnostic).programs.extend(programs);
    }
    let mut merged: Vec<_> = merged.into_values().collect();
    for diagnostic in &mut merged {
        diagnostic.programs.sort();
        diagnostic.programs.dedup();
    }
    merged.sort_by_key(|diagnostic| diagnostic.severity);
    merged
}

/// Returns the merged `diagnostics` if they are all warnings, and otherwise an [`Error::Pack`] that contains them.
pub fn fail_on_errors(diagnostics: impl IntoIterator<Item = Diagnostic>) -> Result<Vec<Diagnostic>> {
    let merged = merge_duplicates(diagnostics);
    if merged.iter().any(Diagnostic::is_error) { Err(Error::Pack(merged)) } else { Ok(merged) }
}
