//! The value of a uniform or of an expression.

use glam::{IVec2, IVec3, IVec4, Mat3, Mat4, Vec2, Vec3, Vec4};

/// A value of one of GLSL's types. [`Type`] is its discriminant, and displays as the GLSL type name.
#[derive(Clone, Copy, Debug, PartialEq, strum::EnumDiscriminants)]
#[strum_discriminants(name(Type), derive(Hash, strum::Display, strum::EnumString), strum(serialize_all = "lowercase"))]
pub enum Value {
    Bool(bool),
    Int(i32),
    Float(f32),
    Vec2(Vec2),
    Vec3(Vec3),
    Vec4(Vec4),
    IVec2(IVec2),
    IVec3(IVec3),
    IVec4(IVec4),
    Mat3(Mat3),
    Mat4(Mat4),
}

macro_rules! impl_from_for_value {
    ($($variant:ident($inner:ty)),*) => {$(
        impl From<$inner> for Value {
            fn from(inner: $inner) -> Self {
                Self::$variant(inner)
            }
        }
    )*};
}

impl_from_for_value!(Bool(bool), Int(i32), Float(f32), Vec2(Vec2), Vec3(Vec3), Vec4(Vec4));
impl_from_for_value!(IVec2(IVec2), IVec3(IVec3), IVec4(IVec4), Mat3(Mat3), Mat4(Mat4));
