//! Enforces the module table of `docs/architecture.md`, and that `unsafe` and GL calls stay in `gl`.
//!
//! It scans tokens, so it covers grouped imports, inline paths, macro bodies and test modules, and ignores comments.

use std::collections::BTreeSet;
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use walkdir::WalkDir;

/// The modules that a top-level module may import in addition to `base`.
enum Imports {
    Only(&'static [&'static str]),
    /// The listed modules, and every module that they may import.
    Transitive(&'static [&'static str]),
    Anything,
}

const MODULES: &[(&str, Imports)] = &[
    ("base", Imports::Only(&[])),
    ("gpu_types", Imports::Only(&[])),
    ("expr", Imports::Only(&["gpu_types"])),
    ("glsl", Imports::Only(&["gpu_types"])),
    ("gl", Imports::Only(&["gpu_types"])),
    ("minecraft", Imports::Only(&["gpu_types"])),
    ("pack", Imports::Only(&["gpu_types", "minecraft", "glsl", "expr"])),
    ("plan", Imports::Transitive(&["pack"])),
    ("lint", Imports::Transitive(&["plan"])),
    ("sweep", Imports::Transitive(&["lint"])),
    ("assets", Imports::Only(&["minecraft"])),
    ("world", Imports::Only(&["minecraft", "assets"])),
    ("scene", Imports::Transitive(&["gpu_types", "world"])),
    ("project", Imports::Transitive(&["pack", "scene"])),
    ("render", Imports::Transitive(&["gl", "plan", "scene"])),
    ("reload", Imports::Transitive(&["render", "project"])),
    ("debug", Imports::Transitive(&["render"])),
    ("check", Imports::Transitive(&["sweep", "reload", "debug"])),
    ("viewer", Imports::Transitive(&["lint", "reload", "debug"])),
    ("api", Imports::Anything),
    ("cli", Imports::Anything),
];

/// Identifiers that only `gl` may contain.
const GL_ONLY_IDENTIFIERS: [&str; 5] = ["unsafe", "unsafe_code", "glutin", "glutin_winit", "egui_glow"];

#[test]
fn every_source_file_follows_the_module_table() {
    let source_directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut violations = Vec::new();
    let mut actual_modules = BTreeSet::new();
    for entry in WalkDir::new(&source_directory).sort_by_file_name() {
        let entry = entry.unwrap();
        let path = entry.path().strip_prefix(&source_directory).unwrap();
        if path.extension().is_none_or(|extension| extension != "rs") {
            continue;
        }
        if path == "lib.rs" || path == "main.rs" {
            continue;
        }
        actual_modules.insert(get_module_path(path).remove(0));
        for violation in find_violations(path, &std::fs::read_to_string(entry.path()).unwrap()) {
            violations.push(format!("src/{}: {violation}", path.display()));
        }
    }
    assert!(violations.is_empty(), "{}", violations.join("\n"));
    assert_eq!(actual_modules, MODULES.iter().map(|(name, _)| name.to_string()).collect());
}

#[test]
fn each_form_of_violation_is_detected() {
    const IMPORTS_GL: &str = "`plan` may not import `gl`";
    for (path, source, expected) in [
        ("plan/a.rs", "use crate::gl::Device;", IMPORTS_GL),
        ("plan/a.rs", "use crate::{base::image, {gl::{Device, Gpu}}};", IMPORTS_GL),
        ("plan/a.rs", "use super::super::gl;", IMPORTS_GL),
        ("plan/a/b.rs", "use super::{c, super::{super::gl as graphics}};", IMPORTS_GL),
        ("plan/mod.rs", "use super::gl;", IMPORTS_GL),
        ("plan/a.rs", "fn f() { crate::gl::thread(); }", IMPORTS_GL),
        ("plan/a.rs", "macro_rules! m { () => { $crate::gl::thread() } }", IMPORTS_GL),
        ("plan/mod.rs", "#[cfg(test)] mod tests { use super::super::gl; }", IMPORTS_GL),
        ("plan/a.rs", "use crate::Studio;", "`plan` may not import `Studio`"),
        ("plan/mod.rs", "use super::*;", "`plan` may not import `*`"),
        ("plan/a.rs", "use crate as root;", "`plan` may not import `*`"),
        ("world/a.rs", "use crate::gpu_types::Format;", "`world` may not import `gpu_types`"),
        ("render/a.rs", "fn f() { unsafe {} }", "`unsafe` is allowed only in `gl`"),
        ("render/a.rs", "use glow::HasContext;", "outside `gl`, only the constants of `glow` are allowed"),
        ("render/a.rs", "use glutin::display;", "`glutin` is allowed only in `gl`"),
        ("utilities.rs", "", "`utilities` is not in the module table"),
    ] {
        assert_eq!(Vec::from_iter(find_violations(Path::new(path), source)), [expected], "{path}: {source}");
    }
}

#[test]
fn permitted_paths_are_not_reported() {
    let source = "use super::super::{base, glsl, plan::b}; // crate::gl\n\
                  pub(super) const A: (u32, &str) = (glow::RGBA8, \"unsafe\");\n\
                  mod tests { use super::super::gl; }";
    assert_eq!(find_violations(Path::new("plan/a.rs"), source), BTreeSet::new());
}

/// Returns the violations in `source`, the text of the file at `path` below `src`.
fn find_violations(path: &Path, source: &str) -> BTreeSet<String> {
    let module_path = get_module_path(path);
    let module = module_path[0].as_str();
    if MODULES.iter().all(|(name, _)| *name != module) {
        return BTreeSet::from([format!("`{module}` is not in the module table")]);
    }
    let mut violations = BTreeSet::new();
    scan_tokens(source.parse().unwrap(), &module_path, &mut violations);
    violations
}

fn get_module_path(path: &Path) -> Vec<String> {
    let mut segments: Vec<_> = path.with_extension("").iter().map(|name| name.display().to_string()).collect();
    segments.pop_if(|name| name == "mod");
    segments
}

fn may_import(module: &str, imported: &str) -> bool {
    let (_, imports) = MODULES.iter().find(|(name, _)| *name == module).expect(module);
    imported == module
        || imported == "base"
        || match imports {
            Imports::Only(names) => names.contains(&imported),
            Imports::Transitive(names) => names.iter().any(|name| may_import(name, imported)),
            Imports::Anything => true,
        }
}

fn scan_tokens(stream: TokenStream, module_path: &[String], violations: &mut BTreeSet<String>) {
    let module = &module_path[0];
    let tokens = Vec::from_iter(stream);
    let mut index = 0;
    while let Some(token) = tokens.get(index) {
        let remaining_tokens = &tokens[index + 1..];
        let is_path_start =
            strip_separator(remaining_tokens).is_some() || starts_with_identifier(remaining_tokens, "as");
        let mut token_count = 1;
        match token {
            TokenTree::Group(group) => {
                let mut inner_path = module_path.to_vec();
                if index >= 2 && starts_with_identifier(&tokens[index - 2..], "mod") {
                    inner_path.push(tokens[index - 1].to_string());
                }
                scan_tokens(group.stream(), &inner_path, violations);
            }
            TokenTree::Ident(name) if (name == "crate" || name == "super" || name == "self") && is_path_start => {
                let mut imported_modules = Vec::new();
                token_count = resolve_path(&tokens[index..], module_path.to_vec(), &mut imported_modules);
                for imported in imported_modules.iter().filter(|imported| !may_import(module, imported)) {
                    violations.insert(format!("`{module}` may not import `{imported}`"));
                }
            }
            _ if module == "gl" => {}
            TokenTree::Ident(name) if GL_ONLY_IDENTIFIERS.iter().any(|identifier| name == identifier) => {
                violations.insert(format!("`{name}` is allowed only in `gl`"));
            }
            TokenTree::Ident(name) if name == "glow" && is_path_start && !is_constant_path(remaining_tokens) => {
                violations.insert("outside `gl`, only the constants of `glow` are allowed".to_owned());
            }
            _ => {}
        }
        index += token_count;
    }
}

/// Resolves the path or use tree that starts `tokens`, relative to `segments`, and appends the first segment of each
/// absolute path to `imported_modules`. The crate root itself is `*`. Returns the number of tokens consumed.
fn resolve_path(tokens: &[TokenTree], mut segments: Vec<String>, imported_modules: &mut Vec<String>) -> usize {
    let mut index = 0;
    while let Some(token) = tokens.get(index) {
        index += 1;
        match token {
            TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => {
                let subtrees = Vec::from_iter(group.stream());
                for subtree in subtrees.split(|token| token.to_string() == ",").filter(|subtree| !subtree.is_empty()) {
                    resolve_path(subtree, segments.clone(), imported_modules);
                }
                return index;
            }
            TokenTree::Ident(name) if name == "crate" => segments.clear(),
            TokenTree::Ident(name) if name == "super" => {
                segments.pop();
            }
            TokenTree::Ident(name) if name == "self" => {}
            _ => segments.push(token.to_string()),
        }
        if strip_separator(&tokens[index..]).is_none() {
            break;
        }
        index += 2;
    }
    imported_modules.push(segments.first().map_or("*", String::as_str).to_owned());
    index
}

/// Returns the tokens after a leading `::`.
fn strip_separator(tokens: &[TokenTree]) -> Option<&[TokenTree]> {
    match tokens {
        [TokenTree::Punct(first), TokenTree::Punct(second), rest @ ..]
            if first.as_char() == ':' && second.as_char() == ':' =>
        {
            Some(rest)
        }
        _ => None,
    }
}

fn starts_with_identifier(tokens: &[TokenTree], expected: &str) -> bool {
    matches!(tokens.first(), Some(TokenTree::Ident(name)) if name == expected)
}

/// Returns whether `tokens` start with `::` followed by an uppercase identifier or a macro metavariable.
fn is_constant_path(tokens: &[TokenTree]) -> bool {
    match strip_separator(tokens) {
        Some([TokenTree::Ident(name), ..]) => !name.to_string().contains(char::is_lowercase),
        Some([TokenTree::Punct(sigil), ..]) => sigil.as_char() == '$',
        _ => false,
    }
}
