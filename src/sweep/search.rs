//! The sweep of one unit: checks configurations, and minimizes each failure to the options that cause it.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::covering_array::CoveringArrayBuilder;
use super::targets::{CoverageTargets, TargetState};
use super::{Sweep, SweepUnit};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::pack::Configuration;

/// The errors of one configuration, which are empty if it passes. `None` if the configuration disables the program.
pub type CheckResult = Option<Rc<[Diagnostic]>>;

/// Sweeps `unit`, starting from `base_configuration`, which must enable it. Returns each error with the minimal option
/// changes that cause it.
pub fn sweep_unit<'a>(
    sweep: &'a Sweep<'a>,
    unit: SweepUnit<'a>,
    base_configuration: Configuration,
) -> Result<Vec<Diagnostic>> {
    let targets = CoverageTargets::new(&sweep.option_space, unit.list_stage_paths());
    let builder = CoveringArrayBuilder::new(targets, base_configuration.clone());
    let mut search = Search { sweep, unit, builder, result_cache: FxHashMap::default(), failures: Vec::new() };
    search.builder.dry_run();
    for configuration in [&base_configuration].into_iter().chain(&sweep.profile_configurations) {
        search.try_configuration(configuration)?;
    }
    while let Some((seed, configuration)) = search.builder.build_next_configuration() {
        let failing_cube_count = search.builder.failing_cubes.len();
        let is_enabled = search.try_configuration(&configuration)?;
        if !is_enabled && search.builder.failing_cubes.len() == failing_cube_count {
            search.builder.targets.set_state(seed, TargetState::Unreachable);
        }
    }
    let variant_count = search.result_cache.values().flatten().count();
    sweep.coverage.lock().add_targets(&search.builder.targets, variant_count);
    search.collect_diagnostics()
}

struct Search<'a> {
    sweep: &'a Sweep<'a>,
    unit: SweepUnit<'a>,
    builder: CoveringArrayBuilder<'a>,
    result_cache: FxHashMap<Configuration, CheckResult>,
    /// Each error with a minimal configuration that causes it. An error may have several entries.
    failures: Vec<(Diagnostic, Configuration)>,
}

impl Search<'_> {
    /// Checks `configuration`, and returns whether it enables the program.
    ///
    /// If it contains a new failing cube, its targets stay uncovered, so that one error cannot mask another.
    fn try_configuration(&mut self, configuration: &Configuration) -> Result<bool> {
        let base = self.builder.base_configuration.clone();
        let failing_cube_count = self.builder.failing_cubes.len();
        let Some(errors) = self.check_cached(configuration)? else {
            let minimal =
                minimize_configuration(configuration, &base, |trial| Ok(self.check_cached(trial)?.is_none()))?;
            self.add_failing_cube(&minimal);
            return Ok(false);
        };
        for error in errors.iter() {
            let contained_failures =
                self.failures.iter().filter(|(_, minimal)| configuration.contains_all(&minimal.diff_from(&base)));
            if contained_failures.clone().any(|(known_error, _)| is_same_diagnostic(known_error, error)) {
                continue;
            }
            // One cause often produces many errors, so start from a known minimal configuration if it has this error.
            let start = contained_failures
                .map(|(_, minimal)| minimal)
                .find(|minimal| find_diagnostic(&self.result_cache[*minimal], error).is_some())
                .unwrap_or(configuration)
                .clone();
            let minimal = minimize_configuration(&start, &base, |trial| self.reproduces_error(trial, error))?;
            self.add_failing_cube(&minimal);
            self.failures.push((error.clone(), minimal));
        }
        if self.builder.failing_cubes.len() == failing_cube_count {
            let state = if errors.is_empty() { TargetState::Covered } else { TargetState::Failed };
            self.builder.targets.record_result(configuration, state);
        }
        Ok(true)
    }

    fn add_failing_cube(&mut self, minimal_configuration: &Configuration) {
        let cube = minimal_configuration.diff_from(&self.builder.base_configuration);
        if !self.builder.failing_cubes.contains(&cube) {
            self.builder.failing_cubes.push(cube);
        }
    }

    fn check_cached(&mut self, configuration: &Configuration) -> Result<CheckResult> {
        if !self.result_cache.contains_key(configuration) {
            self.result_cache.insert(configuration.clone(), self.sweep.check_configuration(self.unit, configuration)?);
        }
        Ok(self.result_cache[configuration].clone())
    }

    fn reproduces_error(&mut self, configuration: &Configuration, error: &Diagnostic) -> Result<bool> {
        Ok(find_diagnostic(&self.check_cached(configuration)?, error).is_some())
    }

    /// Returns each error as it is reported under the minimal option changes, including those that enable the program.
    fn collect_diagnostics(&mut self) -> Result<Vec<Diagnostic>> {
        let option_space = &self.sweep.option_space;
        let mut diagnostics = Vec::new();
        for (error, configuration) in self.failures.clone() {
            let reproduces = |trial: &Configuration| self.reproduces_error(trial, &error);
            let minimal = minimize_configuration(&configuration, &option_space.get_base_configuration(), reproduces)?;
            let reproduced_error = find_diagnostic(&self.check_cached(&minimal)?, &error).cloned();
            diagnostics.push(Diagnostic {
                options: option_space.get_changed_values(&minimal),
                ..reproduced_error.unwrap_or(error)
            });
        }
        Ok(diagnostics)
    }
}

/// Returns the file, line and message, which identify `diagnostic` across configurations. The excerpt is omitted,
/// since setting an option edits its source line.
pub fn get_diagnostic_key(diagnostic: &Diagnostic) -> (Option<(&str, u32)>, &str) {
    (diagnostic.place.as_ref().map(|location| (location.file.as_str(), location.line)), &diagnostic.message)
}

pub fn is_same_diagnostic(left: &Diagnostic, right: &Diagnostic) -> bool {
    get_diagnostic_key(left) == get_diagnostic_key(right)
}

/// Returns the error in `result` that has the same key as `expected`.
fn find_diagnostic<'a>(result: &'a CheckResult, expected: &Diagnostic) -> Option<&'a Diagnostic> {
    result.as_ref()?.iter().find(|error| is_same_diagnostic(error, expected))
}

/// Reverts changes of `configuration` relative to `base` while `predicate` stays true, by delta debugging. No single
/// change of the result can be reverted.
pub fn minimize_configuration(
    configuration: &Configuration,
    base: &Configuration,
    mut predicate: impl FnMut(&Configuration) -> Result<bool>,
) -> Result<Configuration> {
    let mut changes = configuration.diff_from(base);
    let mut chunk_size = changes.len();
    while chunk_size > 0 {
        let previous_change_count = changes.len();
        let mut offset = 0;
        while offset < changes.len() {
            let remaining = [&changes[..offset], &changes[(offset + chunk_size).min(changes.len())..]].concat();
            if predicate(&base.with_assignments(remaining.iter().copied()))? {
                changes = remaining;
            } else {
                offset += chunk_size;
            }
        }
        if chunk_size > 1 {
            chunk_size = chunk_size.min(changes.len()).div_ceil(2);
        } else if changes.len() == previous_change_count {
            break;
        }
    }
    Ok(base.with_assignments(changes))
}
