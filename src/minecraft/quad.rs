//! Derives a quad's normal, tangent and `mid_uv` from its positions and UVs: [`compute_derived_attributes`].

use glam::{Vec2, Vec3};

use super::vertex::{Quad, Vertex};

/// Creates a quad from `positions`, counter-clockwise from the front, and `uvs`. Attributes that are not derived from
/// them are copied from `template`.
pub fn create_quad(positions: [Vec3; 4], uvs: [Vec2; 4], template: Vertex) -> Quad {
    compute_derived_attributes(std::array::from_fn(|index| Vertex {
        position: positions[index].into(),
        uv: uvs[index].into(),
        ..template
    }))
}

/// Computes `normal`, `tangent` and `mid_uv` from `position` and `uv`.
pub fn compute_derived_attributes(quad: Quad) -> Quad {
    let [p0, p1, p2, p3] = quad.map(|vertex| Vec3::from(vertex.position));
    let [uv0, uv1, uv2, uv3] = quad.map(|vertex| Vec2::from(vertex.uv));
    let normal = (p2 - p0).cross(p3 - p1).normalize_or(Vec3::Z);

    // The directions in which u and v increase across the first triangle, up to a positive factor.
    let [edge1, edge2] = [p1 - p0, p2 - p0];
    let [delta_uv1, delta_uv2] = [uv1 - uv0, uv2 - uv0];
    let sign = delta_uv1.perp_dot(delta_uv2).signum();
    let u_direction = (edge1 * delta_uv2.y - edge2 * delta_uv1.y) * sign;
    let v_direction = (edge2 * delta_uv1.x - edge1 * delta_uv2.x) * sign;
    // The vertices of a sloping fluid surface need not be coplanar, but the tangent must be orthogonal to the normal.
    let tangent = u_direction.reject_from_normalized(normal).try_normalize();
    let tangent = tangent.unwrap_or_else(|| normal.any_orthonormal_vector());
    let handedness = if v_direction.dot(tangent.cross(normal)) < 0.0 { -127 } else { 127 };

    let mid_uv = ((uv0 + uv1 + uv2 + uv3) / 4.0).into();
    let normal = pack_snorm8(normal, 0);
    let tangent = pack_snorm8(tangent, handedness);
    quad.map(|vertex| Vertex { mid_uv, normal, tangent, ..vertex })
}

/// Returns the quad with the opposite winding order and normal.
pub fn reverse_winding([a, b, c, d]: Quad) -> Quad {
    compute_derived_attributes([a, d, c, b])
}

/// Packs `unit_vector` into three signed normalized bytes, followed by `w`.
pub fn pack_snorm8(unit_vector: Vec3, w: i8) -> [i8; 4] {
    let [x, y, z] = (unit_vector * 127.0).round().to_array();
    [x as i8, y as i8, z as i8, w]
}

#[cfg(test)]
mod tests {
    use glam::{vec2, vec3};

    use super::*;

    const TOP_FACE_POSITIONS: [Vec3; 4] =
        [vec3(0.0, 1.0, 0.0), vec3(0.0, 1.0, 1.0), vec3(1.0, 1.0, 1.0), vec3(1.0, 1.0, 0.0)];

    fn create_top_face(get_uv: impl Fn(Vec3) -> Vec2) -> Quad {
        create_quad(TOP_FACE_POSITIONS, TOP_FACE_POSITIONS.map(get_uv), Vertex::default())
    }

    #[test]
    fn top_face_has_the_documented_tangent_frame() {
        let vertex = create_top_face(|position| vec2(0.25 + position.x / 4.0, position.z / 2.0))[3];
        assert_eq!((vertex.normal, vertex.tangent, vertex.mid_uv), ([0, 127, 0, 0], [127, 0, 0, 127], [0.375, 0.25]));
    }

    #[test]
    fn mirroring_flips_the_handedness() {
        assert_eq!(create_top_face(|position| vec2(1.0 - position.x, position.z))[0].tangent, [-127, 0, 0, -127]);
        assert_eq!(create_top_face(|position| vec2(position.z, 1.0 - position.x))[0].tangent, [0, 0, 127, 127]);
        let back_vertex = reverse_winding(create_top_face(|position| vec2(position.x, position.z)))[0];
        assert_eq!((back_vertex.normal, back_vertex.tangent), ([0, -127, 0, 0], [127, 0, 0, -127]));
    }

    #[test]
    fn degenerate_uvs_produce_a_unit_tangent() {
        let [x, y, z, _] = create_top_face(|_| Vec2::ZERO)[0].tangent.map(i32::from);
        assert_eq!((x * x + z * z, y), (127 * 127, 0));
    }
}
