//! Builds a covering array greedily, one configuration at a time, avoiding known failures: [`CoveringArrayBuilder`].

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::targets::{CoverageTargets, Cube, Target, TargetState};
use crate::glsl::OptionAssignment;
use crate::pack::Configuration;

pub struct CoveringArrayBuilder<'a> {
    pub targets: CoverageTargets<'a>,
    /// Supplies the value of each option that no target assigns.
    pub base_configuration: Configuration,
    /// The changes from `base_configuration` that are known to fail. A configuration contains such a cube only if its
    /// seed target requires it.
    pub failing_cubes: Vec<Cube>,
}

/// A configuration under construction, in which only `fixed_options` have their final values.
#[derive(Clone)]
struct PartialConfiguration {
    configuration: Configuration,
    fixed_options: FxHashSet<usize>,
}

impl<'a> CoveringArrayBuilder<'a> {
    pub fn new(mut targets: CoverageTargets<'a>, base_configuration: Configuration) -> Self {
        targets.trace_configuration(&base_configuration);
        Self { targets, base_configuration, failing_cubes: Vec::new() }
    }

    /// Returns the configurations that would be checked if none failed, and then resets the target states.
    ///
    /// Building configurations discovers targets, so the array that is built after a dry run is smaller.
    pub fn dry_run(&mut self) -> Vec<Configuration> {
        let mut configurations = Vec::new();
        while let Some((_, configuration)) = self.build_next_configuration() {
            self.targets.record_result(&configuration, TargetState::Covered);
            configurations.push(configuration);
        }
        self.targets.reset_states();
        configurations
    }

    /// Returns a pending seed target, and a configuration that covers it and as many other targets as possible.
    pub fn build_next_configuration(&mut self) -> Option<(Target, Configuration)> {
        loop {
            let targets = &self.targets;
            let iter_pending = |state| {
                targets.iter().filter(move |target| targets.get_state(*target) == state && targets.is_pending(*target))
            };
            let mut seeds = iter_pending(TargetState::Uncovered).collect_vec();
            if seeds.is_empty() {
                seeds.push(iter_pending(TargetState::Deferred).next()?);
            }
            for seed in seeds {
                if let Some(configuration) = self.build_configuration(seed) {
                    return Some((seed, configuration));
                }
            }
        }
    }

    /// Returns a configuration that covers `seed`. Otherwise marks `seed` as deferred or unreachable.
    fn build_configuration(&mut self, seed: Target) -> Option<Configuration> {
        let mut candidates = self.get_candidate_assignments(seed);
        candidates.sort_by_key(|cube| {
            self.count_failing_cubes(&self.base_configuration.with_assignments(cube.iter().copied()))
        });
        let Some(seed_cube) = candidates.into_iter().find(|cube| self.is_live_under_cube(seed, cube)) else {
            self.targets.set_state(seed, TargetState::Unreachable);
            return None;
        };
        let minimal = self.base_configuration.with_assignments(seed_cube.iter().copied());
        if self.targets.get_state(seed) == TargetState::Uncovered && self.count_failing_cubes(&minimal) > 0 {
            self.targets.set_state(seed, TargetState::Deferred);
            return None;
        }
        let fixed_options = seed_cube.iter().map(|assignment| assignment.option).collect();
        let extended = self.extend_greedily(PartialConfiguration { configuration: minimal.clone(), fixed_options });
        for configuration in [extended, minimal] {
            if self.is_live(seed, &configuration) {
                return Some(configuration);
            }
        }
        self.targets.set_state(seed, TargetState::Unreachable);
        None
    }

    /// Returns the cubes that may cover `target`, most likely first. A later assignment in a cube overrides an earlier
    /// assignment of the same option.
    fn get_candidate_assignments(&self, target: Target) -> Vec<Cube> {
        let literals = match target {
            Target::Branch(index) => return self.targets.branches[index].candidates.clone(),
            Target::Pair(first, second) => [first, second].map(|index| self.targets.literals[index]),
        };
        let [first_guards, second_guards] = literals.map(|literal| &self.targets.parameters[&literal.option].guards);
        let build_cube = |earlier: &Cube, later: &Cube| [earlier, later, &literals[..]].concat();
        let cubes = first_guards.iter().cartesian_product(second_guards).map(|(left, right)| build_cube(left, right));
        // A guard is sufficient but not necessary: it records only one of the values that satisfy `QUALITY > 0`. So
        // conflicting guards are also tried, in both orders.
        let fallbacks =
            [build_cube(&first_guards[0], &second_guards[0]), build_cube(&second_guards[0], &first_guards[0])];
        cubes.filter(|cube| is_consistent(cube)).chain(fallbacks).collect()
    }

    /// Returns whether `target` is live under `cube`, one of its candidates.
    ///
    /// An option's own value rarely decides whether it is live. So the two literals of a pair are omitted unless they
    /// override a guard, which lets many targets share one cached trace.
    fn is_live_under_cube(&mut self, target: Target, cube: &[OptionAssignment]) -> bool {
        let literal_count = if matches!(target, Target::Pair(..)) { 2 } else { 0 };
        let (guards, literals) = cube.split_at(cube.len() - literal_count);
        let overrides = literals.iter().filter(|literal| guards.iter().any(|guard| guard.option == literal.option));
        self.is_live(target, &self.base_configuration.with_assignments(guards.iter().chain(overrides).copied()))
    }

    fn is_live(&mut self, target: Target, configuration: &Configuration) -> bool {
        let live_set = self.targets.trace_configuration(configuration);
        self.targets.is_live(target, &live_set)
    }

    fn count_failing_cubes(&self, configuration: &Configuration) -> usize {
        self.failing_cubes.iter().filter(|cube| configuration.contains_all(cube)).count()
    }

    /// Adds each pending branch that is compatible with `partial`. Then assigns each option the literal with the
    /// highest expected number of newly covered pairs, starting with the option that has the most pending pairs.
    fn extend_greedily(&self, mut partial: PartialConfiguration) -> Configuration {
        let targets = &self.targets;
        for (index, branch) in targets.branches.values().enumerate() {
            if targets.is_pending(Target::Branch(index)) {
                self.try_apply_cube(&mut partial, &branch.candidates[0]);
            }
        }
        let literal_count = targets.literals.len();
        let list_pending_partners = |first: usize| {
            let is_pending_partner = |&second: &usize| {
                targets.is_valid_pair(first, second)
                    && targets.is_pending(Target::Pair(first.max(second), first.min(second)))
            };
            (0..literal_count).filter(is_pending_partner).collect_vec()
        };
        let pending_partners = (0..literal_count).map(list_pending_partners).collect_vec();
        let parameters = targets.parameters.values().sorted_by_key(|parameter| {
            Reverse(parameter.literal_indices.iter().map(|index| pending_partners[*index].len()).max())
        });
        for parameter in parameters {
            let estimate_probability = |partner_index: &usize| {
                let partner = targets.literals[*partner_index];
                if partial.fixed_options.contains(&partner.option) {
                    f32::from(partial.configuration.contains_all(&[partner]))
                } else {
                    1.0 / targets.parameters[&partner.option].literal_indices.len() as f32
                }
            };
            let ranked_literals = parameter
                .literal_indices
                .iter()
                .map(|index| (pending_partners[*index].iter().map(estimate_probability).sum::<f32>(), *index))
                .filter(|(gain, _)| *gain > 0.0)
                .sorted_by(|(left_gain, _), (right_gain, _)| right_gain.total_cmp(left_gain));
            for ((_, literal_index), guard) in ranked_literals.cartesian_product(&parameter.guards) {
                if self.try_apply_cube(&mut partial, &[guard, &[targets.literals[literal_index]][..]].concat()) {
                    break;
                }
            }
        }
        partial.configuration
    }

    /// Fixes all assignments of `cube` in `partial`, and returns `true`. Changes nothing if `cube` is inconsistent,
    /// conflicts with a fixed option, or would complete a failing cube.
    fn try_apply_cube(&self, partial: &mut PartialConfiguration, cube: &[OptionAssignment]) -> bool {
        let is_conflicting = |assignment: &OptionAssignment| {
            partial.fixed_options.contains(&assignment.option) && !partial.configuration.contains_all(&[*assignment])
        };
        if !is_consistent(cube) || cube.iter().any(is_conflicting) {
            return false;
        }
        let configuration = partial.configuration.with_assignments(cube.iter().copied());
        if self
            .failing_cubes
            .iter()
            .any(|failing| configuration.contains_all(failing) && !partial.configuration.contains_all(failing))
        {
            return false;
        }
        partial.configuration = configuration;
        partial.fixed_options.extend(cube.iter().map(|assignment| assignment.option));
        true
    }
}

/// Returns whether `cube` assigns at most one value to each option.
fn is_consistent(cube: &[OptionAssignment]) -> bool {
    cube.iter().array_combinations().all(|[left, right]| left.option != right.option || left == right)
}
