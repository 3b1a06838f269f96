//! A pack's `shadebox.toml`: its shots, and the lints that it allows or denies.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Display;
use std::num::NonZeroU32;
use std::str::FromStr;

use glam::UVec2;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use toml::{Spanned, Value};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::base::bounded::Fraction;
use crate::base::diagnostic::{Error, LintLevels, Place, Result};
use crate::base::image::parse_size;
use crate::base::toml_file::TomlFile;
use crate::base::vfs::{FileError, FileTree};
use crate::minecraft::{Camera, Dimension, Loader, MAX_RENDER_DISTANCE};

/// The name of the manifest file, which is a sibling of `shaders`.
pub const MANIFEST_FILE: &str = "shadebox.toml";
/// The supported version of the file format.
const VERSION: u32 = 1;
const MAX_SHOT_COUNT: usize = 1000;
/// The maximum total size of the shots as JSON. Each shot copies the defaults, so a small file can expand greatly.
const MAX_TOTAL_SHOT_BYTES: usize = 16 << 20;
/// The maximum length of a shot's name, chosen so that the name and its suffixes are a valid file name on any system.
const MAX_NAME_BYTES: usize = 200;

// Stored reference images depend on these defaults, so changing one requires a new format version.
const DEFAULT_SIZE: UVec2 = UVec2::new(480, 270);
const DEFAULT_DISTANCE: u32 = 8;
const DEFAULT_TOLERANCE: f64 = 0.003;

#[derive(Debug, Default)]
pub struct Manifest {
    pub shots: Vec<Shot>,
    pub lint_levels: LintLevels,
}

/// A value that can only be validated against the pack, with its source location for error messages.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Located<T> {
    pub value: T,
    pub location: Place,
}

/// An image test: an image to render and compare with its reference.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shot {
    /// The name, which is valid as a file name.
    pub name: Located<String>,
    /// A built-in scene's name, or else a path in the pack.
    pub scene: Option<Located<String>>,
    pub dimension: Option<Dimension>,
    pub camera: Option<Camera>,
    pub time: Option<u64>,
    pub rain: Option<f32>,
    pub distance: u32,
    pub loader: Loader,
    pub profile: Option<Located<String>>,
    pub options: BTreeMap<String, Located<String>>,
    pub size: UVec2,
    pub frames: Option<NonZeroU32>,
    pub buffer: Option<Located<String>>,
    pub after: Option<Located<String>>,
    pub tolerance: f64,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ManifestFile {
    #[serde(rename = "version")]
    _version: IgnoredAny,
    lints: LintsTable,
    defaults: ShotTable,
    shot: Vec<Spanned<ShotTable>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a [lints] table")]
struct LintsTable {
    allow: Vec<Spanned<String>>,
    deny: Vec<Spanned<String>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table of a shot's keys")]
struct ShotTable {
    name: Option<Spanned<String>>,
    scene: Option<Spanned<String>>,
    dimension: Option<Dimension>,
    camera: Option<Spanned<Numbers>>,
    time: Option<u64>,
    rain: Option<Fraction>,
    distance: Option<Spanned<u32>>,
    loader: Option<Loader>,
    profile: Option<Spanned<String>>,
    options: BTreeMap<String, Spanned<Value>>,
    size: Option<Spanned<Numbers>>,
    frames: Option<NonZeroU32>,
    buffer: Option<Spanned<String>>,
    after: Option<Spanned<String>>,
    tolerance: Option<Fraction>,
}

/// A list of numbers, either as a string in command-line syntax or as an array.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string, or an array of numbers")]
enum Numbers {
    Text(String),
    Array(Vec<f64>),
}

impl Manifest {
    /// Reads `shadebox.toml` from `files`. Returns an empty manifest if the file is missing.
    pub fn read(files: &FileTree) -> Result<Self> {
        let source = match TomlFile::from_pack(files, MANIFEST_FILE) {
            Ok(source) => source,
            Err(FileError::Missing) => return Ok(Self::default()),
            Err(cause) => return Err(Error::input(format!("cannot read `{MANIFEST_FILE}`: {cause}"))),
        };
        let file: ManifestFile = source.parse("file", VERSION)?;
        if let Some(name) = &file.defaults.name {
            return Err(source.create_error(name.span(), "`name` belongs in a [[shot]], not in [defaults]"));
        }
        if let Some(table) = file.shot.get(MAX_SHOT_COUNT) {
            return Err(
                source.create_error(table.span(), format!("the shot count exceeds the limit of {MAX_SHOT_COUNT}"))
            );
        }
        let mut shots = Vec::new();
        let mut normalized_names = HashSet::new();
        let mut total_bytes = 0;
        for table in &file.shot {
            let Some(name) = &table.get_ref().name else {
                return Err(source.create_error(table.span(), "this shot needs a `name`"));
            };
            let text = name.get_ref();
            if !is_valid_shot_name(text) {
                let message = format!(
                    "a shot's `name` is used as a file name, so it must consist of letters, digits, spaces, `-` and \
                     `_`, and be at most {MAX_NAME_BYTES} bytes long"
                );
                return Err(source.create_error(name.span(), message));
            }
            // Some file systems ignore case and Unicode normalization.
            if !normalized_names.insert(text.to_lowercase().nfc().collect::<String>()) {
                return Err(source.create_error(name.span(), format!("there is already a shot named `{text}`")));
            }
            let shot = table.get_ref().resolve_shot(attach_location(name, &source), &file.defaults, &source)?;
            total_bytes += serde_json::to_vec(&shot).map_or(0, |json| json.len());
            if total_bytes > MAX_TOTAL_SHOT_BYTES {
                let limit_mib = MAX_TOTAL_SHOT_BYTES >> 20;
                let message = format!("with `[defaults]` applied, the shots exceed the limit of {limit_mib} MiB");
                return Err(source.create_error(table.span(), message));
            }
            shots.push(shot);
        }
        let LintsTable { allow, deny } = &file.lints;
        let lint_levels =
            LintLevels { allowed: parse_lint_names(allow, &source)?, denied: parse_lint_names(deny, &source)? };
        Ok(Self { shots, lint_levels })
    }
}

fn is_valid_shot_name(name: &str) -> bool {
    let is_allowed =
        |character: char| character.is_alphanumeric() || is_combining_mark(character) || " -_".contains(character);
    !name.trim().is_empty() && name.len() <= MAX_NAME_BYTES && name.chars().all(is_allowed)
}

fn parse_lint_names<T: FromStr<Err: Display>>(names: &[Spanned<String>], source: &TomlFile) -> Result<Vec<T>> {
    names.iter().map(|name| name.get_ref().parse().map_err(|cause| source.create_error(name.span(), cause))).collect()
}

impl ShotTable {
    /// Validates the table, and fills in its missing keys from `defaults`.
    fn resolve_shot(&self, name: Located<String>, defaults: &Self, source: &TomlFile) -> Result<Shot> {
        let get_string = |get_field: fn(&Self) -> &Option<Spanned<String>>| {
            get_field(self).as_ref().or(get_field(defaults).as_ref())
        };
        let buffer = get_string(|table| &table.buffer);
        let after = get_string(|table| &table.after);
        if let Some(after) = after
            && buffer.is_none()
        {
            return Err(source.create_error(after.span(), "`after` needs a `buffer`"));
        }
        let distance = self.distance.as_ref().or(defaults.distance.as_ref());
        if let Some(distance) = distance
            && !(1..=MAX_RENDER_DISTANCE).contains(distance.get_ref())
        {
            let message =
                format!("`distance` must be from 1 to {MAX_RENDER_DISTANCE} chunks, found {}", distance.get_ref());
            return Err(source.create_error(distance.span(), message));
        }
        let camera = self.camera.as_ref().or(defaults.camera.as_ref());
        let size = self.size.as_ref().or(defaults.size.as_ref());
        let options = defaults.options.iter().chain(&self.options);
        let options = options.map(|(name, value)| Ok((name.clone(), parse_option_value(value, source)?)));
        Ok(Shot {
            name,
            scene: get_string(|table| &table.scene).map(|scene| attach_location(scene, source)),
            dimension: self.dimension.or(defaults.dimension),
            camera: camera.map(|camera| parse_numbers(camera, ",", str::parse, source)).transpose()?,
            time: self.time.or(defaults.time),
            rain: self.rain.or(defaults.rain).map(Fraction::to_f32),
            distance: distance.map_or(DEFAULT_DISTANCE, |distance| *distance.get_ref()),
            loader: self.loader.or(defaults.loader).unwrap_or_default(),
            profile: get_string(|table| &table.profile).map(|profile| attach_location(profile, source)),
            options: options.collect::<Result<_>>()?,
            size: size.map_or(Ok(DEFAULT_SIZE), |size| parse_numbers(size, "x", parse_size, source))?,
            frames: self.frames.or(defaults.frames),
            buffer: buffer.map(|buffer| attach_location(buffer, source)),
            after: after.map(|after| attach_location(after, source)),
            tolerance: self.tolerance.or(defaults.tolerance).map_or(DEFAULT_TOLERANCE, |tolerance| tolerance.0),
        })
    }
}

fn attach_location(text: &Spanned<String>, source: &TomlFile) -> Located<String> {
    Located { value: text.get_ref().clone(), location: source.get_location(text.span()) }
}

/// Parses `numbers` with the command-line `parser`. An array is first joined with `separator`.
fn parse_numbers<T, E: Display>(
    numbers: &Spanned<Numbers>,
    separator: &str,
    parser: impl Fn(&str) -> Result<T, E>,
    source: &TomlFile,
) -> Result<T> {
    let parsed = match numbers.get_ref() {
        Numbers::Text(text) => parser(text),
        Numbers::Array(array) => parser(&array.iter().map(f64::to_string).collect::<Vec<_>>().join(separator)),
    };
    parsed.map_err(|cause| source.create_error(numbers.span(), cause))
}

/// Converts `value` to a string. A number keeps its source text, because `1.0`, `1.00` and `1` are distinct values.
fn parse_option_value(value: &Spanned<Value>, source: &TomlFile) -> Result<Located<String>> {
    let text = match value.get_ref() {
        Value::String(text) => text,
        Value::Boolean(_) | Value::Integer(_) | Value::Float(_) => source.get_source_text(value.span()),
        _ => return Err(source.create_error(value.span(), "an option value must be a boolean, a number or a string")),
    };
    Ok(Located { value: text.to_owned(), location: source.get_location(value.span()) })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::base::diagnostic::Code;

    const EXAMPLE: &str = r#"version = 1
[lints]
allow = ["unset-uniform",
  "encoding"]
[defaults]
size = "64x32"
time = 100
options = { FOG = 1.50, BLOOM = true }
[[shot]]
name = "noon"
[[shot]]
name = "Ночь 2"
scene = "scenes/night.toml"
size = [8, 4]
camera = [0, 70.5, 4, 180, -15]
options.BLOOM = false
options.MODE = "FAST"
tolerance = 0
"#;

    fn read_manifest(text: impl Into<Vec<u8>>) -> Result<Manifest> {
        Manifest::read(&FileTree::in_memory([(MANIFEST_FILE, text)]))
    }

    #[test]
    fn shot_keys_override_defaults_and_numbers_keep_their_source_text() {
        let Manifest { shots, lint_levels } = read_manifest(EXAMPLE).unwrap();
        assert_eq!(lint_levels.allowed, [Code::UnsetUniform, Code::Encoding]);
        let [noon, night] = &shots[..] else { panic!("{shots:?}") };
        assert_eq!((noon.size, noon.time, noon.tolerance), (UVec2::new(64, 32), Some(100), DEFAULT_TOLERANCE));
        assert_eq!((night.size, night.time, night.tolerance), (UVec2::new(8, 4), Some(100), 0.0));
        assert_eq!(night.camera, "0,70.5,4,180,-15".parse().ok());
        let options: Vec<_> =
            night.options.values().map(|option| (option.value.as_str(), option.location.line)).collect();
        assert_eq!(options, [("false", 16), ("1.50", 8), ("FAST", 17)]);
    }

    #[test]
    fn missing_file_is_empty_and_line_endings_are_normalized() {
        assert!(Manifest::read(&FileTree::in_memory([("other", "")])).unwrap().shots.is_empty());
        let crlf_text = format!("\u{feff}{}", EXAMPLE.replace('\n', "\r\n"));
        assert_eq!(read_manifest(crlf_text).unwrap().shots, read_manifest(EXAMPLE).unwrap().shots);
    }

    #[test]
    fn errors_are_reported_at_their_line() {
        for (text, line, expected_message) in [
            ("new_key = 1\nversion = 2", 2, "version 2, but only version 1 is supported; a newer shadebox"),
            ("[[shots]]", 1, "did you mean `shot`?"),
            ("[lints]\nalow = []", 2, "did you mean `allow`?"),
            ("[lints]\nallow = ['encoding',\n'nope']", 3, "`nope`"),
            ("[defaults]\nname = 'a'", 2, "belongs in a [[shot]]"),
            ("\n[[shot]]\ntime = 1", 2, "needs a `name`"),
            ("[[shot]]\nname = '../a'", 2, "used as a file name"),
            ("[[shot]]\nname = 'a'\n[[shot]]\nname = 'A'", 4, "already a shot named `A`"),
            ("[[shot]]\nname = '\u{e9}'\n[[shot]]\nname = 'e\u{301}'", 4, "already a shot named"),
            ("[lints]\ndeny = ['warnings',\n'nope']", 3, "`nope`"),
            ("[[shot]]\nname = 'a'\ntolerence = 1", 3, "did you mean `tolerance`?"),
            ("[[shot]]\nname = 'a'\ntolerance = nan", 3, "from 0 to 1"),
            ("[[shot]]\nname = 'a'\nsize = [0, 1]", 3, "WIDTHxHEIGHT"),
            ("[[shot]]\nname = 'a'\ncamera = '1,2'", 3, "five numbers"),
            ("[[shot]]\nname = 'a'\ndistance = 99", 3, "from 1 to 32"),
            ("[[shot]]\nname = 'a'\nafter = 'final'", 3, "needs a `buffer`"),
            ("[[shot]]\nname = 'a'\noptions.A = [1]", 3, "an option value must be"),
            ("[[shot]]\nname = 'a'\noptions.A.B = 1", 3, "an option value must be"),
        ] {
            let error = read_manifest(text).unwrap_err().to_string();
            assert!(error.starts_with(&format!("shadebox.toml:{line}: ")), "{text}: {error}");
            assert!(error.contains(expected_message), "{text}: {error}");
        }
    }

    #[test]
    fn total_size_of_expanded_defaults_is_limited() {
        let shots: String = (0..MAX_SHOT_COUNT).map(|name| format!("[[shot]]\nname = '{name}'\n")).collect();
        assert_eq!(read_manifest(&*shots).unwrap().shots.len(), MAX_SHOT_COUNT);
        let error = read_manifest(format!("defaults.profile = '{}'\n{shots}", "a".repeat(1 << 20))).unwrap_err();
        assert!(error.to_string().contains("limit of 16 MiB"), "{error}");
    }

    proptest! {
        #![proptest_config(crate::base::testing::create_seeded_config())]

        #[test]
        fn corrupt_file_is_parsed_or_rejected_with_a_location(
            offset in 0..EXAMPLE.len(),
            removed_count in 0..9usize,
            inserted_bytes: Vec<u8>,
        ) {
            let mut bytes = EXAMPLE.as_bytes().to_vec();
            bytes.splice(offset..EXAMPLE.len().min(offset + removed_count), inserted_bytes.into_iter().take(2));
            if let Err(error) = read_manifest(bytes) {
                prop_assert!(matches!(error, Error::Input(diagnostic) if diagnostic.place.is_some()));
            }
        }
    }
}
