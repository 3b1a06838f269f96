//! Plain data that describes GPU resources and state. It uses OpenGL's constants, and makes no GL call.

mod driver;
mod format;
mod stage;
mod state;
mod texture_target;
mod value;

pub use self::driver::DriverInfo;
pub use self::format::{Channels, Component, Format, PixelLayout, SampleType};
pub use self::stage::{ProgramText, Stage};
pub use self::state::{
    AlphaTest, BlendFactor, BlendFactors, CompareFunction, MipmapFilter, PipelineState, Sampler, StencilOp,
    StencilState,
};
pub use self::texture_target::TextureTarget;
pub use self::value::{Type, Value};
