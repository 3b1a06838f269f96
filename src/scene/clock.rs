//! Computes the positions of the sun and the moon from the world time: [`Clock`].

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{DVec3, Mat4, Vec3};

use crate::minecraft::Dimension;

pub const TICKS_PER_DAY: u64 = 24_000;
/// The distance from the camera to the sun, the moon, the stars and OptiFine's shadow camera, in blocks.
pub const SKY_RADIUS: f32 = 100.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clock {
    ticks: u64,
    /// In turns since noon.
    celestial_angle: f32,
    /// In radians.
    sun_path_rotation: f32,
}

impl Clock {
    pub fn new(ticks: u64, dimension: Dimension, sun_path_rotation: f32) -> Self {
        let celestial_angle = match dimension {
            Dimension::Overworld => {
                // The sky rotates more slowly around noon, which makes the day longer than the night.
                let day_fraction = ((ticks % TICKS_PER_DAY) as f64 / TICKS_PER_DAY as f64 - 0.25).rem_euclid(1.0);
                ((2.0 * day_fraction + (1.0 - (std::f64::consts::PI * day_fraction).cos()) / 2.0) / 3.0) as f32
            }
            Dimension::Nether => 0.5,
            Dimension::End => 0.0,
        };
        Self { ticks, celestial_angle, sun_path_rotation: sun_path_rotation.to_radians() }
    }

    pub fn get_time_of_day(self) -> i32 {
        (self.ticks % TICKS_PER_DAY) as i32
    }

    pub fn get_day(self) -> i32 {
        (self.ticks / TICKS_PER_DAY % (1 << 31)) as i32
    }

    /// Returns the moon phase, from 0 (full moon) to 7.
    pub fn get_moon_phase(self) -> i32 {
        self.get_day() % 8
    }

    /// Returns the westward offset of the clouds, in blocks.
    pub fn get_cloud_offset(self) -> f64 {
        self.ticks as f64 * 0.03
    }

    /// Returns the angle of the sun, in turns since sunrise.
    pub fn get_sun_angle(self) -> f32 {
        (self.celestial_angle + 0.25).fract()
    }

    /// Returns the angle of the sun during the day and of the moon at night, in turns since it rose.
    pub fn get_shadow_angle(self) -> f32 {
        self.get_sun_angle() - if self.is_day() { 0.0 } else { 0.5 }
    }

    fn is_day(self) -> bool {
        self.get_sun_angle() <= 0.5
    }

    /// Returns the height of the sun, ignoring `sunPathRotation`: 1 at noon and −1 at midnight.
    pub fn get_sun_height(self) -> f32 {
        (self.celestial_angle * TAU).cos()
    }

    /// Returns the east or west unit vector, whichever is nearer to the sun.
    pub fn get_sun_side(self) -> Vec3 {
        if self.celestial_angle < 0.5 { Vec3::NEG_X } else { Vec3::X }
    }

    /// Returns the rotation from sky space, in which the sun is at +Y and the moon at −Y, to world space.
    pub fn get_sky_rotation(self) -> Mat4 {
        Mat4::from_rotation_y(-FRAC_PI_2)
            * Mat4::from_rotation_z(self.sun_path_rotation)
            * Mat4::from_rotation_x(self.celestial_angle * TAU)
    }

    /// Returns the position of the sun in player space.
    pub fn get_sun_position(self) -> Vec3 {
        self.get_sky_rotation().transform_vector3(Vec3::Y * SKY_RADIUS)
    }

    /// Returns the position of the sun during the day and of the moon at night, in player space.
    pub fn get_shadow_light_position(self) -> Vec3 {
        if self.is_day() { self.get_sun_position() } else { -self.get_sun_position() }
    }

    /// Returns the matrix from player space to the shadow light's view space. Its origin is `camera_position` snapped
    /// to a grid of `interval` blocks, so that shadow map texels stay fixed in world space.
    pub fn compute_shadow_model_view(self, camera_position: DVec3, interval: f32) -> Mat4 {
        let interval = f64::from(interval);
        let offset = if interval == 0.0 { DVec3::ZERO } else { camera_position % interval - interval / 2.0 };
        Mat4::from_rotation_x(FRAC_PI_2)
            * Mat4::from_rotation_z(-TAU * (self.get_shadow_angle() + 0.75).fract())
            * Mat4::from_rotation_x(self.sun_path_rotation)
            * Mat4::from_translation(offset.as_vec3())
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec4;

    use super::*;

    fn create_clock(ticks: u64, sun_path_rotation: f32) -> Clock {
        Clock::new(ticks, Dimension::Overworld, sun_path_rotation)
    }

    #[test]
    fn sun_angles_and_positions_match_minecraft() {
        for (ticks, sun_angle, shadow_angle, sun_position, rotated) in [
            (0, 0.034518, 0.034518, [97.657, 21.519, 0.0], [97.657, 16.484, 13.832]),
            (1000, 0.076670, 0.076670, [88.619, 46.331, 0.0], [88.619, 35.492, 29.781]),
            (6000, 0.25, 0.25, [0.0, 100.0, 0.0], [0.0, 76.604, 64.279]),
            (12786, 0.500043, 0.000043, [-100.0, -0.027, 0.0], [-100.0, -0.021, -0.017]),
            (18000, 0.75, 0.25, [0.0, -100.0, 0.0], [0.0, -76.604, -64.279]),
        ] {
            let clock = create_clock(ticks, 0.0);
            assert!((clock.get_sun_angle() - sun_angle).abs() < 2e-6, "{ticks}");
            assert!((clock.get_shadow_angle() - shadow_angle).abs() < 2e-6, "{ticks}");
            assert!(clock.get_sun_position().abs_diff_eq(sun_position.into(), 2e-3), "{ticks}");
            assert!(create_clock(ticks, -40.0).get_sun_position().abs_diff_eq(rotated.into(), 2e-3), "{ticks}");
        }
    }

    #[test]
    fn days_and_moon_phases_advance_in_dimensions_with_a_fixed_sky() {
        let clock = Clock::new(11 * TICKS_PER_DAY + 500, Dimension::Nether, 0.0);
        assert_eq!((clock.get_time_of_day(), clock.get_day(), clock.get_moon_phase()), (500, 11, 3));
        assert_eq!(clock.get_sun_angle(), 0.75);
        assert_eq!(Clock::new(500, Dimension::End, 0.0).get_sun_angle(), 0.25);
    }

    #[test]
    fn the_shadow_model_view_matches_the_loaders() {
        let assert_matrix = |clock: Clock, camera_position: [f64; 3], expected_rows: [[f32; 4]; 3]| {
            let matrix = clock.compute_shadow_model_view(camera_position.into(), 2.0);
            for (index, row) in expected_rows.into_iter().enumerate() {
                assert!(matrix.row(index).abs_diff_eq(Vec4::from(row), 1e-3), "{clock:?}: {matrix}");
            }
        };
        let dawn = [[0.2152, -0.9766, 0.0, 0.3801], [0.0, 0.0, -1.0, 1.0264], [0.9766, 0.2152, 0.0, -0.446]];
        assert_matrix(create_clock(0, 0.0), [0.646046, 82.532745, -514.026428], dawn);
        let noon = [[1.0, 0.0, 0.0, -0.5], [0.0, 0.0, -1.0, 0.5], [0.0, 1.0, 0.0, -1.0]];
        assert_matrix(create_clock(6000, 0.0), [8.5, 70.0, 8.5], noon);
        let rotated =
            [[0.4633, -0.6789, -0.5696, -0.1334], [0.0, 0.6428, -0.7660, 0.4447], [0.8862, 0.3549, 0.2978, -2.469]];
        assert_matrix(create_clock(1000, -40.0), [-3.25, 64.5, 10.0], rotated);
    }

    #[test]
    fn the_shadow_camera_is_aligned_with_the_light_at_all_times() {
        for ticks in (0..TICKS_PER_DAY).step_by(700) {
            let clock = create_clock(ticks, 30.0);
            let model_view = clock.compute_shadow_model_view(DVec3::ONE, 0.0);
            let light_position = model_view.transform_point3(clock.get_shadow_light_position());
            assert!(light_position.abs_diff_eq(Vec3::Z * SKY_RADIUS, 1e-3), "{ticks}: {light_position}");
        }
    }
}
