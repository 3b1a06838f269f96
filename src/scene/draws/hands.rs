//! The player's hands, held items and shadow-casting body: [`PlayerModel::push_draws`].

use glam::{DVec3, EulerRot, Mat4, Quat, Vec2, Vec3, vec2, vec3};

use super::create_yaw_rotation;
use super::draw::Draw;
use super::lighting::Lighting;
use super::memo::Memo;
use crate::assets::{entity_models, primitives};
use crate::base::diagnostic::Result;
use crate::base::image::Image;
use crate::minecraft::block::{BlockProperties, RenderLayer};
use crate::minecraft::ids::DrawIds;
use crate::minecraft::{EYE_HEIGHT, GeometryClass, Loader, PackRenderSettings, Quad, TextureId, Vertex, quad};
use crate::scene::baked_level::BakedLevel;
use crate::scene::description::{Item, Scene};
use crate::scene::frame_state::FrameState;

/// In view space.
const RIGHT_HAND_POSITION: Vec3 = vec3(0.56, -0.52, -0.72);

pub struct PlayerModel {
    hands: Vec<Hand>,
    lit_body_quads: Memo<Lighting>,
}

struct Hand {
    item: Option<Item>,
    class: GeometryClass,
    texture: TextureId,
    /// Unlit, in view space.
    quads: Vec<Quad>,
    lit_quads: Memo<Lighting>,
}

impl PlayerModel {
    pub fn new(scene: &Scene, baked_level: &BakedLevel) -> Result<Self> {
        let [main_hand_item, off_hand_item] = scene.player.get_held_items();
        let mut hands = Vec::new();
        if scene.player.has_visible_hands {
            hands.push(match main_hand_item {
                Some(item) => Hand::from_item(item, 1.0, scene, baked_level)?,
                None => Hand::new_empty(),
            });
            if let Some(item) = off_hand_item {
                hands.push(Hand::from_item(item, -1.0, scene, baked_level)?);
            }
        }
        Ok(Self { hands, lit_body_quads: Memo::default() })
    }

    pub fn push_draws(&self, frame: &FrameState, settings: &PackRenderSettings, draws: &mut Vec<Draw>) {
        let lighting = Lighting { light: frame.eye_light, is_shaded: settings.terrain.uses_old_lighting };
        for hand in &self.hands {
            let quads = hand.lit_quads.get_or_build(lighting, |lighting| lighting.apply_to(hand.quads.iter().copied()));
            draws.push(Draw { ids: hand.get_ids(settings), ..Draw::new(hand.class, &quads, hand.texture.clone()) });
        }

        let quads =
            self.lit_body_quads.get_or_build(lighting, |lighting| lighting.apply_to(entity_models::build_player()));
        let body_draw = Draw {
            transform: create_yaw_rotation(frame.camera.yaw),
            ids: DrawIds {
                entity: Some(settings.terrain.ids.get_current_player_id(settings.loader)),
                ..DrawIds::default()
            },
            ..Draw::new(GeometryClass::Player, &quads, TextureId::from_resource_id(entity_models::PLAYER_TEXTURE))
        };
        draws.push(body_draw.with_origin(frame.camera_position - DVec3::Y * EYE_HEIGHT, frame));
    }
}

impl Hand {
    fn new_empty() -> Self {
        let texture = TextureId::from_resource_id(entity_models::PLAYER_TEXTURE);
        Self {
            item: None,
            class: GeometryClass::Hand,
            texture,
            quads: entity_models::build_arm(),
            lit_quads: Memo::default(),
        }
    }

    fn get_ids(&self, settings: &PackRenderSettings) -> DrawIds {
        /// The `blockEntityId` by which Iris signals that the item ID comes from `block.properties`.
        const BLOCK_ITEM_MARKER: i32 = 1;
        let id_maps = &settings.terrain.ids;
        let (block_entity, item) = match (&self.item, settings.loader) {
            (None, _) => return DrawIds::default(),
            (Some(Item::Block(state)), Loader::Iris) => {
                (Some(BLOCK_ITEM_MARKER), id_maps.get_default_state_id(state).unwrap_or(0))
            }
            (Some(Item::Block(state)), Loader::Optifine) => (None, id_maps.get_block_id(state)),
            (Some(Item::Other(name)), _) => (None, id_maps.get_item_id(name)),
        };
        DrawIds { entity: None, block_entity, item: Some(item) }
    }

    /// Creates a hand that holds `item`. `x_sign` is 1 for the right hand and −1 for the left hand.
    fn from_item(item: &Item, x_sign: f32, scene: &Scene, baked_level: &BakedLevel) -> Result<Self> {
        let create_transform = |offset: Vec3, euler_degrees: Vec3, scale: f32| {
            let Vec3 { x, y, z } = euler_degrees.map(f32::to_radians);
            let rotation = Quat::from_euler(EulerRot::XYZ, x, y, z);
            let translation = (RIGHT_HAND_POSITION + offset) * Vec3::ONE.with_x(x_sign);
            Mat4::from_scale_rotation_translation(Vec3::splat(scale), rotation, translation)
                * Mat4::from_translation(Vec3::splat(-0.5))
        };
        let block = item.as_block();
        let sprite_id = item.get_sprite_id();
        let (texture, quads, transform) = match scene.resources.load_material(&sprite_id)? {
            Some(material) => {
                let transform = create_transform(vec3(0.24, 0.1, -0.2), vec3(0.0, x_sign * 12.0 - 90.0, 25.0), 0.62);
                (TextureId::from_resource_id(&sprite_id), extrude_sprite(&material.albedo[0]), transform)
            }
            None => {
                let quads = block.map(|state| baked_level.models.build_standalone_quads(state)).unwrap_or_default();
                // A narrow model, such as a torch or a flower, is raised and enlarged so that it is on screen.
                let is_narrow = quads.as_flattened().iter().all(|vertex| vertex.position[0] > 0.0);
                let transform = if is_narrow {
                    create_transform(vec3(0.22, 0.08, -0.2), vec3(-8.0, x_sign * 5.0, x_sign * 5.0), 0.6)
                } else {
                    create_transform(vec3(0.36, -0.1, -0.28), Vec3::Y * 20.0 * x_sign, 0.36)
                };
                (TextureId::BlockAtlas, quads, transform)
            }
        };
        let is_translucent =
            block.is_some_and(|state| BlockProperties::from_state(state).layer == RenderLayer::Translucent);
        let reset_attributes = |Vertex { position, color, uv, .. }| Vertex { position, color, uv, ..Vertex::default() };
        Ok(Self {
            item: Some(item.clone()),
            class: if is_translucent { GeometryClass::HandTranslucent } else { GeometryClass::Hand },
            texture,
            quads: quads
                .into_iter()
                .map(|quad| primitives::transform_quad(quad.map(reset_attributes), transform))
                .collect(),
            lit_quads: Memo::default(),
        })
    }
}

/// Extrudes `sprite` to a thickness of 1/16, centered in the unit cube, with side faces around its opaque texels.
fn extrude_sprite(sprite: &Image) -> Vec<Quad> {
    /// The side faces of a larger sprite follow a grid that is coarser than its texels.
    const MAX_GRID_SIZE: u32 = 64;
    const HALF_THICKNESS: f32 = 1.0 / 32.0;
    let sprite_size = vec2(sprite.width as f32, sprite.height as f32);
    let grid_size = sprite.width.min(MAX_GRID_SIZE);
    let cell_size = 1.0 / grid_size as f32;
    let is_opaque = |uv: Vec2| {
        let texel = (uv * sprite_size).as_uvec2();
        uv.min_element() > 0.0 && uv.max_element() < 1.0 && sprite.pixel(texel.x, texel.y)[3] > 0
    };
    let full_uv = [Vec2::ZERO, Vec2::ONE];
    let front = primitives::create_box_face(
        Vec3::splat(0.5),
        vec3(0.5, 0.5, HALF_THICKNESS),
        Vec3::Z,
        full_uv,
        Vertex::default(),
    );
    let back = primitives::transform_quad(
        quad::reverse_winding(front),
        Mat4::from_translation(Vec3::Z * -2.0 * HALF_THICKNESS),
    );

    let mut quads = vec![front, back];
    for index in 0..grid_size * grid_size {
        let uv = (vec2((index % grid_size) as f32, (index / grid_size) as f32) + 0.5) * cell_size;
        if !is_opaque(uv) {
            continue;
        }
        for direction in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
            if !is_opaque(uv + direction * cell_size) {
                let center = vec3(uv.x, 1.0 - uv.y, 0.5);
                let half_extents = vec3(cell_size / 2.0, cell_size / 2.0, HALF_THICKNESS);
                let normal = vec3(direction.x, -direction.y, 0.0);
                let uv_bounds = [uv - cell_size / 4.0, uv + cell_size / 4.0];
                quads.push(primitives::create_box_face(center, half_extents, normal, uv_bounds, Vertex::default()));
            }
        }
    }
    quads
}
