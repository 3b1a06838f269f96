//! Builds block entities, beacon beams, the block breaking overlay, the block outline and chunk borders.

use glam::{IVec3, Vec2, Vec3, vec2, vec3};

use super::draw::Draw;
use super::lighting::Lighting;
use super::{IdSource, StaticDraw, create_yaw_rotation};
use crate::assets::{entity_models, primitives};
use crate::minecraft::block::{BlockState, Face};
use crate::minecraft::{Dimension, DimensionType, GeometryClass, Quad, TextureId, Vertex, quad};
use crate::scene::baked_level::BakedLevel;
use crate::scene::description::Scene;
use crate::world::limits::{MAX_BLOCK_ENTITIES, TerrainLimit};

/// Name patterns of the blocks that are drawn as block entities.
const BLOCK_ENTITIES: &str = "chest trapped_chest player_head beacon";
const BEAM_TEXTURE: &str = "entity/beacon_beam";
const BEAM_HEIGHT: f32 = 512.0;
const BREAKING_TEXTURE: &str = "block/destroy_stage_6";

/// Returns the position of each block that has a block entity.
pub fn find_block_entities(baked_level: &BakedLevel) -> Result<Vec<IVec3>, TerrainLimit> {
    let Some(blocks) = baked_level.level.find_blocks_with_limit(BLOCK_ENTITIES, MAX_BLOCK_ENTITIES) else {
        return Err(TerrainLimit::BlockEntities);
    };
    Ok(blocks.into_iter().map(|(position, _)| position).collect())
}

/// Builds the draws of the block entities at `block_entity_positions`, and of the player's target block.
pub fn build_static_draws(
    scene: &Scene,
    baked_level: &BakedLevel,
    block_entity_positions: &[IVec3],
    is_shaded: bool,
) -> Vec<StaticDraw> {
    let mut static_draws = Vec::new();
    for &position in block_entity_positions {
        let state = baked_level.level.get_block(position);
        let origin = position.as_dvec3() + vec3(0.5, 0.0, 0.5).as_dvec3();
        for draw in build_block_entity(state, Lighting { light: baked_level.sample_light(origin), is_shaded }) {
            static_draws.push(StaticDraw { origin, id_source: IdSource::Block(state.clone()), draw });
        }
    }
    if let Some(position) = scene.player.target {
        for draw in build_target_overlays(baked_level, position, scene.player.is_breaking) {
            static_draws.push(StaticDraw { origin: position.as_dvec3(), id_source: IdSource::None, draw });
        }
    }
    static_draws
}

fn build_block_entity(state: &BlockState, lighting: Lighting) -> Vec<Draw> {
    let build_model = |class, quads: Vec<Quad>, yaw, texture| {
        let quads =
            lighting.apply_to(quads.into_iter().map(|quad| primitives::transform_quad(quad, create_yaw_rotation(yaw))));
        vec![Draw::new(class, &quads, TextureId::from_resource_id(texture))]
    };
    match state.get_path() {
        "beacon" => {
            let core = build_beam(0.14, 255).map(|quad| primitives::transform_quad(quad, create_yaw_rotation(30.0)));
            // The winding is reversed, so that the shell is visible only behind the core.
            let shell = build_beam(0.25, 32).map(quad::reverse_winding);
            [(GeometryClass::BeaconCore, core), (GeometryClass::BeaconShell, shell)]
                .map(|(class, quads)| Draw::new(class, &quads.into(), TextureId::from_resource_id(BEAM_TEXTURE)))
                .into()
        }
        "player_head" => {
            let rotation_steps = state.get_property("rotation").and_then(|value| value.parse::<u8>().ok()).unwrap_or(0);
            let yaw = 180.0 + 22.5 * f32::from(rotation_steps);
            build_model(
                GeometryClass::BlockEntityTranslucent,
                entity_models::build_head(),
                yaw,
                entity_models::PLAYER_TEXTURE,
            )
        }
        _ => {
            let front =
                state.get_property("facing").and_then(|facing| facing.parse().ok()).unwrap_or(Face::North).to_normal();
            let yaw = (-front.x).atan2(front.z).to_degrees();
            build_model(GeometryClass::BlockEntity, entity_models::build_chest(), yaw, entity_models::CHEST_TEXTURE)
        }
    }
}

fn build_beam(radius: f32, alpha: u8) -> [Quad; 4] {
    let half_extents = vec3(radius, BEAM_HEIGHT / 2.0, radius);
    let uv_bounds = [Vec2::ZERO, vec2(1.0, BEAM_HEIGHT)];
    let base_vertex = Vertex { color: [255, 255, 255, alpha], ..Vertex::default() };
    primitives::HORIZONTAL_AXES.map(|normal| {
        primitives::create_box_face(Vec3::Y * half_extents.y, half_extents, normal, uv_bounds, base_vertex)
    })
}

/// Builds the outline of the bounding box of the model at `position`, preceded by the cracks if `is_breaking`.
fn build_target_overlays(baked_level: &BakedLevel, position: IVec3, is_breaking: bool) -> Vec<Draw> {
    let model_quads = baked_level.models.build_standalone_quads(baked_level.level.get_block(position));
    let points = model_quads.as_flattened().iter().map(|vertex| Vec3::from(vertex.position));
    let min = points.clone().reduce(Vec3::min).unwrap_or(Vec3::ZERO);
    let max = points.reduce(Vec3::max).unwrap_or(Vec3::ONE);
    let center = (min + max) / 2.0;
    let half_extents = (max - min) / 2.0;

    let mut draws = Vec::new();
    if is_breaking {
        let faces = primitives::AXES.map(|normal| {
            primitives::create_box_face(center, half_extents, normal, [Vec2::ZERO, Vec2::ONE], Vertex::default())
        });
        draws.push(Draw::new(GeometryClass::Cracks, &faces.into(), TextureId::from_resource_id(BREAKING_TEXTURE)));
    }
    let edges = Vec3::AXES.into_iter().flat_map(|axis| {
        let tangent = vec3(axis.y, axis.z, axis.x);
        let bitangent = vec3(axis.z, axis.x, axis.y);
        [tangent + bitangent, tangent - bitangent, bitangent - tangent, -tangent - bitangent].map(|offset| {
            build_line(center + half_extents * (offset - axis), center + half_extents * (offset + axis), [0, 0, 0, 102])
        })
    });
    draws.push(Draw::new(GeometryClass::Outline, &edges.collect(), TextureId::White));
    draws
}

/// Builds a line as a degenerate quad whose normal is the line's direction.
fn build_line(start: Vec3, end: Vec3, color: [u8; 4]) -> Quad {
    let normal = quad::pack_snorm8((end - start).normalize_or_zero(), 0);
    [start, start, end, end].map(|position| Vertex { position: position.into(), color, normal, ..Vertex::default() })
}

/// Builds the border lines of the chunk at the origin: a vertical line at each corner of that chunk and its neighbors,
/// and a horizontal loop at each section boundary.
pub fn build_chunk_borders(dimension: Dimension) -> Vec<Quad> {
    const CURRENT_CHUNK_COLOR: [u8; 4] = [64, 64, 255, 255];
    const NEIGHBOR_COLOR: [u8; 4] = [255, 0, 0, 255];
    const SECTION_COLOR: [u8; 4] = [255, 255, 0, 255];
    let dimension_type = DimensionType::from_dimension(dimension);
    let min_y = dimension_type.min_y;
    let max_y = min_y + dimension_type.height;
    let to_point = |corner: Vec2, y: i32| vec3(corner.x * 16.0, y as f32, corner.y * 16.0);
    let vertical_lines = (-1..=2i8).flat_map(|x| (-1..=2i8).map(move |z| vec2(x.into(), z.into()))).map(|corner| {
        let color = if primitives::UV_CORNERS.contains(&corner) { CURRENT_CHUNK_COLOR } else { NEIGHBOR_COLOR };
        build_line(to_point(corner, min_y), to_point(corner, max_y), color)
    });
    let horizontal_lines = (min_y..=max_y).step_by(16).flat_map(|y| {
        (0..4).map(move |index| {
            build_line(
                to_point(primitives::UV_CORNERS[index], y),
                to_point(primitives::UV_CORNERS[(index + 1) % 4], y),
                SECTION_COLOR,
            )
        })
    });
    vertical_lines.chain(horizontal_lines).collect()
}
