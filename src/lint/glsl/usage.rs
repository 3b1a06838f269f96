//! Which variables the code that `main` can reach uses and writes: [`Usage`].

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;
use ustr::Ustr;

use crate::glsl::preprocess::Token;
use crate::glsl::sema::types::Type;
use crate::glsl::sema::{Storage, SymbolId, Variable};
use crate::glsl::syntax::ast::{ExpressionKind, TokenIndex};
use crate::glsl::{self, AnalyzedStage};
use crate::gpu_types::Stage;

pub struct Usage {
    /// By symbol.
    first_uses: Vec<Option<TokenIndex>>,
    written: FixedBitSet,
}

pub struct DeclaredUniform {
    pub name: Ustr,
    /// Of its elements, if it is an array.
    pub ty: String,
    pub is_array: bool,
    pub has_binding: bool,
    pub declaration: Token,
}

impl Usage {
    pub fn new(stage: &AnalyzedStage) -> Self {
        let (ast, analysis) = (&stage.ast, &stage.analysis);
        let mut usage = Self {
            first_uses: vec![None; analysis.symbols.len()],
            written: FixedBitSet::with_capacity(analysis.symbols.len()),
        };
        let spans = stage.iter_reachable().flat_map(|global| global.get_spans(ast)).filter(|span| !span.is_empty());
        for id in spans.flat_map(|span| ast.iter_expressions_in(span)) {
            if matches!(ast[id].kind, ExpressionKind::Name)
                && let Some(symbol) = analysis.get_symbol_at(ast[id].span.start)
            {
                usage.first_uses[symbol.0 as usize].get_or_insert(ast[id].span.start);
            }
            analysis.visit_written_operands(ast, id, |target, _| {
                usage.written.extend(analysis.find_accessed_symbol(ast, target).map(|symbol| symbol.0 as usize));
            });
        }
        usage
    }

    pub fn get_first_use(&self, symbol: SymbolId) -> Option<TokenIndex> {
        self.first_uses[symbol.0 as usize]
    }

    pub fn is_written(&self, symbol: SymbolId) -> bool {
        self.written.contains(symbol.0 as usize)
    }

    /// Returns the used variables with `storage` that `stage` declares, each with the name in its declaration.
    pub fn iter_used<'a>(
        &self,
        stage: &'a AnalyzedStage,
        storage: Storage,
    ) -> impl Iterator<Item = (TokenIndex, &'a Variable)> {
        let variables = stage.analysis.iter_variables();
        let used =
            variables.filter(move |(id, _, variable)| variable.storage == storage && self.get_first_use(*id).is_some());
        used.filter_map(|(_, symbol, variable)| Some((symbol.declaration?, variable)))
    }

    pub fn list_uniforms(&self, stage: &AnalyzedStage) -> Vec<DeclaredUniform> {
        let types = &stage.analysis.types;
        let is_set_by_loader = |(_, uniform): &(_, &Variable)| {
            uniform.block.is_none() && !uniform.has_initializer && !uniform.ty.is_error()
        };
        let describe = |(token, uniform): (TokenIndex, &Variable)| DeclaredUniform {
            name: stage.ast.get_text(token),
            ty: types.format(types.get_innermost(uniform.ty)),
            is_array: matches!(uniform.ty, Type::Array(_)),
            has_binding: uniform.has_binding,
            declaration: stage.ast.tokens[token as usize],
        };
        self.iter_used(stage, Storage::Uniform).filter(is_set_by_loader).map(describe).collect()
    }

    /// Returns the first use of each output location, if `stage` is a fragment stage whose locations are all known.
    pub fn list_outputs(&self, stage: &AnalyzedStage) -> Option<Vec<(u32, Token)>> {
        if stage.get_stage() != Stage::Fragment || !stage.ast.errors.is_empty() {
            return None;
        }
        let variables = stage.analysis.iter_variables();
        let own: Vec<_> = variables
            .filter(|(_, _, variable)| variable.storage == Storage::Output && variable.builtin.is_none())
            .collect();
        if own.iter().any(|(_, _, output)| matches!(output.ty, Type::Array(_))) {
            return None;
        }
        let locations = glsl::select_output_locations(&Vec::from_iter(
            own.iter().map(|(_, symbol, output)| (symbol.name.as_str(), output.location)),
        ));
        let mut uses: Vec<_> = own
            .iter()
            .zip(locations)
            .filter_map(|((id, ..), location)| Some((location, self.get_first_use(*id)?)))
            .collect();
        for token in stage.iter_reachable_functions().flat_map(|item| item.span.start..item.span.end) {
            match stage.ast.get_text(token).as_str() {
                "gl_FragColor" => uses.push((0, token)),
                "gl_FragData" => uses.push((glsl::find_literal_subscript(stage, token)?, token)),
                _ => {}
            }
        }
        let first_uses: BTreeMap<_, _> = uses.into_iter().rev().collect();
        Some(first_uses.into_iter().map(|(location, token)| (location, stage.ast.tokens[token as usize])).collect())
    }
}
