//! Computes per-vertex light and ambient occlusion: [`PaddedSection::compute_quad_lighting`].

use glam::{IVec3, Vec3, Vec3A, vec3a};

use super::padded_section::{Cell, PaddedSection};
use crate::assets::model::ModelQuad;
use crate::minecraft::block::Face;

/// X is block light and Y is sky light, each from 0 to 15. Z is the fraction of the adjacent cells that occlude.
pub type LightSample = Vec3A;

impl PaddedSection<'_> {
    /// Returns the light at each vertex of `quad`, which belongs to the block at `position`.
    pub fn compute_quad_lighting(&self, position: IVec3, quad: &ModelQuad) -> [LightSample; 4] {
        let emission = self.get_block(position).properties.emission;
        let face = quad.face;
        let neighbor = position + face.to_offset();
        if emission > 0 || !quad.attributes.uses_smooth_lighting {
            let is_lit_by_neighbor = self.is_opaque(position) || (quad.is_on_boundary && !self.is_opaque(neighbor));
            let light = self.get_cell(if is_lit_by_neighbor { neighbor } else { position }).light;
            return [vec3a(light.block.max(emission).into(), light.sky.into(), 0.0); 4];
        }
        let points = quad.quad.each_ref().map(|vertex| Vec3::from(vertex.position));
        if quad.is_on_boundary || self.is_opaque(position) {
            return self.compute_smooth_lighting(neighbor, face, points);
        }
        let inner_samples = self.compute_smooth_lighting(position, face, points);
        if self.is_opaque(neighbor) {
            return inner_samples;
        }
        let outer_samples = self.compute_smooth_lighting(neighbor, face, points);
        std::array::from_fn(|index| {
            outer_samples[index].lerp(inner_samples[index], face.get_depth(points[index]).clamp(0.0, 1.0))
        })
    }

    /// Returns the light at `points` on a `face` that is lit by the cell at `position`. It is interpolated bilinearly
    /// between the four corners of the full block face.
    pub fn compute_smooth_lighting(&self, position: IVec3, face: Face, points: [Vec3; 4]) -> [LightSample; 4] {
        let plane = self.get_plane_cells(position, face);
        // One byte per component, so that a single integer addition sums all the components.
        let pack_sample = |cell: Cell| {
            // An opaque cell has light level 0, which would darken the corner in addition to the ambient occlusion.
            let light = if cell.is_opaque { plane[1][1].light } else { cell.light };
            u32::from_le_bytes([light.block, light.sky, cell.is_occluder.into(), 0])
        };
        let sum_corner = |column: usize, row: usize| {
            let horizontal = plane[1][column];
            let vertical = plane[row][1];
            let diagonal = if horizontal.is_opaque && vertical.is_opaque { horizontal } else { plane[row][column] };
            pack_sample(plane[1][1]) + pack_sample(horizontal) + pack_sample(vertical) + pack_sample(diagonal)
        };
        let unpack_mean = |sum: u32| {
            let [block_light, sky_light, occluder_count, _] = sum.to_le_bytes();
            vec3a(block_light.into(), sky_light.into(), occluder_count.into()) / 4.0
        };
        let sums = [sum_corner(0, 0), sum_corner(2, 0), sum_corner(0, 2), sum_corner(2, 2)];
        if sums == [sums[0]; 4] {
            return [unpack_mean(sums[0]); 4];
        }
        let top = [unpack_mean(sums[0]), unpack_mean(sums[1])];
        let bottom = [unpack_mean(sums[2]), unpack_mean(sums[3])];
        points.map(|point| {
            let uv = face.project_to_uv(point.clamp(Vec3::ZERO, Vec3::ONE));
            top[0].lerp(top[1], uv.x).lerp(bottom[0].lerp(bottom[1], uv.x), uv.y)
        })
    }

    pub fn is_opaque(&self, position: IVec3) -> bool {
        self.get_cell(position).is_opaque
    }
}
