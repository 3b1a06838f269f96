//! The program and the pipeline state of each geometry class, under one loader.

use strum::VariantArray;

use crate::gpu_types::{BlendFactors, PipelineState};
use crate::minecraft::class::ClassRow;
use crate::minecraft::{GeometryClass, Loader, RenderStage, RenderTarget};

pub struct ClassRules<'a> {
    pub program: &'a str,
    pub stage: RenderStage,
    pub blend: Option<BlendFactors>,
    pub state: PipelineState,
    pub depth_buffer: RenderTarget,
    /// The program that draws the class into the shadow map, or `None` if it casts no shadow.
    pub shadow_program: Option<&'static str>,
}

pub fn get_class_rules(class: GeometryClass, loader: Loader) -> ClassRules<'static> {
    let row = class.get_row();
    let ClassRow { depth_buffer, depth_write, cull_back, polygon_offset, alpha_test, .. } = *row;
    let depth_test = Some(row.depth_test);
    ClassRules {
        program: row.program.get(loader),
        stage: row.stage.get(loader),
        blend: row.blend.get(loader),
        state: PipelineState {
            depth_test,
            depth_write,
            cull_back_faces: cull_back,
            polygon_offset,
            alpha_test,
            ..PipelineState::default()
        },
        depth_buffer,
        shadow_program: row.shadow_program.map(|name| if loader == Loader::Iris { name } else { "shadow" }),
    }
}

/// Returns the rules for a scene object's render stage and alpha test, if OptiFine draws a class with `program`.
pub fn find_object_defaults(program: &str) -> Option<ClassRules<'static>> {
    let candidates = GeometryClass::VARIANTS.iter().filter(|class| class.get_row().program.optifine == program);
    let class = candidates.max_by_key(|class| class.get_row().is_object_default)?;
    Some(get_class_rules(*class, Loader::Optifine))
}
