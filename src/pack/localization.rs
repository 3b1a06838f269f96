//! The English labels and tooltips of a pack's options, values, screens and profiles: [`Localization::read`].

use super::{PackOption, Properties, read_optional_file};
use crate::base::diagnostic::Result;
use crate::base::vfs::FileTree;
use crate::glsl::ROOT;

pub struct Localization(Properties);

/// The kind of menu element that a label or tooltip belongs to.
#[derive(Clone, Copy)]
pub enum LabelKind {
    Option,
    Screen,
    Profile,
}

impl LabelKind {
    fn get_key_prefix(self) -> &'static str {
        match self {
            Self::Option => "option",
            Self::Screen => "screen",
            Self::Profile => "profile",
        }
    }
}

impl Localization {
    /// Reads `lang/en_us.lang`, matching the file name case-insensitively. The file is optional.
    pub fn read(files: &FileTree) -> Result<Self> {
        let name = files
            .list_directory(&format!("{ROOT}/lang"))
            .into_iter()
            .find(|name| name.eq_ignore_ascii_case("en_us.lang"));
        let path = format!("lang/{}", name.as_deref().unwrap_or("en_us.lang"));
        Ok(Self(Properties::parse_raw(&path, &read_optional_file(files, &path)?.unwrap_or_default())))
    }

    /// Returns the label for `name`, or `name` itself if the file has no entry.
    pub fn get_label(&self, kind: LabelKind, name: &str) -> String {
        self.get_text(&format!("{}.{name}", kind.get_key_prefix())).unwrap_or_else(|| name.to_owned())
    }

    /// Returns the label for `value` of `option`, with the option's prefix and suffix.
    pub fn format_value(&self, option: &str, value: &str) -> String {
        let [prefix, suffix] =
            ["prefix", "suffix"].map(|affix| self.get_text(&format!("{affix}.{option}")).unwrap_or_default());
        let value = self.get_text(&format!("value.{option}.{value}")).unwrap_or_else(|| value.to_owned());
        format!("{prefix}{value}{suffix}")
    }

    /// Returns the tooltip for `name`, one sentence per element. Falls back to the declaration comment of `option`.
    pub fn get_tooltip(&self, kind: LabelKind, name: &str, option: Option<&PackOption>) -> Vec<String> {
        let prefix = kind.get_key_prefix();
        let text = self
            .get_text(&format!("{prefix}.{name}.comment"))
            .or_else(|| self.get_text(&format!("{prefix}.comment")))
            .or_else(|| Some(option?.comment.clone()))
            .unwrap_or_default();
        text.split_inclusive(". ").map(str::trim).filter(|sentence| !sentence.is_empty()).map(str::to_owned).collect()
    }

    /// Returns the value of `key` without the game's formatting codes, each of which is `§` and one character.
    fn get_text(&self, key: &str) -> Option<String> {
        let mut characters = self.0.get(key)?.value.chars();
        let mut text = String::new();
        while let Some(character) = characters.next() {
            if character == '§' {
                characters.next();
            } else {
                text.push(character);
            }
        }
        Some(text)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::base::testing::create_seeded_config;
    use crate::pack::menu::tests::create_pack_with_file;

    #[test]
    fn labels_values_and_tooltips_are_read() {
        let text = "\u{feff}option.FOG=§bMist§r\r\noption.FOG.comment=Hides 0.5 km. Slow!\r\nvalue.FOG.0.5=Thin\r\n\
            prefix.STEPS=×\r\nsuffix.STEPS=\\u0020rays\r\nscreen.SKY=Heavens\r\nprofile.comment=Presets\r\n";
        let localization = Localization::read(&create_pack_with_file("lang/en_US.lang", text).files).unwrap();
        assert_eq!(localization.get_label(LabelKind::Option, "FOG"), "Mist");
        assert_eq!(localization.get_label(LabelKind::Screen, "SKY"), "Heavens");
        assert_eq!(localization.format_value("FOG", "0.5"), "Thin");
        assert_eq!(localization.format_value("STEPS", "4"), "×4 rays");
        assert_eq!(localization.get_tooltip(LabelKind::Option, "FOG", None), ["Hides 0.5 km.", "Slow!"]);
        assert_eq!(localization.get_tooltip(LabelKind::Profile, "LOW", None), ["Presets"]);
    }

    #[test]
    fn missing_english_file_falls_back_to_source_names_and_comments() {
        let pack = create_pack_with_file("lang/de_de.lang", "option.FOG=Nebel");
        let localization = Localization::read(&pack.files).unwrap();
        assert_eq!(localization.get_label(LabelKind::Option, "FOG"), "FOG");
        assert_eq!(localization.format_value("FOG", "0.5"), "0.5");
        assert_eq!(localization.get_tooltip(LabelKind::Option, "FOG", pack.options.get("FOG")), ["Haze"]);
    }

    proptest! {
        #![proptest_config(create_seeded_config())]

        #[test]
        fn formatting_codes_are_stripped(
            parts in prop::collection::vec(("(§[0-9a-fé§])?", "[a-zé]{0,3}"), 0..6),
            suffix in "§?",
        ) {
            let formatted: String = parts.iter().map(|(code, word)| format!("{code}{word}")).collect();
            let localization = Localization(Properties::parse_raw("", &format!("option.A={formatted}{suffix}")));
            let expected: String = parts.into_iter().map(|(_, word)| word).collect();
            prop_assert_eq!(localization.get_label(LabelKind::Option, "A"), expected);
        }
    }
}
