//! The game's settings file, `<pack>.txt`: [`load_settings`] and [`save_settings`].

mod value;

use std::collections::HashMap;
use std::path::Path;

use self::value::interpret_value;
use super::{OptionValues, Options, Properties};
use crate::base::diagnostic::{Diagnostic, Error, MAX_DIAGNOSTICS_PER_CHECK, Place, Result};
use crate::base::vfs::{self, FileError};

/// Returns the text of the file at `path`, or an empty string if it is missing.
fn read_settings(path: &Path) -> Result<String> {
    match vfs::read_file(path) {
        Ok(bytes) => Ok(vfs::decode_text(&bytes)),
        Err(FileError::Missing) => Ok(String::new()),
        Err(cause) => Err(Error::input(format!("cannot read `{}`: {cause}", path.display()))),
    }
}

/// Splits `text` into entries, comments and blank lines, each with its first line number and its continuation lines.
fn split_logical_lines(text: &str) -> Vec<(u32, String)> {
    let is_continued =
        |line: &str| !line.starts_with(['#', '!']) && (line.len() - line.trim_end_matches('\\').len()) % 2 == 1;
    let lines: Vec<_> = (1..).zip(text.lines()).collect();
    let groups = lines.chunk_by(|(_, line), _| is_continued(line.trim()));
    groups.map(|group| (group[0].0, group.iter().flat_map(|(_, line)| [line, "\n"]).collect())).collect()
}

/// Returns the option values in the file at `path`, and a warning for each entry that is not applied as written.
///
/// Fails if the value of a non-boolean option cannot be interpreted, since Iris would not use the default in that case.
pub(super) fn load_settings(path: &Path, options: &Options) -> Result<(OptionValues, Vec<Diagnostic>)> {
    let mut values = OptionValues::new();
    let mut warnings = Vec::new();
    let mut applied_entries = HashMap::new();
    for (line, text) in split_logical_lines(&read_settings(path)?) {
        let properties = Properties::parse_raw("", &text);
        let Some(entry) = properties.iter().next() else { continue };
        let name = entry.key;
        let location = Place::new(path.display().to_string(), line, text.lines().next().unwrap_or(""));
        let Some(option) = options.get(name) else {
            if warnings.len() < MAX_DIAGNOSTICS_PER_CHECK {
                let warning = Diagnostic::warning(format!("the pack has no option `{name}`, so this entry is ignored"));
                warnings
                    .push(warning.with_location(location).with_suggestion(name, options.iter().map(|(name, _)| name)));
            }
            continue;
        };
        let (value, warning) = interpret_value(name, option, entry.value)
            .map_err(|error| error.with_location(location.clone()).into_input_error())?;
        options.set_value(&mut values, name, &value)?;
        if let Some(warning) = warning {
            warnings.push(warning.with_location(location.clone()));
        }
        if let Some((old_value, old_location)) = applied_entries.insert(name.to_owned(), (value.clone(), location))
            && old_value != value
        {
            let message = format!("`{name}` is set again on line {line}, so this entry is ignored");
            warnings.push(Diagnostic::warning(message).with_location(old_location));
        }
    }
    warnings.truncate(MAX_DIAGNOSTICS_PER_CHECK);
    Ok((values, warnings))
}

/// Atomically replaces the entries for `options` in the file at `path` with `values`. Comments and all other entries
/// are preserved.
pub fn save_settings(path: &Path, options: &Options, values: &OptionValues) -> Result<()> {
    let entries = split_logical_lines(&read_settings(path)?).into_iter().map(|(_, text)| text);
    let preserved_lines =
        entries.filter(|text| Properties::parse_raw("", text).iter().all(|entry| options.get(entry.key).is_none()));
    let known_values = values.iter().filter(|(name, _)| options.get(name).is_some());
    // The new lines go first, so that a trailing backslash in the old file cannot make one a continuation line.
    let new_lines = known_values.map(|(name, value)| format!("{name}={}\n", value.replace('\\', r"\\")));
    vfs::write_atomically(path, new_lines.chain(preserved_lines).collect::<String>().as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pack::Choices;
    use crate::pack::menu::tests::create_pack_with_file;

    #[test]
    fn saving_preserves_unknown_entries_and_round_trips() {
        let pack = create_pack_with_file("shaders.properties", "");
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("pack.txt");
        std::fs::write(&path, "#Monday\r\nSTEPS=8\r\nOLD = a \\\r\n  FOG=2\r\nFOG:\\\r\n 1.0\r\nLAST=\\").unwrap();
        let values = OptionValues::from([("BLOOM".into(), "false".into()), ("FOG".into(), "0.5".into())]);
        save_settings(&path, &pack.options, &values).unwrap();
        assert_eq!(read_settings(&path).unwrap(), "BLOOM=false\nFOG=0.5\n#Monday\nOLD = a \\\n  FOG=2\nLAST=\\\n");
        assert_eq!(pack.resolve_values(&Choices { settings_file: Some(path), ..Choices::default() }).unwrap(), values);
    }

    #[test]
    fn saving_creates_a_missing_file_and_fails_on_an_unreadable_one() {
        let pack = create_pack_with_file("shaders.properties", "");
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("pack.txt");
        let values = OptionValues::from([("STEPS".into(), "8".into())]);
        save_settings(&path, &pack.options, &values).unwrap();
        assert_eq!(read_settings(&path).unwrap(), "STEPS=8\n");
        let error = save_settings(directory.path(), &pack.options, &values).unwrap_err();
        assert!(error.to_string().contains("cannot read"), "{error}");
    }
}
