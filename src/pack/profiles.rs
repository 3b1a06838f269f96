//! Profiles: named sets of option values.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;

use super::options::{OptionValues, Options};
use super::properties::Properties;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::minecraft::Loader;

/// The maximum nesting depth of profile includes.
const MAX_INCLUDE_DEPTH: usize = 64;
/// The maximum total number of values that profiles inherit through includes.
const MAX_INHERITED_COUNT: usize = 1_000_000;

#[derive(Clone, Debug, Default)]
pub struct Profile {
    /// The value of each option that the profile sets. Options that the pack does not declare are omitted.
    pub values: BTreeMap<String, String>,
    /// Program labels, such as `world0/composite2`.
    pub disabled_programs: BTreeSet<String>,
}

impl Profile {
    /// Returns whether every option that the profile sets has that value in `values`.
    pub fn matches(&self, options: &Options, values: &OptionValues) -> bool {
        self.values.iter().all(|(name, value)| options.get_value(values, name) == Some(value))
    }
}

/// Profiles by name, in declaration order.
pub type Profiles = IndexMap<String, Profile>;

pub fn parse_profiles(properties: &Properties, options: &Options, loader: Loader) -> Result<Profiles, Box<Diagnostic>> {
    let mut resolver = ProfileResolver {
        properties,
        options,
        loader,
        cache: BTreeMap::new(),
        include_stack: Vec::new(),
        inherited_count: 0,
    };
    let entries = properties.iter_with_prefix("profile.");
    entries.map(|(name, entry)| Ok((name.to_owned(), resolver.resolve_profile(entry.key)?))).collect()
}

/// Returns the profile that matches `values` and sets the most options. The first one declared wins a tie.
pub fn find_matching_profile<'a>(
    profiles: &'a Profiles,
    options: &Options,
    values: &OptionValues,
) -> Option<(&'a String, &'a Profile)> {
    let matching = profiles.iter().rev().filter(|(_, profile)| profile.matches(options, values));
    matching.max_by_key(|(_, profile)| profile.values.len())
}

struct ProfileResolver<'a> {
    properties: &'a Properties,
    options: &'a Options,
    loader: Loader,
    /// The resolved profiles, by key.
    cache: BTreeMap<&'a str, Profile>,
    /// The keys of the profiles that are being resolved.
    include_stack: Vec<&'a str>,
    inherited_count: usize,
}

impl<'a> ProfileResolver<'a> {
    /// Parses the profile with `key`, such as `profile.LOW`, and expands its includes.
    fn resolve_profile(&mut self, key: &'a str) -> Result<Profile, Box<Diagnostic>> {
        if let Some(profile) = self.cache.get(key) {
            return Ok(profile.clone());
        }
        let Some(entry) = self.properties.get(key) else { return Ok(Profile::default()) };
        self.include_stack.push(key);
        let mut profile = Profile::default();
        for item in entry.value.split_whitespace() {
            if item.starts_with("profile.") {
                let create_error = |cause: &str| {
                    Code::ProfileInclude
                        .error(format!("`{key}` includes `{item}`, which {cause}"))
                        .with_location(entry.get_location())
                };
                if self.properties.get(item).is_none() {
                    let keys = self.properties.iter_with_prefix("profile.").map(|(_, entry)| entry.key);
                    return Err(create_error("does not exist").with_suggestion(item, keys).into());
                } else if self.include_stack.contains(&item) {
                    return Err(create_error("forms a cycle").into());
                } else if self.include_stack.len() == MAX_INCLUDE_DEPTH {
                    return Err(create_error(&format!("exceeds the limit of {MAX_INCLUDE_DEPTH} levels")).into());
                }
                let included = self.resolve_profile(item)?;
                self.inherited_count += included.values.len() + included.disabled_programs.len();
                if self.inherited_count > MAX_INHERITED_COUNT {
                    let cause = format!("exceeds the limit of {MAX_INHERITED_COUNT} included values");
                    return Err(create_error(&cause).into());
                }
                profile.values.extend(included.values);
                profile.disabled_programs.extend(included.disabled_programs);
            } else if let Some(program) = item.strip_prefix("!program.") {
                profile.disabled_programs.insert(program.to_owned());
            } else if let Some(program) = item.strip_prefix("program.")
                && self.loader == Loader::Optifine
            {
                profile.disabled_programs.remove(program);
            } else {
                let boolean_assignment = item.strip_prefix('!').map_or((item, "true"), |name| (name, "false"));
                let (name, value) = item.split_once(['=', ':']).unwrap_or(boolean_assignment);
                if self.options.get(name).is_some_and(|option| option.accepts_value(value)) {
                    profile.values.insert(name.to_owned(), value.to_owned());
                }
            }
        }
        self.include_stack.pop();
        self.cache.insert(key, profile.clone());
        Ok(profile)
    }
}
