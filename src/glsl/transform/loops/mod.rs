//! Guards the loops that may not finish: [`guard_loops`].
//!
//! An endless loop hangs a driver. llvmpipe 22 instead leaves every loop, with no message, once an invocation has run
//! [`LLVMPIPE_ITERATION_LIMIT`] iterations in total. A guarded stage reports both cases in the storage block
//! [`STATUS_BLOCK`], and all later invocations then skip their guarded loops, so that the frame ends quickly.

mod bounds;
mod induction;
mod interval;
#[cfg(test)]
mod tests;

use std::fmt::Write;

use super::rewriter::{Rewriter, generate_tokens};
use super::unit::TranslationUnit;
use crate::glsl::preprocess::{Origin, Token};
use crate::glsl::program::AnalyzedStage;
use crate::glsl::syntax::ast::{Loop, StatementId, StatementKind};

/// The most iterations that one invocation may spend in one guarded loop.
pub const MAX_ITERATIONS: u32 = 1 << 22;
/// The number of iterations, summed over all loops of an invocation, after which llvmpipe 22 leaves them.
pub const LLVMPIPE_ITERATION_LIMIT: u32 = 65535;
/// The name of the storage block whose layout is [`LoopStatus`].
pub const STATUS_BLOCK: &str = "sb_LoopStatus";
/// The uniform whose value a failing program stores in [`LoopStatus::program_number`].
pub const PROGRAM_NUMBER_UNIFORM: &str = "sb_programNumber";

/// A small guarded loop inside another runs this many trips in each iteration that llvmpipe 22 counts.
const UNROLL_FACTOR: usize = 8;
const MAX_UNROLLED_TOKENS: usize = 100;
/// How many later loops are tried as the enclosing one, which keeps the search linear.
const UNROLL_SEARCH_LENGTH: usize = 16;

/// The first loop failure of a frame.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct LoopStatus {
    /// 0 while no loop has failed.
    pub program_number: u32,
    /// The index, among the program's guarded loops, of the one that ran the most iterations.
    pub loop_index: u32,
    /// The iterations of that loop. It exceeds [`MAX_ITERATIONS`] unless the driver ended the loop.
    pub iteration_count: u32,
}

/// Adds an iteration counter to each loop of `stage` that can reach a limit, and returns the origins of those loops. A
/// stage whose loops are all provably short is unchanged. It must follow the other edits, since it copies code.
pub(in crate::glsl) fn guard_loops(stage: &AnalyzedStage, rewriter: &mut Rewriter<'_>) -> Vec<Origin> {
    let (ast, loops) = (&stage.ast, bounds::find_unsafe_loops(stage));
    if !loops.is_empty() {
        insert_exit_checks(stage, rewriter);
    }
    for (index, &id) in loops.iter().enumerate() {
        let StatementKind::Loop(header) = &ast[id].kind else { continue };
        let count = generate_tokens(&format!("if (++sb_iterations{index} > sb_iterationLimit) break;"));
        let mut unrolled = Vec::new();
        if loops[index + 1..]
            .iter()
            .take(UNROLL_SEARCH_LENGTH)
            .any(|outer| ast[*outer].span.contains(ast[id].span.start))
            && let Some(next_trip) = generate_next_trip(rewriter, id, header, &count)
        {
            unrolled = next_trip.repeat(UNROLL_FACTOR - 1);
        }
        rewriter.wrap(
            ast[header.body].span,
            [generate_tokens("{"), count].concat(),
            [unrolled, generate_tokens("}")].concat(),
        );
    }
    loops.iter().map(|id| ast[ast[*id].span][0].origin()).collect()
}

/// Returns statements that run one more trip of a small `for` or `while` loop, from the end of its body.
fn generate_next_trip(rewriter: &Rewriter<'_>, id: StatementId, header: &Loop, count: &[Token]) -> Option<Vec<Token>> {
    let ast = rewriter.ast;
    let StatementKind::Expression(condition) = ast[header.condition?].kind else { return None };
    let tokens = &ast[ast[id].span];
    if header.tests_last
        || tokens.len() > MAX_UNROLLED_TOKENS
        || tokens.iter().any(|token| token.is("barrier"))
        || ast.iter_nested_statements(header.body).any(|inner| matches!(ast[inner].kind, StatementKind::Loop(_)))
    {
        return None;
    }
    let step = header.step.map_or_else(Vec::new, |step| rewriter.render(ast[step].span));
    let [condition, body] = [ast[condition].span, ast[header.body].span].map(|span| rewriter.render(span));
    Some([&step, &generate_tokens("; if (!("), &condition, &generate_tokens(")) break;"), count, &body].concat())
}

/// Calls `sb_checkLoops` before each statement that ends the invocation: `discard`, and `return` in `main`.
fn insert_exit_checks(stage: &AnalyzedStage, rewriter: &mut Rewriter<'_>) {
    let ast = &stage.ast;
    for item in stage.iter_reachable_functions() {
        let is_main = item.as_function().is_some_and(|function| ast.get_text(function.name) == "main");
        for statement in item.iter_statements().map(|id| &ast[id]) {
            if matches!(statement.kind, StatementKind::Discard)
                || is_main && matches!(statement.kind, StatementKind::Return(None))
            {
                rewriter.wrap(statement.span, generate_tokens("{ sb_checkLoops();"), generate_tokens("}"));
            }
        }
    }
}

/// Declares the counters of `loop_count` guarded loops, which the program numbers from `first_index`, and ends `main` with
/// their check. What that uses is in `shaders/prelude.glsl`.
pub(in crate::glsl) fn declare_guards(unit: &mut TranslationUnit, loop_count: usize, first_index: usize) {
    if loop_count == 0 {
        return;
    }
    let mut text = format!("int sb_iterationLimit = sb_failedProgram == 0 ? {MAX_ITERATIONS} : 0;");
    let mut search = String::new();
    for counter in 0..loop_count {
        let (name, index) = (format!("sb_iterations{counter}"), first_index + counter);
        _ = write!(text, "int {name} = 0;");
        _ = write!(search, "if ({name} > sb_longest.y) sb_longest = ivec2({index}, {name});");
    }
    _ = write!(
        text,
        "void sb_checkLoops() {{
            ivec2 sb_longest = ivec2({first_index}, 0);
            {search}
            sb_reportLoop(sb_longest, sb_iterationLimit);
        }}"
    );
    unit.append_to_main("sb_checkLoops();");
    unit.prepend(&text);
}
