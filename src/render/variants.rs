//! Avoids recompiling a program when only its numeric literals change, by substituting a variant in which those
//! literals are uniforms: [`Renderer::prepare_with_promoted_literals`].

use std::collections::HashMap;
use std::sync::Arc;

use super::linked_program::{LinkedProgram, PendingVariant, PromotedVariant};
use super::{Renderer, compile, programs};
use crate::base::diagnostic::Result;
use crate::base::progress::Progress;
use crate::glsl::transform::literal_promotion;
use crate::scene::FrameInput;

/// A slider such as `[0 0.5 1]` needs two variants, one for `int` literals and one for `float` literals.
const MAX_VARIANTS_PER_PROGRAM: usize = 2;

/// The variants of each program label, most recently used first. They stay cached after the exact program replaces
/// them, for the next change of the same literals.
pub type VariantCache = HashMap<String, Vec<Arc<PromotedVariant>>>;

impl Renderer {
    /// Like [`Self::prepare_programs`], but uses a variant for each program that differs from its version in `previous`
    /// only in numeric literals. A variant is compiled once for all values of those literals. The driver may round its
    /// results differently from the exact program's.
    pub fn prepare_with_promoted_literals(
        &mut self,
        previous: &Self,
        input: &FrameInput,
        progress: &dyn Progress,
    ) -> Result<Vec<String>> {
        let mut previous_programs = HashMap::new();
        for (program, cell) in previous.plan.programs.iter().zip(&*previous.programs) {
            if cell.get().is_some() {
                previous_programs.insert(&program.label, program);
            }
        }
        let mut pending_variants = HashMap::new();
        for (program_index, (program, cell)) in self.plan.programs.iter().zip(&*self.programs).enumerate() {
            if cell.get().is_some() {
                continue;
            }
            let Some(previous_program) = previous_programs.get(&program.label) else { continue };
            let previous_text = compile::get_program_text(previous_program);
            let text = compile::get_program_text(program);
            let cached_variants = self.variants.get(&program.label).map_or(&[][..], Vec::as_slice);
            let cache_hit = cached_variants.iter().find_map(|variant| Some((variant, variant.match_program(&text)?)));
            if let Some((variant, promoted)) = cache_hit {
                log::info!("variant cache hit: `{}` (promoted literals: {})", program.label, promoted.values.len());
                cell.get_or_init(|| LinkedProgram::from_variant(variant.clone(), &promoted, &self.plan));
            } else if let Some(mut literal_indices) = literal_promotion::find_changed_literals(&previous_text, &text) {
                // Literals that were promoted before stay promoted, so alternating between them needs no compilation.
                if let Some(variant) =
                    cached_variants.iter().find(|variant| variant.match_program(&previous_text).is_some())
                    && variant.literal_indices.len() + literal_indices.len() <= literal_promotion::MAX_PROMOTED
                {
                    literal_indices.extend(&variant.literal_indices);
                }
                if let Some(promoted) = literal_promotion::promote_literals(&text, &literal_indices) {
                    log::info!("new variant: `{}` (promoted literals: {})", program.label, literal_indices.len());
                    pending_variants.insert(program_index, PendingVariant { literal_indices, promoted });
                }
            }
        }

        let frame = self.prepare_frame(&self.device.clone().make_current(0)?, input, 0.0)?;
        let compiled_labels = self.compile_programs_or_variants(&frame, &pending_variants, progress)?;
        for (program, cell) in self.plan.programs.iter().zip(&*self.programs) {
            let Some(LinkedProgram { variant: Some(variant), .. }) = cell.get() else { continue };
            let cached_variants = self.variants.entry(program.label.clone()).or_default();
            cached_variants.retain(|cached_variant| !Arc::ptr_eq(cached_variant, variant));
            cached_variants.insert(0, variant.clone());
            cached_variants.truncate(MAX_VARIANTS_PER_PROGRAM);
        }
        Ok(compiled_labels)
    }

    /// Returns whether a variant substitutes for any exact program.
    pub fn has_promoted_literals(&self) -> bool {
        self.programs.iter().any(|cell| cell.get().is_some_and(|program| program.variant.is_some()))
    }

    /// Returns a [clone without history](Self::clone_without_history) in which each variant is replaced by its exact
    /// program. Those programs are not compiled yet.
    pub fn with_exact_programs(&self) -> Self {
        Self { programs: programs::reuse_unchanged_programs(&self.plan, Some(self)), ..self.clone_without_history() }
    }
}
