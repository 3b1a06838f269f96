//! Applies light levels and directional shading to the quads of a model.

use std::sync::Arc;

use crate::minecraft::{Quad, Vertex};

/// The lighting parameters of a model.
#[derive(Clone, Copy, PartialEq)]
pub struct Lighting {
    /// The value of [`Vertex::light`] for every vertex.
    pub light: [i16; 2],
    /// Whether faces are darkened according to their normal, as `oldLighting` requests.
    pub is_shaded: bool,
}

impl Lighting {
    pub fn apply_to(self, quads: impl IntoIterator<Item = Quad>) -> Arc<[Quad]> {
        let light_vertex = |vertex: Vertex| {
            let [x, y, z, _] = vertex.normal.map(|component| f32::from(component) / 127.0);
            let shade = if self.is_shaded { 0.6 * x * x + 0.8 * z * z + y * y.max(0.5 * y) } else { 1.0 };
            let [r, g, b, _] = vertex.color.map(|channel| (f32::from(channel) * shade).round() as u8);
            Vertex { light: self.light, color: [r, g, b, vertex.color[3]], ..vertex }
        };
        quads.into_iter().map(|quad| quad.map(light_vertex)).collect()
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::assets::primitives::{AXES, create_unit_cube};

    #[test]
    fn cube_normals_point_outward_and_shading_depends_on_is_shaded() {
        assert_eq!(create_unit_cube().map(|quad| Vec3::from_slice(&quad[0].normal.map(f32::from)) / 127.0), AXES);
        let get_gray_levels = |is_shaded| {
            let quads = Lighting { light: [0, 240], is_shaded }.apply_to(create_unit_cube());
            quads.iter().map(|quad| quad[0].color[0]).collect::<Vec<_>>()
        };
        assert_eq!(get_gray_levels(true), [153, 255, 204, 153, 128, 204]);
        assert_eq!(get_gray_levels(false), [255; 6]);
    }
}
