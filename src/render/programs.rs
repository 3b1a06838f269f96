//! Compiles the programs that a frame needs on several contexts in parallel, and warms up each program with a draw.
//!
//! A software driver generates machine code at a program's first draw, which takes much longer than compiling, and
//! caches that code per context. Each program therefore draws only in the context that warmed it up, and a frame
//! switches between contexts.

use std::collections::{BTreeSet, HashMap};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use itertools::Itertools;

use super::execute::Executor;
use super::frame::PreparedFrame;
use super::linked_program::{LinkedProgram, PendingVariant};
use super::{Renderer, compile};
use crate::base::diagnostic::{self, Code, Diagnostic, Error, Result};
use crate::base::progress::Progress;
use crate::gl::{CurrentContext, crash};
use crate::gpu_types::ProgramText;
use crate::plan::{Pass, Plan, Program};

/// Returns one cell for each program of `plan`. A cell is set if `previous` has compiled an exact program from the same
/// GLSL.
pub fn reuse_unchanged_programs(plan: &Plan, previous: Option<&Renderer>) -> Arc<[OnceLock<LinkedProgram>]> {
    let start_time = Instant::now();
    let mut cache = HashMap::<ProgramText, _>::new();
    if let Some(previous) = previous {
        for (program, cell) in previous.plan.programs.iter().zip(&*previous.programs) {
            if let Some(linked_program) = cell.get()
                && linked_program.variant.is_none()
            {
                cache.insert(compile::get_program_text(program), &linked_program.compiled);
            }
        }
    }
    let create_cell = |program: &Program| match cache.get(&compile::get_program_text(program)) {
        Some(&compiled) => {
            log::debug!("program cache hit: `{}`", program.label);
            OnceLock::from(LinkedProgram::new(compiled.clone(), plan))
        }
        None => OnceLock::new(),
    };
    let cells: Arc<[_]> = plan.programs.iter().map(create_cell).collect();
    log::info!(
        "program cache hits: {} of {}, looked up in {:.1?}",
        cells.iter().filter(|cell| cell.get().is_some()).count(),
        cells.len(),
        start_time.elapsed()
    );
    cells
}

impl Renderer {
    /// Compiles and warms up the missing programs that `frame` needs, and returns their labels in sorted order.
    pub(super) fn compile_programs(&self, frame: &PreparedFrame, progress: &dyn Progress) -> Result<Vec<String>> {
        self.compile_programs_or_variants(frame, &HashMap::new(), progress)
    }

    /// Like [`Self::compile_programs`], but first tries the variant at each program's index in `pending_variants`.
    pub(super) fn compile_programs_or_variants(
        &self,
        frame: &PreparedFrame,
        pending_variants: &HashMap<usize, PendingVariant>,
        progress: &dyn Progress,
    ) -> Result<Vec<String>> {
        let start_time = Instant::now();
        let plan = &*self.plan;
        let executor = Executor::new(self, frame);
        let is_missing = |program_index: usize| self.programs[program_index].get().is_none();
        let needs_compile = |pass: &&Pass| {
            pass.kind.list_bound_programs().iter().any(|bound_program| is_missing(bound_program.program_index))
                && executor.has_work(&pass.kind)
        };
        let passes: Vec<_> = plan.iter_all_passes().filter(needs_compile).collect();
        let used_indices = passes
            .iter()
            .flat_map(|pass| pass.kind.list_bound_programs())
            .map(|bound_program| bound_program.program_index);
        let missing_indices: BTreeSet<_> = used_indices.filter(|index| is_missing(*index)).collect();
        let groups = compile::group_by_source(missing_indices.iter().copied(), |index| &plan.programs[*index]);
        let completed_count = AtomicUsize::new(0);
        let compile_and_warm_up = |context: &mut CurrentContext<'_>, program_indices: &[usize]| {
            if progress.is_cancelled() {
                return Err(Error::input("compilation was cancelled"));
            }
            progress.report("compiling", completed_count.load(Ordering::Relaxed), groups.len());
            let label = &plan.programs[program_indices[0]].label;
            if let Some(send_heartbeat) = progress.get_heartbeat_callback() {
                send_heartbeat(label);
            }
            let compile_start_time = Instant::now();
            let programs = self.link_group(context, program_indices, pending_variants.get(&program_indices[0]))?;
            let warmup_start_time = Instant::now();
            for (program_index, program) in &programs {
                warm_up_program(context, executor, &passes, *program_index, program)?;
            }
            log::info!(
                "compiled `{label}` in {:.1?}, warmed it up in {:.1?} (context: {}, programs with this GLSL: {})",
                warmup_start_time - compile_start_time,
                warmup_start_time.elapsed(),
                programs[0].1.get_gl_program().get_context_index(),
                programs.len()
            );
            completed_count.fetch_add(1, Ordering::Relaxed);
            Ok(programs)
        };
        let run_job = |context: &mut CurrentContext<'_>, program_indices: &Vec<usize>| {
            let crash_error = create_crash_error(&plan.programs[program_indices[0]]);
            crash::with_crash_message(&crash_error, || compile_and_warm_up(context, program_indices))
        };

        let mut errors = Vec::new();
        for result in self.device.run_on_contexts(&groups, run_job)? {
            match result {
                Ok(programs) => {
                    for (program_index, program) in programs {
                        // A renderer that shares the cell may have set it in the meantime.
                        _ = self.programs[program_index].set(program);
                    }
                }
                Err(Error::Pack(group_errors)) => errors.extend(group_errors),
                Err(error) => return Err(error),
            }
        }
        diagnostic::fail_on_errors(errors)?;
        if !groups.is_empty() {
            log::info!("compilation took {:.1?} (distinct programs: {})", start_time.elapsed(), groups.len());
        }
        Ok(missing_indices.into_iter().map(|index| plan.programs[index].label.clone()).sorted().collect())
    }

    /// Compiles the programs at `program_indices`, which have identical GLSL, once. Uses `pending_variant` instead of
    /// the exact program if the driver accepts it. Returns each index with its program.
    fn link_group(
        &self,
        context: &CurrentContext<'_>,
        program_indices: &[usize],
        pending_variant: Option<&PendingVariant>,
    ) -> Result<Vec<(usize, LinkedProgram)>> {
        let plan = &*self.plan;
        let programs: Vec<_> = program_indices.iter().map(|index| &plan.programs[*index]).collect();
        if let Some(pending_variant) = pending_variant
            && let Some(variant) = pending_variant.compile_variant(context, &programs[0].label)
        {
            let create_program = || LinkedProgram::from_variant(variant.clone(), &pending_variant.promoted, plan);
            return Ok(program_indices.iter().map(|index| (*index, create_program())).collect());
        }
        let compiled = Arc::new(compile::compile_group(context, self.device.driver(), &programs).map_err(Error::Pack)?);
        Ok(program_indices.iter().map(|index| (*index, LinkedProgram::new(compiled.clone(), plan))).collect())
    }
}

/// Executes each sub-pass of `passes` that uses the program at `program_index` as a warm-up. GL errors are ignored,
/// because the frame reports them.
fn warm_up_program(
    context: &mut CurrentContext<'_>,
    executor: Executor<'_>,
    passes: &[&Pass],
    program_index: usize,
    program: &LinkedProgram,
) -> Result<()> {
    let executor = Executor { warmup_program: Some((program_index, program)), ..executor };
    for pass in passes {
        if !pass.kind.list_bound_programs().iter().any(|bound_program| bound_program.program_index == program_index) {
            continue;
        }
        for sub_pass in executor.split_pass(&pass.kind) {
            if sub_pass.program_index == Some(program_index) {
                executor.execute_sub_pass(context, pass, &sub_pass.objects)?;
            }
        }
    }
    Ok(())
}

fn create_crash_error(program: &Program) -> Diagnostic {
    let error = Code::DriverCrash
        .error(format!("the driver crashed on `{}`", program.label))
        .with_help("`shadebox check` runs the driver in a separate process, and reports the pack's errors");
    program.attach_program_and_file(error)
}
