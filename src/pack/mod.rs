//! Loads the programs, options, profiles and properties of a directory, zip or bundled pack. It makes no GL calls.
//!
//! [`Pack::load`] reads the files once. [`Pack::configure`] then applies any set of option values cheaply.

mod dimensions;
mod environment;
mod file_case;
mod ids;
mod localization;
mod menu;
mod option_space;
mod options;
mod profiles;
mod programs;
mod properties;
mod settings;
#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use strum::VariantArray;

use self::dimensions::list_candidate_directories;
pub use environment::{Environment, is_lab_pbr};
pub use localization::{LabelKind, Localization};
pub use menu::{Menu, MenuItem};
pub use option_space::{Configuration, OptionSpace};
pub use options::{OptionValues, Options, PackOption};
pub use profiles::{Profile, Profiles};
pub use programs::{ProgramFiles, SceneObject};
pub use properties::{Entry, Properties};
pub use settings::save_settings;

use crate::base::diagnostic::{Code, Diagnostic, Error, Result};
use crate::base::vfs::{FileError, FileTree};
use crate::glsl::{Macro, ROOT, SourceSet};
use crate::minecraft::{Dimension, Feature, Loader};

const SHADERS_PROPERTIES: &str = "shaders.properties";
const DIMENSION_PROPERTIES: &str = "dimension.properties";

pub struct Pack {
    pub files: FileTree,
    pub environment: Environment,
    pub options: Options,
    pub profiles: Profiles,
    /// The feature flags that the pack lists as required or optional.
    pub features: Vec<Feature>,
    /// `shaders.properties` parsed without preprocessing, which is how the loaders read screens and profiles.
    pub raw_properties: Properties,
    properties_text: String,
    /// The standard macros that are defined for GLSL and for the id files.
    macros: Vec<Macro>,
    directories: HashMap<Dimension, ProgramDirectory>,
    sources: SourceSet,
}

/// The programs of one dimension.
pub struct ProgramDirectory {
    /// The path relative to `shaders`. It is empty or ends in `/`.
    pub path: String,
    pub programs: Vec<ProgramFiles>,
}

impl ProgramDirectory {
    /// Returns the label of `program`, such as `world0/composite`.
    pub fn format_label(&self, program: &ProgramFiles) -> String {
        format!("{}{}", self.path, program.name)
    }
}

/// The option values that the user requests. Each field overrides the ones before it.
#[derive(Clone, Debug, Default)]
pub struct Choices {
    /// The path of the game's `<pack>.txt`, which need not exist.
    pub settings_file: Option<PathBuf>,
    /// The name of one of the pack's profiles.
    pub profile: Option<String>,
    /// Option names and values, as passed to `--set`.
    pub values: Vec<(String, String)>,
}

/// A pack with its options applied.
pub struct ConfiguredPack<'a> {
    pub pack: &'a Pack,
    pub values: OptionValues,
    pub sources: SourceSet,
    pub macros: Vec<Macro>,
    pub properties: Properties,
    /// The name of the profile that matches `values`.
    pub profile: Option<&'a str>,
    pub diagnostics: Vec<Diagnostic>,
    requested_profile: Option<String>,
    /// Program labels, such as `world0/composite2`.
    disabled_programs: BTreeSet<String>,
}

/// Opens the pack at the path `pack`, or else the bundled pack with that name.
pub fn open_pack(pack: &Path) -> Result<FileTree> {
    let name = pack.to_string_lossy();
    match FileTree::iter_bundled(ROOT).find(|files| files.name() == name) {
        Some(files) if !pack.join(ROOT).exists() && !pack.is_file() => Ok(files),
        None if !pack.exists() => {
            let names: Vec<_> = FileTree::iter_bundled(ROOT).map(|files| files.name().to_owned()).collect();
            let error = Diagnostic::error(format!("`{name}` is not a directory, a zip or a bundled pack"));
            let error = error.with_help(format!("the bundled packs are: {}", names.join(", ")));
            Err(error.with_suggestion(&name, names).into_input_error())
        }
        _ => FileTree::open(pack, ROOT),
    }
}

/// Returns the path of the game's settings file for `pack`, such as `Foo.zip.txt` for `Foo.zip`.
pub fn get_settings_path(pack: &Path) -> Option<PathBuf> {
    let pack = if pack.file_name().is_some() { std::path::absolute(pack) } else { pack.canonicalize() }.ok()?;
    let root = if pack.ends_with(ROOT) && !pack.join(ROOT).is_dir() { pack.parent()? } else { &pack };
    if root.exists() { Some(root.with_added_extension("txt")) } else { None }
}

impl Pack {
    /// Reads the pack in `files`. `custom_programs` are the `gbuffers_*` names that a scene's objects use.
    pub fn load(files: FileTree, environment: Environment, custom_programs: &[String]) -> Result<Self> {
        let properties_text = read_optional_file(&files, SHADERS_PROPERTIES)?.unwrap_or_default();
        let raw_properties = Properties::parse_raw(SHADERS_PROPERTIES, &properties_text);
        let (required, optional) = read_features(&raw_properties)?;
        let mut macros = environment.build_macros();
        macros.extend(environment.build_feature_macros(&optional));
        let features = [required, optional].concat();

        let mapping = read_optional_file(&files, DIMENSION_PROPERTIES)?
            .map(|text| Properties::parse_preprocessed(DIMENSION_PROPERTIES, &text, &macros, &mut Vec::new()));
        let root_entries = files.list_directory(ROOT);
        let has_tessellation = features.contains(&Feature::TessellationShaders);
        let scan_directory = |path: String| {
            let file_names = files.list_directory(&format!("{ROOT}/{path}"));
            let programs = programs::find_programs(&path, &file_names, custom_programs, has_tessellation);
            ProgramDirectory { path, programs }
        };
        let mut directories = HashMap::new();
        for &dimension in Dimension::VARIANTS {
            let directory_exists = |name: &str| root_entries.contains(name);
            let candidates =
                list_candidate_directories(dimension, mapping.as_ref(), environment.loader, directory_exists);
            let directory = candidates.into_iter().map(scan_directory).find(|directory| !directory.programs.is_empty());
            directories
                .insert(dimension, directory.unwrap_or(ProgramDirectory { path: String::new(), programs: Vec::new() }));
        }

        let programs = directories.values().flat_map(|directory| &directory.programs);
        let stages: BTreeSet<_> = programs.flat_map(|program| program.stages.values().cloned()).collect();
        if stages.is_empty() {
            let error = Diagnostic::error(format!("`{}` has no shader programs", files.name()));
            let help = match file_case::find_miscased_stage(&files) {
                Some(path) => format!("`{path}` has the wrong case: rename it to `{}`", path.to_lowercase()),
                None => "a pack needs at least one program, such as `shaders/final.fsh`".to_owned(),
            };
            return Err(error.with_help(help).into_input_error());
        }
        let sources = SourceSet::read(&files, stages)?;
        let options = Options::from_sources(&sources, environment.loader);
        let profiles = profiles::parse_profiles(&raw_properties, &options, environment.loader)
            .map_err(|error| Error::Pack(vec![*error]))?;
        Ok(Self {
            files,
            environment,
            options,
            profiles,
            features,
            raw_properties,
            properties_text,
            macros,
            directories,
            sources,
        })
    }

    pub fn get_program_directory(&self, dimension: Dimension) -> &ProgramDirectory {
        &self.directories[&dimension]
    }

    /// Returns one dimension for each distinct directory that has programs. If `filter` is given, only that dimension
    /// is considered.
    pub fn list_distinct_dimensions(&self, filter: Option<Dimension>) -> Vec<Dimension> {
        let mut seen_paths = BTreeSet::new();
        let mut dimensions = Vec::new();
        for &dimension in Dimension::VARIANTS {
            let directory = self.get_program_directory(dimension);
            let is_requested = filter.is_none_or(|requested| requested == dimension);
            if is_requested && !directory.programs.is_empty() && seen_paths.insert(&directory.path) {
                dimensions.push(dimension);
            }
        }
        dimensions
    }

    /// Returns the path of each entry of `shaders` and of its direct subdirectories, even if it is part of no program.
    pub fn iter_shallow_paths(&self) -> impl Iterator<Item = String> {
        let directories =
            self.files.list_directory(ROOT).into_iter().filter(|name| name.ends_with('/')).chain([String::new()]);
        directories.flat_map(|directory| {
            self.files
                .list_directory(&format!("{ROOT}/{directory}"))
                .into_iter()
                .map(move |name| format!("{directory}{name}"))
        })
    }

    /// Returns the option values for `choices`.
    pub fn resolve_values(&self, choices: &Choices) -> Result<OptionValues> {
        Ok(self.resolve_choices(choices)?.0)
    }

    /// Returns the option values for `choices`, and the warnings about its settings file.
    pub fn resolve_choices(&self, choices: &Choices) -> Result<(OptionValues, Vec<Diagnostic>)> {
        let (mut values, warnings) = match &choices.settings_file {
            Some(path) => settings::load_settings(path, &self.options)?,
            None => Default::default(),
        };
        if let Some(name) = &choices.profile {
            let profile = self.profiles.get(name).ok_or_else(|| {
                let names: Vec<_> = self.profiles.keys().map(String::as_str).collect();
                let help = if names.is_empty() {
                    "the pack defines no profiles".to_owned()
                } else {
                    format!("the pack's profiles are: {}", names.join(", "))
                };
                let error = Diagnostic::error(format!("the pack has no profile `{name}`"));
                error.with_help(help).with_suggestion(name, names).into_input_error()
            })?;
            for (name, value) in &profile.values {
                self.options.set_value(&mut values, name, value)?;
            }
        }
        for (name, value) in &choices.values {
            self.options.set_value(&mut values, name, value)?;
        }
        Ok((values, warnings))
    }

    /// Returns the profile that matches `values` and sets the most options.
    pub fn find_matching_profile(&self, values: &OptionValues) -> Option<(&String, &Profile)> {
        profiles::find_matching_profile(&self.profiles, &self.options, values)
    }

    /// Returns the macros that are defined for `shaders.properties`, apart from the option macros.
    fn build_property_macros(&self) -> Vec<Macro> {
        self.macros.iter().cloned().chain(self.environment.build_feature_macros(Feature::VARIANTS)).collect()
    }

    /// Returns the active profile. Profiles that differ only in their disabled programs match the same `values`: under
    /// OptiFine `requested_name` selects between them, while Iris uses only `values`.
    fn select_profile(&self, values: &OptionValues, requested_name: Option<&str>) -> Option<(&String, &Profile)> {
        if self.environment.loader == Loader::Optifine
            && let Some(requested_name) = requested_name
            && let Some((name, profile)) = self.profiles.get_key_value(requested_name)
            && profile.matches(&self.options, values)
        {
            return Some((name, profile));
        }
        self.find_matching_profile(values)
    }

    pub fn configure(&self, values: OptionValues) -> ConfiguredPack<'_> {
        self.configure_with_profile(values, None)
    }

    /// Applies `values`. `requested_profile` names the profile that the user selected, which `values` already includes.
    pub fn configure_with_profile(
        &self,
        values: OptionValues,
        requested_profile: Option<String>,
    ) -> ConfiguredPack<'_> {
        let mut diagnostics = Vec::new();
        let mut all_macros = self.build_property_macros();
        all_macros.extend(self.options.build_macros(&values));
        let properties =
            Properties::parse_preprocessed(SHADERS_PROPERTIES, &self.properties_text, &all_macros, &mut diagnostics);

        let profile = self.select_profile(&values, requested_profile.as_deref());
        let mut disabled_programs = profile.map(|(_, profile)| profile.disabled_programs.clone()).unwrap_or_default();
        let get_boolean_option = |name: &str| self.options.get_value(&values, name)?.parse().ok();
        for (key_suffix, entry) in properties.iter_with_prefix("program.") {
            if let Some(program) = key_suffix.strip_suffix(".enabled")
                && crate::expr::evaluate_condition(entry.value, get_boolean_option) == Some(false)
            {
                disabled_programs.insert(program.to_owned());
            }
        }

        let mut macros = self.macros.clone();
        if properties.get("supportsColorCorrection").is_some_and(|entry| entry.value == "true") {
            for (id, name) in ["SRGB", "DCI_P3", "DISPLAY_P3", "REC2020", "ADOBE_RGB"].iter().enumerate() {
                macros.push(Macro::new_object_like(&format!("COLOR_SPACE_{name}"), &id.to_string()));
            }
        }
        let sources = self.options.apply_values(&values, &self.sources);
        let profile = profile.map(|(name, _)| name.as_str());
        ConfiguredPack {
            pack: self,
            values,
            sources,
            macros,
            properties,
            profile,
            diagnostics,
            requested_profile,
            disabled_programs,
        }
    }
}

impl ConfiguredPack<'_> {
    /// Returns the enabled programs of `directory`, in the order in which their directives are read.
    pub fn iter_enabled_programs<'a>(&self, directory: &'a ProgramDirectory) -> impl Iterator<Item = &'a ProgramFiles> {
        directory.programs.iter().filter(|program| self.is_enabled(directory, program))
    }

    pub fn is_enabled(&self, directory: &ProgramDirectory, program: &ProgramFiles) -> bool {
        !self.disabled_programs.contains(&directory.format_label(program))
    }
}

/// Reads the text file `name`, relative to `shaders`. Returns `None` if it is missing.
fn read_optional_file(files: &FileTree, name: &str) -> Result<Option<String>> {
    match files.read_text(&format!("{ROOT}/{name}")) {
        Ok(text) => Ok(Some(text)),
        Err(FileError::Missing) => Ok(None),
        Err(cause) => Err(Error::input(format!("cannot read `{ROOT}/{name}`: {cause}"))),
    }
}

/// Returns the required and the optional feature flags. An unknown flag is an error only if it is required.
fn read_features(properties: &Properties) -> Result<(Vec<Feature>, Vec<Feature>)> {
    let mut required = Vec::new();
    if let Some(entry) = properties.get("iris.features.required") {
        for flag in entry.value.split_whitespace() {
            let Ok(feature) = flag.parse() else {
                let error = Code::UnknownFeature
                    .error(format!("the pack requires the unknown feature `{flag}`"))
                    .with_location(entry.get_location())
                    .with_suggestion(flag, Feature::VARIANTS.iter().map(Feature::to_string));
                return Err(Error::Pack(vec![error]));
            };
            required.push(feature);
        }
    }
    let optional_flags = properties.get("iris.features.optional").map_or("", |entry| entry.value);
    let optional = optional_flags.split_whitespace().filter_map(|flag| flag.parse().ok()).collect();
    Ok((required, optional))
}
