//! The matrices of the shadow camera, which differ between the loaders: [`ShadowCamera`].

use glam::camera::rh::proj::opengl::{orthographic, perspective};
use glam::{DVec3, Mat4, Vec3};

use super::clock::{Clock, SKY_RADIUS};
use crate::minecraft::{IRIS_SHADOW_PLANES, Loader, PackRenderSettings};

/// OptiFine's fixed near and far planes, measured from a point [`SKY_RADIUS`] blocks toward the light.
const OPTIFINE_PLANES: [f32; 2] = [0.05, 256.0];
/// The value of `shadowNearPlane` or `shadowFarPlane` that selects the render distance for that plane.
const RENDER_DISTANCE_PLANE: f32 = -1.0;

pub struct ShadowCamera {
    pub model_view: Mat4,
    /// The projection that the shadow pass draws with.
    pub projection: Mat4,
    /// The value of the `shadowProjection` uniform.
    pub uniform_projection: Mat4,
}

impl ShadowCamera {
    /// Computes the matrices for the loader in `settings`. `render_distance` is in blocks.
    pub fn new(settings: &PackRenderSettings, clock: Clock, camera_position: DVec3, render_distance: f32) -> Self {
        let model_view = clock.compute_shadow_model_view(camera_position, settings.shadow_interval);
        match settings.loader {
            Loader::Iris => Self::new_iris(settings, model_view, render_distance),
            Loader::Optifine => Self::new_optifine(settings, model_view),
        }
    }

    fn new_iris(settings: &PackRenderSettings, model_view: Mat4, render_distance: f32) -> Self {
        let [near, far] = settings.shadow_planes;
        let near = if near == RENDER_DISTANCE_PLANE { -render_distance } else { near };
        let far = if far == RENDER_DISTANCE_PLANE { render_distance } else { far };
        let uniform_projection = create_orthographic(settings.shadow_distance, [near, far]);
        let projection = settings.shadow_fov.map_or(uniform_projection, create_iris_perspective);
        Self { model_view, projection, uniform_projection }
    }

    fn new_optifine(settings: &PackRenderSettings, model_view: Mat4) -> Self {
        let [near, far] = OPTIFINE_PLANES;
        let projection = match settings.shadow_fov {
            Some(fov) => perspective(fov.to_radians(), 1.0, near, far),
            None => create_orthographic(settings.shadow_distance, OPTIFINE_PLANES),
        };
        let model_view = Mat4::from_translation(Vec3::NEG_Z * SKY_RADIUS) * model_view;
        Self { model_view, projection, uniform_projection: projection }
    }
}

fn create_orthographic(half_width: f32, [near, far]: [f32; 2]) -> Mat4 {
    orthographic(-half_width, half_width, -half_width, half_width, near, far)
}

/// Reproduces Iris, which ignores the declared planes, uses its negative default near plane, and adds 1 to clip w.
fn create_iris_perspective(fov_degrees: f32) -> Mat4 {
    let [near, far] = IRIS_SHADOW_PLANES;
    let scale = 1.0 / (fov_degrees.to_radians() / 2.0).tan();
    Mat4::from_cols_array_2d(&[
        [scale, 0.0, 0.0, 0.0],
        [0.0, scale, 0.0, 0.0],
        [0.0, 0.0, (far + near) / (near - far), -1.0],
        [0.0, 0.0, 2.0 * far * near / (near - far), 1.0],
    ])
}
