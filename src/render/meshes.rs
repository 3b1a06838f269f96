//! Vertex and index buffers for geometry other than terrain: [`Mesh`].

use std::mem::offset_of;

use crate::gl::{self, AttributeType, CurrentContext, GlError, Topology, VertexAttribute};
use crate::minecraft::class::PrimitiveKind;
use crate::minecraft::{GeometryClass, QUAD_INDICES, Quad, Vertex};
use crate::scene::{ObjectMesh, Primitive};

const fn create_attribute(
    component_count: u8,
    component_type: AttributeType,
    is_normalized: bool,
    byte_offset: usize,
) -> VertexAttribute {
    VertexAttribute { component_count, component_type, is_normalized, byte_offset }
}

/// The attributes of [`Vertex`], in the order of their locations in `shaders/prelude.glsl`.
pub const VERTEX_ATTRIBUTES: [VertexAttribute; 9] = [
    create_attribute(3, AttributeType::F32, false, offset_of!(Vertex, position)),
    create_attribute(4, AttributeType::U8, true, offset_of!(Vertex, color)),
    create_attribute(2, AttributeType::F32, false, offset_of!(Vertex, uv)),
    create_attribute(4, AttributeType::I8, true, offset_of!(Vertex, normal)),
    create_attribute(2, AttributeType::I16, false, offset_of!(Vertex, light)),
    create_attribute(1, AttributeType::F32, false, offset_of!(Vertex, block_id)),
    create_attribute(2, AttributeType::F32, false, offset_of!(Vertex, mid_uv)),
    create_attribute(4, AttributeType::I8, true, offset_of!(Vertex, tangent)),
    create_attribute(4, AttributeType::I8, false, offset_of!(Vertex, mid_block)),
];

pub struct Mesh {
    vertex_buffer: gl::Buffer,
    index_buffer: Option<gl::Buffer>,
    attributes: Vec<VertexAttribute>,
    stride: usize,
    /// The number of indices, or of vertices if there is no index buffer.
    element_count: u32,
    pub topology: Topology,
}

impl Mesh {
    pub fn from_quads(context: &CurrentContext<'_>, class: GeometryClass, quads: &[Quad]) -> Result<Self, GlError> {
        let (topology, corner_indices) = match class.get_row().primitive {
            PrimitiveKind::WideLine => (Topology::Triangles, &[0, 1, 2, 3, 2, 1][..]),
            PrimitiveKind::Line => (Topology::Lines, &[0, 2][..]),
            PrimitiveKind::Quad => (Topology::Triangles, &QUAD_INDICES[..]),
        };
        let indices = generate_quad_indices(0..quads.len() as u32, corner_indices);
        let index_buffer = Some(context.create_buffer_with_data("indices", &indices)?);
        let mesh = Self::from_vertices(context, &class.to_string(), quads.as_flattened())?;
        Ok(Self { index_buffer, element_count: indices.len() as u32, topology, ..mesh })
    }

    /// Creates the quad of a full-screen pass.
    pub fn create_screen_quad(context: &CurrentContext<'_>) -> Result<Self, GlError> {
        let create_vertex = |[x, y]: [f32; 2]| Vertex {
            position: [x, y, 0.0],
            uv: [x, y],
            mid_uv: [0.0; 2],
            light: [0; 2],
            ..Vertex::default()
        };
        let corners = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(create_vertex);
        Self::from_vertices(context, "screen", &QUAD_INDICES.map(|index| corners[index as usize]))
    }

    pub fn from_object(context: &CurrentContext<'_>, mesh: &ObjectMesh) -> Result<Self, GlError> {
        let (primitive, component_counts, vertex_data) = match mesh {
            ObjectMesh::Triangles(vertices) => return Self::from_vertices(context, "object", vertices),
            ObjectMesh::Raw { primitive, attributes, floats } => (primitive, attributes, floats),
        };
        let mut attributes = Vec::new();
        let mut stride = 0;
        for &component_count in component_counts.iter() {
            attributes.push(create_attribute(component_count, AttributeType::F32, false, stride));
            stride += usize::from(component_count) * size_of::<f32>();
        }
        let topology = match primitive {
            Primitive::Points => Topology::Points,
            Primitive::Lines => Topology::Lines,
            Primitive::Triangles => Topology::Triangles,
            Primitive::TriangleStrip => Topology::TriangleStrip,
        };
        let element_count = (size_of_val(&vertex_data[..]) / stride.max(1)) as u32;
        let vertex_buffer = context.create_buffer_with_data("object", vertex_data)?;
        Ok(Self { vertex_buffer, index_buffer: None, attributes, stride, element_count, topology })
    }

    fn from_vertices(context: &CurrentContext<'_>, label: &str, vertices: &[Vertex]) -> Result<Self, GlError> {
        Ok(Self {
            vertex_buffer: context.create_buffer_with_data(label, vertices)?,
            index_buffer: None,
            attributes: VERTEX_ATTRIBUTES.to_vec(),
            stride: size_of::<Vertex>(),
            element_count: vertices.len() as u32,
            topology: Topology::Triangles,
        })
    }

    /// Draws at most `max_vertex_count` vertices with `program`, which must be current.
    pub fn draw(&self, context: &mut CurrentContext<'_>, program: &gl::Program, max_vertex_count: u32) {
        context.bind_vertex_buffer(&self.vertex_buffer, self.stride, &self.attributes, self.index_buffer.as_ref());
        let element_count = self.element_count.min(max_vertex_count);
        match self.index_buffer {
            Some(_) => context.draw_indexed(program, self.topology, 0..element_count, 0),
            None => context.draw_arrays(program, self.topology, element_count),
        }
    }
}

/// Returns the vertex indices of the quads at `quad_indices`. `corner_indices` is the index pattern of one quad.
pub fn generate_quad_indices(quad_indices: impl Iterator<Item = u32>, corner_indices: &[u32]) -> Vec<u32> {
    quad_indices.flat_map(|quad_index| corner_indices.iter().map(move |corner| quad_index * 4 + corner)).collect()
}
