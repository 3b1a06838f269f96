//! Runs jobs in worker processes, so that a driver crash or hang fails one job and not the entire run.
//!
//! A worker is this same binary. It reads one line of JSON for each job, and writes each reply as one line of JSON.

use std::io::{BufRead, BufReader, Write};
use std::marker::PhantomData;
use std::panic::{self, AssertUnwindSafe};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::base::diagnostic::{Code, Error, Result};
use crate::gl::{self, Device};
use crate::gpu_types::DriverInfo;

/// A unit of GL work that may crash or hang the driver.
pub trait Job: Serialize + DeserializeOwned + Send + 'static {
    /// The argument of `shadebox worker` that selects this job type for [`serve_jobs`].
    const KIND: &'static str;
    /// The environment variables that are set for the worker process.
    const ENVIRONMENT: &'static [(&'static str, &'static str)] = &[];
    type Output: Serialize + DeserializeOwned + Send + 'static;

    /// Runs in the worker. Each call of `heartbeat` reports the label of the current program, and resets the timeout.
    fn run(self, device: &Arc<Device>, heartbeat: &(dyn Fn(&str) + Sync)) -> Self::Output;
}

/// A worker crashed or timed out before it finished a job.
#[derive(Clone, Debug)]
pub struct WorkerFailure {
    pub kind: FailureKind,
    /// The program label in the job's last heartbeat.
    pub current_program: Option<String>,
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum FailureKind {
    /// Holds the exit status of the worker.
    #[error("the driver crashed ({0})")]
    Crash(String),
    /// Holds the timeout that was exceeded.
    #[error("the driver timed out after {} s", .0.as_secs_f32())]
    Hang(Duration),
}

impl FailureKind {
    pub fn to_code(&self) -> Code {
        match self {
            Self::Crash(_) => Code::DriverCrash,
            Self::Hang(_) => Code::DriverHang,
        }
    }
}

#[derive(Serialize, Deserialize)]
enum Reply<T> {
    /// The first reply of a worker. The error is the payload of an [`Error::NoGl`].
    Ready(Result<DriverInfo, String>),
    Heartbeat(String),
    Finished(T),
}

/// Grows to one worker for each thread that calls [`run_job`](Self::run_job) concurrently.
pub struct WorkerPool<J: Job> {
    idle_workers: Mutex<Vec<WorkerProcess<J>>>,
    driver_info: DriverInfo,
    timeout: Duration,
}

impl<J: Job> WorkerPool<J> {
    /// Spawns `worker_count` workers in advance. `timeout` is the maximum interval between two replies of a job.
    pub fn new(worker_count: usize, timeout: Duration) -> Result<Self> {
        /// Loading the driver with a cold disk cache may take longer than `timeout`.
        const STARTUP_TIMEOUT: Duration = Duration::from_secs(120);
        let mut workers = (0..worker_count.max(1)).map(|_| WorkerProcess::spawn()).collect::<Result<Vec<_>>>()?;
        let driver_info = match workers[0].receive_reply(STARTUP_TIMEOUT) {
            Ok(Reply::Ready(driver_info)) => driver_info,
            Ok(_) => Err("a worker process did not report its driver".to_owned()),
            Err(failure) => Err(failure.to_string()),
        };
        Ok(Self { idle_workers: Mutex::new(workers), driver_info: driver_info.map_err(Error::NoGl)?, timeout })
    }

    pub fn driver_info(&self) -> &DriverInfo {
        &self.driver_info
    }

    /// Runs `job` in a worker and waits for its output. The outer error means that no worker can be started.
    pub fn run_job(&self, job: &J) -> Result<Result<J::Output, WorkerFailure>> {
        let mut worker = self.acquire_worker()?;
        // Sending fails only if the worker has exited, which `receive_reply` reports as a crash.
        let _ = worker.job_sender.send(encode_message(job));
        let mut current_program = None;
        loop {
            match worker.receive_reply(self.timeout) {
                Ok(Reply::Ready(Ok(_))) => {}
                Ok(Reply::Ready(Err(cause))) => return Err(Error::NoGl(cause)),
                Ok(Reply::Heartbeat(label)) => current_program = Some(label),
                Ok(Reply::Finished(output)) => {
                    self.idle_workers.lock().push(worker);
                    return Ok(Ok(output));
                }
                Err(kind) => return Ok(Err(WorkerFailure { kind, current_program })),
            }
        }
    }

    /// Takes an idle worker that is still running, or spawns a new worker.
    fn acquire_worker(&self) -> Result<WorkerProcess<J>> {
        loop {
            let Some(mut worker) = self.idle_workers.lock().pop() else { return WorkerProcess::spawn() };
            if worker.is_running() {
                return Ok(worker);
            }
        }
    }
}

/// A child process. Its stdin and stdout each have their own thread, since either pipe can block indefinitely.
struct WorkerProcess<J: Job> {
    process: Child,
    job_sender: Sender<String>,
    reply_receiver: Receiver<Reply<J::Output>>,
    job_type: PhantomData<J>,
}

impl<J: Job> WorkerProcess<J> {
    fn spawn() -> Result<Self> {
        let spawn_process = |executable| {
            let mut command = Command::new(executable);
            command.args(["worker", J::KIND]).envs(J::ENVIRONMENT.iter().copied());
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()
        };
        let process = std::env::current_exe().and_then(spawn_process);
        let mut process = process.map_err(|error| Error::input(format!("cannot start a worker process: {error}")))?;
        let mut stdin = process.stdin.take().expect("stdin is piped");
        let stdout = BufReader::new(process.stdout.take().expect("stdout is piped"));
        let (job_sender, job_receiver) = mpsc::channel::<String>();
        let (reply_sender, reply_receiver) = mpsc::channel();
        std::thread::spawn(move || job_receiver.iter().try_for_each(|job| stdin.write_all(job.as_bytes())));
        std::thread::spawn(move || read_messages(stdout).try_for_each(|reply| reply_sender.send(reply)));
        Ok(Self { process, job_sender, reply_receiver, job_type: PhantomData })
    }

    fn is_running(&mut self) -> bool {
        matches!(self.process.try_wait(), Ok(None))
    }

    fn receive_reply(&mut self, timeout: Duration) -> Result<Reply<J::Output>, FailureKind> {
        self.reply_receiver.recv_timeout(timeout).map_err(|error| match error {
            RecvTimeoutError::Timeout => FailureKind::Hang(timeout),
            RecvTimeoutError::Disconnected => FailureKind::Crash(match self.process.wait() {
                Ok(status) => status.to_string(),
                Err(error) => error.to_string(),
            }),
        })
    }
}

impl<J: Job> Drop for WorkerProcess<J> {
    fn drop(&mut self) {
        if self.process.kill().is_ok() {
            let _ = self.process.wait();
        }
    }
}

/// Runs the main loop of a worker. Returns when the parent process closes stdin, even if the driver hangs.
pub fn serve_jobs<J: Job>() -> Result<()> {
    let (job_sender, job_receiver) = mpsc::channel::<J>();
    let run_gl_thread = move || {
        // A panic must end the process, or the parent would wait for the timeout.
        if panic::catch_unwind(AssertUnwindSafe(|| execute_jobs(job_receiver))).is_err() {
            std::process::abort();
        }
    };
    gl::create_thread_builder().spawn(run_gl_thread).map_err(Error::from_thread_spawn_error)?;
    for job in read_messages(std::io::stdin().lock()) {
        if job_sender.send(job).is_err() {
            break;
        }
    }
    Ok(())
}

/// Opens a GL device, runs each of `jobs` on it, and writes the replies to stdout.
fn execute_jobs<J: Job>(jobs: Receiver<J>) {
    let send_reply = |reply: Reply<J::Output>| {
        let _ = std::io::stdout().write_all(encode_message(&reply).as_bytes());
    };
    match Device::open(1).map(Arc::new) {
        Ok(device) => {
            send_reply(Reply::Ready(Ok(device.driver().clone())));
            for job in jobs {
                let output = job.run(&device, &|label| send_reply(Reply::Heartbeat(label.to_owned())));
                send_reply(Reply::Finished(output));
            }
        }
        Err(Error::NoGl(cause)) => send_reply(Reply::Ready(Err(cause))),
        Err(error) => send_reply(Reply::Ready(Err(error.to_string()))),
    }
}

/// Returns `message` as a line of JSON. A leading newline ends any partial line that the driver has printed.
fn encode_message(message: &impl Serialize) -> String {
    format!("\n{}\n", serde_json::to_string(message).expect("every message is serializable as JSON"))
}

/// Parses each line of `pipe`, and skips the lines that are not messages, such as driver output.
fn read_messages<T: DeserializeOwned>(pipe: impl BufRead) -> impl Iterator<Item = T> {
    pipe.split(b'\n').map_while(Result::ok).filter_map(|line| serde_json::from_slice(&line).ok())
}
