//! Chooses a camera for a world that has no player or spawn point: [`choose_camera`].

use glam::{DVec3, IVec2, IVec3, Vec3Swizzles, dvec3, ivec3};
use rayon::prelude::*;

use crate::minecraft::block::BlockShape;
use crate::minecraft::{Camera, DimensionType};
use crate::world::level::{Level, SECTION_SIZE, iter_chunks_around, iter_positions};

/// The candidate yaws, in order of preference. The first has the morning sun behind the camera, and shows two sides of
/// an axis-aligned structure.
const YAWS: [f32; 8] = [135.0, 45.0, 90.0, 180.0, 0.0, -135.0, -45.0, -90.0];
const PITCH: f32 = 25.0;
/// The minimum height of the camera above the nearby terrain, in blocks.
const CLEARANCE: f64 = 4.0;

/// Returns a camera that shows `level`, which contains the chunks within `distance` chunks of `center_chunk`.
pub fn choose_camera(level: &Level, center_chunk: IVec2, distance: u32, dimension_type: DimensionType) -> Camera {
    let chunk_origins: Vec<_> = iter_chunks_around(center_chunk, distance.min(4))
        .map(|chunk_position| ivec3(chunk_position.x, 0, chunk_position.y) * SECTION_SIZE)
        .collect();
    let surface: Vec<_> = chunk_origins
        .par_iter()
        .flat_map_iter(|&origin| iter_positions(origin, origin + ivec3(SECTION_SIZE - 1, 0, SECTION_SIZE - 1)))
        .map(|column| column.with_y(level.get_surface_height(column.x, column.z)))
        .filter(|position| position.y > level.height_range().start)
        .collect();
    if dimension_type.has_ceiling
        && let Some(camera) = find_cave_camera(level, &surface, center_chunk * SECTION_SIZE)
    {
        return camera;
    }
    if let Some(camera) = find_aerial_camera(level, &surface, f64::from(distance) * f64::from(SECTION_SIZE)) {
        return camera;
    }
    Camera { position: (ivec3(center_chunk.x, 5, center_chunk.y) * SECTION_SIZE).as_dvec3(), ..Camera::default() }
}

/// Returns a camera that is far enough from the `surface` positions to show an entire structure, and near enough to
/// keep a landscape out of the fog. `render_distance` is in blocks.
fn find_aerial_camera(level: &Level, surface: &[IVec3], render_distance: f64) -> Option<Camera> {
    let min = (surface.iter().copied().reduce(IVec3::min)? - IVec3::Y).as_dvec3();
    let max = (surface.iter().copied().reduce(IVec3::max)? + ivec3(1, 0, 1)).as_dvec3();
    let mean_height = surface.iter().map(|position| f64::from(position.y)).sum::<f64>() / surface.len() as f64;
    let target = min.midpoint(max).with_y(mean_height.min(min.y.midpoint(max.y)));
    let target_distance = (0.9 * min.distance(max)).min(0.35 * render_distance).max(CLEARANCE);
    let candidates = YAWS.map(|yaw| {
        let backward = -Camera { yaw, pitch: PITCH, ..Camera::default() }.forward().as_dvec3();
        let eye = (target + backward * target_distance).floor();
        let nearby_columns = iter_positions(eye.as_ivec3() - ivec3(4, 0, 4), eye.as_ivec3() + ivec3(4, 0, 4));
        let terrain_height = nearby_columns
            .map(|column| f64::from(level.get_surface_height(column.x, column.z)))
            .fold(f64::MIN, f64::max);
        let position = eye.with_y(eye.y.max(terrain_height + CLEARANCE)) + 0.5;
        // Aim slightly above the target, so that part of the sky is visible.
        let pitch = (position.y - target.y).atan2(position.xz().distance(target.xz())).to_degrees() * 0.85;
        Camera { position, yaw, pitch: pitch.round() as f32, fov: Camera::FOV }
    });
    candidates.into_iter().min_by(|left, right| left.position.y.total_cmp(&right.position.y))
}

/// Returns a camera in the tallest air gap below the `surface` near the block column `center`. It faces the direction
/// with the longest unobstructed view.
fn find_cave_camera(level: &Level, surface: &[IVec3], center: IVec2) -> Option<Camera> {
    let is_empty = |position: IVec3| {
        let properties = level.get_block_properties(position);
        properties.shape == BlockShape::Empty && properties.fluid.is_none()
    };
    let gaps = surface.iter().filter(|column| column.xz() & 7 == IVec2::ZERO).filter_map(|&column| {
        let occupied_heights: Vec<_> =
            (level.height_range().start..column.y).filter(|&y| !is_empty(column.with_y(y))).collect();
        occupied_heights
            .array_windows()
            .map(|&[floor, ceiling]| (ceiling - floor, column.with_y(floor.midpoint(ceiling))))
            .filter(|(height, _)| *height > 8)
            .max_by_key(|(height, _)| *height)
    });
    let (_, eye) =
        gaps.max_by_key(|(height, position)| 2 * height - position.xz().chebyshev_distance(center) as i32)?;
    let position = eye.as_dvec3() + dvec3(0.5, 0.5, 0.5);
    let measure_view_distance = |camera: &Camera| {
        let ray = (0..64).map(|step| position + camera.forward().as_dvec3() * f64::from(step));
        ray.take_while(|point: &DVec3| is_empty(point.floor().as_ivec3())).count()
    };
    let candidates = YAWS.into_iter().rev().map(|yaw| Camera { position, yaw, pitch: 10.0, fov: Camera::FOV });
    candidates.max_by_key(measure_view_distance)
}
