//! The layout of a pack's option screens: [`Menu::from_properties`].

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;

use super::{Options, Properties};

pub struct Menu {
    main_screen: Vec<MenuItem>,
    screens: BTreeMap<String, Vec<MenuItem>>,
    /// The options that no screen lists by name, sorted.
    unlisted_options: Vec<String>,
    sliders: BTreeSet<String>,
}

/// A row of a screen. The game's columns and `<empty>` spacers are not represented.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum MenuItem {
    Option(String),
    /// A link to the screen with this name.
    Link(String),
    Profile,
    /// `*`, which expands to [`Menu::unlisted_options`].
    Wildcard,
}

impl Menu {
    /// Parses the screens and sliders, omitting unknown option and screen names. If there is no `screen` key, the main
    /// screen has every option.
    pub fn from_properties(properties: &Properties, options: &Options) -> Self {
        let parse_item = |token: &str| match token.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            Some(name) => properties.get(&format!("screen.{name}")).is_some().then(|| MenuItem::Link(name.to_owned())),
            None if token == "<profile>" => Some(MenuItem::Profile),
            None if token == "*" => Some(MenuItem::Wildcard),
            None => options.get(token).is_some().then(|| MenuItem::Option(token.to_owned())),
        };
        let parse_screen =
            |text: &str| Vec::from_iter(text.split_whitespace().filter_map(parse_item).collect::<IndexSet<_>>());
        let main_screen = properties.get("screen").map(|entry| parse_screen(entry.value));
        let screens: BTreeMap<_, _> = properties
            .iter_with_prefix("screen.")
            .map(|(name, entry)| (name.to_owned(), parse_screen(entry.value)))
            .collect();

        let listed_items: IndexSet<_> = match &main_screen {
            Some(main_screen) => screens.values().chain([main_screen]).flatten().collect(),
            None => IndexSet::new(),
        };
        let names = options.iter().map(|(name, _)| name.to_owned());
        let unlisted_options = names.filter(|name| !listed_items.contains(&MenuItem::Option(name.clone()))).collect();
        let slider_list = properties.get("sliders").map_or("", |entry| entry.value);
        let sliders = slider_list.split_whitespace().map(str::to_owned).collect();
        let main_screen = main_screen.unwrap_or(vec![MenuItem::Profile, MenuItem::Wildcard]);
        Self { main_screen, screens, unlisted_options, sliders }
    }

    /// Returns the screen called `name`, or the main screen if `name` is `None` or unknown.
    pub fn get_screen(&self, name: Option<&str>) -> &[MenuItem] {
        name.and_then(|name| self.screens.get(name)).unwrap_or(&self.main_screen)
    }

    pub fn unlisted_options(&self) -> &[String] {
        &self.unlisted_options
    }

    /// Returns whether no screen shows `option`, either by name or through `*`.
    pub fn is_hidden(&self, option: &str) -> bool {
        let has_wildcard =
            self.screens.values().chain([&self.main_screen]).any(|items| items.contains(&MenuItem::Wildcard));
        !has_wildcard && self.unlisted_options.binary_search_by(|name| name.as_str().cmp(option)).is_ok()
    }

    pub fn is_slider(&self, option: &str) -> bool {
        self.sliders.contains(option)
    }
}

#[cfg(test)]
pub(super) mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::base::testing::create_seeded_config;
    use crate::base::vfs::FileTree;
    use crate::pack::{Environment, Pack};

    /// Creates a pack with the options `BLOOM`, `FOG` and `STEPS`, and with `text` at `path`, relative to `shaders`.
    pub fn create_pack_with_file(path: &str, text: &str) -> Pack {
        let shader =
            "#define BLOOM\n#ifdef BLOOM\n#endif\n#define FOG 1.0 // Haze [0.5 1.0]\n#define STEPS 4 // [4 8]\n";
        let files = FileTree::in_memory([("shaders/final.fsh".to_owned(), shader), (format!("shaders/{path}"), text)]);
        Pack::load(files, Environment::default(), &[]).unwrap()
    }

    fn parse_menu(properties: &str) -> Menu {
        let pack = create_pack_with_file("shaders.properties", properties);
        Menu::from_properties(&pack.raw_properties, &pack.options)
    }

    #[test]
    fn screens_preserve_order_and_omit_unknown_names() {
        let menu =
            parse_menu("screen = STEPS <empty> [SKY] [GONE] GONE <profile> STEPS\nscreen.SKY = FOG *\nsliders = FOG");
        assert_eq!(
            menu.get_screen(None),
            [MenuItem::Option("STEPS".into()), MenuItem::Link("SKY".into()), MenuItem::Profile]
        );
        assert_eq!(menu.get_screen(Some("SKY")), [MenuItem::Option("FOG".into()), MenuItem::Wildcard]);
        assert_eq!(menu.get_screen(Some("GONE")), menu.get_screen(None));
        assert_eq!(menu.unlisted_options(), ["BLOOM"]);
        assert!(menu.is_slider("FOG") && !menu.is_slider("STEPS"));
    }

    #[test]
    fn default_main_screen_shows_every_option() {
        let menu = parse_menu("screen.SKY = FOG");
        assert_eq!(menu.get_screen(None), [MenuItem::Profile, MenuItem::Wildcard]);
        assert_eq!(menu.unlisted_options(), ["BLOOM", "FOG", "STEPS"]);
    }

    proptest! {
        #![proptest_config(create_seeded_config())]

        #[test]
        fn each_option_is_either_listed_or_unlisted(tokens in "((FOG|STEPS|\\[|\\]|\\*|<empty>|é)[ \t]?){0,12}") {
            let menu = parse_menu(&format!("screen = {tokens}"));
            for name in ["BLOOM", "FOG", "STEPS"].map(str::to_owned) {
                prop_assert_ne!(menu.unlisted_options().contains(&name), menu.get_screen(None).contains(&MenuItem::Option(name)));
            }
        }
    }
}
