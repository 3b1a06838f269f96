//! Entity models, built from cuboids: [`EntityKind::build_layers`].
//!
//! Lengths are in sixteenths of a block. A model's base is at the origin, and it faces +Z. Cuboids have the same UV
//! layout as in the game, so the entity textures of any resource pack are compatible.

use std::f32::consts::TAU;

use glam::{EulerRot, Mat4, Quat, Vec2, Vec3, vec2, vec3};

use super::primitives;
use crate::minecraft::{GeometryClass, Quad, Vertex};

pub const PLAYER_TEXTURE: &str = "entity/player/wide/steve";
pub const CHEST_TEXTURE: &str = "entity/chest/normal";

const TEXTURE_64X32: Vec2 = vec2(64.0, 32.0);
const TEXTURE_64X64: Vec2 = vec2(64.0, 64.0);

/// An entity type. The serialized name is its id in the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, strum::IntoStaticStr, strum::VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum EntityKind {
    Blaze,
    Cod,
    Cow,
    Enderman,
    Ghast,
    LightningBolt,
    Pig,
    Player,
    Sheep,
    Slime,
    Spider,
    Squid,
    Zombie,
}

/// The part of a model that has one texture.
pub struct ModelLayer {
    pub class: GeometryClass,
    pub texture: &'static str,
    /// Positions are in blocks.
    pub quads: Vec<Quad>,
}

impl EntityKind {
    /// Builds the model's layers. A lightning bolt has none, since it is not made of cuboids.
    pub fn build_layers(self) -> Vec<ModelLayer> {
        let create_layer = |texture, quads| ModelLayer { class: GeometryClass::Entity, texture, quads };
        let create_layers_with_eyes = |texture, eye_texture, head: Cuboid, mut cuboids: Vec<Cuboid>| {
            cuboids.push(head);
            let eyes = ModelLayer {
                class: GeometryClass::Eyes,
                texture: eye_texture,
                quads: build_quads(TEXTURE_64X32, [head]),
            };
            vec![create_layer(texture, build_quads(TEXTURE_64X32, cuboids)), eyes]
        };
        match self {
            Self::Blaze => vec![create_layer("entity/blaze", build_blaze())],
            Self::Cod => vec![create_layer("entity/fish/cod", build_cod())],
            Self::Cow => vec![create_layer("entity/cow/cow", build_cow())],
            Self::Enderman => {
                let head = Cuboid::new([0, 0], [8, 8, 8], [0.0, 42.0, 0.0]);
                let body = build_enderman_body();
                create_layers_with_eyes("entity/enderman/enderman", "entity/enderman/enderman_eyes", head, body)
            }
            Self::Ghast => vec![create_layer("entity/ghast/ghast", build_ghast())],
            Self::LightningBolt => Vec::new(),
            Self::Pig => vec![create_layer("entity/pig/pig", build_pig())],
            Self::Player => vec![create_layer(PLAYER_TEXTURE, build_player())],
            Self::Sheep => {
                vec![
                    create_layer("entity/sheep/sheep", build_sheep()),
                    create_layer("entity/sheep/sheep_fur", build_sheep_fur()),
                ]
            }
            Self::Slime => {
                let texture = "entity/slime/slime";
                let outer_quads =
                    scale_quads(2.0, build_quads(TEXTURE_64X32, [Cuboid::new([0, 0], [8, 8, 8], [0.0, 4.01, 0.0])]));
                let outer_layer = ModelLayer { class: GeometryClass::EntityTranslucent, texture, quads: outer_quads };
                vec![create_layer(texture, build_slime()), outer_layer]
            }
            Self::Spider => {
                let head = Cuboid::new([32, 4], [8, 8, 8], [0.0, 9.0, 7.0]);
                create_layers_with_eyes("entity/spider/spider", "entity/spider_eyes", head, build_spider_body())
            }
            Self::Squid => vec![create_layer("entity/squid/squid", build_squid())],
            Self::Zombie => vec![create_layer("entity/zombie/zombie", build_humanoid(-80.0))],
        }
    }
}

#[derive(Clone, Copy)]
struct Cuboid {
    /// The top left of the cuboid's UV layout, in texels.
    uv_origin: Vec2,
    size: Vec3,
    /// The distance by which each face is moved outward. It does not affect the UVs.
    padding: f32,
    transform: Mat4,
}

impl Cuboid {
    fn new(uv_origin: [u8; 2], size: [u8; 3], center: [f32; 3]) -> Self {
        let transform = Mat4::from_translation(center.into());
        Self { uv_origin: uv_origin.map(f32::from).into(), size: size.map(f32::from).into(), padding: 0.0, transform }
    }

    /// Rotates the cuboid around `pivot` by the Euler angles `degrees`, about the X, Z and Y axes in that order.
    fn with_rotation(self, pivot: [f32; 3], degrees: [f32; 3]) -> Self {
        let [x, y, z] = degrees.map(f32::to_radians);
        let pivot = Vec3::from(pivot);
        let rotation = Mat4::from_rotation_translation(Quat::from_euler(EulerRot::YZX, y, z, x), pivot);
        Self { transform: rotation * Mat4::from_translation(-pivot) * self.transform, ..self }
    }

    /// Rotates the cuboid forward by `degrees`, about the X axis through its center.
    fn with_pitch(self, degrees: f32) -> Self {
        Self { transform: self.transform * Mat4::from_rotation_x(degrees.to_radians()), ..self }
    }

    fn with_padding(self, padding: f32) -> Self {
        Self { padding, ..self }
    }

    fn into_quads(self, texture_size: Vec2) -> impl Iterator<Item = Quad> {
        let Vec3 { x: width, y: height, z: depth } = self.size;
        let faces = [
            (Vec3::Y, vec2(depth, 0.0), vec2(width, depth)),
            (Vec3::NEG_Y, vec2(depth + width, depth), vec2(width, -depth)),
            (Vec3::NEG_X, vec2(0.0, depth), vec2(depth, height)),
            (Vec3::Z, vec2(depth, depth), vec2(width, height)),
            (Vec3::X, vec2(depth + width, depth), vec2(depth, height)),
            (Vec3::NEG_Z, vec2(depth + width + depth, depth), vec2(width, height)),
        ];
        faces.into_iter().filter(|(.., extent)| extent.x * extent.y != 0.0).map(move |(normal, corner, extent)| {
            let uv_bounds = [corner, corner + extent].map(|offset| (self.uv_origin + offset) / texture_size);
            let face = primitives::create_box_face(
                Vec3::ZERO,
                self.size / 2.0 + self.padding,
                normal,
                uv_bounds,
                Vertex::default(),
            );
            primitives::transform_quad(face, Mat4::from_scale(Vec3::splat(1.0 / 16.0)) * self.transform)
        })
    }
}

fn build_quads(texture_size: Vec2, cuboids: impl IntoIterator<Item = Cuboid>) -> Vec<Quad> {
    cuboids.into_iter().flat_map(|cuboid| cuboid.into_quads(texture_size)).collect()
}

fn scale_quads(scale: f32, quads: Vec<Quad>) -> Vec<Quad> {
    quads.into_iter().map(|quad| primitives::transform_quad(quad, Mat4::from_scale(Vec3::splat(scale)))).collect()
}

/// Builds four legs in a walking pose, at `x` on each side, attached at `hip_height`.
fn build_legs(x: f32, hip_height: f32, length: u8) -> [Cuboid; 4] {
    [(x, 5.0, 8.0), (-x, 5.0, -8.0), (x, -6.5, -8.0), (-x, -6.5, 8.0)].map(|(x, z, swing_degrees)| {
        Cuboid::new([0, 16], [4, length, 4], [x, hip_height - f32::from(length) / 2.0, z])
            .with_rotation([x, hip_height, z], [swing_degrees, 0.0, 0.0])
    })
}

fn build_pig() -> Vec<Quad> {
    let head = [Cuboid::new([0, 0], [8, 8, 8], [0.0, 12.0, 10.0]), Cuboid::new([16, 16], [4, 3, 1], [0.0, 10.5, 14.5])];
    let body = Cuboid::new([28, 8], [10, 16, 8], [0.0, 10.0, 0.0]).with_pitch(90.0);
    build_quads(TEXTURE_64X32, head.into_iter().chain([body]).chain(build_legs(2.9, 6.0, 6)))
}

fn build_cow() -> Vec<Quad> {
    let body_parts = [
        Cuboid::new([0, 0], [8, 8, 6], [0.0, 20.0, 11.0]),
        Cuboid::new([22, 0], [1, 3, 1], [-4.5, 23.5, 11.5]),
        Cuboid::new([22, 0], [1, 3, 1], [4.5, 23.5, 11.5]),
        Cuboid::new([18, 4], [12, 18, 10], [0.0, 17.0, -1.0]).with_pitch(90.0),
        Cuboid::new([52, 0], [4, 6, 1], [0.0, 11.5, -7.0]).with_pitch(90.0),
    ];
    build_quads(TEXTURE_64X32, body_parts.into_iter().chain(build_legs(3.9, 12.0, 12)))
}

fn build_sheep_body() -> Cuboid {
    Cuboid::new([28, 8], [8, 16, 6], [0.0, 15.0, 0.0]).with_pitch(90.0)
}

fn build_sheep() -> Vec<Quad> {
    build_quads(
        TEXTURE_64X32,
        [Cuboid::new([0, 0], [6, 6, 8], [0.0, 19.0, 10.0]), build_sheep_body()]
            .into_iter()
            .chain(build_legs(3.0, 12.0, 12)),
    )
}

fn build_sheep_fur() -> Vec<Quad> {
    let body_parts =
        [Cuboid::new([0, 0], [6, 6, 6], [0.0, 19.0, 9.0]).with_padding(0.6), build_sheep_body().with_padding(1.75)];
    build_quads(TEXTURE_64X32, body_parts.into_iter().chain(build_legs(3.0, 12.0, 6).map(|leg| leg.with_padding(0.5))))
}

fn build_spider_body() -> Vec<Cuboid> {
    let body_parts =
        [Cuboid::new([0, 0], [6, 6, 6], [0.0, 9.0, 0.0]), Cuboid::new([0, 12], [10, 8, 12], [0.0, 9.0, -9.0])];
    let legs = [-45.0, -15.0, 15.0, 45.0].into_iter().flat_map(|spread_degrees: f32| {
        [-1.0, 1.0].map(|side| {
            let leg = Cuboid::new([18, 0], [16, 2, 2], [side * 11.0, 9.0, -spread_degrees / 25.0]);
            leg.with_rotation([side * 4.0, 9.0, -spread_degrees / 25.0], [0.0, side * spread_degrees, side * -34.0])
        })
    });
    body_parts.into_iter().chain(legs).collect()
}

/// Builds an arm or a leg that is attached at `joint` and rotated backward by `swing_degrees`.
fn build_limb(uv_origin: [u8; 2], size: [u8; 3], joint: [f32; 3], swing_degrees: f32) -> Cuboid {
    let [x, y, z] = joint;
    Cuboid::new(uv_origin, size, [x, y - f32::from(size[1] - size[0]) / 2.0, z])
        .with_rotation(joint, [swing_degrees, 0.0, 0.0])
}

fn build_humanoid(arm_swing_degrees: f32) -> Vec<Quad> {
    let body_parts =
        [Cuboid::new([0, 0], [8, 8, 8], [0.0, 28.0, 0.0]), Cuboid::new([16, 16], [8, 12, 4], [0.0, 18.0, 0.0])];
    let limbs = [-1.0, 1.0].into_iter().flat_map(|side| {
        let arm = build_limb([40, 16], [4, 12, 4], [side * 6.0, 22.0, 0.0], arm_swing_degrees - side * 6.0);
        [arm, build_limb([0, 16], [4, 12, 4], [side * 2.0, 10.0, 0.0], side * 8.0).with_padding(-0.02)]
    });
    build_quads(TEXTURE_64X64, body_parts.into_iter().chain(limbs))
}

pub fn build_player() -> Vec<Quad> {
    scale_quads(15.0 / 16.0, build_humanoid(0.0))
}

fn build_enderman_body() -> Vec<Cuboid> {
    let limbs = [(-5.0, 37.0, 5.0), (5.0, 37.0, -5.0), (-2.0, 29.0, -4.0), (2.0, 29.0, 4.0)];
    let limbs = limbs.map(|(x, y, swing_degrees)| build_limb([56, 0], [2, 30, 2], [x, y, 0.0], swing_degrees));
    limbs.into_iter().chain([Cuboid::new([32, 16], [8, 12, 4], [0.0, 32.0, 0.0])]).collect()
}

fn build_slime() -> Vec<Quad> {
    let parts = [
        Cuboid::new([0, 16], [6, 6, 6], [0.0, 4.0, 0.0]),
        Cuboid::new([32, 0], [2, 2, 2], [-2.25, 5.0, 2.5]),
        Cuboid::new([32, 4], [2, 2, 2], [2.25, 5.0, 2.5]),
        Cuboid::new([32, 8], [1, 1, 1], [0.5, 2.5, 3.0]),
    ];
    scale_quads(2.0, build_quads(TEXTURE_64X32, parts))
}

/// Returns `point_count` evenly spaced points on a horizontal circle. The first is at the angle `start_turns`.
fn iter_circle_points(point_count: u8, start_turns: f32, radius: f32, y: f32) -> impl Iterator<Item = Vec3> {
    let get_point =
        move |index| Vec3::Z.rotate_y((start_turns + f32::from(index) / f32::from(point_count)) * TAU) * radius;
    (0..point_count).map(move |index| get_point(index).with_y(y))
}

fn build_blaze() -> Vec<Quad> {
    let rods = iter_circle_points(4, 0.1, 9.0, 21.0)
        .chain(iter_circle_points(4, 0.2, 7.0, 15.0))
        .chain(iter_circle_points(4, 0.05, 5.0, 7.0));
    let rods = rods.map(|center| Cuboid::new([0, 16], [2, 8, 2], center.into()));
    build_quads(TEXTURE_64X32, rods.chain([Cuboid::new([0, 0], [8, 8, 8], [0.0, 24.0, 0.0])]))
}

fn build_ghast() -> Vec<Quad> {
    let tentacles = iter_circle_points(8, 0.0, 5.5, 0.0).zip([9, 12, 8, 11].into_iter().cycle());
    let tentacles = tentacles.map(|(joint, length)| build_limb([0, 0], [2, length, 2], joint.into(), 15.0));
    scale_quads(4.0, build_quads(TEXTURE_64X32, tentacles.chain([Cuboid::new([0, 0], [16, 16, 16], [0.0, 8.0, 0.0])])))
}

fn build_squid() -> Vec<Quad> {
    let arm = build_limb([48, 0], [2, 18, 2], [0.0, 0.0, 4.5], -18.0);
    let arms = (0..8u8).map(|index| arm.with_rotation([0.0; 3], [0.0, f32::from(index) * 45.0, 0.0]));
    build_quads(TEXTURE_64X32, arms.chain([Cuboid::new([0, 0], [12, 16, 12], [0.0, 8.0, 0.0])]))
}

fn build_cod() -> Vec<Quad> {
    let parts = [
        Cuboid::new([0, 0], [2, 4, 7], [0.0, 2.0, -3.5]),
        Cuboid::new([11, 0], [2, 4, 3], [0.0, 2.0, 1.5]),
        Cuboid::new([0, 0], [2, 3, 1], [0.0, 2.5, 3.5]),
        Cuboid::new([22, 3], [0, 4, 4], [0.0, 2.0, -9.0])
            .with_padding(0.05)
            .with_rotation([0.0, 2.0, -7.0], [0.0, 20.0, 0.0]),
    ];
    build_quads(Vec2::splat(32.0), parts)
}

/// Builds a chest, with the origin at the bottom center of its block. Its texture is stored upside down.
pub fn build_chest() -> Vec<Quad> {
    let parts = [
        Cuboid::new([0, 19], [14, 10, 14], [0.0, 5.0, 0.0]),
        Cuboid::new([0, 0], [14, 5, 14], [0.0, 11.5, 0.0]).with_padding(0.02),
        Cuboid::new([0, 0], [2, 4, 1], [0.0, 9.0, 7.5]),
    ];
    build_quads(TEXTURE_64X64, parts.map(|part| part.with_pitch(180.0)))
}

/// Builds a player head, with the origin at the bottom center of its block.
pub fn build_head() -> Vec<Quad> {
    build_quads(TEXTURE_64X64, [Cuboid::new([0, 0], [8, 8, 8], [0.0, 4.0, 0.0])])
}

/// Builds the player's right arm in view space, extending from the lower corner of the screen.
pub fn build_arm() -> Vec<Quad> {
    const CENTER: Vec3 = vec3(17.5, -13.4, -18.0);
    let arm = Cuboid::new([40, 16], [4, 12, 4], CENTER.into()).with_rotation(CENTER.into(), [0.0, -20.0, 0.0]);
    build_quads(TEXTURE_64X64, [arm.with_rotation(CENTER.into(), [122.0, 4.0, 0.0])])
}

#[cfg(test)]
mod tests {
    use strum::VariantArray;

    use super::*;
    use crate::assets::resources::Resources;

    #[test]
    fn every_face_maps_to_a_visible_texel() {
        let resources = Resources::open_built_in();
        let other_models =
            [(CHEST_TEXTURE, build_chest()), (PLAYER_TEXTURE, build_head()), (PLAYER_TEXTURE, build_arm())];
        let layers = EntityKind::VARIANTS
            .iter()
            .flat_map(|kind| kind.build_layers())
            .filter(|layer| layer.class != GeometryClass::Eyes);
        for (texture, quads) in layers.map(|layer| (layer.texture, layer.quads)).chain(other_models) {
            let albedo = &resources.load_material(texture).unwrap().expect(texture).albedo[0];
            for [u, v] in quads.iter().map(|quad| quad[0].mid_uv) {
                let texel = albedo.pixel((u * albedo.width as f32) as u32, (v * albedo.height as f32) as u32);
                assert!(texel[3] > 0, "{texture} at {u}, {v}");
            }
        }
    }

    #[test]
    fn front_face_of_the_head_has_upright_uvs() {
        let front = build_head().into_iter().find(|quad| quad[0].normal == [0, 0, 127, 0]).unwrap();
        assert_eq!((front[0].position, front[0].uv), ([-0.25, 0.5, 0.25], [0.125, 0.125]));
        assert_eq!((front[2].position, front[2].uv), ([0.25, 0.0, 0.25], [0.25, 0.25]));
    }
}
