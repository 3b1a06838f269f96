//! Frustum culling of axis-aligned boxes: [`Frustum`].

use glam::{Mat4, Vec3};
use itertools::Itertools;

/// An infinite convex volume whose planes all pass through the camera, stored as their inward normals. A frustum
/// without planes contains all of space.
#[derive(Clone, Default)]
pub struct Frustum(Vec<Vec3>);

impl Frustum {
    /// Extracts the four side planes of `view_projection`, a perspective transform from player space to clip space.
    pub fn from_view_projection(view_projection: Mat4) -> Self {
        let [x, y, w] = [0, 1, 3].map(|row| view_projection.row(row).truncate());
        Self([w + x, w + y, w - x, w - y].map(Vec3::normalize).to_vec())
    }

    /// Returns the volume that can cast shadows into this frustum. `light_direction` points toward the light.
    pub fn extrude_toward_light(&self, light_direction: Vec3) -> Self {
        const COPLANAR_TOLERANCE: f32 = 1e-5;
        let interior_direction: Vec3 = self.0.iter().sum();
        let get_edge = |[a, b]: [&Vec3; 2]| a.cross(*b).normalize() * a.cross(*b).dot(interior_direction).signum();
        let rays = self.0.iter().circular_array_windows().map(get_edge).chain([light_direction]).collect_vec();
        let normals = rays.iter().array_combinations().filter_map(|[a, b]| a.cross(*b).try_normalize());
        let bounds_all_rays = |normal: &Vec3| rays.iter().all(|ray| normal.dot(*ray) > -COPLANAR_TOLERANCE);
        Self(normals.flat_map(|normal| [normal, -normal]).filter(bounds_all_rays).collect())
    }

    /// Returns whether the box from `min` to `max` is entirely outside one plane, by more than `margin`.
    pub fn excludes_box(&self, min: Vec3, max: Vec3, margin: f32) -> bool {
        self.0.iter().any(|normal| normal.dot(Vec3::select(normal.cmpge(Vec3::ZERO), max, min)) < -margin)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::base::testing::create_seeded_config;

    /// Returns a frustum along −Z with a 90° field of view.
    fn create_frustum() -> Frustum {
        Frustum::from_view_projection(Mat4::from_cols_array_2d(&[
            [1., 0., 0., 0.],
            [0., 1., 0., 0.],
            [0., 0., -1., -1.],
            [0., 0., -1., 0.],
        ]))
    }

    #[test]
    fn caster_behind_the_camera_is_culled_unless_the_light_is_also_behind() {
        let caster = Vec3::new(0.0, 0.0, 10.0);
        assert!(create_frustum().extrude_toward_light(Vec3::Y).excludes_box(caster, caster, 1.0));
        let light_direction = Vec3::new(0.0, 0.1, 1.0).normalize();
        assert!(!create_frustum().extrude_toward_light(light_direction).excludes_box(caster, caster, 0.0));
    }

    proptest! {
        #![proptest_config(create_seeded_config())]

        #[test]
        fn caster_of_a_visible_point_is_never_culled(
            [x, y] in [-1.0f32..1.0, -1.0f32..1.0],
            light_direction in [-1.0f32..1.0, -1.0f32..1.0, -1.0f32..1.0],
            [depth, caster_distance] in [0.0f32..200.0, 0.0f32..200.0],
        ) {
            let light_direction = Vec3::from(light_direction).normalize();
            let caster = Vec3::new(x, y, -1.0) * depth + light_direction * caster_distance;
            prop_assert!(!create_frustum().extrude_toward_light(light_direction).excludes_box(caster, caster, 0.01));
        }
    }
}
