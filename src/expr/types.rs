//! Decomposes vector and matrix types into their elements.

use crate::gpu_types::Type;

/// Returns the element type and the element count of `ty`, or `None` for a scalar.
pub fn get_elements(ty: Type) -> Option<(Type, usize)> {
    match ty {
        Type::Bool | Type::Int | Type::Float => None,
        Type::Vec2 => Some((Type::Float, 2)),
        Type::Vec3 => Some((Type::Float, 3)),
        Type::Vec4 => Some((Type::Float, 4)),
        Type::IVec2 => Some((Type::Int, 2)),
        Type::IVec3 => Some((Type::Int, 3)),
        Type::IVec4 => Some((Type::Int, 4)),
        Type::Mat3 => Some((Type::Vec3, 3)),
        Type::Mat4 => Some((Type::Vec4, 4)),
    }
}

pub fn get_scalar_type(ty: Type) -> Type {
    get_elements(ty).map_or(ty, |(element_type, _)| get_scalar_type(element_type))
}

pub fn count_scalars(ty: Type) -> usize {
    get_elements(ty).map_or(1, |(element_type, element_count)| element_count * count_scalars(element_type))
}
