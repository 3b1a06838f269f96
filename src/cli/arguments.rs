//! The flags that several commands share.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};
use glam::UVec2;

use crate::base::image::parse_size;
use crate::base::shard::Shard;
use crate::minecraft::{Camera, Dimension, Loader, MAX_RENDER_DISTANCE};
use crate::pack::{self, Choices};
use crate::project::Request;
use crate::scene::{SceneRequest, SceneSource};

/// The flags that select a pack and configure it.
#[derive(Args)]
pub struct PackArguments {
    /// The shader pack: a directory, a zip file, or the name of a bundled pack
    pub pack: PathBuf,
    /// Set a pack option; the value of a boolean option is true or false (repeatable)
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = parse_assignment)]
    option_values: Vec<(String, String)>,
    /// Apply one of the pack's profiles; --set overrides its values
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// The shader loader whose predefined macros and defaults are used
    #[arg(long, value_enum, default_value_t)]
    loader: Loader,
    /// Use this dimension's programs and default scene
    #[arg(long, value_enum)]
    dimension: Option<Dimension>,
    /// A scene file, or a built-in scene: valley, gallery, cave, underwater, nether or end
    /// [default: the pack's scene.toml, or valley]
    #[arg(long, value_name = "NAME|FILE")]
    scene: Option<String>,
}

/// The flags that set the world, the camera and the image size.
#[derive(Args)]
pub struct ViewArguments {
    /// Render a Minecraft save directory, an .mca region file or a .schem schematic
    #[arg(long, value_name = "PATH")]
    world: Option<PathBuf>,
    /// Add a resource pack: a directory, a zip file or the game's client jar (repeatable; later packs override
    /// earlier ones)
    #[arg(long, value_name = "PATH")]
    resources: Vec<PathBuf>,
    /// The time of day: 0 is dawn, 6000 noon and 18000 midnight
    #[arg(long, value_name = "TICKS")]
    time: Option<u64>,
    /// The rain strength
    #[arg(long, value_name = "0..1", value_parser = parse_fraction)]
    rain: Option<f32>,
    /// The camera's position in blocks and rotation in degrees; yaw 0 faces south, and a positive pitch looks down
    #[arg(long, value_name = "X,Y,Z,YAW,PITCH", allow_hyphen_values = true)]
    camera: Option<Camera>,
    /// The render distance
    #[arg(long, value_name = "CHUNKS", default_value_t = SceneRequest::default().distance)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_RENDER_DISTANCE)))]
    distance: u32,
    /// The image size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse_size)]
    pub size: UVec2,
    /// Disable terrain culling, so that terrain outside the view is also drawn
    #[arg(long)]
    pub no_culling: bool,
}

/// The sharding and timeout flags of `check` and `test`.
#[derive(Args)]
pub struct RunArguments {
    /// Split the work into N shards, and run only shard K, counted from 1
    #[arg(long, value_name = "K/N", default_value = "1/1", hide_default_value = true)]
    pub shard: Shard,
    /// Report a driver hang if one program takes longer than this
    #[arg(long, value_name = "SECONDS", default_value = "120", value_parser = parse_timeout)]
    pub timeout: Duration,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum OutputFormat {
    #[default]
    Human,
    Json,
}

/// The output formats of `check` and `test`.
#[derive(Clone, Copy, Default, ValueEnum)]
pub enum ReportFormat {
    #[default]
    Human,
    Json,
    Github,
    Sarif,
    Junit,
}

impl PackArguments {
    pub fn to_request(&self) -> Request {
        let values = self.option_values.clone();
        let choices = Choices { settings_file: None, profile: self.profile.clone(), values };
        let source = self.scene.clone().map_or(SceneSource::Default, SceneSource::Named);
        let scene = SceneRequest { source, dimension: self.dimension, ..SceneRequest::default() };
        Request { pack: self.pack.clone(), loader: self.loader, choices, scene }
    }
}

impl ViewArguments {
    /// Returns a request for rendering, which also applies the settings file that the game saved next to the pack.
    pub fn to_request(&self, pack_arguments: &PackArguments) -> Request {
        let mut request = pack_arguments.to_request();
        request.choices.settings_file = pack::get_settings_path(&pack_arguments.pack);
        let Self { time, rain, distance, .. } = *self;
        let camera = self.camera.clone();
        let world = self.world.clone();
        let resources = self.resources.clone();
        request.scene = SceneRequest { time, rain, distance, camera, world, resources, ..request.scene };
        request
    }
}

pub fn parse_assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

fn parse_fraction(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|value| (0.0..=1.0).contains(value)).ok_or("expected a number from 0 to 1")
}

fn parse_timeout(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("expected a number of seconds greater than 0")
}
