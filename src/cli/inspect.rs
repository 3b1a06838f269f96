//! `shadebox inspect`.

use std::fmt::Write;

use itertools::Itertools;
use serde::Serialize;

use super::arguments::{OutputFormat, PackArguments};
use super::output;
use crate::base::diagnostic::Result;
use crate::gpu_types::DriverInfo;
use crate::minecraft::{Dimension, GEOMETRY_PROGRAMS, iter_fallback_chain};
use crate::pack::{ConfiguredPack, PackOption};
use crate::plan::{InitialContent, Pass, PassGroup, PassKind, PingPongSlot, Plan, TextureKey};
use crate::project::list_scene_objects;

/// A longer cell extends into the next column instead of widening its own.
const MAX_COLUMN_WIDTH: usize = 40;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    pack: PackArguments,
    /// The output format
    #[arg(long, value_enum, default_value_t)]
    format: OutputFormat,
}

#[derive(Serialize)]
struct Summary<'a> {
    dimension: Dimension,
    /// The program directory, relative to `shaders`.
    #[serde(rename = "folder")]
    directory: &'a str,
    passes: Vec<PassRow>,
    buffers: Vec<BufferRow>,
    fallbacks: Vec<FallbackRow>,
    profile: Option<&'a str>,
    profiles: Vec<&'a str>,
    options: Vec<OptionRow<'a>>,
}

#[derive(Serialize)]
struct PassRow {
    name: String,
    /// The geometry classes that the pass draws.
    draws: Vec<String>,
    reads: Vec<String>,
    writes: Vec<String>,
}

#[derive(Serialize)]
struct BufferRow {
    name: String,
    format: String,
    size: String,
    cleared: bool,
    mipmaps: bool,
}

#[derive(Serialize)]
struct FallbackRow {
    program: &'static str,
    /// The fallback program, or `None` for the built-in program.
    uses: Option<&'static str>,
}

#[derive(Serialize)]
struct OptionRow<'a> {
    name: &'a str,
    value: &'a str,
    default: &'a str,
    /// Empty for a boolean option.
    values: &'a [String],
}

pub fn run_command(arguments: Arguments) -> Result<()> {
    let request = arguments.pack.to_request();
    let (files, scene) = request.open()?;
    let pack = request.load_pack(files, &scene, &DriverInfo::default())?;
    let configured = request.configure(&pack)?;
    let plan = Plan::new(&configured, scene.dimension, &list_scene_objects(&scene))?;
    output::print_diagnostics(&plan.diagnostics);
    let summary = Summary::new(&configured, &plan, scene.dimension);
    match arguments.format {
        OutputFormat::Json => output::print_json(&summary),
        OutputFormat::Human => output::print_result(&summary.to_text()),
    }
}

impl<'a> Summary<'a> {
    fn new(configured: &'a ConfiguredPack<'_>, plan: &'a Plan, dimension: Dimension) -> Self {
        let pack = configured.pack;
        let create_option_row = |(name, option): (&'a str, &'a PackOption)| OptionRow {
            name,
            value: pack.options.get_value(&configured.values, name).unwrap_or_default(),
            default: &option.default,
            values: &option.values,
        };
        Self {
            dimension,
            directory: &pack.get_program_directory(dimension).path,
            passes: list_pass_rows(&plan.setup_passes).chain(list_pass_rows(&plan.passes)).collect(),
            buffers: list_buffer_rows(plan),
            fallbacks: list_fallback_rows(plan),
            profile: configured.profile,
            profiles: pack.profiles.keys().map(String::as_str).collect(),
            options: pack.options.iter().map(create_option_row).collect(),
        }
    }

    fn to_text(&self) -> String {
        let mut text = format!("The {} uses shaders/{}\n", self.dimension, output::sanitize_text(self.directory));
        let pass_rows = self.passes.iter().map(|pass| {
            let description = [("draws", &pass.draws), ("reads", &pass.reads), ("writes", &pass.writes)]
                .into_iter()
                .filter(|(_, names)| !names.is_empty())
                .map(|(label, names)| format!("{label} {}", names.join(" ")))
                .join("; ");
            vec![pass.name.clone(), description]
        });
        write_table(&mut text, "Passes", pass_rows);
        let buffer_rows = self.buffers.iter().map(|buffer| {
            let clear_mode = if buffer.cleared { "cleared" } else { "kept" };
            let mipmaps = if buffer.mipmaps { ", mipmaps" } else { "" };
            vec![buffer.name.clone(), buffer.format.clone(), buffer.size.clone(), format!("{clear_mode}{mipmaps}")]
        });
        write_table(&mut text, "Buffers", buffer_rows);
        let fallback_rows = self
            .fallbacks
            .iter()
            .map(|fallback| vec![fallback.program.to_owned(), fallback.uses.unwrap_or("built-in").to_owned()]);
        write_table(&mut text, "Fallbacks", fallback_rows);
        let profile_rows = self
            .profiles
            .iter()
            .map(|name| vec![(*name).to_owned(), if self.profile == Some(name) { "current" } else { "" }.to_owned()]);
        write_table(&mut text, "Profiles", profile_rows);
        let option_rows = self.options.iter().map(|OptionRow { name, value, default, values }| {
            let default_note = if value == default { String::new() } else { format!(" (default {default})") };
            let values = if values.is_empty() { "true false".to_owned() } else { values.join(" ") };
            vec![(*name).to_owned(), format!("{value}{default_note}"), format!("[{values}]")]
        });
        write_table(&mut text, "Options", option_rows);
        text
    }
}

fn list_pass_rows(passes: &[Pass]) -> impl Iterator<Item = PassRow> {
    let list_names = |keys: Vec<TextureKey>| keys.into_iter().map(TextureKey::to_base_name).dedup().collect();
    let get_class_name =
        |pass: &Pass| if let PassKind::Geometry(_, class, _) = pass.kind { Some(class.to_string()) } else { None };
    PassGroup::group_passes(passes).into_iter().map(move |group| PassRow {
        name: group.id.name,
        draws: passes[group.pass_indices].iter().filter_map(get_class_name).collect(),
        reads: list_names(group.input_textures),
        writes: list_names(group.output_textures),
    })
}

/// Returns one row for each texture and storage buffer. The main and alt textures of a buffer share a row.
fn list_buffer_rows(plan: &Plan) -> Vec<BufferRow> {
    let is_cleared = |key| {
        plan.iter_all_passes()
            .any(|pass| matches!(pass.kind, PassKind::Clear(_)) && pass.kind.list_output_textures().contains(key))
    };
    let textures = plan.textures.iter().filter(|(key, _)| match key {
        TextureKey::Buffer(buffer, PingPongSlot::Alt) => {
            !plan.textures.contains_key(&TextureKey::Buffer(*buffer, PingPongSlot::Main))
        }
        _ => true,
    });
    let texture_rows = textures.map(|(key, texture)| BufferRow {
        name: key.to_base_name(),
        format: texture.format.to_string(),
        size: match &texture.content {
            InitialContent::Png(path) => format!("that of {path}"),
            _ => texture.size.to_string(),
        },
        cleared: is_cleared(key),
        mipmaps: texture.has_mipmaps,
    });
    let storage_rows = plan.storage_buffers.iter().map(|(binding, storage)| BufferRow {
        name: format!("bufferObject.{binding}"),
        format: format!("{} bytes", storage.element_size),
        size: storage.dimensions.to_string(),
        cleared: false,
        mipmaps: false,
    });
    texture_rows.chain(storage_rows).collect()
}

/// Returns one row for each geometry program that `plan` lacks.
fn list_fallback_rows(plan: &Plan) -> Vec<FallbackRow> {
    let has_program =
        |name: &&str| plan.programs.iter().any(|program| program.files.name == *name && !program.files.is_compute());
    let missing_names = GEOMETRY_PROGRAMS.iter().map(|program| program.name).filter(|name| !has_program(name));
    missing_names.map(|program| FallbackRow { program, uses: iter_fallback_chain(program).find(has_program) }).collect()
}

/// Appends `title` and the aligned `rows` to `text`. Appends nothing if there are no rows.
fn write_table(text: &mut String, title: &str, rows: impl Iterator<Item = Vec<String>>) {
    let rows: Vec<_> = rows.collect();
    let Some(first_row) = rows.first() else { return };
    let measure_column = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..first_row.len()).map(|column| measure_column(column).min(MAX_COLUMN_WIDTH)).collect();
    let _ = writeln!(text, "\n{title}");
    for row in &rows {
        let line: String = row.iter().zip(&widths).map(|(cell, &width)| format!("  {cell:width$}")).collect();
        let _ = writeln!(text, "{}", output::sanitize_text(line.trim_end()));
    }
}
