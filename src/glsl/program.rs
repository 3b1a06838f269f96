//! Preprocesses, parses and checks the stages of one program: [`analyze_program`]. Lints and the translator share the
//! result.

use std::sync::Arc;

use ustr::UstrMap;

use super::globals::{Global, Liveness, list_globals};
use super::loader::{self, LoaderContext, Version};
use super::preprocess::{
    self, Directives, Imbalance, MAX_NESTING, Macro, Origin, Preprocessed, SourceFile, SourceMap, SourceSet, Token,
    TokenKind,
};
use super::sema::{self, Analysis, BodyPolicy, Language, Storage};
use super::syntax;
use super::syntax::ast::{Ast, Item, TokenIndex, TokenSpan};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::gpu_types::Stage;

pub struct ProgramInput<'a> {
    /// In pipeline order.
    pub stages: &'a [(Stage, Arc<SourceFile>)],
    pub sources: &'a SourceSet,
    pub macros: &'a [Macro],
    pub loader: LoaderContext,
    /// Whether to check the functions that the loader removes, which only lints have a use for.
    pub checks_removed_functions: bool,
}

#[derive(Default)]
pub struct AnalyzedProgram {
    /// In pipeline order. Empty if `diagnostics` has an error.
    pub stages: Vec<AnalyzedStage>,
    pub loader: LoaderContext,
    /// The work of preprocessing, in tokens.
    pub cost: usize,
    /// Those of the preprocessor. The checker's findings are in each stage's [`Analysis`].
    pub diagnostics: Vec<Diagnostic>,
}

pub struct AnalyzedStage {
    pub ast: Ast,
    pub analysis: Analysis,
    pub language: Language,
    pub version: Version,
    /// The operands of each `#extension`.
    pub extensions: Vec<Vec<Token>>,
    pub directives: Directives,
    pub imbalances: Vec<(Imbalance, Origin)>,
    pub source_map: Arc<SourceMap>,
    /// In source order.
    pub globals: Vec<Global>,
}

pub fn analyze_program(input: ProgramInput<'_>) -> AnalyzedProgram {
    let mut program = AnalyzedProgram::default();
    let mut files = Vec::new();
    for (stage, source) in input.stages {
        let mut file = preprocess::preprocess(source, input.sources, input.macros);
        program.cost += file.cost;
        if file.version.is_none() && !file.diagnostics.iter().any(Diagnostic::is_error) {
            let warning =
                Code::MissingVersion.warning("this stage has no `#version`, which Iris requires; it is read as 110");
            file.diagnostics.push(file.source_map.attach_line(warning, Origin::default()));
        }
        program.diagnostics.append(&mut file.diagnostics);
        files.push((*stage, file));
    }
    if !program.diagnostics.iter().any(Diagnostic::is_error) {
        let stages = files.into_iter().map(|(stage, file)| analyze_stage(stage, file, &input));
        match stages.collect() {
            Ok(stages) => program.stages = stages,
            Err(error) => program.diagnostics.push(*error),
        }
    }
    AnalyzedProgram { loader: input.loader, ..program }
}

fn analyze_stage(stage: Stage, file: Preprocessed, input: &ProgramInput<'_>) -> Result<AnalyzedStage, Box<Diagnostic>> {
    let Preprocessed { mut tokens, version, extensions, imbalances, source_map, .. } = file;
    let directives = preprocess::extract_directives(&mut tokens);
    let mut ast = syntax::parse(tokens);
    if let Some(token) = ast.nesting_overflow {
        let error = Code::Limit.error(format!("statements and brackets nest deeper than the limit of {MAX_NESTING}"));
        return Err(source_map.attach_span(error, &ast[TokenSpan::of_token(token)]).into());
    }

    let mut occurrences = UstrMap::<u32>::default();
    for token in ast.tokens.iter().filter(|token| matches!(token.kind, TokenKind::Identifier | TokenKind::LocalName)) {
        *occurrences.entry(token.text).or_default() += 1;
    }
    let select_policy = |item: &Item| match item.as_function().map(|function| ast.get_text(function.name)) {
        Some(name) if occurrences.get(&name) == Some(&1) && name != "main" && !input.loader.is_optifine => {
            if input.checks_removed_functions { BodyPolicy::CheckRemoved } else { BodyPolicy::Skip }
        }
        _ => BodyPolicy::Check,
    };
    let policies: Vec<_> = ast.items.iter().map(select_policy).collect();
    let version = Version { tokens: version.unwrap_or_default() };
    let language = loader::select_language(&input.loader, stage, &version, &extensions, &occurrences);
    let analysis = sema::analyze(&ast, &language, &policies);
    mark_local_names(&mut ast, &analysis);
    let globals = list_globals(&ast, stage, &policies);
    let source_map = Arc::new(source_map);
    Ok(AnalyzedStage { ast, analysis, language, version, extensions, directives, imbalances, source_map, globals })
}

fn mark_local_names(ast: &mut Ast, analysis: &Analysis) {
    for (index, token) in (0..).zip(&mut ast.tokens) {
        if analysis
            .get_variable_at(index)
            .is_some_and(|variable| matches!(variable.storage, Storage::Local | Storage::Parameter))
        {
            token.kind = TokenKind::LocalName;
        }
    }
}

impl AnalyzedStage {
    pub fn get_stage(&self) -> Stage {
        self.language.stage
    }

    pub fn iter_reachable(&self) -> impl Iterator<Item = &Global> {
        self.globals.iter().filter(|global| global.liveness == Liveness::Reachable)
    }

    /// Returns the items of the functions that `main` can reach.
    pub fn iter_reachable_functions(&self) -> impl Iterator<Item = &Item> {
        self.iter_reachable().map(|global| global.get_item(&self.ast)).filter(|item| item.as_function().is_some())
    }

    /// Returns the liveness of the code at `token`.
    pub fn get_liveness(&self, token: TokenIndex) -> Liveness {
        let item_index = self.ast.find_item(token);
        let start = self.globals.partition_point(|global| global.item_index < item_index);
        let parts = self.globals[start..].iter().take_while(|global| global.item_index == item_index);
        let containing =
            parts.clone().filter(|global| global.get_spans(&self.ast).iter().any(|span| span.contains(token)));
        let get_liveness = |global: &Global| global.liveness;
        containing.map(get_liveness).max().or_else(|| parts.map(get_liveness).max()).unwrap_or(Liveness::Reachable)
    }

    /// Attaches the source text of `span` to `diagnostic`.
    pub fn locate(&self, diagnostic: Diagnostic, span: impl Into<TokenSpan>) -> Diagnostic {
        self.source_map.attach_span(diagnostic, self.ast.tokens.get(span.into().to_range()).unwrap_or_default())
    }
}
