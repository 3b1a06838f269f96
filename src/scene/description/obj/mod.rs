//! Reads the faces of a Wavefront OBJ file as triangles: [`parse_obj`].

mod polygon;
mod statements;
#[cfg(test)]
mod tests;

use glam::Vec3;

use self::polygon::{MAX_CONCAVE_VERTICES, triangulate_polygon};
use self::statements::{Statement, Token, iter_statements};
use crate::minecraft::{Vertex, quad};

/// The maximum length of a token that an error message quotes, in bytes.
const MAX_QUOTED_BYTES: usize = 80;

#[derive(Debug)]
pub struct ObjError {
    /// The 1-based line number, or `None` for an error about the whole file.
    pub line: Option<u32>,
    pub message: String,
}

/// The values of all the `v`, `vt` or `vn` statements of a file, each with its line number.
struct AttributeList {
    keyword: &'static str,
    /// The number of components that a statement must have. Omitted components are 0.
    required_count: usize,
    values: Vec<(u32, Vec3)>,
}

struct Attributes {
    positions: AttributeList,
    texture_coordinates: AttributeList,
    normals: AttributeList,
}

struct FaceVertex {
    position: Vec3,
    texture_coordinates: Option<Vec3>,
    normal: Option<Vec3>,
}

/// Returns three vertices for each triangle in `text`, up to `max_vertex_count`. Faces without normals are flat.
/// Statements other than `v`, `vt`, `vn` and `f` are ignored.
pub fn parse_obj(text: &str, max_vertex_count: usize) -> Result<Vec<Vertex>, ObjError> {
    // A separate pass, because a face may refer to a vertex that follows it.
    let attributes = Attributes::parse(text)?;
    let mut vertices = Vec::new();
    for Statement { keyword, arguments } in iter_statements(text) {
        if keyword.text != "f" {
            continue;
        }
        if vertices.len() + 3 * arguments.len().saturating_sub(2) > max_vertex_count {
            let max_triangle_count = max_vertex_count / 3;
            return Err(keyword.create_error(format!("the mesh exceeds the limit of {max_triangle_count} triangles")));
        }
        let face: Vec<_> = arguments.iter().map(|token| attributes.resolve_vertex(*token)).collect::<Result<_, _>>()?;
        let positions: Vec<_> = face.iter().map(|vertex| vertex.position.as_dvec3()).collect();
        let Some(triangles) = triangulate_polygon(&positions) else {
            let message = format!("this concave face exceeds the limit of {MAX_CONCAVE_VERTICES} vertices");
            return Err(keyword.create_error(message));
        };
        for triangle in triangles {
            vertices.extend(build_triangle(triangle.map(|index| &face[index])));
        }
    }
    if vertices.is_empty() {
        return Err(ObjError { line: None, message: "the file has no faces".to_owned() });
    }
    Ok(vertices)
}

fn build_triangle(corners: [&FaceVertex; 3]) -> [Vertex; 3] {
    let flat_vertices = quad::compute_derived_attributes([0, 1, 2, 0].map(|index| Vertex {
        position: corners[index].position.into(),
        uv: corners[index].texture_coordinates.map_or([0.5; 2], |uv| [uv.x, 1.0 - uv.y]),
        ..Vertex::default()
    }));
    std::array::from_fn(|index| match corners[index].normal.and_then(Vec3::try_normalize) {
        Some(normal) => Vertex { normal: quad::pack_snorm8(normal, 0), ..flat_vertices[index] },
        None => flat_vertices[index],
    })
}

impl Attributes {
    fn parse(text: &str) -> Result<Self, ObjError> {
        let mut lists = [("v", 3), ("vt", 1), ("vn", 3)].map(|(keyword, required_count)| AttributeList {
            keyword,
            required_count,
            values: Vec::new(),
        });
        for statement in iter_statements(text) {
            if let Some(list) = lists.iter_mut().find(|list| list.keyword == statement.keyword.text) {
                list.push_statement(&statement)?;
            }
        }
        let [positions, texture_coordinates, normals] = lists;
        Ok(Self { positions, texture_coordinates, normals })
    }

    /// Looks up a face's argument of the form `v`, `v/vt`, `v//vn` or `v/vt/vn`.
    fn resolve_vertex(&self, token: Token<'_>) -> Result<FaceVertex, ObjError> {
        let mut indices = token.text.splitn(3, '/').map(|text| Token { text, ..token });
        let position = self.positions.get_value(indices.next().unwrap_or(token))?;
        let texture_coordinates = self.texture_coordinates.get_optional_value(indices.next())?;
        Ok(FaceVertex { position, texture_coordinates, normal: self.normals.get_optional_value(indices.next())? })
    }
}

impl AttributeList {
    /// Appends the value of a statement. Arguments after the third, such as a weight or a vertex color, are ignored.
    fn push_statement(&mut self, Statement { keyword, arguments }: &Statement<'_>) -> Result<(), ObjError> {
        if arguments.len() < self.required_count {
            let noun = if arguments.len() == 1 { "component" } else { "components" };
            let message =
                format!("`{}` has {} {noun}, expected at least {}", keyword.text, arguments.len(), self.required_count);
            return Err(keyword.create_error(message));
        }
        let mut value = Vec3::ZERO;
        for (axis, token) in arguments.iter().take(3).enumerate() {
            value[axis] = match token.text.parse::<f32>() {
                Ok(component) if component.is_finite() => component,
                Ok(_) => return Err(token.create_error(format!("{} is not finite", token.format_quoted()))),
                Err(_) => return Err(token.create_error(format!("expected a number, found {}", token.format_quoted()))),
            };
        }
        self.values.push((keyword.line, value));
        Ok(())
    }

    /// Returns the value for the index in `token`. A positive index is 1-based, and a negative index counts back from
    /// the line of `token`.
    fn get_value(&self, token: Token<'_>) -> Result<Vec3, ObjError> {
        let keyword = self.keyword;
        let Ok(index) = token.text.parse::<isize>() else {
            let message = format!("expected the index of a `{keyword}`, found {}", token.format_quoted());
            return Err(token.create_error(message));
        };
        let (value_count, offset, scope) = if index < 0 {
            let value_count = self.values.partition_point(|(line, _)| *line < token.line);
            (value_count, value_count.checked_add_signed(index), "before this face")
        } else {
            (self.values.len(), index.unsigned_abs().checked_sub(1), "in the file")
        };
        match offset {
            Some(offset) if offset < value_count => Ok(self.values[offset].1),
            _ => {
                let verb = if value_count == 1 { "is" } else { "are" };
                Err(token.create_error(format!(
                    "the `{keyword}` index {index} is out of range: there {verb} {value_count} {scope}, numbered from 1"
                )))
            }
        }
    }

    /// Returns the value for the index in `token`, or `None` if the attribute is absent. Exporters indicate that with
    /// an empty index or 0, or write indices for a list that they omit.
    fn get_optional_value(&self, token: Option<Token<'_>>) -> Result<Option<Vec3>, ObjError> {
        match token {
            Some(token) if !matches!(token.text, "" | "0") && !self.values.is_empty() => {
                self.get_value(token).map(Some)
            }
            _ => Ok(None),
        }
    }
}

impl Token<'_> {
    fn create_error(self, message: String) -> ObjError {
        ObjError { line: Some(self.line), message }
    }

    fn format_quoted(self) -> String {
        format!("`{}`", &self.text[..self.text.floor_char_boundary(MAX_QUOTED_BYTES)])
    }
}
