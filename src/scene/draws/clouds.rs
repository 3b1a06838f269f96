//! Minecraft's cloud layer, which has one cell for each opaque texel of a texture: [`CloudLayer::create_draw`].

use std::cmp::Ordering;

use glam::{DVec2, IVec2, Mat4, Vec3, Vec3Swizzles, vec3};

use super::draw::Draw;
use super::memo::Memo;
use crate::assets::primitives;
use crate::base::image::Image;
use crate::minecraft::{CloudMode, GeometryClass, Quad, TextureId, Vertex};
use crate::scene::frame_state::FrameState;

pub const TEXTURE: &str = "environment/clouds";
/// The size of a cloud cell, in blocks.
const CELL_SIZE: Vec3 = vec3(12.0, 4.0, 12.0);
/// The maximum radius of the mesh, in cells.
const MAX_RADIUS: i32 = 32;

pub struct CloudLayer {
    image: Image,
    quads: Memo<MeshKey>,
}

/// The parameters that the mesh depends on.
#[derive(Clone, Copy, PartialEq)]
struct MeshKey {
    /// The cell directly above or below the camera, as a texel of the image.
    center_cell: IVec2,
    radius: i32,
    /// Whether the camera is below (`Less`), inside (`Equal`) or above (`Greater`) the layer.
    camera_side: Ordering,
    is_fancy: bool,
}

impl CloudLayer {
    pub fn new(image: Image) -> Self {
        Self { image, quads: Memo::default() }
    }

    /// Returns the draw for `frame`, or `None` if `style` is off or the dimension has no clouds.
    pub fn create_draw(&self, frame: &FrameState, style: CloudMode) -> Option<Draw> {
        if style == CloudMode::Off {
            return None;
        }
        let atmosphere = &frame.atmosphere;
        let bottom_y = atmosphere.get_dimension_type().cloud_height? + 0.33 - frame.camera_position.y as f32;
        let is_fancy = style == CloudMode::Fancy;
        let camera_side = if bottom_y >= 0.0 {
            Ordering::Less
        } else if is_fancy && bottom_y > -CELL_SIZE.y {
            Ordering::Equal
        } else {
            Ordering::Greater
        };
        let grid_position =
            (frame.camera_position.xz() + DVec2::X * atmosphere.clock.get_cloud_offset()) / f64::from(CELL_SIZE.x);
        let center_cell = grid_position.floor().rem_euclid(self.get_image_size().as_dvec2()).as_ivec2();
        let radius = MAX_RADIUS.min((3.0 * frame.far / CELL_SIZE.x) as i32);
        let key = MeshKey { center_cell, radius, camera_side, is_fancy };
        let quads = self.quads.get_or_build(key, |key| self.build_mesh(key));
        let cell_origin = -grid_position.fract_gl().as_vec2() * CELL_SIZE.x;
        Some(Draw {
            transform: Mat4::from_translation(vec3(cell_origin.x, bottom_y, cell_origin.y)),
            color: atmosphere.compute_cloud_color().extend(1.0),
            ..Draw::new(GeometryClass::Clouds, &quads, TextureId::from_resource_id(TEXTURE))
        })
    }

    fn get_image_size(&self) -> IVec2 {
        IVec2::new(self.image.width as i32, self.image.height as i32)
    }

    /// Builds the faces that point toward the camera, front to back. Clouds write depth, so each pixel blends only its
    /// nearest face. Minecraft uses a second pass for the same result.
    fn build_mesh(&self, MeshKey { center_cell, radius, camera_side, is_fancy }: MeshKey) -> Vec<Quad> {
        let get_texel = |cell: IVec2| (center_cell + cell).rem_euclid(self.get_image_size());
        let is_cloud = |cell: IVec2| {
            cell.length_squared() <= radius * radius
                && self.image.pixel(get_texel(cell).x as u32, get_texel(cell).y as u32)[3] >= 26
        };
        let grid = (-radius..=radius).flat_map(|z| (-radius..=radius).map(move |x| IVec2::new(x, z)));
        let mut cells: Vec<_> = grid.filter(|&cell| is_cloud(cell)).collect();
        cells.sort_by_key(|cell| cell.abs().element_sum());

        let half_extents = if is_fancy { CELL_SIZE / 2.0 } else { CELL_SIZE.with_y(0.0) / 2.0 };
        let mut quads = Vec::new();
        for cell in cells {
            let contains_camera = camera_side == Ordering::Equal && cell == IVec2::ZERO;
            let center = vec3(cell.x as f32, 0.0, cell.y as f32) * CELL_SIZE + half_extents;
            let uv_bounds =
                [0.25, 0.75].map(|inset| (get_texel(cell).as_vec2() + inset) / self.get_image_size().as_vec2());
            for normal in primitives::AXES {
                let offset = normal.xz().as_ivec2();
                let (is_visible, shade) = match normal.y {
                    1.0 => (camera_side == Ordering::Greater, 255),
                    -1.0 => (camera_side == Ordering::Less, if is_fancy { 179 } else { 255 }),
                    _ => (
                        is_fancy && offset.dot(cell) < 0 && !is_cloud(cell + offset),
                        if offset.x == 0 { 204 } else { 230 },
                    ),
                };
                if is_visible || contains_camera {
                    let base_vertex = Vertex { color: [shade, shade, shade, 204], ..Vertex::default() };
                    quads.push(primitives::create_box_face(center, half_extents, normal, uv_bounds, base_vertex));
                }
            }
        }
        quads
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_outer_faces_that_point_toward_the_camera_are_meshed() {
        // Two adjacent cells, east of the camera.
        let layer = CloudLayer::new(Image::from_fn(16, 16, |x, y| [255 * u8::from(y == 0 && (2..4).contains(&x)); 4]));
        let get_normals = |camera_side, is_fancy| {
            let quads = layer.build_mesh(MeshKey { center_cell: IVec2::ZERO, radius: 5, camera_side, is_fancy });
            quads.iter().map(|quad| quad[0].normal).collect::<Vec<_>>()
        };
        let [west, up, down] = [[-127, 0, 0, 0], [0, 127, 0, 0], [0, -127, 0, 0]];
        assert_eq!(get_normals(Ordering::Less, true), [west, down, down]);
        assert_eq!(get_normals(Ordering::Equal, true), [west]);
        assert_eq!(get_normals(Ordering::Greater, false), [up, up]);
    }
}
