//! Stationary particles, drawn as camera-facing billboards: [`ParticleGroup`].

use glam::{DVec3, Mat4, Vec2, Vec3};

use super::draw::Draw;
use super::memo::Memo;
use crate::assets::primitives;
use crate::minecraft::{GeometryClass, TextureId, Vertex};
use crate::scene::baked_level::BakedLevel;
use crate::scene::description::ParticleEmitter;
use crate::scene::description::particle::ParticleKind;
use crate::scene::frame_state::FrameState;

pub struct ParticleGroup {
    origin: DVec3,
    class: GeometryClass,
    texture: TextureId,
    /// For each particle, a vertex with its center and light, and its half width.
    particles: Vec<(Vertex, f32)>,
    /// Keyed by the model-view matrix.
    quads: Memo<Mat4>,
}

impl ParticleGroup {
    pub fn new(emitter: &ParticleEmitter, seed: u64, baked_level: &BakedLevel) -> Self {
        let (class, texture, radius) = match emitter.kind {
            ParticleKind::Bubble => (GeometryClass::Particle, "particle/bubble", 0.08),
            ParticleKind::CampfireCosySmoke => (GeometryClass::ParticleTranslucent, "particle/big_smoke_3", 0.4),
            ParticleKind::Flame => (GeometryClass::Particle, "particle/flame", 0.14),
            ParticleKind::HappyVillager => (GeometryClass::Particle, "particle/glint", 0.14),
        };
        let origin = emitter.position.0;
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut particles = Vec::new();
        for _ in 0..emitter.count.map_or(1, |count| count.get()) {
            let offset = (DVec3::new(rng.f64(), rng.f64(), rng.f64()) * 2.0 - 1.0) * emitter.spread.0;
            let [block_light, sky_light] = baked_level.sample_light(origin + offset);
            let light = [if emitter.kind == ParticleKind::Flame { 240 } else { block_light }, sky_light];
            let center = Vertex { position: offset.as_vec3().into(), light, ..Vertex::default() };
            particles.push((center, radius * (0.75 + 0.5 * rng.f32())));
        }
        Self { origin, class, texture: TextureId::from_resource_id(texture), particles, quads: Memo::default() }
    }

    pub fn create_draw(&self, frame: &FrameState) -> Draw {
        let quads = self.quads.get_or_build(frame.model_view, |model_view| {
            let [right, up, backward] = [0, 1, 2].map(|row| model_view.row(row).truncate());
            let mut particles = self.particles.clone();
            let get_view_z = |center: &Vertex| backward.dot(center.position.into());
            particles.sort_by(|(first, _), (second, _)| get_view_z(first).total_cmp(&get_view_z(second)));
            let build_billboard = |(center, radius): (Vertex, f32)| {
                let full_uv = [Vec2::ZERO, Vec2::ONE];
                let quad = primitives::create_rectangle(
                    Vec3::from(center.position),
                    right * radius,
                    up * radius,
                    full_uv,
                    center,
                );
                quad.map(|vertex| Vertex { position: vertex.position, uv: vertex.uv, ..center })
            };
            particles.into_iter().map(build_billboard).collect::<Vec<_>>()
        });
        Draw::new(self.class, &quads, self.texture.clone()).with_origin(self.origin, frame)
    }
}
