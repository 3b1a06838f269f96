//! Finds the inputs that Iris sets to zero, because the stage before does not declare them or never writes them.

use super::Reporter;
use super::usage::Usage;
use crate::base::diagnostic::Code;
use crate::glsl::AnalyzedStage;
use crate::glsl::sema::{Storage, find_matching_output};

pub fn check_inputs(earlier: &AnalyzedStage, earlier_usage: &Usage, usage: &Usage, reporter: &mut Reporter<'_>) {
    let stage = reporter.stage;
    let extension = earlier.get_stage().get_file_extension();
    for (token, _) in usage.iter_used(stage, Storage::Input).filter(|(_, input)| input.block.is_none()) {
        let Some(input) = stage.analysis.get_symbol_at(token).map(|symbol| &stage.analysis[symbol]) else { continue };
        let name = input.name;
        let warning = match find_matching_output(&earlier.analysis, input) {
            Some(output) if earlier_usage.is_written(output) => continue,
            Some(_) => {
                Code::UnwrittenVarying.warning(format!("the .{extension} stage never writes `{name}`, so it is 0"))
            }
            None => {
                let outputs = earlier
                    .analysis
                    .iter_variables()
                    .filter(|(_, _, it)| it.storage == Storage::Output && it.builtin.is_none());
                let warning = Code::UnwrittenVarying
                    .warning(format!("`{name}` is not an output of the .{extension} stage, so it is 0"));
                warning.with_suggestion(&name, outputs.map(|(_, output, _)| output.name))
            }
        };
        reporter.report_name(token, warning);
    }
}
