//! Measures a frame's time and memory usage: [`Renderer::profile_frame`] and [`Renderer::get_memory_usage`].

use std::time::{Duration, Instant};

use indexmap::IndexMap;
use serde::Serialize;

use super::execute::Executor;
use super::{NanWatch, Renderer};
use crate::base::diagnostic::Result;
use crate::gl;
use crate::scene::FrameInput;

/// The timings of one frame.
#[derive(Clone, Debug, Default, Serialize)]
pub struct FrameProfile {
    pub frame_ms: f64,
    /// The part of `frame_ms` that is spent outside the driver, on uniforms, geometry and culling.
    pub host_ms: f64,
    /// In order of first execution. The times of passes with the same name are summed.
    pub passes: Vec<PassTime>,
}

#[derive(Clone, Debug, Serialize)]
pub struct PassTime {
    pub name: String,
    pub ms: f64,
}

/// The memory usage of one render target, image, texture or storage buffer, including its main and alt textures and all
/// mip levels.
#[derive(Clone, Debug, Serialize)]
pub struct MemoryUsage {
    pub name: String,
    /// `None` for a storage buffer.
    pub format: Option<String>,
    pub size: Option<[u32; 3]>,
    pub bytes: u64,
}

impl FrameProfile {
    /// Returns the median of each timing over `frames`, which must have the same plan.
    pub fn compute_median(frames: &[Self]) -> Self {
        let Some(first_frame) = frames.first() else { return Self::default() };
        let find_median = |get_ms: &dyn Fn(&Self) -> f64| {
            let mut samples: Vec<_> = frames.iter().map(get_ms).collect();
            *samples.select_nth_unstable_by(frames.len() / 2, f64::total_cmp).1
        };
        let find_pass_median = |PassTime { name, .. }: &PassTime| PassTime {
            name: name.clone(),
            ms: find_median(&|frame| frame.passes.iter().find(|pass| pass.name == *name).map_or(0.0, |pass| pass.ms)),
        };
        Self {
            frame_ms: find_median(&|frame| frame.frame_ms),
            host_ms: find_median(&|frame| frame.host_ms),
            passes: first_frame.passes.iter().map(find_pass_median).collect(),
        }
    }
}

impl Renderer {
    /// Draws the next frame, and times each executed pass with `glFinish`. The timer queries of a software driver would
    /// miss most of the work.
    pub fn profile_frame(&mut self, input: &FrameInput, frame_time: f32) -> Result<FrameProfile> {
        let device = self.device.clone();
        let context = device.make_current(0)?;
        let start_time = Instant::now();
        let frame = self.prepare_frame(&context, input, frame_time)?;
        let preparation_duration = start_time.elapsed();
        drop(context);
        self.compile_programs(&frame, &())?;

        let start_time = Instant::now();
        let executor = Executor::new(self, &frame);
        std::hint::black_box(self.plan.passes.iter().filter(|pass| executor.has_work(&pass.kind)).count());
        let culling_duration = start_time.elapsed();

        let plan = self.plan.clone();
        let mut pass_durations = IndexMap::<&str, Duration>::new();
        let start_time = Instant::now();
        self.execute_frame(frame, &(), &NanWatch::default(), |result| {
            if let Some(pass_start_time) = result.start_time {
                result.context.finish();
                *pass_durations.entry(&plan.passes[result.pass_index].name).or_default() += pass_start_time.elapsed();
            }
        })?;
        Ok(FrameProfile {
            frame_ms: to_milliseconds(preparation_duration + start_time.elapsed()),
            host_ms: to_milliseconds(preparation_duration + culling_duration),
            passes: pass_durations
                .into_iter()
                .map(|(name, duration)| PassTime { name: name.to_owned(), ms: to_milliseconds(duration) })
                .collect(),
        })
    }

    /// Returns the memory usage of the plan's textures and storage buffers, excluding the driver's padding.
    pub fn get_memory_usage(&self) -> Vec<MemoryUsage> {
        let mut texture_usage = IndexMap::<String, MemoryUsage>::new();
        for key in self.plan.textures.keys() {
            let Some(texture) = self.resources.get_texture(*key) else { continue };
            let usage = texture_usage.entry(key.to_base_name()).or_insert_with(|| MemoryUsage {
                name: key.to_base_name(),
                format: Some(texture.format.to_string()),
                size: Some(texture.size.to_array()),
                bytes: 0,
            });
            usage.bytes += compute_size_bytes(texture);
        }
        let storage_usage = self.plan.storage_buffers.keys().filter_map(|&binding| {
            let bytes = self.resources.get_storage_buffer(binding)?.size_bytes() as u64;
            Some(MemoryUsage { name: format!("bufferObject.{binding}"), format: None, size: None, bytes })
        });
        texture_usage.into_values().chain(storage_usage).collect()
    }
}

fn compute_size_bytes(texture: &gl::Texture) -> u64 {
    let count_texels = |level| texture.get_level_size(level).as_u64vec3().element_product();
    (0..texture.level_count).map(count_texels).sum::<u64>() * u64::from(texture.format.get_texel_size())
}

fn to_milliseconds(duration: Duration) -> f64 {
    duration.as_micros() as f64 / 1000.0
}
