//! Triangulates a polygon in 3D: [`triangulate_polygon`].

use earcut::Earcut;
use glam::DVec3;

/// The maximum vertex count of a concave polygon. The cost of ear clipping grows faster than the vertex count.
pub const MAX_CONCAVE_VERTICES: usize = 10_000;
/// A triangle whose signed area is within this fraction of the polygon's area counts as degenerate.
const AREA_TOLERANCE: f64 = 1e-7;

/// Returns triangles, as indices into `positions`, that cover the polygon and have its winding. A non-planar polygon is
/// triangulated in its projection along its average normal.
///
/// Returns `None` if the polygon needs ear clipping and exceeds [`MAX_CONCAVE_VERTICES`].
pub fn triangulate_polygon(positions: &[DVec3]) -> Option<Vec<[usize; 3]>> {
    let compute_area_vector =
        |&[a, b, c]: &[usize; 3]| (positions[b] - positions[a]).cross(positions[c] - positions[a]);
    let fan: Vec<_> = (2..positions.len()).map(|index| [0, index - 1, index]).collect();
    let normal: DVec3 = fan.iter().map(compute_area_vector).sum();
    let is_reversed =
        |triangle: &[usize; 3]| compute_area_vector(triangle).dot(normal) < -AREA_TOLERANCE * normal.length_squared();
    // A fan with no reversed triangle covers the polygon exactly. That includes every convex polygon.
    if !fan.iter().any(is_reversed) {
        return Some(fan);
    }
    if positions.len() > MAX_CONCAVE_VERTICES {
        return None;
    }

    // The basis is right-handed, so the projection is counter-clockwise, as are the triangles of `earcut`.
    let (x_axis, y_axis) = normal.normalize().any_orthonormal_pair();
    let offsets = positions.iter().map(|position| position - positions[0]);
    let mut indices = Vec::new();
    Earcut::new().earcut(offsets.map(|offset| [offset.dot(x_axis), offset.dot(y_axis)]), &[], &mut indices);
    Some(indices.as_chunks().0.to_vec())
}
