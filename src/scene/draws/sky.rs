//! The sky geometry, which is centered on the camera: [`Sky::push_draws`].

use std::f32::consts::{FRAC_PI_4, FRAC_PI_8, TAU};
use std::sync::Arc;

use glam::{Mat4, Quat, Vec2, Vec3, Vec4, vec2, vec3};

use super::draw::Draw;
use super::memo::Memo;
use crate::assets::primitives;
use crate::minecraft::{Dimension, GeometryClass, PackRenderSettings, Quad, TextureId, Vertex};
use crate::scene::atmosphere::FogType;
use crate::scene::clock::SKY_RADIUS;
use crate::scene::frame_state::FrameState;

/// The distance from the camera to the upper and lower sky planes.
const PLANE_DISTANCE: f32 = 16.0;
/// The void plane is drawn while the camera is below this height.
const SEA_LEVEL: f64 = 63.0;
const STAR_COUNT: usize = 800;

pub struct Sky {
    /// Keyed by radius.
    horizon: Memo<f32>,
    /// Keyed by opacity.
    sunset: Memo<f32>,
    /// Keyed by phase.
    moon: Memo<i32>,
    disc: Arc<[Quad]>,
    void: Arc<[Quad]>,
    sun: Arc<[Quad]>,
    stars: Arc<[Quad]>,
    end_skybox: Arc<[Quad]>,
}

impl Sky {
    pub fn new() -> Self {
        Self {
            horizon: Memo::default(),
            sunset: Memo::default(),
            moon: Memo::default(),
            disc: build_disc(PLANE_DISTANCE).into(),
            void: build_disc(-4.0).into(),
            sun: [build_billboard(Vec3::Y, Vec3::X * 30.0, Vec2::ZERO, Vec2::ONE)].into(),
            stars: build_stars().into(),
            end_skybox: primitives::AXES.map(build_end_skybox_face).into(),
        }
    }

    pub fn push_draws(&self, frame: &FrameState, settings: &PackRenderSettings, draws: &mut Vec<Draw>) {
        let atmosphere = &frame.atmosphere;
        let create_untextured =
            |class, quads: &Arc<[Quad]>, color| Draw { color, ..Draw::new(class, quads, TextureId::White) };
        let with_sky_rotation = |draw| Draw { transform: atmosphere.clock.get_sky_rotation(), ..draw };
        let create_celestial_body = |class, quads: &Arc<[Quad]>, texture| {
            let color = Vec3::ONE.extend(1.0 - atmosphere.rain);
            with_sky_rotation(Draw { color, ..Draw::new(class, quads, TextureId::from_resource_id(texture)) })
        };

        match atmosphere.dimension {
            Dimension::Overworld => {}
            Dimension::Nether => return,
            Dimension::End => {
                draws.push(Draw::new(
                    GeometryClass::EndSky,
                    &self.end_skybox,
                    TextureId::from_resource_id("environment/end_sky"),
                ));
                return;
            }
        }
        if settings.draws_sky {
            let quads = self.horizon.get_or_build(frame.far.min(256.0), build_horizon);
            draws.push(create_untextured(GeometryClass::Horizon, &quads, frame.fog.color.extend(1.0)));
            draws.push(create_untextured(
                GeometryClass::SkyDisc,
                &self.disc,
                atmosphere.compute_sky_color().extend(1.0),
            ));
        }
        if settings.draws_sky && atmosphere.fog_type == FogType::Air {
            if let Some(color) = atmosphere.compute_sunset_color() {
                let transform = Mat4::from_quat(Quat::from_rotation_arc(Vec3::Z, atmosphere.clock.get_sun_side()));
                let quads = self.sunset.get_or_build(color.w, build_sunset);
                draws.push(Draw { transform, ..create_untextured(GeometryClass::Sunset, &quads, color) });
            }
            if frame.camera_position.y < SEA_LEVEL {
                draws.push(create_untextured(GeometryClass::Void, &self.void, Vec4::W));
            }
        }
        if settings.draws_sun {
            draws.push(create_celestial_body(GeometryClass::Sun, &self.sun, "environment/sun"));
        }
        if settings.draws_moon {
            let quads = self.moon.get_or_build(atmosphere.clock.get_moon_phase(), build_moon);
            draws.push(create_celestial_body(GeometryClass::Moon, &quads, "environment/moon_phases"));
        }
        let star_brightness = atmosphere.compute_star_brightness();
        if settings.draws_stars && star_brightness > 0.0 {
            draws.push(with_sky_rotation(create_untextured(
                GeometryClass::Stars,
                &self.stars,
                Vec4::splat(star_brightness),
            )));
        }
    }
}

/// Returns a point on a horizontal circle around the camera. `angle` increases clockwise as seen from above.
fn get_circle_point(angle: f32, radius: f32, y: f32) -> Vec3 {
    vec3(angle.cos() * radius, y, angle.sin() * radius)
}

/// Orders the vertices of an untextured quad so that it faces the camera.
fn wind_toward_camera([a, b, c, d]: [Vertex; 4]) -> Quad {
    let [first, second, third] = [a, b, c].map(|vertex| Vec3::from(vertex.position));
    if (second - first).cross(third - first).dot(first) < 0.0 { [a, b, c, d] } else { [a, d, c, b] }
}

fn create_vertex(position: Vec3) -> Vertex {
    Vertex { position: position.into(), ..Vertex::default() }
}

/// Builds a closed fan of `triangle_count` triangles around `center`, with two triangles per quad. `get_rim_vertex`
/// takes an angle in radians.
fn build_fan(center: Vertex, triangle_count: u8, get_rim_vertex: impl Fn(f32) -> Vertex) -> Vec<Quad> {
    let get_vertex = |index: u8| get_rim_vertex(f32::from(index % triangle_count) / f32::from(triangle_count) * TAU);
    (0..triangle_count)
        .step_by(2)
        .map(|index| wind_toward_camera([center, get_vertex(index), get_vertex(index + 1), get_vertex(index + 2)]))
        .collect()
}

fn build_disc(y: f32) -> Vec<Quad> {
    build_fan(create_vertex(Vec3::Y * y), 8, |angle| create_vertex(get_circle_point(angle, 512.0, y)))
}

/// Builds a closed prism, so that a pack's sky program runs for every pixel.
fn build_horizon(radius: f32) -> Vec<Quad> {
    const TILE_SIZE: f32 = 64.0;
    let get_wall_corners = |index: u8| {
        let [start, end] = [index, (index + 1) % 8].map(|corner| FRAC_PI_8 + f32::from(corner) * FRAC_PI_4);
        [(start, -PLANE_DISTANCE), (end, -PLANE_DISTANCE), (end, PLANE_DISTANCE), (start, PLANE_DISTANCE)]
            .map(|(angle, y)| get_circle_point(angle, radius, y))
    };
    // The planes are tessellated, because packs compute fog per vertex.
    let tiles = (-6..6i8).flat_map(|x| (-6..6i8).map(move |z| vec2(x.into(), z.into())));
    let tile_corners = tiles.flat_map(|tile| {
        let corners = primitives::UV_CORNERS.map(|corner| (tile + corner) * TILE_SIZE);
        [PLANE_DISTANCE, -PLANE_DISTANCE].map(|y| corners.map(|corner| vec3(corner.x, y, corner.y)))
    });
    let quad_corners = (0..8).map(get_wall_corners).chain(tile_corners);
    quad_corners.map(|corners| wind_toward_camera(corners.map(create_vertex))).collect()
}

/// Builds a fan around +Z whose alpha falls to 0 at its rim. Its height is proportional to `opacity`.
fn build_sunset(opacity: f32) -> Vec<Quad> {
    build_fan(create_vertex(Vec3::Z * SKY_RADIUS), 16, |angle| {
        let position = vec3(120.0 * angle.sin(), 40.0 * opacity * angle.cos(), 120.0 * angle.cos());
        Vertex { color: [255, 255, 255, 0], ..create_vertex(position) }
    })
}

/// Builds a camera-facing square in `direction`, with texture coordinates from `min_uv` to `max_uv`. `right` is the
/// vector from its center to an edge.
fn build_billboard(direction: Vec3, right: Vec3, min_uv: Vec2, max_uv: Vec2) -> Quad {
    let up = right.cross(direction);
    let quad = primitives::create_rectangle(direction * SKY_RADIUS, right, up, [min_uv, max_uv], Vertex::default());
    quad.map(|vertex| Vertex { position: vertex.position, uv: vertex.uv, ..Vertex::default() })
}

fn build_moon(phase: i32) -> Vec<Quad> {
    const GRID_SIZE: Vec2 = vec2(4.0, 2.0);
    let cell = vec2((phase % 4) as f32, (phase / 4) as f32);
    vec![build_billboard(Vec3::NEG_Y, Vec3::NEG_X * 20.0, cell / GRID_SIZE, (cell + 1.0) / GRID_SIZE)]
}

fn build_stars() -> Vec<Quad> {
    let mut rng = fastrand::Rng::with_seed(1);
    let build_star = |_| {
        let height = 2.0 * rng.f32() - 1.0;
        let direction = get_circle_point(rng.f32() * TAU, (1.0 - height * height).sqrt(), height);
        let right = direction.any_orthonormal_vector().rotate_axis(direction, rng.f32() * TAU);
        build_billboard(direction, right * (0.15 + 0.1 * rng.f32()), Vec2::splat(0.5), Vec2::splat(0.5))
    };
    (0..STAR_COUNT).map(build_star).collect()
}

fn build_end_skybox_face(direction: Vec3) -> Quad {
    let right = vec3(direction.y, direction.z, direction.x) * SKY_RADIUS;
    build_billboard(direction, right, Vec2::ZERO, Vec2::splat(16.0))
        .map(|vertex| Vertex { color: [40, 40, 40, 255], ..vertex })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns whether `ray`, a direction from the camera, hits a front-facing triangle of `quads`.
    fn hits_front_face(quads: &[Quad], ray: Vec3) -> bool {
        let triangles = quads.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [c, d, a]]);
        triangles
            .map(|triangle| triangle.map(|vertex| Vec3::from(vertex.position).normalize()))
            .any(|[a, b, c]| [(a, b), (b, c), (c, a)].iter().all(|(start, end)| start.cross(*end).dot(ray) <= 1e-7))
    }

    #[test]
    fn the_horizon_and_the_end_skybox_are_watertight() {
        let horizon = build_horizon(128.0);
        let sky = Sky::new();
        for star in sky.stars.iter() {
            let ray = Vec3::from(star[0].position).normalize();
            assert!(hits_front_face(&horizon, ray) && hits_front_face(&sky.end_skybox, ray), "{ray}");
        }
    }

    #[test]
    fn each_sky_mesh_is_front_facing_only_in_its_direction() {
        let sky = Sky::new();
        let cases: [(&[Quad], _); 5] = [
            (&sky.sun, vec3(0.1, 1.0, 0.2)),
            (&build_moon(3), vec3(0.1, -1.0, 0.05)),
            (&sky.disc, vec3(1.0, 0.1, 0.2)),
            (&sky.void, vec3(1.0, -0.1, 0.2)),
            (&build_sunset(1.0), vec3(0.1, 0.2, 1.0)),
        ];
        for (quads, ray) in cases {
            assert!(hits_front_face(quads, ray), "{ray}");
            assert!(!hits_front_face(quads, -ray), "{ray}");
        }
    }

    #[test]
    fn the_moon_phase_selects_a_texture_cell() {
        assert_eq!(build_moon(6)[0].map(|vertex| vertex.uv), [[0.5, 0.5], [0.5, 1.0], [0.75, 1.0], [0.75, 0.5]]);
    }
}
