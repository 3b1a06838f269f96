//! Meshes the surfaces of water and lava: [`SectionMesher::add_fluid`].

use glam::{IVec3, Vec2, Vec3, Vec3A, Vec3Swizzles, vec2};

use super::padded_section::PaddedSection;
use super::{FluidInfo, SectionMesher};
use crate::minecraft::block::{Face, FluidType};
use crate::minecraft::{Vertex, quad};

/// The inset of a fluid's side and bottom faces, which prevents z-fighting with an adjacent or waterlogged block.
const INSET: f32 = 0.001;

impl SectionMesher<'_> {
    /// Adds the visible faces of `fluid` in the cell at `position`.
    pub(super) fn add_fluid(&mut self, position: IVec3, fluid: &FluidInfo) {
        let section = self.section;
        let block = section.get_block(position);
        let liquid = fluid.liquid;
        let culled_faces = section.get_culled_faces(position);
        let is_visible = |face: Face| {
            // The top face is lower than the block above, so that block cannot cull it.
            let is_culled = block.covered_faces.contains(face) || (face != Face::Up && culled_faces.contains(face));
            !is_culled && section.get_fluid_height(position + face.to_offset(), liquid).is_none()
        };
        for face in Face::ALL.into_iter().filter(|&face| is_visible(face)) {
            let neighbor = position + face.to_offset();
            // The top and the sides are also visible from inside the fluid, except next to a solid block such as glass.
            let is_two_sided =
                face == Face::Up || (face != Face::Down && !section.get_block(neighbor).properties.is_solid());
            if let Some(counts) = &mut self.counts {
                counts.add_quads(fluid.attributes.layer, if is_two_sided { 2 } else { 1 });
                continue;
            }
            let points = Face::UV_CORNERS.map(|uv| face.unproject_uv(uv));
            let points =
                points.map(|point| point.with_y(point.y * section.compute_corner_height(position, point.xz(), liquid)));
            let [still_sprite, flowing_sprite] = fluid.sprites;
            let uvs = match (face, compute_flow_direction(points)) {
                (Face::Down, _) | (Face::Up, None) => still_sprite.to_inset_atlas_uvs(Face::UV_CORNERS),
                // The flowing sprite scrolls along V. Half of it is mapped, so that any rotation stays inside it.
                (Face::Up, Some(flow)) => flowing_sprite.to_inset_atlas_uvs(
                    Face::UV_CORNERS
                        .map(|corner| vec2((corner - 0.5).perp_dot(flow), (corner - 0.5).dot(flow)) / 2.0 + 0.5),
                ),
                _ => flowing_sprite.to_inset_atlas_uvs(points.map(|point| face.project_to_uv(point) / 2.0)),
            };
            let inset = if face == Face::Up { Vec3::ZERO } else { face.to_normal() * INSET };
            let front_quad = quad::create_quad(points.map(|point| point - inset), uvs, Vertex::default());

            let light_cell = if section.is_opaque(neighbor) { position } else { neighbor };
            let emission = Vec3A::X * f32::from(fluid.attributes.emission);
            let samples = section.compute_smooth_lighting(light_cell, face, points);
            let samples = samples.map(|sample| sample.with_z(0.0).max(emission));

            self.add_quad(position, front_quad, &fluid.attributes, Some(face), samples, None);
            if is_two_sided {
                let [a, b, c, d] = samples;
                self.add_quad(
                    position,
                    quad::reverse_winding(front_quad),
                    &fluid.attributes,
                    Some(face),
                    [a, d, c, b],
                    None,
                );
            }
        }
    }
}

/// Returns the unit XZ direction in which a top face with these corners descends, or `None` if it is horizontal.
fn compute_flow_direction([north_west, south_west, south_east, north_east]: [Vec3; 4]) -> Option<Vec2> {
    let south_east_drop = north_west.y - south_east.y;
    let north_east_drop = south_west.y - north_east.y;
    let slope = vec2(south_east_drop + north_east_drop, south_east_drop - north_east_drop);
    if slope.length() > INSET { Some(slope.normalize()) } else { None }
}

impl PaddedSection<'_> {
    /// Returns the height of `liquid` in the cell at `position`, ignoring any fluid above that cell.
    fn get_fluid_height(&self, position: IVec3, liquid: FluidType) -> Option<f32> {
        match self.get_block(position).properties.fluid {
            Some(fluid) if fluid.fluid_type == liquid => Some(f32::from(fluid.height_in_ninths) / 9.0),
            _ => None,
        }
    }

    /// Returns the surface height at `corner` of the block at `position`: a weighted average of the four cells that
    /// share the corner. Solid cells have weight 0, nearly full cells weight 10, and open cells count as height 0.
    fn compute_corner_height(&self, position: IVec3, corner: Vec2, liquid: FluidType) -> f32 {
        let offset = corner.as_ivec2() * 2 - 1;
        let x_neighbor = position + IVec3::X * offset.x;
        let z_neighbor = position + IVec3::Z * offset.y;
        let cells = [position, x_neighbor, z_neighbor, x_neighbor + z_neighbor - position];
        let is_diagonal_connected =
            [x_neighbor, z_neighbor].iter().any(|&cell| self.get_fluid_height(cell, liquid).is_some());
        let cell_count = if is_diagonal_connected { 4 } else { 3 };
        let mut weighted_sum = 0.0;
        let mut total_weight = 0.0;
        for &cell in &cells[..cell_count] {
            let (height, weight) = match self.get_fluid_height(cell, liquid) {
                Some(_) if self.get_fluid_height(cell + IVec3::Y, liquid).is_some() => return 1.0,
                Some(height) => (height, if height >= 0.8 { 10.0 } else { 1.0 }),
                None => (0.0, if self.get_block(cell).properties.is_solid() { 0.0 } else { 1.0 }),
            };
            weighted_sum += height * weight;
            total_weight += weight;
        }
        weighted_sum / total_weight
    }
}
