//! Builds and transforms rectangles and boxes of quads.

use glam::{Mat4, Vec2, Vec3};

use crate::minecraft::block::Face;
use crate::minecraft::{Quad, Vertex, quad};

/// The UVs of a texture's corners, counter-clockwise from the top left.
pub const UV_CORNERS: [Vec2; 4] = Face::UV_CORNERS;
pub const AXES: [Vec3; 6] = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z];
pub const HORIZONTAL_AXES: [Vec3; 4] = [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z];

/// Creates a rectangle with the half-extent vectors `right` and `up`. `uv_bounds` holds the UVs of its top left and
/// bottom right corners.
pub fn create_rectangle(center: Vec3, right: Vec3, up: Vec3, uv_bounds: [Vec2; 2], template: Vertex) -> Quad {
    let [uv_start, uv_end] = uv_bounds;
    let positions = UV_CORNERS.map(|corner| center + right * (2.0 * corner.x - 1.0) + up * (1.0 - 2.0 * corner.y));
    quad::create_quad(positions, UV_CORNERS.map(|corner| uv_start + (uv_end - uv_start) * corner), template)
}

/// Creates the face of a box that has the given `normal`. The texture is upright on a vertical face.
pub fn create_box_face(center: Vec3, half_size: Vec3, normal: Vec3, uv_bounds: [Vec2; 2], template: Vertex) -> Quad {
    let up = if normal.y == 0.0 { Vec3::Y } else { Vec3::NEG_Z * normal.y };
    create_rectangle(center + half_size * normal, half_size * up.cross(normal), half_size * up, uv_bounds, template)
}

/// Creates a unit cube centered on the origin, with the entire texture on each face.
pub fn create_unit_cube() -> [Quad; 6] {
    AXES.map(|normal| create_box_face(Vec3::ZERO, Vec3::splat(0.5), normal, [Vec2::ZERO, Vec2::ONE], Vertex::default()))
}

/// Applies `transform`, which must not mirror, to `quad`.
pub fn transform_quad(quad: Quad, transform: Mat4) -> Quad {
    let transform_position = |vertex: Vertex| transform.transform_point3(vertex.position.into()).into();
    quad::compute_derived_attributes(quad.map(|vertex| Vertex { position: transform_position(vertex), ..vertex }))
}
