//! Draws the world's geometry: terrain, the other geometry classes, and the scene's objects.

use glam::{DMat4, Mat3, Mat4, Vec3};

use super::culling::Frustum;
use super::draw_state::DrawState;
use super::error::PassError;
use super::execute::{Executor, SurfaceTextures};
use super::linked_program::LinkedProgram;
use super::meshes::Mesh;
use super::terrain::{CullingParameters, DrawBatch, Viewpoint};
use crate::gl::{CurrentContext, Topology};
use crate::minecraft::class::{PrimitiveKind, Projection, VertexSpace};
use crate::minecraft::ids::DrawIds;
use crate::minecraft::{GeometryClass, Loader, MaterialMap, TextureId};
use crate::plan::{PassKind, Pipeline, View};
use crate::scene::{Draw, ObjectMesh};

impl<'a> Executor<'a> {
    /// Returns false for a geometry pass that has nothing to draw in this frame.
    pub fn has_work(self, pass_kind: &PassKind) -> bool {
        match pass_kind {
            PassKind::Geometry(pipeline, class, view) if class.is_terrain() => {
                !self.collect_terrain_batches(pipeline, *class, *view).is_empty()
            }
            PassKind::Geometry(_, class, view) => self.iter_draws(*class, *view).next().is_some(),
            _ => true,
        }
    }

    pub fn draw_geometry(
        self,
        context: &mut CurrentContext<'_>,
        pipeline: &Pipeline,
        class: GeometryClass,
        view: View,
    ) {
        let Some(program) = self.get_program(&pipeline.bound_program) else { return };
        self.bind_pipeline(context, pipeline, program);
        if class.is_terrain() {
            self.draw_terrain(context, pipeline, program, class, view);
            return;
        }
        let frame_state = &self.frame.state;
        let class_properties = class.get_row();
        program.uniforms.upload_fog_start(context, frame_state.get_fog_start(class));
        for (draw, mesh) in self.iter_draws(class, view) {
            // Minecraft also draws nothing if the geometry stage has another input primitive type.
            if !program.get_gl_program().accepts_topology(mesh.topology) {
                continue;
            }
            let surface = SurfaceTextures { texture_id: &draw.texture, is_lit: class_properties.is_lit };
            let mut draw_state = self.bind_surface(context, pipeline, program, view, &surface);
            if class_properties.projection == Projection::Hand {
                draw_state.model_view = Mat4::IDENTITY;
                draw_state.projection = frame_state.hand_projection;
            }
            (draw_state.model_view, draw_state.vertex_transform) =
                split_model_view(class, view, draw_state.model_view, draw.transform);
            if class.has_entity_format() {
                draw_state.normal_transform = Mat3::from_mat4(draw_state.vertex_transform);
            }
            if class_properties.primitive == PrimitiveKind::WideLine
                && self.renderer.plan.programs[pipeline.bound_program.program_index].files.name != "gbuffers_line"
            {
                draw_state.line_width = 2.5 * (self.renderer.size.x as f32 / 1920.0).max(1.0);
                draw_state.model_view = Mat4::from_scale(Vec3::splat(255.0 / 256.0)) * draw_state.model_view;
            }
            let Draw { texture_matrix, color, entity_color, .. } = *draw;
            let ids = draw.ids.encode(self.renderer.settings.loader, Some(class));
            let draw_state = DrawState { texture_matrix, color, entity_color, ids, ..draw_state };
            self.draw_instances(context, pipeline, program, draw_state, mesh);
        }
    }

    /// Returns the index and pipeline of each object of a pass, sorted by the object's `order`. Ties are sorted back to
    /// front if `is_translucent`, and otherwise keep the order of the scene file.
    pub fn sort_objects(
        self,
        pipelines: &[(String, Pipeline)],
        is_translucent: bool,
        view: View,
    ) -> Vec<(usize, &Pipeline)> {
        let camera_position = self.frame.state.camera_position;
        let all_objects = self.renderer.world.scene().objects.iter().enumerate();
        let mut objects: Vec<_> = all_objects.filter(|(_, object)| object.is_translucent == is_translucent).collect();
        let get_depth_key = |transform: &DMat4| {
            if is_translucent { -transform.w_axis.truncate().distance(camera_position) } else { 0.0 }
        };
        objects.sort_by(|(_, left), (_, right)| {
            let depth_ordering = get_depth_key(&left.transform).total_cmp(&get_depth_key(&right.transform));
            left.order.cmp(&right.order).then(depth_ordering)
        });
        // Only an object's own program can interpret raw vertices, so raw meshes cast no shadows.
        objects.retain(|(_, object)| view == View::Camera || matches!(object.mesh, ObjectMesh::Triangles(_)));
        let find_pipeline = |program_name: &String| {
            pipelines.iter().find(|(name, _)| name == program_name).map(|(_, pipeline)| pipeline)
        };
        objects.into_iter().filter_map(|(index, object)| Some((index, find_pipeline(&object.program)?))).collect()
    }

    pub fn draw_objects(
        self,
        context: &mut CurrentContext<'_>,
        objects: &[(usize, &Pipeline)],
        view: View,
    ) -> Result<(), PassError> {
        let world_to_player = DMat4::from_translation(-self.frame.state.camera_position);
        for &(object_index, pipeline) in objects {
            let object = &self.renderer.world.scene().objects[object_index];
            let mesh = &self.renderer.object_meshes[object_index];
            let Some(program) = self.get_program(&pipeline.bound_program) else { continue };
            if !program.get_gl_program().accepts_topology(mesh.topology) {
                return Err(PassError::UnsupportedTopology {
                    location: object.source_location.clone(),
                    program_name: object.program.clone(),
                    topology: mesh.topology,
                });
            }
            self.bind_pipeline(context, pipeline, program);
            context.set_back_face_culling(object.culls_back_faces && view == View::Camera);
            context.set_stencil(pipeline.state.stencil, object.stencil_ref);
            let surface = SurfaceTextures { texture_id: &object.texture, is_lit: true };
            let draw_state = self.bind_surface(context, pipeline, program, view, &surface);
            let model_view = draw_state.model_view * (world_to_player * object.transform).as_mat4();
            let ids = DrawIds::default().encode(self.renderer.settings.loader, Some(GeometryClass::Entity));
            let draw_state = DrawState { model_view, ids, color: object.color, ..draw_state };
            self.draw_instances(context, pipeline, program, draw_state, mesh);
        }
        Ok(())
    }

    fn draw_terrain(
        self,
        context: &mut CurrentContext<'_>,
        pipeline: &Pipeline,
        program: &LinkedProgram,
        class: GeometryClass,
        view: View,
    ) {
        let mut batches = self.collect_terrain_batches(pipeline, class, view);
        if self.warmup_program.is_some() {
            batches.truncate(1);
        }
        let gl_program = program.get_gl_program();
        if !gl_program.accepts_topology(Topology::Triangles) {
            return;
        }
        let surface = SurfaceTextures { texture_id: &TextureId::BlockAtlas, is_lit: true };
        let draw_state = self.bind_surface(context, pipeline, program, view, &surface);
        self.renderer.terrain.bind_buffers(context, &self.frame.sorted_terrain, class);
        for instance_id in 0..pipeline.instance_count as i32 {
            program.uniforms.upload_draw_values(context, &DrawState { instance_id, ..draw_state.clone() });
            for DrawBatch { chunk_offset, index_range, base_vertex } in &batches {
                program.uniforms.upload_chunk_offset(context, *chunk_offset);
                let end = index_range.end.min(index_range.start.saturating_add(self.get_max_vertex_count()));
                context.draw_indexed(gl_program, Topology::Triangles, index_range.start..end, *base_vertex);
            }
        }
    }

    fn collect_terrain_batches(self, pipeline: &Pipeline, class: GeometryClass, view: View) -> Vec<DrawBatch> {
        let renderer = self.renderer;
        let frame_state = &self.frame.state;
        let is_culling = renderer.is_culling_enabled && renderer.plan.allows_frustum_culling;
        let view_frustum =
            is_culling.then(|| Frustum::from_view_projection(frame_state.projection * frame_state.model_view));
        let parameters = match view {
            View::Shadow { range: max_distance, safe_zone_radius } => {
                let light_direction = frame_state.shadow_model_view.row(2).truncate();
                let frustum = match view_frustum {
                    Some(frustum) => frustum.extrude_toward_light(light_direction),
                    None => Frustum::default(),
                };
                let viewpoint = Viewpoint::Light(light_direction);
                CullingParameters { max_distance, frustum, safe_zone_radius, viewpoint }
            }
            View::Camera => {
                // Iris runs on Sodium, which also culls the face groups of a section that point away from the camera.
                let culls_back_faces =
                    is_culling && pipeline.state.cull_back_faces && renderer.settings.loader == Loader::Iris;
                CullingParameters {
                    max_distance: f32::INFINITY,
                    frustum: view_frustum.unwrap_or_default(),
                    safe_zone_radius: 0.0,
                    viewpoint: Viewpoint::Camera { culls_back_faces },
                }
            }
        };
        renderer.terrain.collect_batches(&self.frame.sorted_terrain, class, &parameters)
    }

    /// Returns the frame's draws of `class` that are within the range of `view`.
    fn iter_draws(self, class: GeometryClass, view: View) -> impl Iterator<Item = (&'a Draw, &'a Mesh)> {
        let max_distance = if let View::Shadow { range, .. } = view { range } else { f32::INFINITY };
        let all_draws = self.frame.draws.iter().map(|(draw, mesh)| (draw, &**mesh));
        all_draws.filter(move |(draw, _)| {
            draw.class == class && draw.transform.w_axis.truncate().abs().max_element() <= max_distance
        })
    }

    /// Binds the textures for `surface`, and returns the draw state for geometry in player space.
    fn bind_surface(
        self,
        context: &mut CurrentContext<'_>,
        pipeline: &Pipeline,
        program: &LinkedProgram,
        view: View,
        surface: &SurfaceTextures<'_>,
    ) -> DrawState {
        self.bind_textures(context, &pipeline.bound_program, program, surface);
        let frame_state = &self.frame.state;
        let (model_view, projection) = match view {
            View::Camera => (frame_state.model_view, frame_state.projection),
            View::Shadow { .. } => (frame_state.shadow_model_view, frame_state.shadow_projection),
        };
        let material = self.renderer.materials.get_material(surface.texture_id);
        DrawState {
            model_view,
            projection,
            render_stage: pipeline.render_stage,
            alpha_test: pipeline.state.alpha_test,
            blend: pipeline.color_attachments.first().and_then(|target| target.blend),
            texture_size: material
                .map(|material| material.get_texture(MaterialMap::Albedo).size.truncate().as_ivec2())
                .unwrap_or_default(),
            is_atlas: *surface.texture_id == TextureId::BlockAtlas,
            is_geometry: true,
            ..DrawState::for_loader(self.renderer.settings.loader)
        }
    }

    /// Draws `mesh` once for each instance of `pipeline`.
    fn draw_instances(
        self,
        context: &mut CurrentContext<'_>,
        pipeline: &Pipeline,
        program: &LinkedProgram,
        mut draw_state: DrawState,
        mesh: &Mesh,
    ) {
        for instance_id in 0..pipeline.instance_count as i32 {
            draw_state.instance_id = instance_id;
            program.uniforms.upload_draw_values(context, &draw_state);
            mesh.draw(context, program.get_gl_program(), self.get_max_vertex_count());
        }
    }
}

/// Factors `view_matrix * model_matrix` into `gl_ModelViewMatrix` and the transform that Minecraft applies on the CPU.
fn split_model_view(class: GeometryClass, view: View, view_matrix: Mat4, model_matrix: Mat4) -> (Mat4, Mat4) {
    let vertex_space = if view == View::Camera { class.get_row().vertex_space } else { VertexSpace::View };
    match vertex_space {
        VertexSpace::Model => (view_matrix * model_matrix, Mat4::IDENTITY),
        VertexSpace::Player => (view_matrix, model_matrix),
        VertexSpace::View => (Mat4::IDENTITY, view_matrix * model_matrix),
    }
}
