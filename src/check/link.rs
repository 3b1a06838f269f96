//! Compiles and links programs in worker processes, once for each distinct GLSL source: [`Linker`].

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_128;

use super::worker::{FailureKind, Job, WorkerPool};
use crate::base::diagnostic::{Code, Diagnostic, Error, Result};
use crate::gl::{Device, LinkError};
use crate::glsl::Shader;
use crate::gpu_types::{DriverInfo, ProgramText};
use crate::plan::Program;
use crate::render::compile;

/// Compiles and links the stages of one program.
#[derive(Serialize, Deserialize)]
pub struct LinkJob(ProgramText);

impl Job for LinkJob {
    const KIND: &'static str = "link";
    /// Mesa emits no warnings for a stage in its disk cache, and a sweep would fill that cache with variants.
    const ENVIRONMENT: &'static [(&'static str, &'static str)] = &[("MESA_SHADER_CACHE_DISABLE", "true")];
    /// The info log of each stage.
    type Output = Result<Vec<String>, LinkError>;

    fn run(self, device: &Arc<Device>, _heartbeat: &(dyn Fn(&str) + Sync)) -> Self::Output {
        let stages: Vec<_> = self.0.iter().map(|(stage, text)| (*stage, text.as_str())).collect();
        let context =
            device.make_current(0).map_err(|error| LinkError { stage_index: None, log: error.to_string() })?;
        context.create_program("check", &stages).map(|program| program.info_logs)
    }
}

#[derive(Clone)]
struct LinkResult {
    output: Result<<LinkJob as Job>::Output, FailureKind>,
    /// The crash that ended the first attempt. Its cause may be unrelated to the program, such as low memory.
    first_attempt_failure: Option<FailureKind>,
}

/// The error is the message of the failure to start a worker, since [`Error`] cannot be cloned.
type CacheEntry = OnceLock<Result<LinkResult, String>>;

pub struct Linker {
    workers: WorkerPool<LinkJob>,
    /// Keyed by the hash of a program's GLSL source.
    cache: Mutex<FxHashMap<u128, Arc<CacheEntry>>>,
}

impl Linker {
    /// Starts one worker for each rayon thread. A link that exceeds `timeout` is reported as a hang.
    pub fn new(timeout: Duration) -> Result<Self> {
        Ok(Self { workers: WorkerPool::new(rayon::current_num_threads(), timeout)?, cache: Mutex::default() })
    }

    pub fn get_driver_info(&self) -> &DriverInfo {
        self.workers.driver_info()
    }

    /// Returns the number of distinct program sources that were submitted to the driver.
    pub fn get_compile_count(&self) -> usize {
        self.cache.lock().len()
    }

    /// Links `program`, and returns the driver's errors, or its warnings if the link succeeds.
    pub fn check_program(&self, program: &Program) -> Result<Vec<Diagnostic>> {
        if program.translation.shaders.is_empty() {
            return Ok(Vec::new());
        }
        let mut diagnostics = Vec::new();
        let mut worker_failure = None;
        let link_shaders = |shaders: &[Shader]| {
            match self.link_cached(shaders) {
                Ok(LinkResult { output: Ok(output), first_attempt_failure }) => {
                    if let Some(failure) = first_attempt_failure {
                        let message = format!("{failure} on `{}`, but not on a second attempt", program.label);
                        diagnostics.push(program.attach_program_and_file(Code::DriverCrash.warning(message)));
                    }
                    return output;
                }
                Ok(LinkResult { output: Err(failure), .. }) => worker_failure = Some(Ok(failure)),
                Err(fatal_error) => worker_failure = Some(Err(fatal_error)),
            }
            Err(LinkError { stage_index: None, log: String::new() })
        };
        let build_result = compile::link_with_fallback(self.get_driver_info(), program, link_shaders);
        match (worker_failure.transpose()?, build_result) {
            (Some(failure), _) => {
                let error = failure.to_code().error(format!("{failure} on `{}`", program.label));
                diagnostics.push(program.attach_program_and_file(error));
            }
            (None, Ok(linked)) => diagnostics.extend(compile::collect_warnings(program, linked)),
            (None, Err(errors)) => diagnostics.extend(errors),
        }
        Ok(diagnostics)
    }

    /// Links `shaders`, unless the same source was linked before. Blocks while another thread links that source.
    fn link_cached(&self, shaders: &[Shader]) -> Result<LinkResult> {
        let mut hasher = XxHash3_128::new();
        for shader in shaders {
            hasher.write(shader.stage.get_file_extension().as_bytes());
            hasher.write(shader.text.as_bytes());
        }
        let entry = self.cache.lock().entry(hasher.finish_128()).or_default().clone();
        let result = entry.get_or_init(|| self.link_with_retry(shaders).map_err(|error| error.to_string()));
        result.clone().map_err(Error::input)
    }

    /// Links `shaders` in a worker, and retries once if the worker crashes.
    fn link_with_retry(&self, shaders: &[Shader]) -> Result<LinkResult> {
        let job = LinkJob(Shader::collect_texts(shaders));
        let run_job = || self.workers.run_job(&job).map(|output| output.map_err(|failure| failure.kind));
        Ok(match run_job()? {
            Err(crash @ FailureKind::Crash(_)) => LinkResult { output: run_job()?, first_attempt_failure: Some(crash) },
            output => LinkResult { output, first_attempt_failure: None },
        })
    }
}
