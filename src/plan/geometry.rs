//! Builds the geometry passes: the order of the classes, and the program and pipeline state of each.

use strum::VariantArray;

use super::builder::PlanBuilder;
use super::classes::{self, ClassRules};
use super::config::{ParticleOrder, ShadowCulling};
use super::pass::{PassKind, Pipeline, View};
use crate::base::diagnostic::Code;
use crate::gpu_types::{AlphaTest, CompareFunction, PipelineState, Stage, StencilState};
use crate::minecraft::class::{ALPHA_BLEND, Category, Phase, PhaseRule};
use crate::minecraft::{
    GEOMETRY_PROGRAMS, GeometryClass, Loader, ProgramGroup, RenderStage, RenderTarget, iter_fallback_chain,
};

impl PlanBuilder<'_> {
    pub(super) fn add_geometry_passes(&mut self, phase: Phase) {
        self.flipped_in_stage.clear();
        for class in self.list_classes(phase) {
            let mut rules = classes::get_class_rules(class, self.config.settings.loader);
            self.apply_class_overrides(class, &mut rules.state);
            let pipeline = self.build_geometry_pipeline(ProgramGroup::Gbuffers, &rules);
            self.add_class_pass(pipeline, class, View::Camera);
        }
        if phase != Phase::Hand {
            self.add_object_pass(phase == Phase::Translucent, View::Camera);
        }
    }

    pub(super) fn add_shadow_passes(&mut self) {
        self.flipped_in_stage.clear();
        let shadow = &self.config.shadow;
        let terrain_view = self.get_shadow_view(shadow.distance_multiplier);
        let entity_view = if shadow.entity_distance_multiplier > 0.0 {
            self.get_shadow_view(shadow.distance_multiplier * shadow.entity_distance_multiplier)
        } else {
            terrain_view
        };
        for &class in GeometryClass::VARIANTS.iter().filter(|class| **class != GeometryClass::TerrainTranslucent) {
            let (casts_shadow, view) = match class.get_row().category {
                Category::Terrain => (shadow.draws_terrain, terrain_view),
                Category::Entity => (shadow.draws_entities, entity_view),
                Category::BlockEntity => (shadow.draws_block_entities, entity_view),
                Category::Player => (shadow.draws_entities || shadow.draws_player, terrain_view),
                Category::Sky | Category::Particle | Category::Other => continue,
            };
            if casts_shadow {
                self.add_caster_pass(class, view);
            }
        }
        if shadow.draws_entities {
            self.add_object_pass(false, terrain_view);
        }
        self.add_copy_pass(RenderTarget::ShadowDepth(0), RenderTarget::ShadowDepth(1));
        if shadow.draws_translucent_terrain {
            self.add_caster_pass(GeometryClass::TerrainTranslucent, terrain_view);
        }
        let bound_buffers = self.get_bound_shadow_buffers();
        for (&buffer, config) in &self.config.buffers {
            // `generateShadowColorMipmap` covers every shadowcolor, and must not allocate the unused ones.
            if config.has_mipmaps
                && (matches!(buffer, RenderTarget::ShadowDepth(0..2)) || bound_buffers.contains(&buffer))
            {
                self.add_mipmap_pass(buffer);
            }
        }
    }

    /// Returns the classes of `phase`, in drawing order.
    fn list_classes(&self, phase: Phase) -> Vec<GeometryClass> {
        let is_in_phase = |class: &GeometryClass| self.get_phase(*class) == Some(phase);
        let is_early_particle =
            |class: &GeometryClass| phase == Phase::Opaque && class.get_row().category == Category::Particle;
        let mut classes = Vec::new();
        for class in GeometryClass::VARIANTS.iter().copied().filter(|class| !is_early_particle(class)) {
            classes.push(class);
            // Particles that are drawn before the deferred passes directly follow the terrain.
            if class == GeometryClass::TerrainCutout {
                classes.extend(GeometryClass::VARIANTS.iter().copied().filter(is_early_particle));
            }
        }
        classes.retain(is_in_phase);
        classes
    }

    /// Returns the phase that draws `class`, or `None` if the main pass does not draw it.
    fn get_phase(&self, class: GeometryClass) -> Option<Phase> {
        let config = self.config;
        let row = class.get_row();
        if config.skips_all_rendering
            && matches!(row.category, Category::Terrain | Category::Entity | Category::BlockEntity)
        {
            return None;
        }
        let particle_order = config.particle_order.unwrap_or(ParticleOrder::After);
        let is_translucent = match row.phase {
            PhaseRule::Fixed(phase) => return Some(phase),
            PhaseRule::ShadowOnly => return None,
            PhaseRule::TranslucentEntity => config.has_separate_entity_draws,
            PhaseRule::OpaqueParticle => particle_order == ParticleOrder::After,
            PhaseRule::TranslucentParticle => particle_order != ParticleOrder::Before,
        };
        Some(if is_translucent { Phase::Translucent } else { Phase::Opaque })
    }

    /// Applies to `state` the properties keys that affect only `class`.
    fn apply_class_overrides(&self, class: GeometryClass, state: &mut PipelineState) {
        let config = self.config;
        let is_optifine = config.settings.loader == Loader::Optifine;
        match class {
            GeometryClass::Weather => state.depth_write = config.rain_writes_depth,
            GeometryClass::BeaconShell if is_optifine => state.depth_write = config.beacon_writes_depth,
            GeometryClass::TerrainSolid if is_optifine => state.cull_back_faces = !config.draws_back_faces[0],
            GeometryClass::TerrainCutout if is_optifine => state.cull_back_faces = !config.draws_back_faces[1],
            GeometryClass::TerrainTranslucent if is_optifine => state.cull_back_faces = !config.draws_back_faces[2],
            _ => {}
        }
    }

    /// Returns the shadow culling distances. `distance_multiplier` scales `shadowDistance` if it is positive.
    fn get_shadow_view(&self, distance_multiplier: f32) -> View {
        let shadow = &self.config.shadow;
        let culling = shadow.culling.unwrap_or_else(|| self.get_default_shadow_culling());
        let is_reversed = matches!(culling, ShadowCulling::Reversed);
        let distance_multiplier = if is_reversed && distance_multiplier < 0.0 { 1.0 } else { distance_multiplier };
        let range = self.config.settings.shadow_distance * distance_multiplier;
        let safe_zone_radius = match culling {
            ShadowCulling::True => 0.0,
            ShadowCulling::Reversed => shadow.voxel_distance * distance_multiplier,
            ShadowCulling::False => f32::INFINITY,
        };
        View::Shadow { range: if range > 0.0 { range } else { f32::INFINITY }, safe_zone_radius }
    }

    /// Iris assumes voxelization if the shadow program of solid terrain has a geometry stage, and in no other case.
    fn get_default_shadow_culling(&self) -> ShadowCulling {
        if let Some(name) =
            classes::get_class_rules(GeometryClass::TerrainSolid, self.config.settings.loader).shadow_program
            && let Some(index) = self.find_program_or_fallback(name)
            && self.programs[index].files.stages.contains_key(&Stage::Geometry)
        {
            return ShadowCulling::False;
        }
        ShadowCulling::True
    }

    /// Returns the index of the first program in the fallback chain of `name` that the pack has.
    fn find_program_or_fallback(&self, name: &str) -> Option<usize> {
        iter_fallback_chain(name).find_map(|name| self.find_graphics_program(name))
    }

    fn add_caster_pass(&mut self, class: GeometryClass, view: View) {
        if let Some(rules) = get_shadow_rules(class, self.config.settings.loader) {
            let pipeline = self.build_geometry_pipeline(ProgramGroup::Shadow, &rules);
            self.add_class_pass(pipeline, class, view);
        }
    }

    fn add_class_pass(&mut self, pipeline: Pipeline, class: GeometryClass, view: View) {
        let name = self.programs[pipeline.bound_program.program_index].files.name.clone();
        self.add_pass(&name, PassKind::Geometry(pipeline, class, view));
    }

    /// Adds a pass for the scene objects whose translucency equals `is_translucent`, if there are any.
    fn add_object_pass(&mut self, is_translucent: bool, view: View) {
        let mut pipelines = Vec::<(String, Pipeline)>::new();
        for object in self.objects.iter().filter(|object| object.is_translucent == is_translucent) {
            if pipelines.iter().any(|(name, _)| *name == object.program) {
                continue;
            }
            let name = object.program.as_str();
            let standard_names = GEOMETRY_PROGRAMS.iter().map(|program| program.name);
            let pack_names = self.programs.iter().map(|program| program.files.name.as_str());
            let is_known = standard_names.clone().chain(pack_names).any(|known_name| known_name == name);
            if !name.starts_with("gbuffers_") || !is_known {
                let files = self.configured_pack.pack.files.list_directory(crate::glsl::ROOT);
                let candidates = standard_names.chain(files.iter().filter_map(|file| file.strip_suffix(".fsh")));
                let error = Code::NoSuchProgram.error(format!("the pack has no program `{name}` to draw this object"));
                let error =
                    error.with_suggestion(name, candidates.filter(|candidate| candidate.starts_with("gbuffers_")));
                self.diagnostics.push(error.with_location(object.location.clone()));
                continue;
            }
            let (stage, alpha_test) = match classes::find_object_defaults(name) {
                Some(defaults) => (defaults.stage, defaults.state.alpha_test),
                None => (RenderStage::Entities, AlphaTest::OFF),
            };
            let state = PipelineState {
                depth_test: Some(CompareFunction::LEqual),
                depth_write: true,
                alpha_test,
                ..PipelineState::default()
            };
            let rules = ClassRules {
                program: name,
                stage,
                blend: is_translucent.then_some(ALPHA_BLEND),
                state,
                depth_buffer: RenderTarget::Depth(0),
                shadow_program: None,
            };
            let mut pipeline = self.build_geometry_pipeline(ProgramGroup::Gbuffers, &rules);
            if view != View::Camera {
                // A stencil mask, or an object that is visible only through such a mask, casts no shadow.
                if !pipeline.state.depth_write || pipeline.state.stencil.is_some() {
                    continue;
                }
                let Some(rules) = get_shadow_rules(GeometryClass::Entity, self.config.settings.loader) else {
                    continue;
                };
                pipeline = self.build_geometry_pipeline(ProgramGroup::Shadow, &rules);
            }
            pipelines.push((object.program.clone(), pipeline));
        }
        if !pipelines.is_empty() {
            let name = match (view, is_translucent) {
                (View::Shadow { .. }, _) => "shadow objects",
                (View::Camera, false) => "objects",
                (View::Camera, true) => "translucent objects",
            };
            self.add_pass(name, PassKind::Objects { pipelines, is_translucent, view });
        }
    }

    fn build_geometry_pipeline(&mut self, group: ProgramGroup, rules: &ClassRules<'_>) -> Pipeline {
        let program_index = match self.find_program_or_fallback(rules.program) {
            Some(index) => index,
            None => self.get_or_add_built_in_program(ProgramGroup::Gbuffers),
        };
        let keys = self.config.get_program_keys(&self.programs[program_index].files.name);
        let stencil = match (keys.stencil, keys.back_stencil) {
            (Some(front), back) => Some([front, back.unwrap_or(front)]),
            (None, Some(back)) => Some([StencilState::IGNORE, back]),
            (None, None) => None,
        };
        let state = PipelineState {
            alpha_test: keys.alpha_test.unwrap_or(rules.state.alpha_test),
            depth_write: keys.depth_write.unwrap_or(rules.state.depth_write),
            stencil,
            ..rules.state
        };
        let draw_buffers = self.resolve_draw_buffers(program_index, group);
        let color_textures: Vec<_> = draw_buffers
            .into_iter()
            .map(|buffer| buffer.map(|buffer| self.flips.get_current_texture(buffer)))
            .collect();
        Pipeline {
            depth_attachment: Some(self.flips.get_current_texture(rules.depth_buffer)),
            size: self.get_buffer_size(rules.depth_buffer),
            render_stage: rules.stage,
            ..self.build_pipeline(program_index, group, &color_textures, rules.blend, state)
        }
    }
}

/// Returns the rules for drawing `class` into the shadow map, without blending and without back-face culling. Returns
/// `None` if `class` casts no shadow.
fn get_shadow_rules(class: GeometryClass, loader: Loader) -> Option<ClassRules<'static>> {
    let rules = classes::get_class_rules(class, loader);
    let state = PipelineState { cull_back_faces: false, ..rules.state };
    Some(ClassRules {
        program: rules.shadow_program?,
        blend: None,
        state,
        depth_buffer: RenderTarget::ShadowDepth(0),
        ..rules
    })
}
