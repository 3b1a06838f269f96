//! Generates `docs/reference.md` and `docs/lints.md` from the tables in `src`, and compares them with the committed
//! files. `UPDATE_REFERENCE=1` rewrites the files.

use std::path::Path;

use itertools::Itertools;
use shadebox::base::diagnostic::{Code, CodeCategory};
use shadebox::gpu_types::{AlphaTest, Format};
use shadebox::minecraft::samplers::SAMPLERS;
use shadebox::minecraft::uniforms::{DRAW_UNIFORMS, FRAME_UNIFORMS};
use shadebox::minecraft::{Feature, GEOMETRY_PROGRAMS, GeometryClass, Loader};
use shadebox::plan::{self, Rule, Support, classes};
use shadebox::{expr, glsl};
use strum::VariantArray;

#[test]
fn the_reference_page_is_up_to_date() {
    assert_up_to_date("docs/reference.md", generate_reference_page());
}

#[test]
fn the_lints_page_is_up_to_date() {
    let sections = [
        ("Errors", CodeCategory::Error),
        ("Warnings of any command", CodeCategory::Warning),
        ("Lints", CodeCategory::Lint),
        ("What shadebox draws and Iris does not", CodeCategory::Portability),
    ];
    let tables = sections.map(|(title, category)| {
        let codes = Code::VARIANTS.iter().filter(|code| code.get_category() == category);
        format_table(
            title,
            ["Code", "Meaning"],
            codes.map(|code| [format_code(&code.to_string()), code.get_description()]),
        )
    });
    assert_up_to_date("docs/lints.md", [LINTS_INTRODUCTION.to_owned()].into_iter().chain(tables).join("\n"));
}

const LINTS_INTRODUCTION: &str = "# Errors, warnings and lints

Each diagnostic about a pack has a stable code. It is printed as `error[compile]`, and is the `code` key in JSON.
`UPDATE_REFERENCE=1 cargo test --test reference` generates this page from the table of codes in the source.

| Severity | Meaning | Exit code of `check` |
|---|---|---|
| Error | The target loader rejects the pack, or a conforming driver rejects a program | 1 |
| Warning | The pack loads, but has a probable mistake or exceeds a limit of some players' hardware | 0 |

Only `check` runs lints, with the option values that it is given. `render` and `view` render as much as they can,
including a pack with the errors in [the last table](#what-shadebox-draws-and-iris-does-not). `--loader optifine` does
not report those errors. Each lint reports at most 200 diagnostics per stage or file.

## Allowing and denying codes

```sh
shadebox check my-pack --allow not-constant --deny unset-uniform
shadebox check my-pack --deny warnings
```

To apply the same levels to every run, put them in the `shadebox.toml` next to `shaders`:

```toml
[lints]
allow = [\"not-constant\"]
deny = [\"unset-uniform\"]
```

| List | Effect |
|---|---|
| `allow` | Suppresses the warnings with that code, or the errors if the code is in the last table. Use it for a pack that targets only NVIDIA's driver or OptiFine. No other error can be allowed. |
| `deny` | Turns the warnings with that code into errors in `check`. `warnings` denies every code that is not allowed, except an `#error` that a sweep reaches. |

The command line overrides the file. Within either, `deny` overrides `allow`. An unknown code is rejected.
";

fn assert_up_to_date(relative_path: &str, expected: String) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(relative_path);
    if std::env::var_os("UPDATE_REFERENCE").is_some() {
        std::fs::write(&path, &expected).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == expected,
        "{relative_path} is out of date: run `UPDATE_REFERENCE=1 cargo test --test reference`"
    );
}

fn generate_reference_page() -> String {
    let program_rows = GEOMETRY_PROGRAMS.iter().map(|program| {
        [format_code(program.name), program.fallback.map_or("built-in".into(), format_code), program.doc.into()]
    });
    let attribute_rows = glsl::ATTRIBUTES
        .iter()
        .map(|attribute| [format_code(attribute.name), attribute.ty.into(), attribute.doc.into()]);
    let frame_uniform_rows = FRAME_UNIFORMS.iter().map(|uniform| {
        let loader = uniform.exclusive_loader.map_or("both".into(), |loader| loader.to_string());
        [format_code(uniform.name), uniform.ty.to_string(), loader, uniform.doc.into()]
    });
    let draw_uniform_rows = DRAW_UNIFORMS
        .iter()
        .filter(|uniform| !uniform.is_internal())
        .map(|uniform| [format_code(uniform.name), uniform.ty.to_string(), uniform.doc.into()]);
    let sampler_rows =
        SAMPLERS.iter().map(|sampler| [format_code(&sampler.names.iter().join(", ")), sampler.doc.into()]);
    let function_rows = expr::FUNCTIONS.iter().map(|function| [format_code(function.signature), function.doc.into()]);
    let color_formats = Format::VARIANTS.iter().filter(|format| !format.is_depth());
    [
        REFERENCE_INTRODUCTION.to_owned(),
        format_table("Geometry programs", ["Program", "Fallback", "Geometry"], program_rows),
        PASSES_SECTION.to_owned(),
        format_table(
            "Geometry classes",
            ["GeometryClass", "Program", "Stage", "Blend", "Alpha test", "Depth write", "Back-face culling"],
            GeometryClass::VARIANTS.iter().map(format_class_row),
        ),
        format_table("Attributes", ["Name", "Type", "Value"], attribute_rows),
        format_table("Per-frame uniforms", ["Name", "Type", "Loader", "Value"], frame_uniform_rows),
        format_table("Per-draw uniforms", ["Name", "Type", "Value"], draw_uniform_rows),
        format_table("Samplers and images", ["Names", "Contents"], sampler_rows),
        format_rule_table("Const directives", "Type", plan::CONST_DIRECTIVES),
        format_rule_table("Comment directives", "Example", plan::COMMENT_DIRECTIVES),
        format_rule_table("Keys of shaders.properties", "Value", plan::KEYS),
        format_table("Functions of custom uniforms", ["Function", "Result"], function_rows),
        format_list("Buffer formats", color_formats),
        format_list("Feature flags", Feature::VARIANTS.iter()),
    ]
    .join("\n")
}

const REFERENCE_INTRODUCTION: &str = "# Reference

This page lists every program, attribute, uniform, directive and key that shadebox recognizes.
`UPDATE_REFERENCE=1 cargo test --test reference` generates it from the tables in the source.

The *Loader* column names the loaders that define the entry. shadebox sets every uniform and reads every key with either
`--loader`. A directive that is marked `optifine` applies only with that loader, as does such a key for back faces or
the beacon. An entry that is marked *ignored* is accepted and has no effect; its row gives the reason. Programs for
Distant Horizons and other mods are not read, and their macros are not defined.
";

const PASSES_SECTION: &str = "## Passes

`setup`, `begin`, `shadowcomp`, `prepare`, `deferred` and `composite` each run first without a suffix and then with the
suffixes 1 to 99; `final` runs once. The compute shaders of a pass, `<pass>.csh` and then `<pass>_a.csh` to `_z.csh`,
run before its draw. `shadow` also has compute shaders, and `setup` has only the one without a letter. Any graphics
program may have a `.gsh`, and a geometry program may have a `.tcs` and a `.tes`.
";

/// Returns the table row of `class`. A cell in which Iris and OptiFine differ contains both values.
fn format_class_row(&class: &GeometryClass) -> [String; 7] {
    let [iris_cells, optifine_cells] = [Loader::Iris, Loader::Optifine].map(|loader| {
        let classes::ClassRules { program, stage, blend, state, .. } = classes::get_class_rules(class, loader);
        let blend = blend.map_or("off".to_owned(), |factors| factors.map(|factor| factor.to_string()).join(" "));
        let alpha_test = if state.alpha_test == AlphaTest::OFF {
            "off".to_owned()
        } else {
            format!("> {}", state.alpha_test.reference)
        };
        let format_boolean = |value: bool| if value { "yes" } else { "no" }.to_owned();
        [
            class.to_string(),
            format_code(program),
            stage.to_string(),
            blend,
            alpha_test,
            format_boolean(state.depth_write),
            format_boolean(state.cull_back_faces),
        ]
    });
    std::array::from_fn(|column| {
        if iris_cells[column] == optifine_cells[column] {
            iris_cells[column].clone()
        } else {
            format!("{} (OptiFine: {})", iris_cells[column], optifine_cells[column])
        }
    })
}

fn format_rule_table(title: &str, value_header: &str, rules: &[Rule]) -> String {
    let format_row = |rule: &Rule| {
        let support = match rule.support {
            Support::Both => "both",
            Support::Iris => "iris",
            Support::Optifine => "optifine",
            Support::Shadebox => "shadebox only",
            Support::Ignored => "*ignored*",
        };
        [format_code(rule.pattern), format_code(rule.value_syntax), support.to_owned(), rule.doc.to_owned()]
    };
    format_table(title, ["Name", value_header, "Loader", "Effect"], rules.iter().map(format_row))
}

fn format_table<const N: usize>(title: &str, headers: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let body: String =
        rows.map(|row| format!("| {} |\n", row.map(|cell| cell.replace('|', "\\|")).join(" | "))).collect();
    format!("## {title}\n\n| {} |\n|{}\n{body}", headers.join(" | "), "---|".repeat(N))
}

fn format_list(title: &str, items: impl Iterator<Item = impl ToString>) -> String {
    format!("## {title}\n\n{}\n", items.map(|item| format_code(&item.to_string())).join(", "))
}

/// Formats `text` as a Markdown code span.
fn format_code(text: &str) -> String {
    format!("`{text}`")
}
