//! A camera model that is independent of the renderer's matrices: [`PinholeCamera`].

use glam::{Quat, UVec2, Vec2, Vec3, vec3};

/// Angles are in degrees, as in a scene file.
pub struct PinholeCamera {
    pub position: Vec3,
    pub yaw: f32,
    pub pitch: f32,
    pub fov: f32,
    pub size: UVec2,
}

impl PinholeCamera {
    /// Returns the world-space direction of the ray through `pixel`, scaled to a view-space depth of 1.
    pub fn get_ray(&self, pixel: Vec2) -> Vec3 {
        let offset = (pixel - self.size.as_vec2() / 2.0) / self.get_focal_length();
        self.get_rotation() * vec3(offset.x, -offset.y, -1.0)
    }

    /// Returns the pixel coordinates of the world-space `point`.
    pub fn project_point(&self, point: Vec3) -> Vec2 {
        let view = self.get_rotation().inverse() * (point - self.position);
        self.size.as_vec2() / 2.0 + Vec2::new(view.x, -view.y) / -view.z * self.get_focal_length()
    }

    /// Returns the intersection of the ray through `pixel` with the horizontal plane at `height`.
    pub fn intersect_plane(&self, pixel: Vec2, height: f32) -> Vec3 {
        let ray = self.get_ray(pixel);
        self.position + ray * (height - self.position.y) / ray.y
    }

    /// Returns the rotation from view space to world space.
    fn get_rotation(&self) -> Quat {
        Quat::from_rotation_y((180.0 - self.yaw).to_radians()) * Quat::from_rotation_x(-self.pitch.to_radians())
    }

    /// Returns the focal length in pixels.
    fn get_focal_length(&self) -> f32 {
        self.size.y as f32 / 2.0 / (self.fov / 2.0).to_radians().tan()
    }
}
