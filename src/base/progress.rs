//! Progress reporting and cancellation for long-running jobs: [`Progress`].

/// Receives the progress reports of a long-running job. The implementation for `()` discards them.
pub trait Progress: Sync {
    fn report(&self, task: &'static str, completed_count: usize, total_count: usize);

    /// Returns whether the job is cancelled. A cancelled job fails once its in-flight compilations have finished.
    fn is_cancelled(&self) -> bool {
        false
    }

    /// Returns a callback that attributes a driver crash or hang to a program. It is called with each program's label
    /// after the driver has finished all earlier work, and before that program's work is submitted.
    fn get_heartbeat_callback(&self) -> Option<&(dyn Fn(&str) + Sync)> {
        None
    }
}

impl Progress for () {
    fn report(&self, _: &'static str, _: usize, _: usize) {}
}
