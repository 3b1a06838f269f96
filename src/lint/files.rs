//! Lints for source files and `#include` lines that Iris rejects. Iris decodes each file as strict UTF-8, and expands
//! includes as text before it processes any conditional or comment.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::LazyLock;

use rayon::prelude::*;
use regex::Regex;

use crate::base::diagnostic::{Code, Diagnostic, MAX_DIAGNOSTICS_PER_CHECK};
use crate::base::vfs;
use crate::glsl::preprocess::DIRECTIVE_NAMES;
use crate::glsl::{ROOT, SourceFile, SourceSet};
use crate::pack::ConfiguredPack;

/// The reason that Iris rejects an `#include` line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
enum IrisIncludeError {
    #[error("it creates an include cycle, which is an error even with include guards")]
    Cycle,
    #[error("a space after the `#` is not allowed")]
    SpaceAfterHash,
    #[error("the file must exist, even if the line is in a comment or an inactive branch")]
    MissingFile,
    #[error("expected a space and a quoted path, with nothing after the path")]
    InvalidSyntax,
    #[error("a path cannot leave `shaders` and re-enter it")]
    LeavesRoot,
}

/// The state of a file in the depth-first search of the include graph.
#[derive(Clone, Copy)]
enum VisitState {
    OnStack,
    Finished,
}

/// Checks the includes and the encoding of each file that a stage of any dimension reaches.
pub fn check_source_files(configured: &ConfiguredPack<'_>) -> Vec<Diagnostic> {
    let ConfiguredPack { pack, sources, .. } = configured;
    let directories =
        pack.list_distinct_dimensions(None).into_iter().map(|dimension| pack.get_program_directory(dimension));
    let stage_paths = directories.flat_map(|directory| &directory.programs).flat_map(|program| program.stages.values());

    let mut diagnostics = Vec::new();
    let mut visit_states = HashMap::new();
    let mut visited_sources = BTreeMap::new();
    let mut reported_errors = HashSet::new();
    for root in stage_paths.filter_map(|path| sources.get(path).ok()) {
        if visit_states.contains_key(root.path.as_str()) {
            continue;
        }
        // The stack is explicit, since includes in inactive branches have no nesting limit.
        let mut stack = Vec::new();
        let mut next_source = Some(&**root);
        loop {
            if let Some(source) = next_source.take() {
                visit_states.insert(source.path.as_str(), VisitState::OnStack);
                visited_sources.insert(&source.path, source);
                stack.push((source, iter_include_lines(source)));
            }
            let Some((source, include_lines)) = stack.last_mut() else { break };
            let Some((line, directive)) = include_lines.next() else {
                visit_states.insert(source.path.as_str(), VisitState::Finished);
                stack.pop();
                continue;
            };
            let cause = match resolve_include(source, directive, sources) {
                Ok(target) => match visit_states.get(target.path.as_str()) {
                    None => {
                        next_source = Some(target);
                        continue;
                    }
                    Some(VisitState::OnStack) => IrisIncludeError::Cycle,
                    Some(VisitState::Finished) => continue,
                },
                Err(cause) => cause,
            };
            if diagnostics.len() < MAX_DIAGNOSTICS_PER_CHECK && reported_errors.insert((directive, cause)) {
                let error = Code::IrisInclude.error(format!("Iris rejects this `#include`: {cause}"));
                diagnostics.push(error.with_location(source.locate_line(line)));
            }
        }
    }
    let check_file = |(path, source): (&String, &SourceFile)| {
        check_encoding(&pack.files.read(&format!("{ROOT}/{path}")).ok()?, source)
    };
    let misspelled = visited_sources.values().flat_map(|source| check_directive_names(source));
    diagnostics.extend(misspelled.take(MAX_DIAGNOSTICS_PER_CHECK));
    diagnostics.par_extend(visited_sources.into_par_iter().filter_map(check_file));
    diagnostics
}

/// Returns a warning for each directive of `source` that the loaders do not know, in inactive branches too.
fn check_directive_names(source: &SourceFile) -> impl Iterator<Item = Diagnostic> {
    source.get_lexed().unknown_directives.iter().map(|name| {
        let warning =
            Code::UnknownDirective.warning(format!("`#{}` is not a directive, so its line is ignored", name.text));
        let offset = name.origin().offset;
        warning
            .with_suggestion(&name.text, DIRECTIVE_NAMES)
            .with_location(source.locate_range(offset..offset + name.text.len() as u32))
    })
}

/// Iterates over the `#include` lines of `source`, yielding the line number and the text after the `#`.
fn iter_include_lines(source: &SourceFile) -> impl Iterator<Item = (u32, &str)> {
    let directives =
        (1..).zip(source.text.lines()).filter_map(|(number, line)| Some((number, line.trim().strip_prefix('#')?)));
    directives.filter(|(_, directive)| directive.trim_start().starts_with("include"))
}

/// Resolves `directive`, a line of `source` without its `#`, by the rules of Iris.
fn resolve_include<'a>(
    source: &SourceFile,
    directive: &str,
    sources: &'a SourceSet,
) -> Result<&'a SourceFile, IrisIncludeError> {
    let argument = directive.strip_prefix("include").ok_or(IrisIncludeError::SpaceAfterHash)?;
    let path = source.parse_include(argument);
    let raw_path = path.text.as_str();
    let target = sources.get(&path.resolved).map_err(|_| IrisIncludeError::MissingFile)?;
    // Iris skips exactly one character after the keyword, even if that character is not a space.
    if argument.get(1..).unwrap_or_default().trim().trim_matches('"') != raw_path {
        return Err(IrisIncludeError::InvalidSyntax);
    }
    let mut depth = if raw_path.starts_with('/') { 0 } else { source.path.matches('/').count() as i32 };
    for component in raw_path.split('/') {
        depth += match component {
            ".." => -1,
            "" | "." => 0,
            _ => 1,
        };
        if depth < 0 && raw_path.contains(&format!("../{ROOT}/")) {
            return Err(IrisIncludeError::LeavesRoot);
        }
    }
    Ok(target)
}

/// Returns an error if Iris rejects the encoding of `bytes`, the raw content of `source`.
fn check_encoding(bytes: &[u8], source: &SourceFile) -> Option<Diagnostic> {
    static COMMENT_OR_NON_ASCII_SPACE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"/\*(?s:.*?)(?:\*/|$)|//.*|[\s&&[:^ascii:]]").expect("the pattern is valid"));
    let (line, problem) = match std::str::from_utf8(bytes) {
        Ok(text) if text.starts_with('\u{feff}') => (1, "starts with a byte-order mark"),
        Ok(text) if text.is_ascii() => return None,
        Ok(text) => {
            let space =
                COMMENT_OR_NON_ASCII_SPACE.find_iter(text).find(|matched| !matched.as_str().starts_with('/'))?;
            (text[..space.start()].matches('\n').count() + 1, "contains non-ASCII whitespace")
        }
        Err(error) => (vfs::decode_text(&bytes[..error.valid_up_to()]).matches('\n').count() + 1, "is not UTF-8"),
    };
    let error = Code::Encoding.error(format!("this file {problem}, which Iris rejects"));
    Some(
        error
            .with_help("save it as UTF-8, with ASCII spaces and no byte-order mark")
            .with_location(source.locate_line(line as u32)),
    )
}
