use proptest::prelude::*;

use super::*;
use crate::base::testing::create_seeded_config;
use crate::minecraft::Loader;

fn load_pack(loader: Loader, files: &[(&str, &str)]) -> Result<Pack> {
    let files = FileTree::in_memory(files.iter().map(|(path, text)| (format!("{ROOT}/{path}"), *text)));
    Pack::load(files, Environment { loader, ..Environment::default() }, &[])
}

fn to_pairs(properties: &Properties) -> Vec<(String, String)> {
    properties.iter().map(|entry| (entry.key.to_owned(), entry.value.to_owned())).collect()
}

const OPTIONS_SOURCE: &str = "#define ON // a boolean option\n  //#define OFF\n#define UNTESTED\n\
    #define LEVEL -1.5f // some [0 1] more\n\
    #define NO_LIST 1\n//#define HIDDEN 1 // [1 2]\n#define SPLIT 1 // [1 2]\n#define SPLIT 2 // [1 2]\n\
    const int shadowMapResolution = 512; // [512 1024]\nconst float shadowDistance = 8.0;\n\
    const int other = 1; // [1 2]\n#ifdef ON\n#ifndef OFF\n#if defined UNTESTED\n";

#[test]
fn option_discovery_follows_the_rules_of_each_loader() {
    let describe_options = |loader| {
        let pack = load_pack(loader, &[("final.fsh", OPTIONS_SOURCE)]).unwrap();
        let describe_option =
            |(name, option): (&str, &PackOption)| format!("{name}={} {:?}", option.default, option.values);
        pack.options.iter().map(describe_option).collect::<Vec<_>>()
    };
    let mut expected = vec![
        r#"LEVEL=-1.5f ["0", "1", "-1.5f"]"#,
        "OFF=false []",
        "ON=true []",
        r#"shadowMapResolution=512 ["512", "1024"]"#,
    ];
    assert_eq!(describe_options(Loader::Iris), expected);
    let no_break_space_pack =
        load_pack(Loader::Iris, &[("final.fsh", &OPTIONS_SOURCE.replace(' ', "\u{a0}"))]).unwrap();
    assert_eq!(no_break_space_pack.options.iter().count(), expected.len());
    expected.insert(3, r#"shadowDistance=8.0 ["8.0"]"#);
    assert_eq!(describe_options(Loader::Optifine), expected);
}

#[test]
fn option_values_are_applied_by_editing_their_declarations() {
    let pack = load_pack(Loader::Iris, &[("final.fsh", OPTIONS_SOURCE)]).unwrap();
    let values = [("ON", "false"), ("OFF", "true"), ("LEVEL", "7"), ("shadowMapResolution", "1024")];
    let values = values.map(|(name, value)| (name.to_owned(), value.to_owned())).to_vec();
    let configured = pack.configure(pack.resolve_values(&Choices { values, ..Choices::default() }).unwrap());
    let expected = OPTIONS_SOURCE.replace("#define ON", "//#define ON").replace("//#define OFF", "#define OFF");
    assert_eq!(
        configured.sources.get("final.fsh").unwrap().text,
        expected.replace("-1.5f", "7").replace("= 512", "= 1024")
    );
}

#[test]
fn profile_cycle_is_an_error_at_its_line() {
    let properties = "profile.A = profile.B\nprofile.B = ON profile.A";
    let error =
        load_pack(Loader::Iris, &[("final.fsh", OPTIONS_SOURCE), ("shaders.properties", properties)]).err().unwrap();
    assert_eq!(
        error.to_string(),
        "shaders/shaders.properties:2: error[profile-include]: `profile.B` includes `profile.A`, which forms a cycle"
    );
}

#[test]
fn dimension_without_a_directory_uses_world0_only_under_iris() {
    let files = [("final.fsh", ""), ("world0/final.fsh", ""), ("world1/notes.txt", "")];
    let iris = load_pack(Loader::Iris, &files).unwrap();
    let optifine = load_pack(Loader::Optifine, &files).unwrap();
    assert_eq!(iris.get_program_directory(Dimension::Nether).path, "world0/");
    assert_eq!(iris.get_program_directory(Dimension::End).path, "world0/");
    assert_eq!(
        optifine.get_program_directory(Dimension::Nether).programs[0].stages.values().next().unwrap(),
        "final.fsh"
    );
    assert!(optifine.get_program_directory(Dimension::End).programs.is_empty());
}

proptest! {
    #![proptest_config(create_seeded_config())]

    #[test]
    fn entries_are_parsed_regardless_of_layout(
        entries in prop::collection::btree_map(
            "[a-z]{1,6}\\.[a-z0-9]{1,4}",
            prop::collection::vec("[a-z0-9(),*/+.-]{1,6}", 1..5),
            1..6,
        ),
        key_separator in prop::sample::select(&["=", " = ", ":", "\t", " :\t", "\u{a0}=\u{a0}"][..]),
        word_separator in prop::sample::select(&[" ", " \\\n", " \\  \n\t", " \\\n# note\n", " \\\n\n"][..]),
        entry_separator in prop::sample::select(&["\n", "  \n\n", "\n# a = b\n", "\n! c\n", "\n#if 1\n"][..]),
    ) {
        let text: String = entries
            .iter()
            .map(|(key, words)| format!("{key}{key_separator}{}{entry_separator}", words.join(word_separator)))
            .collect();
        let expected: Vec<_> = entries.into_iter().map(|(key, words)| (key, words.join(" "))).collect();
        prop_assert_eq!(&to_pairs(&Properties::parse_raw("p", &text)), &expected);
        prop_assert_eq!(&to_pairs(&Properties::parse_preprocessed("p", &text, &[], &mut vec![])), &expected);
    }

    #[test]
    fn entry_locations_are_non_blank_lines(
        text in "(#if |#endif|#define |a|=|\\\\|\\\\u|\n| |é|:|!|#|\\(|\\)|\"){0,40}",
    ) {
        for properties in [Properties::parse_raw("p", &text), Properties::parse_preprocessed("p", &text, &[], &mut vec![])] {
            prop_assert!(properties.iter().all(|entry| !entry.get_location().excerpt.trim().is_empty()));
        }
    }
}
