//! Rain and snow, drawn as one vertical quad in each block column near the camera: [`Weather::push_draws`].

use glam::{IVec2, IVec3, Vec3, Vec3Swizzles, vec2, vec3};

use super::create_scroll_matrix;
use super::draw::Draw;
use super::memo::Memo;
use crate::assets::primitives;
use crate::minecraft::biome::Precipitation;
use crate::minecraft::{GeometryClass, Quad, TextureId, Vertex};
use crate::scene::baked_level::BakedLevel;
use crate::scene::frame_state::FrameState;

/// The horizontal and vertical extent of the quads from the camera, in blocks.
const RADIUS: i32 = 10;
/// The height of one repetition of the texture, in blocks.
const TEXTURE_HEIGHT: f32 = 4.0;
/// Each type of precipitation, with its texture and its scroll velocity in UV units per second.
const LAYERS: [(Precipitation, &str, [f64; 2]); 2] =
    [(Precipitation::Rain, "environment/rain", [0.0, -2.2]), (Precipitation::Snow, "environment/snow", [0.05, -0.2])];

/// The quads for each of [`LAYERS`], keyed by the camera's block position.
#[derive(Default)]
pub struct Weather([Memo<IVec3>; 2]);

impl Weather {
    pub fn push_draws(&self, baked_level: &BakedLevel, frame: &FrameState, draws: &mut Vec<Draw>) {
        let rain = frame.atmosphere.rain;
        if rain > 0.0 {
            let camera_block = frame.camera_position.floor().as_ivec3();
            for (memo, (precipitation, texture, velocity)) in self.0.iter().zip(LAYERS) {
                let quads = memo.get_or_build(camera_block, |center| build_quads(baked_level, center, precipitation));
                let draw = Draw {
                    color: Vec3::ONE.extend(rain),
                    texture_matrix: create_scroll_matrix(velocity, frame),
                    ..Draw::new(GeometryClass::Weather, &quads, TextureId::from_resource_id(texture))
                };
                draws.push(draw.with_origin(camera_block.as_dvec3(), frame));
            }
        }
    }
}

/// Builds the quads of `precipitation` relative to `camera_block`, back to front. Each ends at its column's surface.
fn build_quads(baked_level: &BakedLevel, camera_block: IVec3, precipitation: Precipitation) -> Vec<Quad> {
    let grid = (-RADIUS..=RADIUS).flat_map(|z| (-RADIUS..=RADIUS).map(move |x| IVec2::new(x, z)));
    let mut offsets: Vec<_> = grid.filter(|offset| (1..=RADIUS * RADIUS).contains(&offset.length_squared())).collect();
    offsets.sort_by_key(|offset| -offset.length_squared());
    let build_quad = |offset: IVec2| {
        let column = camera_block.xz() + offset;
        let bottom_y = baked_level.level.get_surface_height(column.x, column.y).max(camera_block.y - RADIUS);
        let top_y = camera_block.y + RADIUS;
        let sample_position = IVec3::new(column.x, bottom_y.max(camera_block.y), column.y);
        if bottom_y >= top_y || baked_level.level.get_biome(sample_position).get_biome().precipitation != precipitation
        {
            return None;
        }
        let alpha = 1.0 - 0.5 * offset.length_squared() as f32 / (RADIUS * RADIUS) as f32;
        let color = [255, 255, 255, (alpha * 255.0) as u8];
        let light = baked_level.sample_light(sample_position.as_dvec3());
        let base_vertex = Vertex { color, light, ..Vertex::default() };

        let mut rng = fastrand::Rng::with_seed(bytemuck::cast(column));
        let uv_offset = vec2(f32::from(rng.u8(..64)) / 64.0, rng.f32());
        let uv_bounds = [(0.0, top_y), (1.0, bottom_y)].map(|(u, y)| uv_offset + vec2(u, -y as f32 / TEXTURE_HEIGHT));
        let half_height = (top_y - bottom_y) as f32 / 2.0;
        let direction = offset.as_vec2().normalize();
        let center = vec3(offset.x as f32 + 0.5, RADIUS as f32 - half_height, offset.y as f32 + 0.5);
        let right = vec3(-direction.y, 0.0, direction.x) / 2.0;
        let quad = primitives::create_rectangle(center, right, Vec3::Y * half_height, uv_bounds, base_vertex);
        Some(quad.map(|vertex| Vertex { position: vertex.position, uv: vertex.uv, ..base_vertex }))
    };
    offsets.into_iter().filter_map(build_quad).collect()
}
