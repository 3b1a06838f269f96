//! Finds which options control which conditionals. The preprocessor drives a [`Tracer`], and then skips all code.
//!
//! Each macro records the options that decided whether and how it is defined. So an option is followed through
//! `#ifdef SHADOWS / #define LIGHT_SHAFTS / #endif` to each test of `LIGHT_SHAFTS`, even when that stays undefined.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;
use ustr::{Ustr, UstrMap};

use super::condition::Condition;
use super::items::{Item, ItemKind, LexedFile};
use super::macros::{Expander, Macro};
use super::source_file::SourceFile;
use super::token::Token;

/// An option, as a macro that has several possible definitions.
pub struct OptionMacro {
    /// One for each value; `None` leaves the macro undefined.
    pub definitions: Vec<Option<Macro>>,
    /// The path and line of each `#define` that it replaces. With none, it is predefined.
    pub sites: Vec<(String, u32)>,
}

/// An option is identified by its index in this map.
pub type OptionMacros = indexmap::IndexMap<Ustr, OptionMacro, std::hash::BuildHasherDefault<ustr::IdentityHasher>>;

/// The index of an option, and the index of one of its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OptionAssignment {
    pub option: usize,
    pub value: usize,
}

/// A conditional that the preprocessor evaluates, and that tests at least one option.
pub struct Conditional<'c, 'a> {
    pub id: ConditionalId,
    /// The options that it tests, sorted.
    pub options: &'c [usize],
    /// The options that control the enclosing conditionals, or the other macros that it tests, sorted.
    pub guard: &'c [usize],
    /// Equal for conditionals whose outcome is the same function of `options`.
    pub condition_hash: u64,
    pub is_taken: bool,
    condition: (Condition, &'c [Token]),
    option_macros: &'a OptionMacros,
    expander: &'c mut Expander<'a>,
}

/// Identifies a conditional within one set of sources.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ConditionalId(usize);

impl Conditional<'_, '_> {
    /// Returns whether the branch would be taken under `assignments`, each of which is for one of [`Self::options`].
    pub fn evaluate(&mut self, assignments: &[OptionAssignment]) -> bool {
        let overrides = assignments.iter().map(|assignment| get_definition(self.option_macros, *assignment));
        let (condition, tokens) = self.condition;
        self.expander
            .with_overrides(overrides, |expander| expander.evaluate_condition(condition, tokens))
            .unwrap_or(false)
    }
}

/// The options on which a macro's current definition depends.
#[derive(Default)]
struct Dependencies {
    /// The option that the macro is, unless another directive has since defined it.
    option: Option<usize>,
    guard: Vec<usize>,
}

pub(super) struct Tracer<'a> {
    option_macros: &'a OptionMacros,
    /// The index of each option's value.
    values: &'a [usize],
    /// For each open conditional, the options that control it or an enclosing one.
    guards: Vec<Vec<usize>>,
    dependencies: UstrMap<Dependencies>,
    visit: &'a mut dyn FnMut(Conditional<'_, '_>),
}

impl<'a> Tracer<'a> {
    pub fn new(
        option_macros: &'a OptionMacros,
        values: &'a [usize],
        visit: &'a mut dyn FnMut(Conditional<'_, '_>),
    ) -> Self {
        Self { option_macros, values, guards: Vec::new(), dependencies: UstrMap::default(), visit }
    }

    pub fn define_predefined_options(&mut self, expander: &mut Expander<'a>) {
        for option in (0..self.option_macros.len()).filter(|option| self.option_macros[*option].sites.is_empty()) {
            self.define_option(option, Vec::new(), expander);
        }
    }

    /// Starts a branch of a conditional that is inside `depth` others.
    pub fn enter_branch(&mut self, depth: usize, is_first: bool) {
        if is_first {
            self.guards.truncate(depth);
        }
        self.guards.resize(depth + 1, self.guards.last().cloned().unwrap_or_default());
    }

    /// Records that the `condition` of the current branch has been evaluated, and visits it if it tests an option.
    pub fn record_condition(
        &mut self,
        item: &Item,
        condition: (Condition, &[Token]),
        is_taken: bool,
        expander: &mut Expander<'a>,
    ) {
        let Some(guard) = self.guards.last_mut() else { return };
        let mut names: Vec<_> =
            condition.1.iter().filter(|token| token.is_identifier()).map(|token| token.text).collect();
        let mut options = Vec::new();
        let mut hasher = FxHasher::default();
        let mut next_index = 0;
        while let Some(&name) = names.get(next_index) {
            next_index += 1;
            let (dependencies, definition) = (self.dependencies.get(&name), expander.macros.get(&name));
            if let Some(dependencies) = dependencies {
                insert_sorted(guard, &dependencies.guard);
            }
            match dependencies.and_then(|dependencies| dependencies.option) {
                Some(option) => insert_sorted(&mut options, &[option]),
                None => (name, definition.map(|definition| std::ptr::from_ref(*definition))).hash(&mut hasher),
            }
            for token in definition.map_or(&[][..], |definition| definition.body()) {
                if token.is_identifier() && !names.contains(&token.text) {
                    names.push(token.text);
                }
            }
        }
        if options.is_empty() {
            return;
        }
        let id = ConditionalId(std::ptr::from_ref(item).addr());
        id.hash(&mut hasher);
        let (condition_hash, option_macros) = (hasher.finish(), self.option_macros);
        (self.visit)(Conditional {
            id,
            options: &options,
            guard,
            condition_hash,
            is_taken,
            condition,
            option_macros,
            expander,
        });
        insert_sorted(guard, &options);
    }

    /// Records that each macro defined or undefined in the inactive `items` depends on the options of the enclosing
    /// conditionals.
    pub fn skip_items(&mut self, items: &[Item], file: &LexedFile) {
        let Some(guard) = self.guards.last().filter(|guard| !guard.is_empty()) else { return };
        for name in items.iter().filter_map(|item| file.find_changed_macro(item)) {
            insert_sorted(&mut self.dependencies.entry(name).or_default().guard, guard);
        }
    }

    /// Processes an active `item` that is inside `depth` conditionals.
    pub fn process_item(&mut self, file: &'a SourceFile, item: &'a Item, depth: usize, expander: &mut Expander<'a>) {
        let Some(name) = file.get_lexed().find_changed_macro(item) else { return };
        let guard = depth.checked_sub(1).and_then(|innermost| self.guards.get(innermost)).cloned().unwrap_or_default();
        let is_this_item =
            |(path, line): &(String, u32)| *path == file.path && *line == file.find_line_number(item.offset);
        if let Some((option, _, option_macro)) = self.option_macros.get_full(&name)
            && option_macro.sites.iter().any(is_this_item)
        {
            return self.define_option(option, guard, expander);
        }
        expander.set_macro(name, if let ItemKind::Define(definition) = &item.kind { Some(definition) } else { None });
        if guard.is_empty() {
            self.dependencies.remove(&name);
        } else {
            self.dependencies.insert(name, Dependencies { option: None, guard });
        }
    }

    fn define_option(&mut self, option: usize, guard: Vec<usize>, expander: &mut Expander<'a>) {
        let (name, definition) =
            get_definition(self.option_macros, OptionAssignment { option, value: self.values[option] });
        expander.set_macro(name, definition);
        self.dependencies.insert(name, Dependencies { option: Some(option), guard });
    }
}

fn get_definition(option_macros: &OptionMacros, assignment: OptionAssignment) -> (Ustr, Option<&Macro>) {
    let (name, option) = option_macros.get_index(assignment.option).expect("an assignment is of an option");
    (*name, option.definitions[assignment.value].as_ref())
}

/// Adds `elements` to the sorted `set`.
fn insert_sorted(set: &mut Vec<usize>, elements: &[usize]) {
    for element in elements {
        if let Err(index) = set.binary_search(element) {
            set.insert(index, *element);
        }
    }
}
