//! Builds the passes of a frame in the loaders' order, and tracks the buffer flips between them.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;

use super::config::{Config, ProgramDirectives};
use super::pass::{Binding, ColorAttachment, DispatchSize, Pass, PassKind, Pipeline};
use super::programs::{self, Program};
use super::textures::{FlipState, PingPongSlot, Size, TextureDescriptor, TextureKey};
use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::gpu_types::{BlendFactors, PipelineState};
use crate::minecraft::class::Phase;
use crate::minecraft::{
    COLOR_BUFFER_COUNT, Loader, ProgramGroup, RenderStage, RenderTarget, SHADOW_COLOR_BUFFER_COUNT,
};
use crate::pack::{ConfiguredPack, SceneObject};

pub struct PlanBuilder<'a> {
    pub configured_pack: &'a ConfiguredPack<'a>,
    pub config: &'a Config,
    pub objects: &'a [SceneObject],
    pub programs: Vec<Program>,
    /// Parallel to `programs`, without entries for the built-in programs at its end.
    pub directives: Vec<ProgramDirectives>,
    pub diagnostics: Vec<Diagnostic>,
    pub passes: Vec<Pass>,
    pub flips: FlipState,
    /// The buffers that a pass of the current stage has flipped.
    pub flipped_in_stage: BTreeSet<RenderTarget>,
    /// The textures whose mipmaps have been generated so far in this frame.
    pub mipmapped_textures: BTreeSet<TextureKey>,
}

pub struct Frame {
    pub setup_passes: Vec<Pass>,
    pub passes: Vec<Pass>,
    pub textures: BTreeMap<TextureKey, TextureDescriptor>,
}

pub const MAIN_DEPTH_TEXTURE: TextureKey = TextureKey::Buffer(RenderTarget::Depth(0), PingPongSlot::Main);

impl PlanBuilder<'_> {
    pub fn build_frame(&mut self) -> Frame {
        self.add_group_passes(ProgramGroup::Setup);
        let setup_passes = std::mem::take(&mut self.passes);

        let has_shadows = self.config.shadow.is_enabled.unwrap_or_else(|| !self.get_bound_shadow_buffers().is_empty());
        if has_shadows {
            self.add_compute_passes(ProgramGroup::Shadow, "shadow");
        }
        let shadow_compute_count = self.passes.len();
        self.add_group_passes(ProgramGroup::Begin);
        if has_shadows {
            self.add_shadow_passes();
            self.add_group_passes(ProgramGroup::Shadowcomp);
        }
        self.add_group_passes(ProgramGroup::Prepare);
        self.add_geometry_passes(Phase::Opaque);
        if self.uses_uniform("centerDepthSmooth") {
            self.add_pass("center depth", PassKind::ReadCenterDepth);
        }
        self.add_copy_pass(RenderTarget::Depth(0), RenderTarget::Depth(2));
        self.add_geometry_passes(Phase::Hand);
        self.add_copy_pass(RenderTarget::Depth(0), RenderTarget::Depth(1));
        self.add_group_passes(ProgramGroup::Deferred);
        self.add_geometry_passes(Phase::Translucent);
        self.add_group_passes(ProgramGroup::Composite);
        self.add_final_pass();
        self.add_history_copies();

        let all_passes = setup_passes.iter().chain(&self.passes);
        let used_keys =
            all_passes.flat_map(|pass| [pass.kind.list_input_textures(), pass.kind.list_output_textures()].concat());
        let textures: BTreeMap<_, _> = used_keys.filter_map(|key| Some((key, self.describe_texture(key)?))).collect();
        let clears = textures.keys().filter_map(|key| Some((*key, self.get_clear_color(*key)?)));
        // Images and shadow maps are cleared before the shadow compute passes, and the other buffers after them.
        let (early_clears, late_clears) = clears.partition(|(key, _)| {
            matches!(key, TextureKey::Image(_) | TextureKey::Buffer(RenderTarget::ShadowDepth(_), _))
        });
        let create_clear_pass =
            |clears| Pass { name: "clear".to_owned(), kind: PassKind::Clear(clears), flips: FlipState::default() };
        let mut passes = std::mem::take(&mut self.passes);
        if shadow_compute_count == 0 {
            passes.insert(0, create_clear_pass([early_clears, late_clears].concat()));
        } else {
            passes.insert(shadow_compute_count, create_clear_pass(late_clears));
            passes.insert(0, create_clear_pass(early_clears));
        }
        Frame { setup_passes, passes, textures }
    }

    pub fn add_pass(&mut self, name: &str, kind: PassKind) {
        self.passes.push(Pass { name: name.to_owned(), kind, flips: self.flips });
    }

    pub fn add_copy_pass(&mut self, source: RenderTarget, destination: RenderTarget) {
        let kind = PassKind::Copy {
            from: self.flips.get_current_texture(source),
            to: self.flips.get_current_texture(destination),
        };
        self.add_pass(&format!("copy to {destination}"), kind);
    }

    pub fn add_mipmap_pass(&mut self, buffer: RenderTarget) {
        let key = self.flips.get_current_texture(buffer);
        self.mipmapped_textures.insert(key);
        self.add_pass(&format!("mipmaps of {buffer}"), PassKind::Mipmaps(key));
    }

    /// Returns the index of the program `name`, if the pack has one that is not a compute program.
    pub fn find_graphics_program(&self, name: &str) -> Option<usize> {
        self.programs.iter().position(|program| program.files.name == name && !program.files.is_compute())
    }

    /// Returns the index of the built-in program of `group`, which is added on first use.
    pub fn get_or_add_built_in_program(&mut self, group: ProgramGroup) -> usize {
        let is_match = |program: &Program| program.is_built_in() && program.files.group == group;
        if let Some(index) = self.programs.iter().position(is_match) {
            return index;
        }
        self.programs.push(programs::translate_built_in_program(self.configured_pack, group));
        self.programs.len() - 1
    }

    /// Returns the draw buffer for each output location of the program at `program_index`. If its directive lists an
    /// index that is out of range, adds a diagnostic and returns the default draw buffers.
    pub fn resolve_draw_buffers(&mut self, program_index: usize, group: ProgramGroup) -> Vec<Option<RenderTarget>> {
        let loader = self.config.settings.loader;
        let output_mask = self.programs[program_index].translation.output_mask;
        let default_buffers = RenderTarget::resolve_draw_buffers(group, None, loader, output_mask);
        let directive = self.directives.get(program_index).and_then(|directives| directives.draw_buffers.clone());
        let Some((buffer_indices, location)) = directive else { return default_buffers };
        let (create_buffer, buffer_count, severity): (fn(u8) -> RenderTarget, _, _) = match group {
            ProgramGroup::Shadow | ProgramGroup::Shadowcomp => {
                (RenderTarget::ShadowColor, SHADOW_COLOR_BUFFER_COUNT, Severity::Warning)
            }
            _ => (RenderTarget::Color, COLOR_BUFFER_COUNT, Severity::Error),
        };
        if let Some(invalid_index) = buffer_indices.iter().flatten().find(|index| **index >= buffer_count) {
            let last_buffer = create_buffer(buffer_count - 1);
            let message = format!("draw buffer {invalid_index} is out of range: the last buffer is {last_buffer}");
            let diagnostic = Code::NoSuchBuffer.to_diagnostic(severity, message);
            self.diagnostics.push(self.programs[program_index].attach_program(diagnostic.with_location(location)));
            return default_buffers;
        }
        RenderTarget::resolve_draw_buffers(group, Some(&buffer_indices), loader, output_mask)
    }

    /// Builds a pipeline without a depth attachment. The program's properties keys override `default_blend` and the
    /// color mask of `state`.
    pub fn build_pipeline(
        &self,
        program_index: usize,
        group: ProgramGroup,
        color_textures: &[Option<TextureKey>],
        default_blend: Option<BlendFactors>,
        state: PipelineState,
    ) -> Pipeline {
        let program = &self.programs[program_index];
        let keys = self.config.get_program_keys(&program.files.name);
        let create_attachment = |(location, key): (usize, &Option<TextureKey>)| {
            let buffer = if let Some(TextureKey::Buffer(buffer, _)) = key { Some(*buffer) } else { None };
            let blend = keys.blends.get(&buffer).or(keys.blends.get(&None)).copied().unwrap_or(default_blend);
            let is_written = program.translation.output_mask >> location & 1 == 1;
            ColorAttachment { texture: if is_written { *key } else { None }, blend }
        };
        let first_texture = color_textures.iter().flatten().find_map(|key| self.describe_texture(*key));
        Pipeline {
            bound_program: self.bind_program(program_index, group),
            color_attachments: color_textures.iter().enumerate().map(create_attachment).collect(),
            depth_attachment: None,
            size: first_texture.map_or(Size::SCREEN, |texture| texture.size),
            state: PipelineState { color_mask: keys.color_mask.unwrap_or(state.color_mask), ..state },
            render_stage: RenderStage::None,
            instance_count: self
                .directives
                .get(program_index)
                .and_then(|directives| directives.instance_count)
                .unwrap_or(1),
        }
    }

    /// Adds the full-screen passes of the numbered `group`, each after its compute passes.
    fn add_group_passes(&mut self, group: ProgramGroup) {
        self.flipped_in_stage.clear();
        for (buffer, should_flip) in self.config.get_program_keys(&format!("{group}_pre")).flips {
            if should_flip {
                self.flips.flip(buffer);
            }
        }
        let group_programs = self.programs.iter().filter(|program| program.files.group == group);
        let mut pass_names: Vec<_> = group_programs.map(|program| program.files.pass.clone()).collect();
        pass_names.dedup();
        for pass_name in pass_names {
            self.add_compute_passes(group, &pass_name);
            if let Some(program_index) = self.find_graphics_program(&pass_name) {
                self.add_full_screen_pass(program_index, group, &pass_name);
            }
        }
    }

    fn add_full_screen_pass(&mut self, program_index: usize, group: ProgramGroup, name: &str) {
        let draw_buffers = self.resolve_draw_buffers(program_index, group);
        let color_textures: Vec<_> =
            draw_buffers.iter().map(|buffer| buffer.map(|buffer| self.flips.get_back_texture(buffer))).collect();
        let kind = self.prepare_full_screen_pass(program_index, group, &color_textures);
        let written_buffers: BTreeSet<_> = draw_buffers.into_iter().flatten().collect();
        let sizes: Vec<_> = written_buffers.iter().map(|buffer| (buffer, self.get_buffer_size(*buffer))).collect();
        if let Some([(first, first_size), (second, second_size)]) =
            sizes.array_windows().find(|[(_, first_size), (_, second_size)]| first_size != second_size)
        {
            let error = Code::BufferSizes.error(format!(
                "`{name}` draws to buffers of different sizes: {first} is {first_size} and {second} is {second_size}"
            ));
            let location = self.directives[program_index].draw_buffers.as_ref().map(|(_, location)| location.clone());
            self.diagnostics.push(self.programs[program_index].attach_program(Diagnostic { place: location, ..error }));
        }

        let explicit_flips = self.config.get_program_keys(name).flips;
        let automatic_flips = written_buffers.into_iter().filter(|buffer| explicit_flips.get(buffer) != Some(&false));
        let forced_flips = explicit_flips.iter().filter(|(_, should_flip)| **should_flip).map(|(buffer, _)| *buffer);
        let mut flipped_buffers: Vec<_> = automatic_flips.chain(forced_flips).collect();
        // Iris flips a buffer twice if the pass writes it and a `flip` key also forces it. OptiFine flips it once.
        if self.config.settings.loader == Loader::Optifine {
            flipped_buffers.sort();
            flipped_buffers.dedup();
        }
        for buffer in flipped_buffers {
            self.flips.flip(buffer);
            self.flipped_in_stage.insert(buffer);
        }
        self.add_pass(name, kind);
    }

    /// Adds the mipmap passes that the program at `program_index` requests, and returns its full-screen pass.
    fn prepare_full_screen_pass(
        &mut self,
        program_index: usize,
        group: ProgramGroup,
        color_textures: &[Option<TextureKey>],
    ) -> PassKind {
        if let Some(directives) = self.directives.get(program_index) {
            for buffer in directives.mipmapped_buffers.clone() {
                if matches!(buffer, RenderTarget::Color(_) | RenderTarget::ShadowColor(_)) {
                    self.add_mipmap_pass(buffer);
                }
            }
        }
        let viewport = self.config.get_program_keys(&self.programs[program_index].files.name).viewport;
        PassKind::FullScreen(
            self.build_pipeline(program_index, group, color_textures, None, PipelineState::default()),
            viewport,
        )
    }

    fn add_final_pass(&mut self) {
        let program_index = match self.find_graphics_program("final") {
            Some(index) => index,
            None => {
                // The copy to the window reads `colortex0` itself, never a custom texture that overrides it.
                self.flipped_in_stage.insert(RenderTarget::Color(0));
                self.get_or_add_built_in_program(ProgramGroup::Final)
            }
        };
        self.add_compute_passes(ProgramGroup::Final, "final");
        let kind = self.prepare_full_screen_pass(program_index, ProgramGroup::Final, &[Some(TextureKey::Screen)]);
        self.add_pass("final", kind);
    }

    /// Adds a pass for each compute program that belongs to the pass `pass_name`.
    fn add_compute_passes(&mut self, group: ProgramGroup, pass_name: &str) {
        let base_size = match group {
            ProgramGroup::Setup => Size::new_square(1),
            ProgramGroup::Shadow => Size::new_square(self.config.shadow.resolution),
            _ => Size::SCREEN,
        };
        for program_index in 0..self.directives.len() {
            let files = &self.programs[program_index].files;
            if !(files.is_compute() && files.pass == pass_name) {
                continue;
            }
            let name = files.name.clone();
            let directives = &self.directives[program_index];
            let dispatch_size = match (self.config.get_program_keys(&name).indirect_dispatch, directives.work_groups) {
                (Some((binding, offset)), _) => DispatchSize::Indirect { binding, offset },
                (None, Some(counts)) => DispatchSize::Fixed(counts),
                (None, None) => DispatchSize::Relative(directives.work_groups_render.unwrap_or(Vec2::ONE), base_size),
            };
            self.add_pass(&name, PassKind::Compute(self.bind_program(program_index, group), dispatch_size));
        }
    }

    /// Copies each flipped color buffer that is not cleared to its main texture, since the next frame starts unflipped.
    fn add_history_copies(&mut self) {
        for (&buffer, config) in &self.config.buffers {
            let source = self.flips.get_current_texture(buffer);
            let destination = TextureKey::Buffer(buffer, PingPongSlot::Main);
            if matches!(buffer, RenderTarget::Color(_)) && config.is_cleared == Some(false) && source != destination {
                self.add_pass(&format!("keep {buffer}"), PassKind::Copy { from: source, to: destination });
            }
        }
    }

    /// Returns the shadowtex and shadowcolor buffers that any program binds as a sampler or an image.
    pub fn get_bound_shadow_buffers(&self) -> BTreeSet<RenderTarget> {
        let mut buffers = BTreeSet::new();
        for (index, program) in self.programs.iter().enumerate() {
            for (_, binding) in self.bind_program(index, program.files.group).bindings {
                if let Binding::Texture(key, _) | Binding::Image(Some(key)) = binding
                    && let TextureKey::Buffer(buffer @ (RenderTarget::ShadowDepth(_) | RenderTarget::ShadowColor(_)), _) =
                        key
                {
                    buffers.insert(buffer);
                }
            }
        }
        buffers
    }

    fn uses_uniform(&self, name: &str) -> bool {
        let is_declared =
            self.programs.iter().flat_map(|program| &program.translation.uniforms).any(|uniform| uniform.name == name);
        is_declared
            || self
                .config
                .custom_uniforms
                .iter()
                .any(|definition| crate::glsl::contains_identifier(&definition.source, name))
    }
}
