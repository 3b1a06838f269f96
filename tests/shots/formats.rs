//! Tests of `--format github`, `sarif` and `junit`.

use quick_xml::Reader;
use quick_xml::events::Event;
use serde_json::json;
use tempfile::TempDir;

use crate::{assert_contains_all, assert_exit_code, create_pack, run_json};

const SHOTS: &str = "[[shot]]\nname = 'a'\n[[shot]]\nname = 'b'\n";
const INVALID_LINE: &str = "float f = oops; // 100%0A <b>&\"]]> \u{1b}\u{ffff} ##[error]x";

/// Creates a pack with one error, in a file whose name and text need escaping in every format.
fn create_special_character_pack() -> TempDir {
    let shader = "#version 330 compatibility\n#include \"/a, 100% é&.glsl\"\nvoid main() { gl_FragColor = vec4(f); }";
    create_pack(SHOTS, &[("shaders/final.fsh", shader), ("shaders/a, 100% é&.glsl", &format!("\n{INVALID_LINE}"))])
}

#[test]
fn github_format_prints_one_escaped_line_with_a_relative_path() {
    let directory = create_special_character_pack();
    for (working_directory, command_line, pack_prefix) in
        [("", "check pack/shaders", "pack/"), ("pack", "check .", ""), ("", "test .", "pack/")]
    {
        let run =
            assert_exit_code(1, directory.path().join(working_directory), &format!("{command_line} --format github"));
        let expected_prefix =
            format!("::error file={pack_prefix}shaders/a%2C 100%25 é&.glsl,line=2,title=shadebox compile::");
        let lines: Vec<_> = run.stdout.lines().chain(run.stderr.lines()).filter(|line| line.contains("oops")).collect();
        assert!(lines.len() == 1 && lines[0].starts_with(&expected_prefix), "{}{}", run.stdout, run.stderr);
        assert_contains_all(lines[0], &["100%250A", "%0A", "## [error]"]);
    }
}

#[test]
fn sarif_has_rules_uris_and_the_include_chain() {
    let directory = create_special_character_pack();
    for command in ["check", "test"] {
        let run = &run_json(1, &directory, &format!("{command} pack --format sarif"))["runs"][0];
        let [result] = &run["results"].as_array().unwrap()[..] else { panic!("{run}") };
        assert_eq!([&run["tool"]["driver"]["rules"][0]["id"], &result["ruleId"]], ["compile"; 2]);
        assert_eq!(
            result["locations"][0]["physicalLocation"],
            json!({"artifactLocation": {"uri": "pack/shaders/a%2C%20100%25%20%C3%A9%26.glsl"},
                "region": {"startLine": 2, "snippet": {"text": INVALID_LINE}}})
        );
        assert_eq!(
            result["relatedLocations"][0]["physicalLocation"]["artifactLocation"]["uri"],
            "pack/shaders/final.fsh"
        );
    }
}

#[test]
fn junit_has_a_case_for_each_error_or_shot() {
    let invalid_pack = create_special_character_pack();
    let valid_pack = create_pack(SHOTS, &[]);
    assert_exit_code(0, &valid_pack, "test pack a --update");
    for (directory, command, case_count, failure_count) in [
        (&invalid_pack, "check", 1, 1),
        (&invalid_pack, "test", 2, 2),
        (&valid_pack, "check", 1, 0),
        (&valid_pack, "test", 2, 1),
    ] {
        let xml = assert_exit_code(failure_count.min(1), directory, &format!("{command} pack --format junit")).stdout;
        assert_contains_all(&xml, &[&format!(r#"tests="{case_count}" failures="{failure_count}""#)]);
        assert!(!xml.contains(['\u{1b}', '\u{ffff}']) && !xml.contains("]]>"), "{xml}");
        let mut reader = Reader::from_str(&xml);
        let mut names = Vec::new();
        loop {
            match reader.read_event().unwrap() {
                Event::Start(element) | Event::Empty(element) => names.push(element.name().as_ref().to_owned()),
                Event::Eof => break,
                _ => {}
            }
        }
        let count_elements = |expected: &str| names.iter().filter(|name| *name == expected).count() as i32;
        assert_eq!(["testcase", "failure", "b"].map(count_elements), [case_count, failure_count, 0], "{xml}");
    }
}

#[cfg(unix)]
#[test]
fn no_format_prints_control_characters_or_logging_commands_from_file_names() {
    const NAME: &str = "a\u{1b}[31m\u{7}\u{7f}\u{9b}##[error].glsl";
    let shader = format!("#version 330 compatibility\n#include \"/{NAME}\"\nvoid main() {{ gl_FragColor = vec4(f); }}");
    let directory =
        create_pack(SHOTS, &[("shaders/final.fsh", &shader), (&format!("shaders/{NAME}"), "float f = oops;")]);
    std::fs::rename(directory.path().join("pack"), directory.path().join("pack\u{1b}\r")).unwrap();
    for format in ["human", "json", "github", "sarif", "junit"] {
        for command in ["check", "test -o report\u{1b}\n::error::"] {
            let run = assert_exit_code(1, &directory, &format!("{command} pack\u{1b}\r --format {format}"));
            let output = run.stdout + &run.stderr;
            assert_contains_all(&output, &["31m"]);
            assert!(!output.contains(|character: char| character.is_control() && character != '\n'), "{output:?}");
            assert!(!output.contains("##[") && !output.contains("\n::error::"), "{output:?}");
        }
    }
    let report = run_json(1, &directory, "check pack\u{1b}\r --format json");
    assert_eq!(report["diagnostics"][0]["file"], format!("shaders/{NAME}"));
}
