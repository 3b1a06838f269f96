//! The coverage statistics of a sweep: [`Coverage`].

use std::collections::BTreeSet;
use std::fmt;

use serde::Serialize;

use super::targets::{CoverageTargets, Target, TargetState};
use crate::base::diagnostic::sanitize_text;

/// A branch or a pair is counted once for each program that has it.
#[derive(Debug, Default, Serialize)]
pub struct Coverage {
    /// The number of swept programs, including those that only some option values enable.
    #[serde(rename = "programs")]
    pub program_count: usize,
    /// The labels of the programs for which no enabling configuration was found.
    pub never_enabled: Vec<String>,
    #[serde(rename = "profiles")]
    pub profile_count: usize,
    /// The options that a preprocessor conditional depends on.
    pub options: BTreeSet<String>,
    /// The boolean options that are enabled and are in no screen or profile. The sweep does not change them.
    #[serde(rename = "internal")]
    pub internal_options: Vec<String>,
    /// The branches of the conditionals that depend on `options`.
    pub branches: TargetCounts,
    /// The pairs of values of two different `options`.
    pub pairs: TargetCounts,
    /// The number of times that a program was translated.
    #[serde(rename = "variants")]
    pub variant_count: usize,
    /// The number of distinct sources that the driver compiled. The sweep leaves it at 0 for its caller to set.
    #[serde(rename = "compiled")]
    pub compile_count: usize,
}

/// The number of coverage targets with each final state.
#[derive(Debug, Default, Serialize)]
pub struct TargetCounts {
    /// Covered by a variant that compiles.
    pub passed: usize,
    /// Covered only by variants that have an error or an `#error` directive.
    pub failed: usize,
    /// No covering variant was found, as when one option disables the other.
    pub unreachable: usize,
    /// Skipped, because both options have many values.
    pub sampled_out: usize,
}

impl Coverage {
    /// Adds the final states of the `targets` of one sweep unit.
    pub(super) fn add_targets(&mut self, targets: &CoverageTargets<'_>, variant_count: usize) {
        self.program_count += usize::from(targets.is_for_program());
        self.variant_count += variant_count;
        self.options.extend(targets.iter_option_names().map(str::to_owned));
        for target in targets.iter() {
            let counts = match target {
                Target::Branch(_) => &mut self.branches,
                Target::Pair(first, second) if first != second => &mut self.pairs,
                Target::Pair(..) => continue,
            };
            match targets.get_state(target) {
                TargetState::Covered => counts.passed += 1,
                TargetState::Failed => counts.failed += 1,
                TargetState::Unreachable => counts.unreachable += 1,
                TargetState::Uncovered | TargetState::Deferred => counts.sampled_out += 1,
            }
        }
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "sweep:")?;
        writeln!(f, "  programs  {}", self.program_count)?;
        writeln!(f, "  variants  {}", self.variant_count)?;
        writeln!(f, "  compiles  {}", self.compile_count)?;
        writeln!(f, "  profiles  {}", self.profile_count)?;
        writeln!(
            f,
            "  options   {} used in preprocessor conditionals, {} left enabled (boolean, and in no screen or profile)",
            self.options.len(),
            self.internal_options.len()
        )?;
        writeln!(f, "  branches  {}", self.branches)?;
        writeln!(f, "  pairs     {}", self.pairs)?;
        if !self.never_enabled.is_empty() {
            writeln!(f, "  never enabled: {}", sanitize_text(&self.never_enabled.join(", ")))?;
        }
        Ok(())
    }
}

impl fmt::Display for TargetCounts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} passed", self.passed)?;
        for (count, label) in [
            (self.failed, "only in variants that fail"),
            (self.unreachable, "unreachable"),
            (self.sampled_out, "skipped by sampling"),
        ] {
            if count > 0 {
                write!(f, ", {count} {label}")?;
            }
        }
        Ok(())
    }
}
