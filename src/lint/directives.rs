//! Lints for directives that conflict, or that Iris cannot parse.

use indexmap::IndexMap;

use super::ProgramContext;
use crate::base::diagnostic::{Code, Diagnostic, MAX_DIAGNOSTICS_PER_CHECK, Severity};
use crate::gpu_types::{Format, Stage};
use crate::minecraft::{ProgramGroup, RenderTarget};
use crate::plan::{self, CONST_DIRECTIVES, GUARANTEED_WORK_GROUP_COUNT, Plan, Support};

/// Substrings of the directive patterns that apply to one program, and not to the whole dimension.
const PER_PROGRAM_PATTERNS: [&str; 3] = ["MipmapEnabled", "workGroups", "countInstances"];

/// Reports each declaration of a pack-wide directive that a later declaration in `plan` overrides with another value.
pub fn check_conflicts(plan: &Plan) -> Vec<Diagnostic> {
    let mut declarations_by_setting = IndexMap::<_, Vec<_>>::new();
    for program in &plan.programs {
        for metadata in program.translation.stages.iter().filter(|metadata| metadata.stage == Stage::Fragment) {
            for constant in &metadata.directives.constants {
                let Some((rule, captures)) = plan::find_rule(CONST_DIRECTIVES, &constant.name) else { continue };
                let is_per_program = PER_PROGRAM_PATTERNS.iter().any(|pattern| rule.pattern.contains(pattern));
                if !is_per_program && rule.support != Support::Ignored && constant.ty == rule.value_syntax {
                    let target = captures.first().map(|capture| capture.parse::<RenderTarget>().map_err(|()| *capture));
                    declarations_by_setting
                        .entry((rule.pattern, target))
                        .or_default()
                        .push((program, metadata, constant));
                }
            }
        }
    }
    let mut diagnostics = Vec::new();
    for declarations in declarations_by_setting.values() {
        let Some(((_, last_metadata, last), earlier)) = declarations.split_last() else { continue };
        let overridden = earlier.iter().filter(|(.., constant)| {
            constant.value != last.value && normalize_value(&constant.value) != normalize_value(&last.value)
        });
        for (program, metadata, constant) in overridden.take(MAX_DIAGNOSTICS_PER_CHECK) {
            let message = format!("`{}` is {} here, but {} elsewhere", constant.name, constant.value, last.value);
            let last_location = last_metadata.source_map.locate_line(last.origin);
            let help = format!("the last declaration applies to the entire dimension: {last_location}");
            let warning = Code::ConflictingDirective.warning(message).with_help(help);
            diagnostics.push(program.attach_program(metadata.source_map.attach_line(warning, constant.origin)));
        }
    }
    diagnostics
}

/// Splits `value` into components with canonical numbers and format names, so that `30` equals `30.0f`.
fn normalize_value(value: &str) -> Vec<String> {
    let normalize_component = |text: &str| match (text.trim_end_matches(['f', 'F']).parse::<f32>(), Format::parse(text))
    {
        (Ok(number), _) => number.to_string(),
        (_, Some(format)) => format.to_string(),
        _ => text.to_owned(),
    };
    value.split(['(', ',', ')']).map(normalize_component).collect()
}

/// Checks the `workGroups`, `DRAWBUFFERS` and `RENDERTARGETS` directives of one program.
pub fn check_program_directives(context: &ProgramContext<'_>) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    let directives = &context.plan.directives[context.program_index];
    for metadata in &context.program.translation.stages {
        let mut report = |diagnostic, origin| diagnostics.push(metadata.source_map.attach_line(diagnostic, origin));
        if directives.work_groups.is_some_and(|group_counts| group_counts.max_element() > GUARANTEED_WORK_GROUP_COUNT)
            && let Some(constant) = metadata.directives.constants.iter().rfind(|constant| constant.name == "workGroups")
        {
            let message =
                format!("only some drivers accept more than {GUARANTEED_WORK_GROUP_COUNT} work groups along an axis");
            let help = "distribute the work groups over two axes";
            report(Code::LargeDispatch.warning(message).with_help(help), constant.origin);
        }
        if metadata.stage != Stage::Fragment {
            continue;
        }
        let comments = metadata.directives.comments.iter();
        let lists: Vec<_> =
            comments.filter(|comment| ["DRAWBUFFERS", "RENDERTARGETS"].contains(&comment.key)).collect();
        let Some((last, earlier)) = lists.split_last() else { continue };
        let Some((buffers, _)) = &directives.draw_buffers else { continue };
        if last.value.contains(|character: char| character == 'N' || character.is_whitespace()) {
            // Iris parses every `RENDERTARGETS` list, but detects an invalid digit only when it attaches the buffer.
            let is_unused = context.program.files.group == ProgramGroup::Final && last.key == "DRAWBUFFERS";
            let severity = if is_unused { Severity::Warning } else { Severity::Error };
            let message = format!("Iris cannot parse `{}:{}`", last.key, last.value);
            let help = "Iris accepts neither spaces nor `N` in the list";
            report(Code::DrawBufferSyntax.to_diagnostic(severity, message).with_help(help), last.origin);
        }
        if let Some(buffer) = find_duplicate(buffers) {
            report(Code::ConflictingDirective.warning(format!("buffer {buffer} is listed twice")), last.origin);
        }
        for list in earlier {
            // Packs commonly extend a list inside an `#if`, and need `RENDERTARGETS` to do so above buffer 9.
            if normalize_list(last.key, last.value).starts_with(&normalize_list(list.key, list.value)) {
                continue;
            }
            let message = format!("`{}:{}` is overridden by `{}:{}`", list.key, list.value, last.key, last.value);
            let help = format!("the last list applies: {}", metadata.source_map.locate_line(last.origin));
            report(Code::ConflictingDirective.warning(message).with_help(help), list.origin);
        }
    }
    diagnostics
}

/// Returns the first entry of `entries` that equals an earlier entry, ignoring `None`.
fn find_duplicate<T: Copy + PartialEq>(entries: &[Option<T>]) -> Option<T> {
    (1..entries.len()).filter(|&index| entries[..index].contains(&entries[index])).find_map(|index| entries[index])
}

/// Returns the buffer indices of a `DRAWBUFFERS` or `RENDERTARGETS` directive, each followed by a comma.
fn normalize_list(key: &str, value: &str) -> String {
    match key {
        "DRAWBUFFERS" => value.chars().filter(|character| *character != ' ').map(|digit| format!("{digit},")).collect(),
        _ => value.replace(' ', "") + ",",
    }
}
