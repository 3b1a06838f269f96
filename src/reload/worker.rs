//! A thread that receives jobs through a channel and may call GL: [`WorkerThread`].

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;

use crate::base::diagnostic::{Error, Result};
use crate::gl;

/// Dropping a worker closes its channel and joins its thread, because a driver may crash if the process exits during a
/// GL call.
pub struct WorkerThread<Job> {
    name: String,
    job_sender: Sender<Job>,
    /// Declared after `job_sender`, so that the channel is closed before the thread is joined.
    _join_guard: JoinGuard,
}

/// Joins a thread when dropped.
struct JoinGuard(Option<JoinHandle<()>>);

impl<Job: Send + 'static> WorkerThread<Job> {
    /// Spawns a thread called `name`, which runs `process_jobs`.
    pub fn spawn(name: &str, process_jobs: impl FnOnce(Receiver<Job>) + Send + 'static) -> Result<Self> {
        let (job_sender, job_receiver) = mpsc::channel();
        let builder = gl::create_thread_builder().name(name.to_owned());
        let handle = builder.spawn(move || process_jobs(job_receiver)).map_err(Error::from_thread_spawn_error)?;
        Ok(Self { name: name.to_owned(), job_sender, _join_guard: JoinGuard(Some(handle)) })
    }

    pub fn send(&self, job: Job) -> Result<()> {
        self.job_sender.send(job).map_err(|_| Error::input(format!("the viewer's `{}` thread has stopped", self.name)))
    }
}

impl Drop for JoinGuard {
    fn drop(&mut self) {
        if let Some(handle) = self.0.take() {
            // If the thread panicked, the panic hook has already printed the message.
            _ = handle.join();
        }
    }
}
