//! Parses a TOML file, resolves the paths that it references, and creates errors at its lines: [`TomlFile`].

use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;

use super::diagnostic::{Diagnostic, Error, Place, Result};
use super::vfs::{self, CaseMatcher, FileError, FileTree, VfsPath};

/// The maximum file size. It allows tens of thousands of vertices in a scene; larger meshes belong in an OBJ file.
const MAX_BYTES: u64 = 4 << 20;
/// The maximum number of characters of a line that an error quotes.
const MAX_EXCERPT_LENGTH: usize = 200;

pub struct TomlFile {
    name: String,
    text: String,
    /// The byte offset at which each line starts.
    line_offsets: Vec<usize>,
    /// The directory against which relative paths in the file are resolved.
    base_directory: VfsPath,
}

impl TomlFile {
    pub fn from_disk(path: &Path) -> Result<Self, FileError> {
        let directory = path.parent().unwrap_or(path).to_owned();
        Self::try_new(path.display().to_string(), &vfs::read_file(path)?, VfsPath::Disk(directory))
    }

    pub fn from_pack(files: &FileTree, path: &str) -> Result<Self, FileError> {
        let directory = vfs::resolve_path(path, "..")?;
        Self::try_new(path.to_owned(), &files.read(path)?, VfsPath::Pack(files.clone(), directory))
    }

    /// Wraps embedded `text`, which cannot reference other files.
    pub fn from_embedded(name: String, text: &str) -> Self {
        Self::new(name, text.as_bytes(), VfsPath::Pack(FileTree::in_memory::<&str, &str>([]), String::new()))
    }

    /// Like [`Self::new`], but fails if `bytes` exceeds [`MAX_BYTES`].
    fn try_new(name: String, bytes: &[u8], base_directory: VfsPath) -> Result<Self, FileError> {
        if bytes.len() as u64 > MAX_BYTES {
            return Err(FileError::TooLarge(MAX_BYTES));
        }
        Ok(Self::new(name, bytes, base_directory))
    }

    fn new(name: String, bytes: &[u8], base_directory: VfsPath) -> Self {
        let text = vfs::decode_text(bytes);
        let line_offsets = [0].into_iter().chain(text.match_indices('\n').map(|(offset, _)| offset + 1)).collect();
        Self { name, text, line_offsets, base_directory }
    }

    /// Deserializes the file. Fails if it has a `version` key that differs from `supported_version`.
    ///
    /// `kind` is the noun for the file in that error, such as `scene`.
    pub fn parse<T: DeserializeOwned>(&self, kind: &str, supported_version: u32) -> Result<T> {
        /// Deserialized first and separately, because a newer file may have unknown keys.
        #[derive(Deserialize)]
        struct Header {
            version: Option<Spanned<u32>>,
        }
        if let Some(spanned_version) = self.deserialize::<Header>()?.version
            && let version = *spanned_version.get_ref()
            && version != supported_version
        {
            let hint = if version > supported_version { "; a newer shadebox may read it" } else { "" };
            let message =
                format!("this {kind} has version {version}, but only version {supported_version} is supported{hint}");
            return Err(self.create_error(spanned_version.span(), message));
        }
        self.deserialize()
    }

    fn deserialize<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|error| {
            let span = error.span().unwrap_or_default();
            let message = error.message();
            // `toml` exposes the kind of an error only through serde's message, which has this form:
            // unknown field `name`, expected one of `first`, `second`
            let mut quoted_names = message.split('`').skip(1).step_by(2);
            if message.starts_with("unknown ")
                && let Some(unknown_name) = quoted_names.next()
            {
                let message =
                    message.replacen("unknown field", "unknown key", 1).replacen("unknown variant", "unknown value", 1);
                return self.create_error_with_suggestion(span, message, unknown_name, quoted_names);
            }
            self.create_error(span, message)
        })
    }

    /// Reads the file at `path`, which this file references at `span`.
    pub fn read_referenced_file(&self, path: &str, span: Range<usize>) -> Result<Vec<u8>> {
        self.resolve_reference(path, span.clone())?.read().map_err(|cause| self.create_read_error(path, span, cause))
    }

    /// Resolves `path`, which this file references at `span`, to an accessible file or directory.
    pub fn resolve_reference(&self, path: &str, span: Range<usize>) -> Result<VfsPath> {
        let resolve = || {
            let resolved_path = self.base_directory.join(path)?;
            resolved_path.check_access()?;
            Ok(resolved_path)
        };
        resolve().map_err(|cause| self.create_read_error(path, span, cause))
    }

    fn create_read_error(&self, path: &str, span: Range<usize>, cause: FileError) -> Error {
        let cause = CaseMatcher::new(self.base_directory.clone()).refine_error(path, cause);
        let siblings = if cause == FileError::Missing { self.list_siblings(path) } else { Vec::new() };
        self.create_error_with_suggestion(span, format!("cannot read `{path}`: {cause}"), path, siblings)
    }

    /// Resolves `path` to a path on disk, or returns `None` if this file is in a pack.
    pub fn resolve_disk_path(&self, path: &str) -> Option<PathBuf> {
        if let VfsPath::Disk(directory) = &self.base_directory { Some(directory.join(path)) } else { None }
    }

    /// Returns the paths of the entries in the directory that contains `path`.
    fn list_siblings(&self, path: &str) -> Vec<String> {
        let parent = path.trim_end_matches(|character| character != '/');
        let names = self.base_directory.join(parent).map(|directory| directory.list_directory()).unwrap_or_default();
        names.into_iter().map(|name| format!("{parent}{name}")).collect()
    }

    /// Returns the verbatim source text in `span`.
    pub fn get_source_text(&self, span: Range<usize>) -> &str {
        &self.text[span]
    }

    /// Returns the location of the line on which `span` starts.
    pub fn get_location(&self, span: Range<usize>) -> Place {
        let line = self.line_offsets.partition_point(|&offset| offset <= span.start);
        let characters = self.text[self.line_offsets[line - 1]..].chars().take_while(|&character| character != '\n');
        Place::new(&self.name, line as u32, &characters.take(MAX_EXCERPT_LENGTH).collect::<String>())
    }

    pub fn create_error(&self, span: Range<usize>, message: impl Display) -> Error {
        Diagnostic::error(message.to_string()).with_location(self.get_location(span)).into_input_error()
    }

    /// Creates an error at `span` that suggests the candidate most similar to `name`.
    pub fn create_error_with_suggestion<S: AsRef<str>>(
        &self,
        span: Range<usize>,
        message: String,
        name: &str,
        candidates: impl IntoIterator<Item = S>,
    ) -> Error {
        let name: String = name.chars().take(MAX_EXCERPT_LENGTH).collect();
        Diagnostic::error(message)
            .with_location(self.get_location(span))
            .with_suggestion(&name, candidates)
            .into_input_error()
    }
}
