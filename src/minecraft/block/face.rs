//! The six faces of a block, and the texture orientation of each: [`Face`].

use glam::{IVec3, Vec2, Vec3, vec2};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize, strum::EnumString, strum::IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Face {
    East,
    Up,
    South,
    West,
    #[serde(alias = "bottom")]
    Down,
    North,
}

impl Face {
    /// +X, +Y, +Z, −X, −Y, −Z.
    pub const ALL: [Self; 6] = [Self::East, Self::Up, Self::South, Self::West, Self::Down, Self::North];
    /// The four horizontal directions, clockwise as seen from above.
    pub const HORIZONTAL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];
    /// The UV of each vertex of a quad: top left, bottom left, bottom right, top right.
    pub const UV_CORNERS: [Vec2; 4] = [vec2(0.0, 0.0), vec2(0.0, 1.0), vec2(1.0, 1.0), vec2(1.0, 0.0)];

    /// Returns the face whose normal is closest to `direction`.
    pub fn from_direction(direction: Vec3) -> Self {
        let axis = direction.abs().max_position();
        Self::ALL[axis + if direction[axis] < 0.0 { 3 } else { 0 }]
    }

    /// Returns the offset to the block that is adjacent across this face.
    pub const fn to_offset(self) -> IVec3 {
        [IVec3::X, IVec3::Y, IVec3::Z, IVec3::NEG_X, IVec3::NEG_Y, IVec3::NEG_Z][self as usize]
    }

    pub fn to_normal(self) -> Vec3 {
        self.to_offset().as_vec3()
    }

    pub const fn to_opposite(self) -> Self {
        Self::ALL[(self as usize + 3) % 6]
    }

    /// Returns the directions in which u (right) and v (down) increase on this face.
    pub const fn get_uv_axes(self) -> [Self; 2] {
        match self {
            Self::East => [Self::North, Self::Down],
            Self::Up => [Self::East, Self::South],
            Self::South => [Self::East, Self::Down],
            Self::West => [Self::South, Self::Down],
            Self::Down => [Self::East, Self::North],
            Self::North => [Self::West, Self::Down],
        }
    }

    /// Projects `point`, a position in the unit cube, to texture coordinates on this face.
    pub fn project_to_uv(self, point: Vec3) -> Vec2 {
        let get_coordinate =
            |axis: Self| if (axis as usize) < 3 { point[axis as usize] } else { 1.0 - point[axis as usize - 3] };
        let [right, down] = self.get_uv_axes();
        Vec2::new(get_coordinate(right), get_coordinate(down))
    }

    /// Returns the point on this face of the unit cube that [projects](Self::project_to_uv) to `uv`.
    pub fn unproject_uv(self, uv: Vec2) -> Vec3 {
        let [right, down] = self.get_uv_axes().map(Self::to_normal);
        (self.to_normal() + 1.0) / 2.0 + right * (uv.x - 0.5) + down * (uv.y - 0.5)
    }

    /// Returns the distance of `point` behind this face of the unit cube.
    pub fn get_depth(self, point: Vec3) -> f32 {
        0.5 - self.to_normal().dot(point - 0.5)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FaceSet(u8);

impl FaceSet {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(0b11_1111);

    pub const fn contains(self, face: Face) -> bool {
        self.0 >> face as u8 & 1 != 0
    }

    /// Creates the set of the faces for which `predicate` returns true.
    pub fn from_predicate(mut predicate: impl FnMut(Face) -> bool) -> Self {
        Self(Face::ALL.into_iter().fold(0, |bits, face| bits | u8::from(predicate(face)) << face as u8))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn corners_wind_counter_clockwise_from_outside() {
        for face in Face::ALL {
            let [a, b, c, _] = Face::UV_CORNERS.map(|uv| face.unproject_uv(uv));
            assert_eq!((b - a).cross(c - a), face.to_normal());
            assert_eq!((face.project_to_uv(b), face.get_depth(b)), (Face::UV_CORNERS[1], 0.0));
            assert_eq!(Face::from_direction(-face.to_normal()), face.to_opposite());
        }
    }
}
