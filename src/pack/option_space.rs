//! Indexes a pack's options and their values, and traces their effect on conditionals without translating any stage.

use std::sync::Arc;

use indexmap::IndexSet;

use super::{ConfiguredPack, Menu, OptionValues, Pack, PackOption, Properties, SHADERS_PROPERTIES};
use crate::glsl::{self, Conditional, Macro, OptionAssignment, OptionMacro, OptionMacros, SourceFile, SourceSet};

/// A value index for each option of an [`OptionSpace`]. Index 0 is the value in the base configuration.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Configuration(Vec<usize>);

impl Configuration {
    pub fn get_assignment(&self, option_index: usize) -> OptionAssignment {
        OptionAssignment { option: option_index, value: self.0[option_index] }
    }

    pub fn contains_all(&self, assignments: &[OptionAssignment]) -> bool {
        assignments.iter().all(|assignment| self.get_assignment(assignment.option) == *assignment)
    }

    /// Returns a copy with `assignments` applied. A later assignment overrides an earlier one.
    pub fn with_assignments(&self, assignments: impl IntoIterator<Item = OptionAssignment>) -> Self {
        let mut configuration = self.clone();
        for assignment in assignments {
            configuration.apply_assignment(assignment);
        }
        configuration
    }

    pub fn apply_assignment(&mut self, assignment: OptionAssignment) {
        self.0[assignment.option] = assignment.value;
    }

    /// Returns the assignments that turn `other` into this configuration.
    pub fn diff_from(&self, other: &Self) -> Vec<OptionAssignment> {
        (0..self.0.len())
            .filter(|&index| self.0[index] != other.0[index])
            .map(|index| self.get_assignment(index))
            .collect()
    }
}

/// The options that a sweep can vary, and the values that each can have.
pub struct OptionSpace<'a> {
    base: &'a ConfiguredPack<'a>,
    /// The boolean options that are enabled and that no player can change. They are plain `#define`s that only match
    /// the option syntax, and are excluded from `options`.
    pub internal_options: Vec<&'a str>,
    /// The name and values of each option, sorted by name. The values are those listed and any that a profile assigns.
    options: Vec<(&'a str, Vec<&'a str>)>,
    /// The sources with every boolean option enabled, so that none of their `#define`s is commented out.
    sources: SourceSet,
    glsl_option_macros: OptionMacros,
    properties_source: Arc<SourceFile>,
    property_macros: Vec<Macro>,
    property_option_macros: OptionMacros,
}

impl<'a> OptionSpace<'a> {
    pub fn new(base: &'a ConfiguredPack<'a>) -> Self {
        let Pack { options: pack_options, profiles, sources, properties_text, .. } = base.pack;
        let list_values = |name: &'a str, option: &'a PackOption| {
            let mut values = IndexSet::new();
            if let Some(base_value) = pack_options.get_value(&base.values, name) {
                values.insert(base_value);
            }
            if option.is_boolean() {
                values.extend(["true", "false"]);
            }
            let profile_values = profiles.values().filter_map(|profile| profile.values.get(name));
            values.extend(option.values.iter().chain(profile_values).map(String::as_str));
            Vec::from_iter(values)
        };
        let menu = Menu::from_properties(&base.pack.raw_properties, pack_options);
        let is_internal = |(name, option): &(&str, &PackOption)| {
            let is_in_profile = profiles.values().any(|profile| profile.values.contains_key(*name));
            option.is_boolean()
                && option.default == "true"
                && menu.is_hidden(name)
                && !is_in_profile
                && !base.values.contains_key(*name)
        };
        let (internal_options, varied_options): (Vec<_>, Vec<_>) = pack_options.iter().partition(is_internal);
        let options: Vec<_> = varied_options.iter().map(|&(name, option)| (name, list_values(name, option))).collect();
        let build_option_macros = |build_macro: &dyn Fn(&str, &PackOption, &[&str]) -> OptionMacro| {
            let pairs = varied_options.iter().zip(&options);
            pairs.map(|(&(name, option), (_, values))| (name.into(), build_macro(name, option, values))).collect()
        };
        let glsl_option_macros = build_option_macros(&|name, option, values| OptionMacro {
            definitions: values.iter().map(|value| option.to_macro(name, value, "")).collect(),
            sites: option.declarations.iter().map(|declaration| (declaration.path.clone(), declaration.line)).collect(),
        });
        let property_option_macros = build_option_macros(&|name, option, values| OptionMacro {
            definitions: values.iter().map(|value| option.to_macro(name, value, "1")).collect(),
            sites: Vec::new(),
        });
        let boolean_options = pack_options.iter().filter(|(_, option)| option.is_boolean());
        let all_enabled = boolean_options.map(|(name, _)| (name.to_owned(), "true".to_owned())).collect();
        Self {
            base,
            internal_options: internal_options.into_iter().map(|(name, _)| name).collect(),
            options,
            sources: pack_options.apply_values(&all_enabled, sources),
            glsl_option_macros,
            properties_source: Properties::create_preprocessor_source(SHADERS_PROPERTIES, properties_text),
            property_macros: base.pack.build_property_macros(),
            property_option_macros,
        }
    }

    /// Returns the configuration with the option values of the base pack.
    pub fn get_base_configuration(&self) -> Configuration {
        Configuration(vec![0; self.options.len()])
    }

    pub fn get_option_name(&self, option_index: usize) -> &str {
        self.options[option_index].0
    }

    pub fn get_value_count(&self, option_index: usize) -> usize {
        self.options[option_index].1.len()
    }

    /// Returns the assignment of `value` to the option `name`, or `None` if either is not in this space.
    pub fn find_assignment(&self, name: &str, value: &str) -> Option<OptionAssignment> {
        let option_index = self.options.binary_search_by_key(&name, |(name, _)| name).ok()?;
        let value_index = self.options[option_index].1.iter().position(|candidate| *candidate == value)?;
        Some(OptionAssignment { option: option_index, value: value_index })
    }

    /// Returns the names and values of the options in which `configuration` differs from the base configuration.
    pub fn get_changed_values(&self, configuration: &Configuration) -> OptionValues {
        let to_name_and_value = |assignment: OptionAssignment| {
            let (name, values) = &self.options[assignment.option];
            ((*name).to_owned(), values[assignment.value].to_owned())
        };
        configuration.diff_from(&self.get_base_configuration()).into_iter().map(to_name_and_value).collect()
    }

    pub fn configure(&self, configuration: &Configuration) -> ConfiguredPack<'a> {
        let mut values = self.base.values.clone();
        values.extend(self.get_changed_values(configuration));
        self.base.pack.configure_with_profile(values, self.base.requested_profile.clone())
    }

    /// Calls `visit` for each conditional that `configuration` reaches in the stage at `path`, relative to `shaders`.
    pub fn trace_stage(&self, path: &str, configuration: &Configuration, visit: &mut dyn FnMut(Conditional<'_, '_>)) {
        if let Ok(source) = self.sources.get(path) {
            glsl::trace_options(
                source,
                &self.sources,
                &self.base.macros,
                &self.glsl_option_macros,
                &configuration.0,
                visit,
            );
        }
    }

    /// Calls `visit` for each conditional that `configuration` reaches in `shaders.properties`.
    pub fn trace_properties(&self, configuration: &Configuration, visit: &mut dyn FnMut(Conditional<'_, '_>)) {
        let Self { properties_source, sources, property_macros, property_option_macros, .. } = self;
        glsl::trace_options(
            properties_source,
            sources,
            property_macros,
            property_option_macros,
            &configuration.0,
            visit,
        );
    }
}
