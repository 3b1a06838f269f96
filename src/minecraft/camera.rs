//! The position, orientation and field of view of the camera: [`Camera`].

use std::fmt;
use std::str::FromStr;

use glam::{DVec3, Mat4, Vec3};
use serde::{Deserialize, Serialize};

/// The maximum distance from the origin along any axis, in blocks, as in the game.
pub const WORLD_BORDER: i32 = 30_000_000;

/// A camera in world space. Angles are in degrees. Its text form is `X,Y,Z,YAW,PITCH`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Camera {
    pub position: DVec3,
    /// 0 faces south (+Z), and 90 faces west (−X).
    pub yaw: f32,
    /// Positive values look down.
    pub pitch: f32,
    /// The vertical field of view.
    pub fov: f32,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParseCameraError {
    #[error("expected five numbers, X,Y,Z,YAW,PITCH, such as 0,70,4,180,15")]
    Syntax,
    #[error("the camera position must be within {WORLD_BORDER} blocks of the origin")]
    PositionOutOfRange,
    #[error("the camera pitch must be from -90 to 90 degrees")]
    PitchOutOfRange,
}

impl Camera {
    /// The game's default field of view, which is used for the hands regardless of [`Self::fov`].
    pub const FOV: f32 = 70.0;

    /// Returns the transform from player space to view space.
    pub fn rotation(&self) -> Mat4 {
        Mat4::from_rotation_x(self.pitch.to_radians()) * Mat4::from_rotation_y((self.yaw + 180.0).to_radians())
    }

    /// Returns the view direction.
    pub fn forward(&self) -> Vec3 {
        -self.rotation().row(2).truncate()
    }
}

/// A camera at the origin, looking toward −Z.
impl Default for Camera {
    fn default() -> Self {
        Self { position: DVec3::ZERO, yaw: -180.0, pitch: 0.0, fov: Self::FOV }
    }
}

impl FromStr for Camera {
    type Err = ParseCameraError;

    fn from_str(text: &str) -> Result<Self, ParseCameraError> {
        let parse_finite = |field: &str| field.trim().parse().ok().filter(|&number: &f64| (number as f32).is_finite());
        let numbers: Vec<_> =
            text.split(',').map(parse_finite).collect::<Option<_>>().ok_or(ParseCameraError::Syntax)?;
        let [x, y, z, yaw, pitch] = numbers[..] else { return Err(ParseCameraError::Syntax) };
        let position = DVec3::new(x, y, z);
        if position.abs().max_element() > WORLD_BORDER.into() {
            Err(ParseCameraError::PositionOutOfRange)
        } else if pitch.abs() > 90.0 {
            Err(ParseCameraError::PitchOutOfRange)
        } else {
            Ok(Self { position, yaw: yaw as f32, pitch: pitch as f32, fov: Self::FOV })
        }
    }
}

impl fmt::Display for Camera {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let DVec3 { x, y, z } = self.position;
        write!(f, "{x},{y},{z},{},{}", self.yaw, self.pitch)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn default_camera_has_identity_rotation() {
        assert_eq!(Camera::default().rotation(), Mat4::IDENTITY);
    }

    #[test]
    fn yaw_rotates_from_south_to_west() {
        let get_forward = |text: &str| text.parse::<Camera>().unwrap().forward();
        assert!(get_forward("0,0,0,0,0").abs_diff_eq(Vec3::Z, 1e-6));
        assert!(get_forward("0,0,0,90,0").abs_diff_eq(Vec3::NEG_X, 1e-6));
        assert!(get_forward("0,0,0,0,90").abs_diff_eq(Vec3::NEG_Y, 1e-6));
    }

    #[test]
    fn parsed_camera_displays_the_same_values() {
        let camera: Camera = "-0.1, 70.25, 1e4, 135.3, -12".parse().unwrap();
        assert_eq!(camera.to_string(), "-0.1,70.25,10000,135.3,-12");
    }

    #[test]
    fn invalid_text_is_rejected() {
        for text in ["", "1,2,3", "1,2,3,4,5,6", "1,2,NaN,4,5", "1,2,3,1e99,5", "1,2,3,4,x"] {
            assert_eq!(text.parse::<Camera>(), Err(ParseCameraError::Syntax), "{text}");
        }
        assert_eq!("4e7,2,3,4,5".parse::<Camera>(), Err(ParseCameraError::PositionOutOfRange));
        assert_eq!("1,2,3,4,91".parse::<Camera>(), Err(ParseCameraError::PitchOutOfRange));
    }
}
