//! Lints for keys of `shaders.properties` that no loader reads, and for values that Iris parses differently.

use std::collections::BTreeSet;

use strum::VariantArray;

use super::rejected_keys;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::minecraft::ProgramGroup;
use crate::pack::{ConfiguredPack, Entry, Pack, Properties};
use crate::plan::{self, KEYS, Plan};

/// The maximum edit distance between an unknown key and the key that is suggested for it.
const MAX_SUGGESTION_DISTANCE: usize = 2;

pub fn check_keys<'a>(configured: &'a ConfiguredPack<'_>, plans: &'a [&Plan]) -> impl Iterator<Item = Diagnostic> {
    let program_names = collect_program_names(configured.pack);
    let raw_properties = &configured.pack.raw_properties;
    let entry_diagnostics = configured.properties.iter().filter_map(move |entry| {
        rejected_keys::check_entry(entry, raw_properties)
            .or_else(|| check_unknown_key(entry, &program_names))
            .or_else(|| check_value_portability(entry, raw_properties))
    });
    let truncated_names = plans.iter().take(1).flat_map(|plan| plan.custom_uniforms.truncated_names());
    let truncation_warnings = truncated_names.filter_map(|name| {
        let entry =
            ["uniform", "variable"].iter().find_map(|kind| configured.properties.get(&format!("{kind}.int.{name}")))?;
        let warning = Code::KeySyntax.warning(format!("`{}` has a float value, so Iris ignores it", entry.key));
        Some(warning.with_help("wrap the value in `floor`").with_location(entry.get_location()))
    });
    entry_diagnostics.chain(truncation_warnings)
}

/// Returns the standard program names, and the stem of each fragment or compute stage file of `pack`.
fn collect_program_names(pack: &Pack) -> BTreeSet<String> {
    let get_stem = |path: String| {
        let file_name = path.rsplit('/').next()?;
        Some(file_name.strip_suffix(".fsh").or(file_name.strip_suffix(".csh"))?.to_owned())
    };
    let standard_names = ProgramGroup::VARIANTS
        .iter()
        .flat_map(|group| group.list_pass_names().into_iter().chain([format!("{group}_pre")]));
    standard_names.chain(pack.iter_shallow_paths().filter_map(get_stem)).collect()
}

/// Returns a warning if the key of `entry` matches no pattern, or names a program that is not in `program_names`.
fn check_unknown_key(entry: Entry<'_>, program_names: &BTreeSet<String>) -> Option<Diagnostic> {
    let key = entry.key;
    let Some((rule, captures)) = plan::find_rule(KEYS, key) else {
        let warning = Code::UnknownKey.warning(format!("no loader reads the key `{key}`"));
        return Some(warning.with_suggestion(key, iter_similar_keys(key)).with_location(entry.get_location()));
    };
    let first_placeholder = &rule.pattern[rule.pattern.find('<')?..];
    if !first_placeholder.starts_with("<program>") && !first_placeholder.starts_with("<pass>") {
        return None;
    }
    let name = captures[0].rsplit('/').next()?;
    let pass_name = match name.rsplit_once('_') {
        Some((pass_name, letter)) if letter.len() == 1 => pass_name,
        _ => name,
    };
    if program_names.contains(name) || program_names.contains(pass_name) || name.starts_with("dh_") {
        return None;
    }
    let warning = Code::UnknownKey.warning(format!("`{key}` has no effect, as `{name}` is not the name of a program"));
    Some(warning.with_suggestion(name, program_names).with_location(entry.get_location()))
}

/// Iterates over the valid keys of which `key` may be a typo.
///
/// The placeholders of each pattern are filled from `key`, so most results resemble it, and need a strict threshold.
fn iter_similar_keys(key: &str) -> impl Iterator<Item = String> {
    let candidates = KEYS.iter().map(|rule| {
        let mut key_segments = key.split('.');
        let fill_segment = |pattern_segment: &'static str| match key_segments.next() {
            Some(key_segment) if pattern_segment.starts_with('<') => key_segment,
            _ => pattern_segment,
        };
        rule.pattern.split('.').map(fill_segment).collect::<Vec<_>>().join(".")
    });
    candidates.filter(move |candidate| {
        candidate != key
            && strsim::osa_distance(&key.to_lowercase(), &candidate.to_lowercase()) <= MAX_SUGGESTION_DISTANCE
    })
}

/// Returns a warning if Iris parses the value of `entry` differently from shadebox.
fn check_value_portability(entry: Entry<'_>, raw_properties: &Properties) -> Option<Diagnostic> {
    let (rule, _) = plan::find_rule(KEYS, entry.key)?;
    // Iris reads these lists without preprocessing.
    let is_raw_list = ["screen", "sliders", "profile", "iris"].iter().any(|prefix| entry.key.starts_with(prefix));
    let (problem, help) = if is_raw_list {
        if !raw_properties.get(entry.key)?.value.contains('\t') {
            return None;
        }
        ("has a tab between its items, but Iris splits only at spaces", "replace the tab with a space")
    } else if entry.spans_comment_or_directive() {
        ("continues after a `#` line, but Iris ends the value there", "move that line out of the value")
    } else if rule.value_syntax == crate::plan::BOOLEAN_SYNTAX && entry.value.contains(char::is_uppercase) {
        ("has an uppercase letter in its value, so Iris ignores it", "write `true` or `false`")
    } else {
        return None;
    };
    Some(
        Code::KeySyntax
            .warning(format!("`{}` {problem}", entry.key))
            .with_help(help)
            .with_location(entry.get_location()),
    )
}
