//! Primitives of procedural terrain: noise, hashing, distance functions and [`Column`].

use std::sync::LazyLock;

use fastnoise_lite::FastNoiseLite;
use glam::{IVec2, IVec3, Vec2, ivec2, ivec3};

use crate::world::level::{SECTION_SIZE, hash_position};

/// The Y coordinate of the top water block in the overworld's lakes and seas.
pub const SEA_LEVEL: i32 = 62;

pub const WATER: &str = "water[level=0]";
pub const LAVA: &str = "lava[level=0]";
pub const GRASS: &str = "grass_block[snowy=false]";

/// A run-length encoded column of blocks, starting at the bottom of the level. Air is above the last run.
pub struct Column {
    /// The state of each run, and the Y coordinate of its top block.
    pub runs: Vec<(&'static str, i32)>,
    pub biome: &'static str,
}

impl Column {
    /// Creates a column of `state` up to and including `top_y`.
    pub fn new(biome: &'static str, state: &'static str, top_y: i32) -> Self {
        let mut runs = Vec::with_capacity(6);
        runs.push((state, top_y));
        Self { runs, biome }
    }

    pub fn get_top_y(&self) -> i32 {
        self.runs.last().map_or(i32::MIN, |&(_, top_y)| top_y)
    }

    /// Appends a run of `state` up to and including `top_y`, if the column is lower than `top_y`.
    pub fn with_run(mut self, state: &'static str, top_y: i32) -> Self {
        if top_y > self.get_top_y() {
            self.runs.push((state, top_y));
        }
        self
    }

    /// Appends one block of each of `states`.
    pub fn with_blocks(self, states: &[&'static str]) -> Self {
        states.iter().fold(self, |column, state| {
            let top_y = column.get_top_y() + 1;
            column.with_run(state, top_y)
        })
    }
}

/// Yields each XZ position in the rectangle from `min` to `max` inclusive, in row-major order.
pub fn iter_columns(min: IVec2, max: IVec2) -> impl Iterator<Item = IVec2> {
    (min.y..=max.y).flat_map(move |z| (min.x..=max.x).map(move |x| ivec2(x, z)))
}

/// Calls `generate_column` for each XZ position of the chunk at `chunk_position`, in row-major order.
pub fn map_columns(chunk_position: IVec2, generate_column: impl Fn(IVec2) -> Column) -> Vec<Column> {
    let mut columns = Vec::with_capacity((SECTION_SIZE * SECTION_SIZE) as usize);
    let origin = chunk_position * SECTION_SIZE;
    for position in iter_columns(origin, origin + SECTION_SIZE - 1) {
        columns.push(generate_column(position));
    }
    columns
}

/// Extends the XZ `position` to a block position at height `y`.
pub fn with_height(position: IVec2, y: i32) -> IVec3 {
    ivec3(position.x, y, position.y)
}

/// Returns smooth noise from −1 to 1, with features about `feature_size` blocks wide. Each size gives another pattern.
pub fn sample_noise(position: IVec2, feature_size: f32) -> f32 {
    static NOISE: LazyLock<FastNoiseLite> = LazyLock::new(|| {
        let mut noise = FastNoiseLite::with_seed(7);
        noise.set_frequency(Some(0.5));
        noise
    });
    let x = position.x as f32 / feature_size + feature_size * 3.7;
    let z = position.y as f32 / feature_size - feature_size * 1.3;
    NOISE.get_noise_2d(x, z)
}

/// Returns a pseudorandom number in `0.0..1.0` that depends only on `position` and `salt`.
pub fn hash_column(position: IVec2, salt: i32) -> f32 {
    (hash_position(with_height(position, salt)) >> 8) as f32 / (1 << 24) as f32
}

/// Returns the first of `choices` whose cumulative probability exceeds `random`, or `None` if the total does not.
pub fn choose_weighted<T: Copy>(mut random: f32, choices: &[(f32, T)]) -> Option<T> {
    for &(probability, choice) in choices {
        random -= probability;
        if random < 0.0 {
            return Some(choice);
        }
    }
    None
}

/// Evaluates GLSL's `smoothstep`, which is 0 at `edge0` and 1 at `edge1`. `edge0` may be greater than `edge1`.
pub fn smoothstep(edge0: f32, edge1: f32, value: f32) -> f32 {
    let t = ((value - edge0) / (edge1 - edge0)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Returns the approximate signed distance from `position` to an ellipse. It is negative inside the ellipse.
pub fn get_ellipse_distance(position: IVec2, center: [f32; 2], radii: [f32; 2]) -> f32 {
    let radii = Vec2::from(radii);
    (((position.as_vec2() - Vec2::from(center)) / radii).length() - 1.0) * radii.min_element()
}

/// Returns a smooth radial falloff, which is 1 at `center` and 0 at a distance of `radius`.
pub fn get_falloff(position: IVec2, center: [f32; 2], radius: f32) -> f32 {
    smoothstep(radius, 0.0, position.as_vec2().distance(center.into()))
}

/// Returns the distance from `position` to the polyline through `points`.
pub fn get_polyline_distance(position: IVec2, points: &[[f32; 2]]) -> f32 {
    let distances = points.array_windows().map(|&[start, end]| {
        let segment = Vec2::from(end) - Vec2::from(start);
        let offset = position.as_vec2() - Vec2::from(start);
        offset.distance(segment * (offset.dot(segment) / segment.length_squared()).clamp(0.0, 1.0))
    });
    distances.fold(f32::INFINITY, f32::min)
}
