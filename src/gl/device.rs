//! An OpenGL driver and its shared contexts: [`Device`].

use std::collections::HashMap;
use std::ffi::CStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use glow::HasContext;
use parking_lot::{Mutex, MutexGuard};

use super::context_pool::{ContextLease, ContextPool};
use super::deletion_queue::DeletionQueue;
use super::platform::{CurrentHeadlessContext, HeadlessContext};
use super::program::Program;
use super::raw::RawFunctions;
use super::{ContextError, GlError};
use crate::base::diagnostic::{Error, Result};
use crate::gpu_types::{DriverInfo, Sampler};

/// More parallel jobs give no speedup, because few packs have more than this many programs that are slow to compile.
const MAX_JOB_COUNT: usize = 16;
/// One context for each program that a large pack draws with, plus spare contexts for compilation.
const MAX_CONTEXT_COUNT: usize = 48;

/// A set of contexts that share textures, buffers and programs. Any thread may make any of the contexts current.
pub struct Device {
    /// The first `job_count` contexts are created with the device, and the others on first use.
    slots: Vec<Mutex<ContextSlot>>,
    pool: ContextPool,
    job_count: usize,
    is_software: bool,
    driver: DriverInfo,
    pub(super) gl: glow::Context,
    pub(super) raw: RawFunctions,
    pub(super) deletion_queue: Arc<DeletionQueue>,
}

/// A context and its per-context objects.
#[derive(Default)]
pub(super) struct ContextSlot {
    /// `None` before the context is created, and while it is current.
    context: Option<HeadlessContext>,
    is_initialized: bool,
    pub vertex_array: Option<glow::VertexArray>,
    /// Keyed by the serial numbers of the attached textures.
    pub framebuffers: HashMap<Vec<Option<u64>>, glow::Framebuffer>,
    pub samplers: HashMap<Sampler, glow::Sampler>,
    pub mipmap_program: Option<Program>,
    /// The deletion queue's count when this context was last made current. If it changes, `framebuffers` is stale.
    deleted_texture_count: u64,
}

/// A context that is current on this thread. Dropping it calls `glFinish`, so that other contexts see its results.
pub struct CurrentContext<'a> {
    pub(super) device: &'a Device,
    pub(super) gl: &'a glow::Context,
    pub(super) slot: MutexGuard<'a, ContextSlot>,
    context_index: usize,
    pub(super) unflushed_index_count: usize,
    platform_context: Option<CurrentHeadlessContext>,
}

impl Device {
    /// Opens the preferred driver without a display, and creates `job_count` contexts.
    pub fn open(job_count: usize) -> Result<Self> {
        let start_time = Instant::now();
        let device = Self::create_contexts(job_count.clamp(1, MAX_JOB_COUNT))?;
        let DriverInfo { vendor, renderer, version, glsl_version, extensions } = &device.driver;
        log::info!("driver: {renderer} ({vendor}), OpenGL {version}, GLSL {glsl_version}");
        log::debug!("extensions: {}", extensions.join(" "));
        log::info!("opened the device in {:.1?} (contexts: {})", start_time.elapsed(), device.job_count);
        if device.is_software {
            log::info!(
                "software driver workarounds: each program draws in the context that compiled it, a shader generates \
                 color mipmaps, and indexed draws are flushed periodically"
            );
        }
        Ok(device)
    }

    fn create_contexts(context_count: usize) -> Result<Self, ContextError> {
        let first_context = HeadlessContext::new(None)?.make_current()?;
        let loader = |name: &CStr| first_context.get_proc_address(name);
        // SAFETY: a context is current. Its function pointers are valid in every context of the same driver and pixel
        // format.
        let gl = unsafe { glow::Context::from_loader_function_cstr(loader) };
        let raw = unsafe { RawFunctions::load(loader) };
        let [vendor, renderer, version, glsl_version] =
            [glow::VENDOR, glow::RENDERER, glow::VERSION, glow::SHADING_LANGUAGE_VERSION]
                .map(|parameter| unsafe { gl.get_parameter_string(parameter) });
        let mut extensions: Vec<_> = gl.supported_extensions().iter().cloned().collect();
        extensions.sort();

        let mut contexts = vec![first_context.make_not_current()?];
        for _ in 1..context_count {
            contexts.push(HeadlessContext::new(Some(&contexts[0]))?);
        }
        let create_slot = |context| Mutex::new(ContextSlot { context: Some(context), ..ContextSlot::default() });
        let mut slots: Vec<_> = contexts.into_iter().map(create_slot).collect();
        slots.resize_with(MAX_CONTEXT_COUNT, Mutex::default);
        Ok(Self {
            slots,
            pool: ContextPool::new(MAX_CONTEXT_COUNT),
            job_count: context_count,
            is_software: ["llvmpipe", "softpipe"].iter().any(|name| renderer.contains(name)),
            driver: DriverInfo { vendor, renderer, version, glsl_version, extensions },
            gl,
            raw: raw.ok_or(ContextError::MissingFunctions)?,
            deletion_queue: Arc::default(),
        })
    }

    pub fn driver(&self) -> &DriverInfo {
        &self.driver
    }

    /// Returns whether the driver renders on the CPU. Such a driver generates a program's machine code at its first
    /// draw, separately in each context.
    pub fn is_software(&self) -> bool {
        self.is_software
    }

    /// Returns the number of textures, buffers and programs that have not been deleted.
    pub fn get_live_object_count(&self) -> usize {
        self.deletion_queue.get_live_count()
    }

    /// Makes the context at `context_index` current, and blocks while it is current on another thread. The calling
    /// thread must have no other current context.
    pub fn make_current(&self, context_index: usize) -> Result<CurrentContext<'_>> {
        let mut slot = self.slots[context_index].lock();
        if context_index >= self.job_count
            && slot.context.is_none()
            && !slot.is_initialized
            && let Some(first_context) = &self.slots[0].lock().context
        {
            slot.context = Some(HeadlessContext::new(Some(first_context))?);
            log::debug!("created context {context_index} on first use");
        }
        let platform_context = slot.context.take().ok_or(ContextError::ContextLost)?.make_current()?;
        let mut context = CurrentContext {
            device: self,
            gl: &self.gl,
            slot,
            context_index,
            unflushed_index_count: 0,
            platform_context: Some(platform_context),
        };
        context.delete_pending_objects();
        if !context.slot.is_initialized {
            context.initialize_context();
        }
        Ok(context)
    }

    /// Calls `run_job` for each of `jobs` in parallel, on the least used contexts, so that frames are not blocked. Jobs
    /// start in order, and the results are in the same order.
    pub fn run_on_contexts<J: Sync, T: Send>(
        &self,
        jobs: &[J],
        run_job: impl Fn(&mut CurrentContext<'_>, &J) -> T + Sync,
    ) -> Result<Vec<T>> {
        let next_job_index = AtomicUsize::new(0);
        let results = Mutex::new(Vec::new());
        let run_worker = |lease: ContextLease| -> Result<()> {
            loop {
                let job_index = next_job_index.fetch_add(1, Ordering::Relaxed);
                let Some(job) = jobs.get(job_index) else { return Ok(()) };
                let result = run_job(&mut self.make_current(lease.get_context_index())?, job);
                results.lock().push((job_index, result));
            }
        };
        std::thread::scope(|scope| -> Result<()> {
            let leases = self.pool.lease_least_used(self.job_count.min(jobs.len()));
            let spawn_worker = |lease| create_thread_builder().spawn_scoped(scope, move || run_worker(lease));
            let workers: Vec<_> = leases.into_iter().map(spawn_worker).collect();
            for worker in workers {
                let worker = worker.map_err(Error::from_thread_spawn_error)?;
                worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
            }
            Ok(())
        })?;
        let mut results = results.into_inner();
        results.sort_by_key(|(job_index, _)| *job_index);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }
}

/// Returns a builder for a thread that may call GL. Shader compilers are recursive, and assume a stack as large as a
/// main thread's.
pub fn create_thread_builder() -> std::thread::Builder {
    std::thread::Builder::new().stack_size(64 << 20)
}

impl CurrentContext<'_> {
    /// Blocks until all submitted commands are complete.
    pub fn finish(&self) {
        unsafe { self.gl.finish() }
    }

    /// Returns the first GL error since the last call, with the driver's debug message, and resets the error flag.
    pub fn take_error(&self) -> Option<GlError> {
        let code = unsafe { self.gl.get_error() };
        if code == glow::NO_ERROR {
            return None;
        }
        let mut debug_log = vec![0u8; 1 << 16];
        let null = std::ptr::null_mut();
        // SAFETY: GL writes at most `debug_log.len()` bytes, and skips the arrays that are null.
        unsafe {
            (self.device.raw.get_debug_message_log)(
                u32::MAX,
                debug_log.len() as i32,
                null,
                null,
                null,
                null,
                null.cast(),
                debug_log.as_mut_ptr(),
            )
        };
        let message = match CStr::from_bytes_until_nul(&debug_log) {
            Ok(message) if !message.is_empty() => Some(message.to_string_lossy().into_owned()),
            _ => None,
        };
        Some(GlError::Driver { code, message })
    }

    /// Fails with the error from [`Self::take_error`], if there is one.
    pub(super) fn check_error(&self) -> Result<(), GlError> {
        self.take_error().map_or(Ok(()), Err)
    }

    /// Runs `operation` inside a debug group called `name`, which RenderDoc and apitrace display.
    pub fn with_debug_group<T>(&mut self, name: &str, operation: impl FnOnce(&mut Self) -> T) -> T {
        unsafe { self.gl.push_debug_group(glow::DEBUG_SOURCE_APPLICATION, 0, name) };
        let result = operation(self);
        unsafe { self.gl.pop_debug_group() };
        result
    }

    /// Leases the context that will draw with a program that is linked in this context.
    pub(super) fn lease_owning_context(&self) -> ContextLease {
        self.device.pool.lease_context(if self.device.is_software() { self.context_index } else { 0 })
    }

    pub(super) fn set_object_label(&self, object_type: u32, name: std::num::NonZeroU32, label: &str) {
        /// The minimum `GL_MAX_LABEL_LENGTH`: every driver accepts a label that is shorter.
        const MAX_LABEL_LENGTH: usize = 256;
        let label = &label[..label.floor_char_boundary(MAX_LABEL_LENGTH - 1)];
        unsafe { self.gl.object_label(object_type, name.get(), Some(label)) }
    }

    /// Deletes the queued GL objects, and the cached framebuffers if any texture has been deleted since the last call.
    fn delete_pending_objects(&mut self) {
        let gl = self.gl;
        let deleted_texture_count = self.device.deletion_queue.delete_pending(gl, self.context_index);
        if self.slot.deleted_texture_count != deleted_texture_count {
            self.slot.deleted_texture_count = deleted_texture_count;
            for (_, framebuffer) in self.slot.framebuffers.drain() {
                unsafe { gl.delete_framebuffer(framebuffer) };
            }
        }
    }

    /// Sets the GL state that no pass changes.
    fn initialize_context(&mut self) {
        let gl = self.gl;
        self.slot.is_initialized = true;
        unsafe {
            gl.enable(glow::DEBUG_OUTPUT);
            gl.debug_message_control(glow::DONT_CARE, glow::DONT_CARE, glow::DONT_CARE, &[], false);
            gl.debug_message_control(glow::DEBUG_SOURCE_API, glow::DEBUG_TYPE_ERROR, glow::DONT_CARE, &[], true);
            gl.enable(glow::PROGRAM_POINT_SIZE);
            gl.enable(glow::SCISSOR_TEST);
            gl.disable(glow::DITHER);
            gl.polygon_offset(-3.0, -3.0);
            gl.pixel_store_i32(glow::UNPACK_ALIGNMENT, 1);
        }
    }
}

impl Drop for CurrentContext<'_> {
    fn drop(&mut self) {
        self.finish();
        self.slot.context = self.platform_context.take().and_then(|context| context.make_not_current().ok());
    }
}
