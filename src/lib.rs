//! Runs OptiFine and Iris shader packs without Minecraft.
//!
//! Most users need only the `shadebox` command. The library is for programs that render packs themselves: describe the
//! pack and the scene in a [`Request`], and pass it to [`Studio::render`], which returns a [`Picture`].
//!
//! ```no_run
#![doc = include_str!("../examples/day.rs")]
//! ```
//!
//! It requires OpenGL 4.5, through EGL on Linux or WGL on Windows. Without a GPU, Mesa's llvmpipe is sufficient.
//!
//! The items listed here are the entire public API. The hidden modules exist for the command, its tests and its
//! benchmarks, and may change in any release.

mod api;
#[doc(hidden)]
pub mod assets;
#[doc(hidden)]
pub mod base;
#[doc(hidden)]
pub mod check;
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod debug;
#[doc(hidden)]
pub mod expr;
#[doc(hidden)]
pub mod gl;
#[doc(hidden)]
pub mod glsl;
#[doc(hidden)]
pub mod gpu_types;
#[doc(hidden)]
pub mod lint;
#[doc(hidden)]
pub mod minecraft;
#[doc(hidden)]
pub mod pack;
#[doc(hidden)]
pub mod plan;
#[doc(hidden)]
pub mod project;
#[doc(hidden)]
pub mod reload;
#[doc(hidden)]
pub mod render;
#[doc(hidden)]
pub mod scene;
#[doc(hidden)]
pub mod sweep;
#[doc(hidden)]
pub mod viewer;
#[doc(hidden)]
pub mod world;

#[doc(inline)]
pub use self::{
    api::{Picture, Studio},
    base::diagnostic::{Code, Diagnostic, Error, MacroExpansion, Place, Result, Severity},
    base::image::Image,
    minecraft::{Camera, Dimension, Loader},
    pack::Choices,
    project::Request,
    scene::{SceneRequest, SceneSource},
};
