//! Runs a list of jobs in parallel, with progress reports.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::diagnostic::Result;
use super::progress::Progress;

/// Calls `run_job` for each of `jobs` on rayon's thread pool, and returns the results in the order of `jobs`.
///
/// Jobs start in order, so the longest should be first.
pub fn run_jobs<J: Sync, T: Send>(
    task: &'static str,
    jobs: &[J],
    progress: &dyn Progress,
    run_job: impl Fn(&J) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let completed_count = AtomicUsize::new(0);
    let run_and_report = |(index, job)| {
        let result = run_job(job)?;
        progress.report(task, completed_count.fetch_add(1, Ordering::Relaxed) + 1, jobs.len());
        Ok((index, result))
    };
    let mut results = jobs.iter().enumerate().par_bridge().map(run_and_report).collect::<Result<Vec<_>>>()?;
    results.sort_by_key(|(index, _)| *index);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}
