#version 450
// Runs four times for each triangle: once for each edge, and once for the centroid.

layout(triangles, invocations = 4) in;
layout(points, max_vertices = 1) out;

// Varyings match by location. The members use locations 0 and 1, as do the separate varyings of the other stages.
struct PointData {
    vec3 color;
    float size;
};
layout(location = 0) in PointData vertices[];
layout(location = 0) out PointData point;

void main() {
    int edgeIndex = gl_InvocationID;
    if (edgeIndex < 3) {
        gl_Position = mix(gl_in[edgeIndex].gl_Position, gl_in[(edgeIndex + 1) % 3].gl_Position, 0.5);
        point = vertices[edgeIndex];
    } else {
        gl_Position = vec4(0.0);
        point = PointData(vec3(0.0), 0.0);
        for (int vertexIndex = 0; vertexIndex < 3; vertexIndex++) {
            gl_Position += gl_in[vertexIndex].gl_Position / 3.0;
            point.color += vertices[vertexIndex].color / 3.0;
            point.size += vertices[vertexIndex].size / 3.0;
        }
    }
    gl_PointSize = point.size;
    EmitVertex();
}
