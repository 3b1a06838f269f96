//! Lints for references to undeclared options and screens, and for options that have conflicting defaults.

use std::cell::LazyCell;

use indexmap::IndexMap;
use strum::VariantArray;

use crate::base::diagnostic::{Code, Diagnostic, MAX_DIAGNOSTICS_PER_CHECK};
use crate::glsl::{SourceSet, is_identifier_byte};
use crate::gpu_types::Stage;
use crate::minecraft::Loader;
use crate::pack::{ConfiguredPack, Entry, Options, Pack, PackOption};

/// The first properties entry that refers to each option name.
type OptionReferences<'a> = IndexMap<&'a str, Entry<'a>>;

pub fn check_options(configured: &ConfiguredPack<'_>) -> Vec<Diagnostic> {
    let mut references = OptionReferences::new();
    for (name, entry) in iter_option_references(configured) {
        references.entry(name).or_insert(entry);
    }
    let unknown_names =
        check_option_references(configured.pack, &references).chain(check_screen_links(configured.pack));
    let conflicting_defaults = check_defaults(configured, &references);
    unknown_names.take(MAX_DIAGNOSTICS_PER_CHECK).chain(conflicting_defaults.take(MAX_DIAGNOSTICS_PER_CHECK)).collect()
}

/// Reports each name in `references` that `pack` does not declare as an option.
fn check_option_references(pack: &Pack, references: &OptionReferences<'_>) -> impl Iterator<Item = Diagnostic> {
    // The game also finds options in the programs and dimensions of other mods, and OptiFine accepts more syntaxes.
    let all_options = LazyCell::new(|| {
        let is_stage = |path: &String| Stage::VARIANTS.iter().any(|stage| path.ends_with(stage.get_file_extension()));
        let sources = SourceSet::read(&pack.files, pack.iter_shallow_paths().filter(is_stage)).unwrap_or_default();
        Options::from_sources(&sources, Loader::Optifine)
    });
    let unknown_references =
        references.iter().filter(move |(name, _)| !pack.options.is_declared(name) && !all_options.is_declared(name));
    unknown_references.map(|(name, entry)| {
        let warning =
            Code::UnknownOption.warning(format!("`{}` refers to `{name}`, which is not an option", entry.key));
        let warning = if pack.options.is_untested(name) {
            warning
                .with_help(format!("a boolean macro is an option only if `#ifdef {name}` or `#ifndef {name}` tests it"))
        } else {
            warning.with_suggestion(name, pack.options.iter().map(|(name, _)| name))
        };
        warning.with_location(entry.locate_word(name))
    })
}

/// Reports each `[NAME]` item of a screen for which no `screen.NAME` key exists.
fn check_screen_links(pack: &Pack) -> impl Iterator<Item = Diagnostic> {
    let properties = &pack.raw_properties;
    iter_screens(pack)
        .flat_map(iter_items)
        .filter_map(|(item, entry)| Some((item.strip_prefix('[')?.strip_suffix(']')?, entry)))
        .filter(|(name, _)| properties.get(&format!("screen.{name}")).is_none())
        .map(|(name, entry)| {
            let message = format!("`{}` links to `[{name}]`, which is not a screen", entry.key);
            let screen_names = properties.iter_with_prefix("screen.").map(|(name, _)| name);
            Code::UnknownOption
                .warning(message)
                .with_suggestion(name, screen_names)
                .with_location(entry.locate_word(name))
        })
}

/// Reports each user-facing option that is declared with two different defaults.
fn check_defaults(
    configured: &ConfiguredPack<'_>,
    references: &OptionReferences<'_>,
) -> impl Iterator<Item = Diagnostic> {
    let pack = configured.pack;
    // A boolean macro that no screen shows is internal to the pack, and often has a different value in each program.
    let is_user_facing = |name: &str, option: &PackOption| {
        !option.is_boolean() || references.contains_key(name) || pack.raw_properties.get("screen").is_none()
    };
    let locate_declaration = |option: &PackOption| {
        let declaration = &option.declarations[0];
        Some(configured.sources.get(&declaration.path).ok()?.locate_line(declaration.line))
    };
    let conflicts = pack.options.iter_ambiguous().filter(move |(name, [first, _])| is_user_facing(name, first));
    conflicts.filter_map(move |(name, [first, second])| {
        let first_location = locate_declaration(first)?;
        let message =
            format!("`{name}` has the default {} here, but {} at {first_location}", second.default, first.default);
        let warning = Code::OptionDefaults.warning(message).with_location(locate_declaration(second)?);
        Some(warning.with_help("the loaders ignore an option with conflicting defaults, so users cannot change it"))
    })
}

fn iter_screens(pack: &Pack) -> impl Iterator<Item = Entry<'_>> {
    let is_screen = |key: &str| key == "screen" || key.starts_with("screen.") && !key.ends_with(".columns");
    pack.raw_properties.iter().filter(move |entry| is_screen(entry.key))
}

/// Iterates over the whitespace-separated items in the value of `entry`, each paired with `entry`.
fn iter_items(entry: Entry<'_>) -> impl Iterator<Item = (&str, Entry<'_>)> {
    entry.value.split_whitespace().map(move |item| (item, entry))
}

/// Iterates over the names that screens, profiles and program conditions use as options, each with its entry.
fn iter_option_references<'a>(configured: &'a ConfiguredPack<'_>) -> impl Iterator<Item = (&'a str, Entry<'a>)> {
    let screen_references = iter_screens(configured.pack).flat_map(iter_items);
    let profile_items =
        configured.pack.raw_properties.iter_with_prefix("profile.").flat_map(|(_, entry)| iter_items(entry));
    let profile_references =
        profile_items.filter_map(|(item, entry)| Some((item.trim_start_matches('!').split(['=', ':']).next()?, entry)));
    let condition_references = configured.properties.iter_with_prefix("program.").flat_map(|(_, entry)| {
        let tokens = entry.value.split(|character: char| "!&|() ".contains(character));
        tokens
            .filter(|token| token.parse::<bool>().is_err() && token.parse::<f64>().is_err())
            .map(move |token| (token, entry))
    });
    screen_references
        .chain(profile_references)
        .chain(condition_references)
        .filter(|(name, _)| !name.is_empty() && name.bytes().all(is_identifier_byte))
}
