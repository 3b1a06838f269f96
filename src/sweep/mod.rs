//! Checks each program under each profile, in each option-dependent branch, and with each pair of those options.
//!
//! Each program has its own configurations, since it depends on only some of the options. `targets` discovers the
//! coverage targets with the preprocessor alone, `covering_array` packs them into few configurations, and `search`
//! compiles those configurations and minimizes each failure.

mod coverage;
mod covering_array;
mod search;
mod targets;

use indexmap::IndexMap;
use itertools::Itertools;
use parking_lot::Mutex;

pub use self::coverage::Coverage;
use self::covering_array::CoveringArrayBuilder;
use self::search::{CheckResult, get_diagnostic_key, is_same_diagnostic, minimize_configuration, sweep_unit};
use self::targets::CoverageTargets;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::parallel::run_jobs;
use crate::base::progress::Progress;
use crate::base::shard::Shard;
use crate::lint;
use crate::minecraft::Dimension;
use crate::pack::{Configuration, ConfiguredPack, OptionSpace, Profile, ProgramDirectory, ProgramFiles, SceneObject};
use crate::plan::{self, Inspector, Plan, Program};

/// A part of the pack under one configuration of its options.
pub enum Variant<'a> {
    Program {
        program: &'a Program,
        is_profile: bool,
    },
    /// The properties files. The sweep itself checks only `shaders.properties`.
    Properties(&'a ConfiguredPack<'a>),
}

/// Returns the diagnostics of a variant, other than those of its plan. An error aborts the sweep.
pub type CheckVariant<'a> = dyn Fn(Variant<'_>) -> Result<Vec<Diagnostic>> + Sync + 'a;

/// A part of the pack that is swept independently: one program, or the properties files.
#[derive(Clone, Copy)]
pub struct SweepUnit<'a> {
    directory: &'a ProgramDirectory,
    /// `None` for the properties files.
    program: Option<&'a ProgramFiles>,
}

impl<'a> SweepUnit<'a> {
    fn list_stage_paths(self) -> Vec<&'a str> {
        let Some(program) = self.program else { return Vec::new() };
        program.stages.values().map(String::as_str).collect()
    }

    fn is_enabled(self, configured: &ConfiguredPack<'_>) -> bool {
        self.program.is_none_or(|files| configured.is_enabled(self.directory, files))
    }
}

pub struct Sweep<'a> {
    base_pack: &'a ConfiguredPack<'a>,
    option_space: OptionSpace<'a>,
    objects: &'a [SceneObject],
    check_variant: &'a CheckVariant<'a>,
    profile_configurations: Vec<Configuration>,
    /// The diagnostics of `base_pack`, which the sweep does not report again.
    baseline_diagnostics: &'a [Diagnostic],
    coverage: Mutex<Coverage>,
}

impl<'a> Sweep<'a> {
    pub fn new(
        base_pack: &'a ConfiguredPack<'a>,
        objects: &'a [SceneObject],
        check_variant: &'a CheckVariant<'a>,
        baseline_diagnostics: &'a [Diagnostic],
    ) -> Self {
        let option_space = OptionSpace::new(base_pack);
        let apply_profile = |profile: &Profile| {
            option_space.get_base_configuration().with_assignments(
                profile.values.iter().filter_map(|(name, value)| option_space.find_assignment(name, value)),
            )
        };
        let profile_configurations = base_pack.pack.profiles.values().map(apply_profile).collect();
        let coverage = Mutex::default();
        Self { base_pack, option_space, objects, check_variant, profile_configurations, baseline_diagnostics, coverage }
    }

    /// Sweeps the units of `dimensions` that belong to `shard`. Returns the diagnostics that occur only with changed
    /// options, and the coverage.
    pub fn check_dimensions(
        self,
        dimensions: &[Dimension],
        shard: Shard,
        progress: &dyn Progress,
    ) -> Result<(Vec<Diagnostic>, Coverage)> {
        let units = self.list_units(dimensions, shard);
        let seed_configurations = self.build_seed_configurations();
        let sweep_if_enabled = |unit: &SweepUnit<'a>| {
            let Some(configuration) = self.find_enabling_configuration(*unit, &seed_configurations)? else {
                return Ok(None);
            };
            sweep_unit(&self, *unit, configuration).map(Some)
        };
        let results = run_jobs("sweeping", &units, progress, sweep_if_enabled)?;

        let never_enabled = units
            .iter()
            .zip(&results)
            .filter(|(_, result)| result.is_none())
            .filter_map(|(unit, _)| Some(unit.directory.format_label(unit.program?)))
            .sorted()
            .collect();
        let diagnostics = results.into_iter().flatten().flatten().filter(|diagnostic| self.is_new(diagnostic));
        let diagnostics = deduplicate_diagnostics(diagnostics);
        let internal_options = self.option_space.internal_options.iter().map(|name| name.to_string()).collect();
        let profile_count = self.profile_configurations.len();
        Ok((diagnostics, Coverage { never_enabled, internal_options, profile_count, ..self.coverage.into_inner() }))
    }

    /// Returns the units in `shard`: the properties files, and then the programs, longest first.
    fn list_units(&self, dimensions: &[Dimension], shard: Shard) -> Vec<SweepUnit<'a>> {
        let pack = self.base_pack.pack;
        let properties_units = dimensions
            .iter()
            .map(|&dimension| SweepUnit { directory: pack.get_program_directory(dimension), program: None });
        let program_units = properties_units.clone().flat_map(|unit| {
            unit.directory.programs.iter().map(move |files| SweepUnit { program: Some(files), ..unit })
        });
        let mut units = shard.select_items(properties_units.take(1).chain(program_units)).collect_vec();
        units.sort_by_cached_key(|unit| {
            unit.program.map(|files| {
                plan::get_compile_order_key(&plan::translate_program(self.base_pack, unit.directory, files))
            })
        });
        units
    }

    /// Returns the base configuration, the profiles, and configurations that cover the branches of
    /// `shaders.properties`, each with the pack that results from it.
    fn build_seed_configurations(&self) -> Vec<(ConfiguredPack<'a>, Configuration)> {
        let option_space = &self.option_space;
        let properties_targets = CoverageTargets::new(option_space, Vec::new());
        let branch_configurations =
            CoveringArrayBuilder::new(properties_targets, option_space.get_base_configuration()).dry_run();
        let configurations =
            [&[option_space.get_base_configuration()], &self.profile_configurations[..], &branch_configurations]
                .concat();
        configurations
            .into_iter()
            .map(|configuration| (option_space.configure(&configuration), configuration))
            .collect()
    }

    /// Returns a minimal configuration that enables `unit`. Tries `seed_configurations` first, and then all values of
    /// the boolean options in each `program.<name>.enabled` condition that they yield.
    fn find_enabling_configuration(
        &self,
        unit: SweepUnit<'_>,
        seed_configurations: &[(ConfiguredPack<'_>, Configuration)],
    ) -> Result<Option<Configuration>> {
        /// Far more than the number of options in the condition of any known pack.
        const MAX_CONDITION_OPTION_COUNT: usize = 8;
        let option_space = &self.option_space;
        let key = unit.program.map(|files| format!("program.{}.enabled", unit.directory.format_label(files)));
        let conditions = seed_configurations
            .iter()
            .filter_map(|(configured, seed)| Some((configured.properties.get(key.as_ref()?)?.value, seed)))
            .unique_by(|(condition, _)| *condition);
        let varied_seeds = conditions.flat_map(|(condition, seed)| {
            condition
                .split(|character: char| !character.is_alphanumeric() && character != '_')
                .unique()
                .filter_map(|name| {
                    Some([option_space.find_assignment(name, "true")?, option_space.find_assignment(name, "false")?])
                })
                .take(MAX_CONDITION_OPTION_COUNT)
                .multi_cartesian_product()
                .map(|assignments| seed.with_assignments(assignments))
        });
        let enables_unit = |configuration: &Configuration| unit.is_enabled(&option_space.configure(configuration));
        let enabling_seeds = seed_configurations
            .iter()
            .filter(|(configured, _)| unit.is_enabled(configured))
            .map(|(_, seed)| seed.clone());
        let Some(configuration) = enabling_seeds.chain(varied_seeds.filter(enables_unit)).next() else {
            return Ok(None);
        };
        minimize_configuration(&configuration, &option_space.get_base_configuration(), |trial| Ok(enables_unit(trial)))
            .map(Some)
    }

    /// Returns the errors of `unit` under `configuration`.
    ///
    /// An `#error` directive suppresses all other errors, since the author does not support that configuration.
    fn check_configuration(&self, unit: SweepUnit<'_>, configuration: &Configuration) -> Result<CheckResult> {
        let configured = self.option_space.configure(configuration);
        if !unit.is_enabled(&configured) {
            return Ok(None);
        }
        let inspector = Inspector { inspect: &lint::glsl::find_errors, needs_removed_functions: false };
        let (programs, errors) =
            plan::translate_programs(&configured, unit.directory, unit.program.as_slice(), &inspector);
        let plan = Plan::from_programs(&configured, self.objects, programs);
        let belongs_to_unit = |diagnostic: &Diagnostic| diagnostic.programs.is_empty() == unit.program.is_none();
        let mut diagnostics = plan.diagnostics.into_iter().filter(belongs_to_unit).collect_vec();
        let error_directives = diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.is_error_directive() && self.is_new(diagnostic))
            .cloned()
            .collect_vec();
        if !error_directives.is_empty() {
            return Ok(Some(error_directives.into()));
        }
        let loader = configured.pack.environment.loader;
        let errors = errors.into_iter().flatten().filter(|error| lint::applies_to_loader(error, loader)).collect_vec();
        if !lint::rules_out_compiling(&errors) {
            diagnostics.extend((self.check_variant)(match unit.program {
                Some(_) => Variant::Program {
                    program: &plan.programs[0],
                    is_profile: self.profile_configurations.contains(configuration),
                },
                None => Variant::Properties(&configured),
            })?);
        }
        diagnostics.extend(errors.into_iter().map(|error| plan.programs[0].attach_program(error)));
        Ok(Some(diagnostics.into_iter().filter(Diagnostic::is_error).collect()))
    }

    fn is_new(&self, diagnostic: &Diagnostic) -> bool {
        !self.baseline_diagnostics.iter().any(|baseline| is_same_diagnostic(baseline, diagnostic))
    }
}

/// Merges the `diagnostics` that have the same key. Each result has the fewest option changes that cause it in any
/// program, and lists all the affected programs.
fn deduplicate_diagnostics(diagnostics: impl Iterator<Item = Diagnostic>) -> Vec<Diagnostic> {
    let get_sort_key = |Diagnostic { severity, options, place, programs, .. }: &Diagnostic| {
        (*severity, options.len(), options.clone(), place.clone(), programs.clone())
    };
    let diagnostics = diagnostics.sorted_by_cached_key(get_sort_key).collect_vec();
    let mut groups = IndexMap::<_, Vec<_>>::new();
    for diagnostic in &diagnostics {
        groups.entry(get_diagnostic_key(diagnostic)).or_default().push(diagnostic);
    }
    let merge_group = |group: Vec<&Diagnostic>| {
        let programs = group.iter().flat_map(|diagnostic| diagnostic.programs.clone()).sorted().dedup().collect();
        Diagnostic { programs, ..group[0].clone() }
    };
    groups.into_values().map(merge_group).collect()
}
