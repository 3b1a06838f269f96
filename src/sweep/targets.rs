//! The coverage targets of one program, as discovered in the configurations traced so far: [`CoverageTargets`].
//!
//! The targets are each branch of each conditional, and each pair of *literals*. The values of an option that select
//! the same branches form an equivalence class, and a literal assigns the first value of a class. A configuration
//! covers a pair only if conditionals on both options are live in it.

use std::hash::Hash;
use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::glsl::{Conditional, ConditionalId, OptionAssignment};
use crate::pack::{Configuration, OptionSpace};

/// If two options have more pairs than this, and both have more than two literals, only a diagonal is covered.
const MAX_PAIR_COUNT: usize = 16;
/// The maximum number of cubes that are kept to make an option live, or to take a branch.
const MAX_CANDIDATE_COUNT: usize = 8;
/// The maximum number of rows in a conditional's truth table. Above it, the options are varied one at a time.
const MAX_TRUTH_TABLE_ROW_COUNT: usize = 4096;

/// A partial configuration: a conjunction of option assignments.
pub type Cube = Vec<OptionAssignment>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// Two literal indices, the greater first. A literal paired with itself only has to be live.
    Pair(usize, usize),
    /// An index in [`CoverageTargets::branches`].
    Branch(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TargetState {
    Uncovered,
    /// Uncovered, and requires assignments that are known to fail, so it is tried last.
    Deferred,
    /// Covered by a configuration that passed.
    Covered,
    /// Covered only by configurations that failed.
    Failed,
    /// No covering configuration was found, as when one option disables the other.
    Unreachable,
}

/// The indices of the options that live conditionals test in one configuration, and of the branches that they take.
#[derive(Default)]
pub struct LiveSet {
    options: FxHashSet<usize>,
    branches: FxHashSet<usize>,
}

/// An option that a conditional depends on, as a parameter of the covering array.
pub struct Parameter {
    /// For each value, the index of the literal that represents its equivalence class.
    literal_by_value: Vec<usize>,
    pub literal_indices: Vec<usize>,
    /// The cubes under which the option was live, smallest first.
    pub guards: Vec<Cube>,
}

pub struct Branch {
    /// The cubes that may select this branch, most likely first.
    pub candidates: Vec<Cube>,
    state: TargetState,
}

pub struct CoverageTargets<'a> {
    option_space: &'a OptionSpace<'a>,
    /// Empty for `shaders.properties`.
    stage_paths: Vec<&'a str>,
    /// Keyed by option index.
    pub parameters: IndexMap<usize, Parameter, FxBuildHasher>,
    pub literals: Vec<OptionAssignment>,
    /// A lower triangular matrix, indexed by two literal indices.
    pair_states: Vec<Vec<TargetState>>,
    /// Keyed by stage index, conditional, and the value of the condition.
    pub branches: IndexMap<(usize, ConditionalId, bool), Branch, FxBuildHasher>,
    /// The stage index and condition hash of each conditional whose truth table was analyzed.
    analyzed_conditions: FxHashSet<(usize, u64)>,
    live_set_cache: FxHashMap<Configuration, Rc<LiveSet>>,
}

impl<'a> CoverageTargets<'a> {
    pub fn new(option_space: &'a OptionSpace<'a>, stage_paths: Vec<&'a str>) -> Self {
        Self {
            option_space,
            stage_paths,
            parameters: IndexMap::default(),
            literals: Vec::new(),
            pair_states: Vec::new(),
            branches: IndexMap::default(),
            analyzed_conditions: FxHashSet::default(),
            live_set_cache: FxHashMap::default(),
        }
    }

    /// Preprocesses the stages under `configuration`, adds any new targets, and returns the live options and branches.
    pub fn trace_configuration(&mut self, configuration: &Configuration) -> Rc<LiveSet> {
        if let Some(live_set) = self.live_set_cache.get(configuration) {
            return live_set.clone();
        }
        let option_space = self.option_space;
        let mut live_set = LiveSet::default();
        if !self.is_for_program() {
            option_space.trace_properties(configuration, &mut |conditional| {
                self.record_conditional(0, conditional, configuration, &mut live_set);
            });
        }
        for (stage_index, path) in self.stage_paths.clone().into_iter().enumerate() {
            option_space.trace_stage(path, configuration, &mut |conditional| {
                self.record_conditional(stage_index, conditional, configuration, &mut live_set);
            });
        }
        let live_set = Rc::new(live_set);
        self.live_set_cache.insert(configuration.clone(), live_set.clone());
        live_set
    }

    pub fn is_for_program(&self) -> bool {
        !self.stage_paths.is_empty()
    }

    /// Iterates over the names of the options that a traced conditional depends on.
    pub fn iter_option_names(&self) -> impl Iterator<Item = &str> {
        self.parameters.keys().map(|option_index| self.option_space.get_option_name(*option_index))
    }

    /// Iterates over all targets, most constrained first: the branches, then the pairs of the most recently discovered
    /// literals, which are the most deeply nested.
    pub fn iter(&self) -> impl Iterator<Item = Target> {
        let pairs = (0..self.literals.len())
            .rev()
            .flat_map(|first| (0..=first).rev().map(move |second| (first, second)))
            .filter(|(first, second)| self.is_valid_pair(*first, *second))
            .map(|(first, second)| Target::Pair(first, second));
        (0..self.branches.len()).map(Target::Branch).chain(pairs)
    }

    /// Returns whether the literals with the indices `first` and `second` can hold in the same configuration.
    pub fn is_valid_pair(&self, first: usize, second: usize) -> bool {
        first == second || self.literals[first].option != self.literals[second].option
    }

    pub fn get_state(&self, target: Target) -> TargetState {
        match target {
            Target::Pair(first, second) => self.pair_states[first][second],
            Target::Branch(index) => self.branches[index].state,
        }
    }

    pub fn set_state(&mut self, target: Target, state: TargetState) {
        match target {
            Target::Pair(first, second) => self.pair_states[first][second] = state,
            Target::Branch(index) => self.branches[index].state = state,
        }
    }

    /// Returns whether `target` still needs a configuration that covers it.
    pub fn is_pending(&self, target: Target) -> bool {
        matches!(self.get_state(target), TargetState::Uncovered | TargetState::Deferred) && !self.is_sampled_out(target)
    }

    /// Returns whether `target` is a pair that is skipped because of [`MAX_PAIR_COUNT`].
    pub fn is_sampled_out(&self, target: Target) -> bool {
        let Target::Pair(first, second) = target else { return false };
        let [first_literals, second_literals] =
            [first, second].map(|index| &self.parameters[&self.literals[index].option].literal_indices);
        let min_literal_count = first_literals.len().min(second_literals.len());
        let get_diagonal_index =
            |literals: &[usize], index| literals.partition_point(|other| *other < index) % min_literal_count;
        min_literal_count > 2
            && first_literals.len() * second_literals.len() > MAX_PAIR_COUNT
            && get_diagonal_index(first_literals, first) != get_diagonal_index(second_literals, second)
    }

    /// Returns whether the options or the branch of `target` are in `live_set`.
    pub fn is_live(&self, target: Target, live_set: &LiveSet) -> bool {
        match target {
            Target::Pair(first, second) => {
                [first, second].iter().all(|index| live_set.options.contains(&self.literals[*index].option))
            }
            Target::Branch(index) => live_set.branches.contains(&index),
        }
    }

    /// Sets each target that `configuration` covers to `state`, unless it is already [`TargetState::Covered`].
    pub fn record_result(&mut self, configuration: &Configuration, state: TargetState) {
        let live_set = self.trace_configuration(configuration);
        let is_live = |literal: &OptionAssignment| {
            configuration.contains_all(&[*literal]) && live_set.options.contains(&literal.option)
        };
        let live_literals: Vec<_> = self.literals.iter().positions(is_live).collect();
        let pairs = live_literals
            .iter()
            .enumerate()
            .flat_map(|(index, first)| live_literals[..=index].iter().map(|second| Target::Pair(*first, *second)));
        for target in pairs.chain(live_set.branches.iter().copied().map(Target::Branch)) {
            if self.get_state(target) != TargetState::Covered {
                self.set_state(target, state);
            }
        }
    }

    /// Resets each target that is not unreachable to [`TargetState::Uncovered`].
    pub fn reset_states(&mut self) {
        let branch_states = self.branches.values_mut().map(|branch| &mut branch.state);
        for state in self.pair_states.iter_mut().flatten().chain(branch_states) {
            if *state != TargetState::Unreachable {
                *state = TargetState::Uncovered;
            }
        }
    }

    /// Adds the targets of `conditional`, and adds its options and the branch that it takes to `live_set`.
    fn record_conditional(
        &mut self,
        stage_index: usize,
        mut conditional: Conditional<'_, '_>,
        configuration: &Configuration,
        live_set: &mut LiveSet,
    ) {
        for &option_index in conditional.options {
            live_set.options.insert(option_index);
            self.add_guard(option_index, conditional.guard, configuration);
        }
        if self.analyzed_conditions.insert((stage_index, conditional.condition_hash)) {
            self.analyze_truth_table(stage_index, &mut conditional, configuration);
        }
        if let Some(branch_index) = self.branches.get_index_of(&(stage_index, conditional.id, conditional.is_taken)) {
            live_set.branches.insert(branch_index);
        }
    }

    /// Records that the option `option_index` is live when `guard_options` have their values in `configuration`.
    fn add_guard(&mut self, option_index: usize, guard_options: &[usize], configuration: &Configuration) {
        if !self.parameters.contains_key(&option_index) {
            let first_literal = self.add_literal(OptionAssignment { option: option_index, value: 0 });
            let literal_by_value = vec![first_literal; self.option_space.get_value_count(option_index)];
            let parameter = Parameter { literal_by_value, literal_indices: vec![first_literal], guards: Vec::new() };
            self.parameters.insert(option_index, parameter);
        }
        let Parameter { guards, literal_indices, .. } = &mut self.parameters[&option_index];
        let subsumes_new_guard = |guard: &Cube| {
            configuration.contains_all(guard)
                && guard.iter().all(|assignment| guard_options.binary_search(&assignment.option).is_ok())
        };
        let insertion_index = guards.partition_point(|guard| guard.len() <= guard_options.len());
        if insertion_index == MAX_CANDIDATE_COUNT || guards[..insertion_index].iter().any(subsumes_new_guard) {
            return;
        }
        guards
            .insert(insertion_index, guard_options.iter().map(|index| configuration.get_assignment(*index)).collect());
        guards.truncate(MAX_CANDIDATE_COUNT);
        // The new guard may make unreachable pairs reachable.
        for (&first, second) in literal_indices.iter().cartesian_product(0..self.literals.len()) {
            let state = &mut self.pair_states[first.max(second)][first.min(second)];
            if *state == TargetState::Unreachable {
                *state = TargetState::Uncovered;
            }
        }
    }

    /// Adds a literal and its pairs, and returns its index.
    fn add_literal(&mut self, assignment: OptionAssignment) -> usize {
        self.literals.push(assignment);
        self.pair_states.push(vec![TargetState::Uncovered; self.literals.len()]);
        self.literals.len() - 1
    }

    /// Evaluates `conditional` for all values of its options, to refine their equivalence classes and to find the
    /// candidate cubes of both branches.
    fn analyze_truth_table(
        &mut self,
        stage_index: usize,
        conditional: &mut Conditional<'_, '_>,
        configuration: &Configuration,
    ) {
        let current_cube: Cube = conditional.options.iter().map(|index| configuration.get_assignment(*index)).collect();
        let inputs = self.list_truth_table_inputs(&current_cube);
        let truth_table: FxHashMap<_, _> = inputs.iter().map(|cube| (cube, conditional.evaluate(cube))).collect();

        for (column, &option_index) in conditional.options.iter().enumerate() {
            let base_inputs = inputs.iter().filter(|cube| cube[column] == current_cube[column]);
            let compute_signature = |assignment: OptionAssignment| -> Vec<_> {
                base_inputs
                    .clone()
                    .filter_map(|cube| truth_table.get(&[&cube[..column], &[assignment], &cube[column + 1..]].concat()))
                    .collect()
            };
            let signatures = self.list_assignments(option_index).into_iter().map(compute_signature).collect_vec();
            self.refine_classes(option_index, &signatures);
        }

        let outer_guard = conditional
            .guard
            .iter()
            .filter(|index| !conditional.options.contains(index))
            .map(|index| configuration.get_assignment(*index));
        let changes_guard = |assignment: &&OptionAssignment| {
            conditional.guard.contains(&assignment.option) && !configuration.contains_all(&[**assignment])
        };
        for is_taken in [true, false] {
            let candidates = inputs
                .iter()
                .filter(|cube| truth_table[cube] == is_taken && cube.iter().all(|&input| self.is_literal(input)))
                .sorted_by_key(|cube| cube.iter().filter(changes_guard).count())
                .take(MAX_CANDIDATE_COUNT)
                .map(|cube| outer_guard.clone().chain(cube.iter().copied()).collect::<Cube>())
                .collect_vec();
            if candidates.is_empty() {
                continue;
            }
            let new_branch = Branch { candidates: Vec::new(), state: TargetState::Uncovered };
            let branch = self.branches.entry((stage_index, conditional.id, is_taken)).or_insert(new_branch);
            branch.candidates.extend(candidates.into_iter().take(MAX_CANDIDATE_COUNT - branch.candidates.len()));
        }
    }

    /// Returns all combinations of values of the options in `current_cube`. If there are more than
    /// [`MAX_TRUTH_TABLE_ROW_COUNT`], returns only the cubes that differ from `current_cube` in at most one option.
    fn list_truth_table_inputs(&self, current_cube: &[OptionAssignment]) -> Vec<Cube> {
        let domains = current_cube.iter().map(|assignment| self.list_assignments(assignment.option));
        let inputs = domains.clone().multi_cartesian_product().take(MAX_TRUTH_TABLE_ROW_COUNT + 1).collect_vec();
        if inputs.len() <= MAX_TRUTH_TABLE_ROW_COUNT {
            return inputs;
        }
        let replace_assignment = |new: OptionAssignment| {
            current_cube.iter().map(|old| if old.option == new.option { new } else { *old }).collect()
        };
        domains.flatten().map(replace_assignment).collect::<IndexSet<_>>().into_iter().collect()
    }

    /// Returns one assignment for each value of the option `option_index`.
    fn list_assignments(&self, option_index: usize) -> Vec<OptionAssignment> {
        let value_indices = 0..self.option_space.get_value_count(option_index);
        value_indices.map(|value_index| OptionAssignment { option: option_index, value: value_index }).collect()
    }

    /// Returns whether `assignment` represents its equivalence class.
    fn is_literal(&self, assignment: OptionAssignment) -> bool {
        self.literals[self.parameters[&assignment.option].literal_by_value[assignment.value]] == assignment
    }

    /// Splits the equivalence classes of the option `option_index`, so that values with different `signatures` have
    /// different literals.
    fn refine_classes<T: Eq + Hash>(&mut self, option_index: usize, signatures: &[T]) {
        let mut literal_by_class = FxHashMap::default();
        for (value_index, signature) in signatures.iter().enumerate() {
            let old_literal = self.parameters[&option_index].literal_by_value[value_index];
            let literal_index = *literal_by_class.entry((old_literal, signature)).or_insert_with(|| {
                if self.literals[old_literal].value == value_index {
                    return old_literal;
                }
                let new_literal = self.add_literal(OptionAssignment { option: option_index, value: value_index });
                self.parameters[&option_index].literal_indices.push(new_literal);
                new_literal
            });
            self.parameters[&option_index].literal_by_value[value_index] = literal_index;
        }
    }
}
