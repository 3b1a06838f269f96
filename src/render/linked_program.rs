//! A compiled program with its uniform bindings, and the variants with promoted literals that can substitute for it.

use std::sync::Arc;

use super::compile::CompiledProgram;
use super::uniforms::UniformBindings;
use crate::gl::{self, CurrentContext};
use crate::glsl::transform::literal_promotion::{self, LiteralIndices, PromotedProgram};
use crate::gpu_types::ProgramText;
use crate::plan::Plan;

/// A program that is ready to draw.
pub struct LinkedProgram {
    pub compiled: Arc<CompiledProgram>,
    pub uniforms: UniformBindings,
    /// Set if `compiled` is a variant that substitutes for the exact program.
    pub variant: Option<Arc<PromotedVariant>>,
}

impl LinkedProgram {
    pub fn new(compiled: Arc<CompiledProgram>, plan: &Plan) -> Self {
        Self { uniforms: UniformBindings::new(&compiled.program, plan), compiled, variant: None }
    }

    /// Creates a program that draws with `variant`, with its promoted literals set to the values in `promoted`.
    pub fn from_variant(variant: Arc<PromotedVariant>, promoted: &PromotedProgram, plan: &Plan) -> Self {
        let mut program = Self::new(variant.compiled.clone(), plan);
        program.uniforms.set_literal_values(&promoted.values);
        Self { variant: Some(variant), ..program }
    }

    pub fn get_gl_program(&self) -> &gl::Program {
        &self.compiled.program
    }
}

/// A program compiled with some of its numeric literals promoted to uniforms.
pub struct PromotedVariant {
    pub literal_indices: LiteralIndices,
    text: ProgramText,
    pub compiled: Arc<CompiledProgram>,
}

impl PromotedVariant {
    /// Promotes this variant's literals in `program_text`. Returns the result if its GLSL equals this variant's.
    pub fn match_program(&self, program_text: &ProgramText) -> Option<PromotedProgram> {
        literal_promotion::promote_literals(program_text, &self.literal_indices)
            .filter(|promoted| promoted.text == self.text)
    }
}

/// A variant that has not been compiled yet.
pub struct PendingVariant {
    pub literal_indices: LiteralIndices,
    pub promoted: PromotedProgram,
}

impl PendingVariant {
    /// Returns `None` if the driver rejects the variant, as it does if a promoted literal must be constant.
    pub fn compile_variant(&self, context: &CurrentContext<'_>, label: &str) -> Option<Arc<PromotedVariant>> {
        let stages: Vec<_> = self.promoted.text.iter().map(|(stage, text)| (*stage, text.as_str())).collect();
        let Ok(program) = context.create_program(label, &stages) else {
            log::info!("cannot promote the changed literals of `{label}`, falling back to the exact program");
            return None;
        };
        Some(Arc::new(PromotedVariant {
            literal_indices: self.literal_indices.clone(),
            text: self.promoted.text.clone(),
            compiled: Arc::new(CompiledProgram::new(context, program)),
        }))
    }
}
