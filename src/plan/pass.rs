//! One pass of a frame, with all its inputs and outputs resolved.

use glam::{UVec3, Vec2};
use ustr::Ustr;

use super::config::Viewport;
use super::textures::{FlipState, Size, TextureKey};
use crate::gpu_types::{BlendFactors, PipelineState, Sampler};
use crate::minecraft::{GeometryClass, MaterialMap, RenderStage, TextureId};

#[derive(Clone, Debug, PartialEq)]
pub struct Pass {
    /// The name of the program that runs, or of an operation such as `clear`. Several passes may share a name.
    pub name: String,
    pub kind: PassKind,
    /// Which texture of each buffer is current after the pass has run.
    pub flips: FlipState,
}

#[derive(Clone, Debug, PartialEq)]
pub enum PassKind {
    Clear(Vec<(TextureKey, ClearColor)>),
    Copy {
        from: TextureKey,
        to: TextureKey,
    },
    Mipmaps(TextureKey),
    /// Reads the depth at the center of the screen, for `centerDepthSmooth`.
    ReadCenterDepth,
    Compute(BoundProgram, DispatchSize),
    FullScreen(Pipeline, Viewport),
    Geometry(Pipeline, GeometryClass, View),
    /// Draws either the translucent or the opaque scene objects. There is one pipeline for each program name that those
    /// objects specify.
    Objects {
        pipelines: Vec<(String, Pipeline)>,
        is_translucent: bool,
        view: View,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ClearColor {
    Fixed([f32; 4]),
    Fog,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DispatchSize {
    Fixed(UVec3),
    /// Enough work groups to cover the given fraction of the given size.
    Relative(Vec2, Size),
    /// The work group counts are in a storage buffer, at the byte offset `offset`.
    Indirect {
        binding: u8,
        offset: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum View {
    Camera,
    /// Distances are in blocks from the camera, along any axis.
    Shadow {
        /// Shadow casters beyond this distance are culled.
        range: f32,
        /// Terrain beyond this distance is culled if it cannot cast a shadow into the view frustum.
        safe_zone_radius: f32,
    },
}

/// A program with the bindings of its samplers and images.
#[derive(Clone, Debug, PartialEq)]
pub struct BoundProgram {
    /// An index into [`Plan::programs`](super::Plan::programs).
    pub program_index: usize,
    pub bindings: Vec<(Ustr, Binding)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Binding {
    Texture(TextureKey, Sampler),
    /// `None` if no image has the uniform's name and texture target.
    Image(Option<TextureKey>),
    /// A map of the given scene texture, or of the drawn geometry's texture if that is `None`.
    Material(Option<TextureId>, MaterialMap),
    Lightmap,
    /// No texture matches the sampler's target, so the sampler reads as black.
    Unbound,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Pipeline {
    pub bound_program: BoundProgram,
    /// One attachment for each output location.
    pub color_attachments: Vec<ColorAttachment>,
    pub depth_attachment: Option<TextureKey>,
    pub size: Size,
    pub state: PipelineState,
    pub render_stage: RenderStage,
    pub instance_count: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ColorAttachment {
    /// `None` if the draw buffer list has a gap here, or the program never writes the output.
    pub texture: Option<TextureKey>,
    pub blend: Option<BlendFactors>,
}

impl PassKind {
    pub fn list_pipelines(&self) -> Vec<&Pipeline> {
        match self {
            Self::FullScreen(pipeline, _) | Self::Geometry(pipeline, ..) => vec![pipeline],
            Self::Objects { pipelines, .. } => pipelines.iter().map(|(_, pipeline)| pipeline).collect(),
            _ => Vec::new(),
        }
    }

    pub fn list_bound_programs(&self) -> Vec<&BoundProgram> {
        match self {
            Self::Compute(bound_program, _) => vec![bound_program],
            _ => self.list_pipelines().into_iter().map(|pipeline| &pipeline.bound_program).collect(),
        }
    }

    /// Returns the plan's textures that the pass samples or copies from.
    pub fn list_input_textures(&self) -> Vec<TextureKey> {
        match self {
            Self::Copy { from: key, .. } | Self::Mipmaps(key) => vec![*key],
            _ => self.collect_bound_textures(
                |binding| if let Binding::Texture(key, _) = binding { Some(*key) } else { None },
            ),
        }
    }

    /// Returns the plan's textures that the pass can write.
    pub fn list_output_textures(&self) -> Vec<TextureKey> {
        match self {
            Self::Clear(clears) => clears.iter().map(|(key, _)| *key).collect(),
            Self::Copy { to: key, .. } | Self::Mipmaps(key) => vec![*key],
            _ => {
                let images =
                    self.collect_bound_textures(|binding| if let Binding::Image(key) = binding { *key } else { None });
                let attachments = self.list_pipelines().into_iter().flat_map(|pipeline| {
                    pipeline
                        .color_attachments
                        .iter()
                        .filter_map(|attachment| attachment.texture)
                        .chain(pipeline.depth_attachment)
                });
                attachments.chain(images).collect()
            }
        }
    }

    fn collect_bound_textures(&self, get_texture: impl Fn(&Binding) -> Option<TextureKey>) -> Vec<TextureKey> {
        let bindings = self.list_bound_programs().into_iter().flat_map(|bound_program| &bound_program.bindings);
        bindings.filter_map(|(_, binding)| get_texture(binding)).collect()
    }
}
