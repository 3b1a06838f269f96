//! Reloads on the calling thread after each file change: [`Reloader::run_watch_loop`].

use std::path::Path;
use std::sync::mpsc;
use std::time::Instant;

use glam::UVec2;

use super::{LoadedPack, Reloader};
use crate::base::diagnostic::{Error, Result};
use crate::base::progress::Progress;
use crate::project::Request;

impl Reloader {
    /// Loads `request` at `size`, and reloads it after each change to its files. Returns only on an error.
    ///
    /// Each load reports to a new value from `create_progress`. `handle_load` receives the load's result and its start
    /// time, and may write `output_path` without causing a reload. An error from `handle_load` ends the loop.
    pub fn run_watch_loop<P: Progress>(
        mut self,
        request: &Request,
        size: UVec2,
        output_path: &Path,
        create_progress: impl Fn() -> P,
        mut handle_load: impl FnMut(Result<LoadedPack>, Instant) -> Result<()>,
    ) -> Result<()> {
        let (change_sender, change_receiver) = mpsc::channel();
        let watcher = self.start_watcher(request, move || _ = change_sender.send(()))?;
        watcher.ignore_output(output_path);
        loop {
            let start_time = Instant::now();
            let result = self.load(request, size, None, &create_progress());
            watcher.set_paths(&self.get_watch_paths(request))?;
            handle_load(result, start_time)?;
            change_receiver
                .recv()
                .map_err(|_| Error::input("cannot watch for changes: the watcher thread has stopped"))?;
            // The next load covers all changes that occurred during the previous load.
            while change_receiver.try_recv().is_ok() {}
        }
    }
}
