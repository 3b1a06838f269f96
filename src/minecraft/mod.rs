//! The tables and plain types that Minecraft, Iris and OptiFine define. It reads no file, and makes no GL call.

pub mod biome;
pub mod block;
mod camera;
pub mod class;
mod constants;
mod dimension;
mod feature;
pub mod ids;
mod loader;
mod programs;
pub mod quad;
mod render_stage;
mod render_target;
mod resource_location;
pub mod samplers;
mod settings;
mod texture;
pub mod uniforms;
mod vertex;

pub use self::camera::{Camera, ParseCameraError, WORLD_BORDER};
pub use self::class::GeometryClass;
pub use self::constants::{EYE_HEIGHT, HAND_DEPTH, MAX_RENDER_DISTANCE, NEAR_PLANE};
pub use self::dimension::{Dimension, DimensionType};
pub use self::feature::Feature;
pub use self::loader::Loader;
pub use self::programs::{GEOMETRY_PROGRAMS, ProgramGroup, iter_fallback_chain};
pub use self::render_stage::RenderStage;
pub use self::render_target::{COLOR_BUFFER_COUNT, MAX_DRAW_BUFFERS, RenderTarget, SHADOW_COLOR_BUFFER_COUNT};
pub use self::resource_location::{DEFAULT_NAMESPACE, qualify_id, split_id};
pub use self::settings::{CloudMode, IRIS_SHADOW_PLANES, PackRenderSettings, TerrainSettings};
pub use self::texture::{MaterialMap, TextureId};
pub use self::vertex::{QUAD_INDICES, Quad, Vertex};
