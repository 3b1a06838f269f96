//! Builds the draws of an entity, including its glint, leash and lightning geometry: [`build_static_draws`].

use std::sync::Arc;

use glam::{DVec3, Vec3, Vec4, vec3};

use super::draw::Draw;
use super::lighting::Lighting;
use super::{IdSource, StaticDraw, create_yaw_rotation};
use crate::assets::entity_models::EntityKind;
use crate::assets::primitives;
use crate::minecraft::{GeometryClass, Quad, TextureId, Vertex};
use crate::scene::baked_level::BakedLevel;
use crate::scene::description::Entity;

const HURT_COLOR: Vec4 = Vec4::new(1.0, 0.0, 0.0, 0.3);
const GLINT_TEXTURE: &str = "misc/enchanted_glint_entity";

pub fn build_static_draws(entity: &Entity, baked_level: &BakedLevel, is_shaded: bool) -> Vec<StaticDraw> {
    let origin = entity.position.0;
    let rotation = create_yaw_rotation(entity.yaw.to_f32());
    let layers = entity.kind.build_layers();
    let vertices = layers.iter().flat_map(|layer| layer.quads.as_flattened());
    let height = vertices.map(|vertex| vertex.position[1]).fold(0.0, f32::max);
    let [block_light, sky_light] = baked_level.sample_light(origin + DVec3::Y * f64::from(0.85 * height));
    let light = [if entity.kind == EntityKind::Blaze { 240 } else { block_light }, sky_light];
    let alpha = entity.alpha.map_or(255, |alpha| (alpha.to_f32() * 255.0).round() as u8);

    let mut draws = Vec::new();
    for layer in layers {
        let (class, lighting) = match layer.class {
            GeometryClass::Eyes => (GeometryClass::Eyes, Lighting { light: [240; 2], is_shaded: false }),
            GeometryClass::Entity if entity.glowing => (GeometryClass::EntityGlowing, Lighting { light, is_shaded }),
            GeometryClass::Entity if alpha < 255 => (GeometryClass::EntityTranslucent, Lighting { light, is_shaded }),
            class => (class, Lighting { light, is_shaded }),
        };
        let apply_alpha = |quad: Quad| quad.map(|vertex| Vertex { color: [255, 255, 255, alpha], ..vertex });
        let quads = lighting
            .apply_to(layer.quads.into_iter().map(|quad| apply_alpha(primitives::transform_quad(quad, rotation))));
        let entity_color = if entity.hurt && class != GeometryClass::Eyes { HURT_COLOR } else { Vec4::ZERO };
        draws.push(Draw { entity_color, ..Draw::new(class, &quads, TextureId::from_resource_id(layer.texture)) });
        if entity.glint && class != GeometryClass::Eyes {
            draws.push(Draw::new(GeometryClass::Glint, &quads, TextureId::from_resource_id(GLINT_TEXTURE)));
        }
    }
    if let Some(leash_end) = entity.leash {
        let leash_start = rotation.transform_point3(vec3(0.0, 0.7 * height, 0.3));
        let quads = build_leash(leash_start, (leash_end.0 - origin).as_vec3(), light);
        draws.push(Draw::new(GeometryClass::Leash, &quads, TextureId::White));
    }
    if entity.kind == EntityKind::LightningBolt {
        let quads = build_lightning_bolt().into_iter().map(|quad| primitives::transform_quad(quad, rotation)).collect();
        draws.push(Draw::new(GeometryClass::Lightning, &quads, TextureId::White));
    }
    draws.into_iter().map(|draw| StaticDraw { origin, id_source: IdSource::Entity(entity.kind.into()), draw }).collect()
}

/// Builds an untextured quad from `start` to `end`, whose edges are at the offsets `left` and `right`.
fn build_ribbon(start: Vec3, end: Vec3, [left, right]: [Vec3; 2], base_vertex: Vertex) -> Quad {
    [start + left, start + right, end + right, end + left]
        .map(|position| Vertex { position: position.into(), ..base_vertex })
}

/// Builds two perpendicular ribbons along a parabola, with alternating dark and light segments.
fn build_leash(start: Vec3, end: Vec3, light: [i16; 2]) -> Arc<[Quad]> {
    const SEGMENT_COUNT: u8 = 24;
    const HALF_WIDTH: f32 = 0.025;
    let get_point = |index: u8| {
        let t = f32::from(index) / f32::from(SEGMENT_COUNT);
        start.lerp(end, t) - Vec3::Y * 0.4 * start.distance(end) * t * (1.0 - t)
    };
    let side = (end - start).cross(Vec3::Y).normalize_or(Vec3::X);
    let offsets = [side, side.cross(end - start).normalize_or(Vec3::Z)].map(|offset| offset * HALF_WIDTH);
    let quads = (0..SEGMENT_COUNT).flat_map(|index| {
        let color = if index % 2 == 0 { [89, 71, 54, 255] } else { [128, 102, 77, 255] };
        let base_vertex = Vertex { color, light, ..Vertex::default() };
        offsets.map(|offset| build_ribbon(get_point(index), get_point(index + 1), [-offset, offset], base_vertex))
    });
    quads.collect()
}

/// Builds concentric tubes along a random polyline. Additive blending makes their core bright.
fn build_lightning_bolt() -> Vec<Quad> {
    let mut rng = fastrand::Rng::with_seed(3);
    let base_vertex = Vertex { color: [115, 115, 128, 77], ..Vertex::default() };
    let mut start = Vec3::ZERO;
    let mut quads = Vec::new();
    for _ in 0..24 {
        let end = start + vec3(4.0 * rng.f32() - 2.0, 5.0, 4.0 * rng.f32() - 2.0);
        for radius in [0.1, 0.2, 0.3, 0.45] {
            for normal in primitives::HORIZONTAL_AXES {
                let right = Vec3::Y.cross(normal);
                let offsets = [normal - right, normal + right].map(|edge| edge * radius);
                quads.push(build_ribbon(start, end, offsets, base_vertex));
            }
        }
        start = end;
    }
    quads
}
