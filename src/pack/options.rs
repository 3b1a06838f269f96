//! A pack's options. They are discovered line by line in the raw source text, and applied by editing those lines.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::sync::LazyLock;

use rayon::prelude::*;
use regex::Regex;

use crate::base::diagnostic::{Diagnostic, Result};
use crate::glsl::{Macro, SourceFile, SourceSet, is_blank};
use crate::minecraft::Loader;

#[derive(Clone, Debug, Default)]
pub struct Options {
    options: BTreeMap<String, PackOption>,
    /// The names that are excluded because their defaults conflict, each with two conflicting declarations.
    ambiguous: BTreeMap<String, [PackOption; 2]>,
    /// The boolean `#define`s that are excluded because no `#ifdef` or `#ifndef` tests them.
    untested: HashSet<String>,
}

#[derive(Clone, Debug)]
pub struct PackOption {
    /// The default value, which is `true` or `false` for a boolean option.
    pub default: String,
    /// The listed values, or empty for a boolean option.
    pub values: Vec<String>,
    pub comment: String,
    pub declarations: Vec<OptionDeclaration>,
}

/// A line that declares an option.
#[derive(Clone, Debug)]
pub struct OptionDeclaration {
    /// The file's path relative to `shaders`.
    pub path: String,
    pub line: u32,
    /// The byte range of the value in the file, or for a boolean `#define` the range of the `//` that disables it.
    span: Range<usize>,
    kind: DeclarationKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum DeclarationKind {
    /// A `#define` with no value, which is disabled by commenting it out.
    BooleanDefine,
    /// A `#define` or a `const` with a value.
    Value,
}

/// The values of the options that differ from their defaults, by option name.
pub type OptionValues = BTreeMap<String, String>;

#[rustfmt::skip]
const CONST_OPTIONS: &[&str] = &[
    "shadowMapResolution", "shadowDistance", "shadowDistanceRenderMul", "shadowIntervalSize", "voxelDistance",
    "entityShadowDistanceMul", "generateShadowMipmap", "generateShadowColorMipmap", "shadowHardwareFiltering",
    "shadowHardwareFiltering0", "shadowHardwareFiltering1", "shadowtexMipmap", "shadowtex0Mipmap", "shadowtex1Mipmap",
    "shadowcolor0Mipmap", "shadowColor0Mipmap", "shadowcolor1Mipmap", "shadowColor1Mipmap", "shadowtexNearest",
    "shadowtex0Nearest", "shadow0MinMagNearest", "shadowtex1Nearest", "shadow1MinMagNearest", "shadowcolor0Nearest",
    "shadowColor0Nearest", "shadowColor0MinMagNearest", "shadowcolor1Nearest", "shadowColor1Nearest",
    "shadowColor1MinMagNearest", "wetnessHalflife", "drynessHalflife", "eyeBrightnessHalflife", "centerDepthHalflife",
    "sunPathRotation", "ambientOcclusionLevel", "superSamplingLevel", "noiseTextureResolution",
];

impl Options {
    /// Discovers the options that `sources` declare, following the rules of `loader`.
    pub fn from_sources(sources: &SourceSet, loader: Loader) -> Self {
        let files: Vec<_> = sources.iter().collect();
        let scans: Vec<_> = files.par_iter().map(|source| scan_file(source, loader)).collect();
        let tested_names: HashSet<_> = scans.iter().flat_map(|scan| &scan.tested_names).copied().collect();
        let mut options = BTreeMap::<String, PackOption>::new();
        let mut ambiguous = BTreeMap::new();
        let mut untested = HashSet::new();
        for (name, declared) in scans.into_iter().flat_map(|scan| scan.declared_options) {
            if declared.declarations[0].kind == DeclarationKind::BooleanDefine && !tested_names.contains(name) {
                untested.insert(name.to_owned());
                continue;
            }
            match options.get_mut(name) {
                Some(existing) if existing.default == declared.default => {
                    existing.declarations.extend(declared.declarations)
                }
                Some(existing) => {
                    ambiguous.entry(name.to_owned()).or_insert_with(|| [existing.clone(), declared]);
                }
                None => {
                    options.insert(name.to_owned(), declared);
                }
            }
        }
        options.retain(|name, _| !ambiguous.contains_key(name));
        Self { options, ambiguous, untested }
    }

    /// Returns the names that are not options because their defaults conflict, each with two conflicting declarations.
    pub fn iter_ambiguous(&self) -> impl Iterator<Item = (&String, &[PackOption; 2])> {
        self.ambiguous.iter()
    }

    /// Returns whether `name` is an option, or is excluded only because its defaults conflict.
    pub fn is_declared(&self, name: &str) -> bool {
        self.options.contains_key(name) || self.ambiguous.contains_key(name)
    }

    /// Returns whether `name` is declared like a boolean option, but is excluded because no `#ifdef` or `#ifndef`
    /// tests it.
    pub fn is_untested(&self, name: &str) -> bool {
        self.untested.contains(name)
    }

    pub fn get(&self, name: &str) -> Option<&PackOption> {
        self.options.get(name)
    }

    /// Iterates over the options, sorted by name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &PackOption)> {
        self.options.iter().map(|(name, option)| (name.as_str(), option))
    }

    /// Returns the value of the option `name` in `values`, or else its default.
    pub fn get_value<'a>(&'a self, values: &'a OptionValues, name: &str) -> Option<&'a str> {
        values.get(name).or_else(|| Some(&self.get(name)?.default)).map(String::as_str)
    }

    /// Records `name = value` in `values`. Fails if the option does not exist or does not accept `value`.
    pub fn set_value(&self, values: &mut OptionValues, name: &str, value: &str) -> Result<()> {
        let Some(option) = self.get(name) else {
            let error = Diagnostic::error(format!("the pack has no option `{name}`"));
            return Err(error.with_suggestion(name, self.options.keys()).into_input_error());
        };
        if !option.accepts_value(value) {
            let expected = if option.is_boolean() { "true false".to_owned() } else { option.values.join(" ") };
            let error = Diagnostic::error(format!("`{value}` is not a valid value for the option `{name}`"));
            return Err(error.with_help(format!("its values are: {expected}")).into_input_error());
        }
        if value == option.default {
            values.remove(name);
        } else {
            values.insert(name.to_owned(), value.to_owned());
        }
        Ok(())
    }

    /// Returns a copy of `sources` in which the declarations of the options in `values` are edited to those values.
    pub fn apply_values(&self, values: &OptionValues, sources: &SourceSet) -> SourceSet {
        let mut edits_by_path = BTreeMap::<&str, Vec<_>>::new();
        for (name, value) in values {
            let Some(option) = self.get(name) else { continue };
            for declaration in &option.declarations {
                let replacement = match (declaration.kind, value.as_str()) {
                    (DeclarationKind::BooleanDefine, "true") => "",
                    (DeclarationKind::BooleanDefine, _) => "//",
                    (DeclarationKind::Value, value) => value,
                };
                edits_by_path.entry(&declaration.path).or_default().push((declaration.span.clone(), replacement));
            }
        }
        let mut edited_sources = sources.clone();
        for (path, mut edits) in edits_by_path {
            let Ok(source) = sources.get(path) else { continue };
            let mut text = source.text.clone();
            edits.sort_by_key(|(span, _)| std::cmp::Reverse(span.start));
            for (span, replacement) in edits {
                text.replace_range(span, replacement);
            }
            edited_sources.replace(path, text);
        }
        edited_sources
    }

    /// Returns the option macros for properties files. A boolean option is 1 if enabled, and undefined if disabled.
    pub fn build_macros<'a>(&'a self, values: &'a OptionValues) -> impl Iterator<Item = Macro> {
        self.iter().filter_map(|(name, option)| option.to_macro(name, self.get_value(values, name)?, "1"))
    }
}

impl PackOption {
    pub fn is_boolean(&self) -> bool {
        self.values.is_empty()
    }

    /// Returns the option's macro for `value`. A boolean option expands to `enabled_body`, or is undefined if disabled.
    pub(super) fn to_macro(&self, name: &str, value: &str, enabled_body: &str) -> Option<Macro> {
        if self.is_boolean() {
            (value == "true").then(|| Macro::new_object_like(name, enabled_body))
        } else {
            Some(Macro::new_object_like(name, value))
        }
    }

    /// Returns whether `value` is valid. As in Iris, a non-boolean option accepts any identifier or numeric literal,
    /// even an unlisted one.
    pub fn accepts_value(&self, value: &str) -> bool {
        if self.is_boolean() {
            return value.parse::<bool>().is_ok();
        }
        let is_token_character = |character: char| character.is_ascii_alphanumeric() || "_.+-".contains(character);
        let is_single_token = !value.is_empty() && value.chars().all(is_token_character);
        is_single_token || self.values.iter().any(|listed| listed == value)
    }
}

#[derive(Default)]
struct FileScan<'a> {
    declared_options: Vec<(&'a str, PackOption)>,
    /// The operands of `#ifdef` and `#ifndef`.
    tested_names: Vec<&'a str>,
}

fn scan_file(source: &SourceFile, loader: Loader) -> FileScan<'_> {
    let mut scan = FileScan::default();
    for (line_number, line) in (1..).zip(source.text.lines()) {
        let line = line.trim_matches(is_blank);
        if let Some(name) = line.strip_prefix("#ifdef").or_else(|| line.strip_prefix("#ifndef")) {
            scan.tested_names.push(name.trim_start());
        } else if let Some(declared) = parse_declaration(source, line_number, line, loader) {
            scan.declared_options.push(declared);
        }
    }
    scan
}

/// Returns the name and the option that `line` declares, if any. `line` must be a slice of `source.text`.
fn parse_declaration<'a>(
    source: &SourceFile,
    line_number: u32,
    line: &'a str,
    loader: Loader,
) -> Option<(&'a str, PackOption)> {
    static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
        let define = r"(?<slashes>(?:/{2,}\s*)?)#define\s+(?<name>\w+)(?:\s+(?<value>[-+]?[\w.]+(?:[eE][-+]\d+f?)?))?";
        let constant = r"const\s+(?:int|float|bool)\s+(?<constant>\w+)\s*=\s*(?<literal>[-+]?[\w.]+)\s*;";
        Regex::new(&format!(r"(?-u)^(?:{define}|{constant})\s*(?:/{{2,}}|$)")).expect("the pattern is valid")
    });
    let is_candidate = match line.strip_prefix("const") {
        Some(rest) => rest
            .split([' ', '\t', '='])
            .filter(|token| !token.is_empty())
            .nth(1)
            .is_some_and(|name| CONST_OPTIONS.contains(&name)),
        None => line.trim_start_matches(['/', ' ', '\t']).starts_with("#define"),
    };
    if !is_candidate {
        return None;
    }
    let captures = DECLARATION.captures(line)?;
    let name = captures.name("name").or(captures.name("constant"))?.as_str();
    let value = captures.name("value").or(captures.name("literal"));
    // This group matches, possibly as an empty string, for every `#define`, and never for a `const`.
    let slashes = captures.name("slashes");
    let is_const = slashes.is_none();
    let is_commented_out = slashes.is_some_and(|slashes| !slashes.is_empty());
    let comment = &line[captures.get_match().end()..];
    let comment_parts = comment.split_once('[').and_then(|(before, rest)| Some((before, rest.split_once(']')?)));

    let (kind, span, default, value_list) = match (value, comment_parts) {
        (None, _) => (DeclarationKind::BooleanDefine, slashes?.range(), (!is_commented_out).to_string(), None),
        (Some(_), _) if is_commented_out => return None,
        (Some(value), Some((_, (value_list, _)))) => {
            (DeclarationKind::Value, value.range(), value.as_str().to_owned(), Some(value_list))
        }
        (Some(value), None) if is_const && loader == Loader::Optifine => {
            let value_list = if value.as_str().parse::<bool>().is_ok() { None } else { Some("") };
            (DeclarationKind::Value, value.range(), value.as_str().to_owned(), value_list)
        }
        (Some(_), None) => return None,
    };
    let mut values = Vec::new();
    if let Some(value_list) = value_list {
        values.extend(value_list.split_whitespace().map(str::to_owned));
        if !values.contains(&default) {
            values.push(default.clone());
        }
    }
    let comment = comment_parts.map_or_else(|| comment.to_owned(), |(before, (_, after))| format!("{before}{after}"));
    let line_offset = line.as_ptr().addr() - source.text.as_ptr().addr();
    let span = line_offset + span.start..line_offset + span.end;
    let declaration = OptionDeclaration { path: source.path.clone(), line: line_number, span, kind };
    Some((name, PackOption { default, values, comment: comment.trim().to_owned(), declarations: vec![declaration] }))
}
