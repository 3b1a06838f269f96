//! The diagnostic codes that a run allows or denies: [`LintLevels`].

use std::str::FromStr;

use super::{Code, Diagnostic, Severity};

/// The `allow` and `deny` lists from one source: the command line, or `[lints]` in `shadebox.toml`.
#[derive(Clone, Debug, Default)]
pub struct LintLevels {
    pub allowed: Vec<Code>,
    pub denied: Vec<DenyEntry>,
}

/// An entry of a `deny` list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DenyEntry {
    Code(Code),
    AllWarnings,
}

impl FromStr for DenyEntry {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        if name == "warnings" { Ok(Self::AllWarnings) } else { name.parse().map(Self::Code) }
    }
}

/// Removes the allowed `diagnostics`, and promotes the denied ones to errors.
///
/// The first of `sources` that lists a code determines its level, and within one source `deny` takes precedence over
/// `allow`. Denying `warnings` affects only the codes that no source lists.
pub fn apply_levels(diagnostics: &mut Vec<Diagnostic>, sources: &[&LintLevels]) {
    let denies_warnings = sources.iter().any(|levels| levels.denied.contains(&DenyEntry::AllWarnings));
    diagnostics.retain_mut(|diagnostic| {
        let Some(code) = diagnostic.code else { return true };
        if diagnostic.is_error() && !code.is_portability_lint() {
            return true;
        }
        for levels in sources {
            if levels.denied.contains(&DenyEntry::Code(code)) {
                diagnostic.severity = Severity::Error;
                return true;
            }
            if levels.allowed.contains(&code) {
                return false;
            }
        }
        // In a sweep, an `#error` is how a pack marks a combination of options as unsupported.
        if denies_warnings && !diagnostic.is_unsupported_combination() {
            diagnostic.severity = Severity::Error;
        }
        true
    });
}
