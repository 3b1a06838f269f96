//! Walks a file and its includes, item by item: [`preprocess`].

use std::sync::Arc;

use super::comments;
use super::condition::Condition;
use super::items::{Item, ItemKind};
use super::limits::{self, LimitError, MAX_INCLUDE_DEPTH, MAX_INCLUSIONS};
use super::macros::{Expander, Macro};
use super::option_trace::{Conditional, OptionMacros, Tracer};
use super::source_file::{IncludePath, SourceFile};
use super::source_map::SourceMap;
use super::source_set::SourceSet;
use super::token::{LeadingWhitespace, Origin, Token, TokenKind, join_tokens};
use crate::base::diagnostic::{Code, Diagnostic, MAX_DIAGNOSTICS_PER_CHECK};
use crate::base::vfs::FileError;

/// The active tokens of a file and of all that it includes.
#[derive(Default)]
pub struct Preprocessed {
    /// Empty after an error.
    pub tokens: Vec<Token>,
    /// The operands of the first `#version`.
    pub version: Option<Vec<Token>>,
    /// The operands of each `#extension`.
    pub extensions: Vec<Vec<Token>>,
    /// The conditional directives that do not pair up. The loaders only log them.
    pub imbalances: Vec<(Imbalance, Origin)>,
    pub source_map: SourceMap,
    /// The work of preprocessing, in tokens.
    pub cost: usize,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Imbalance {
    #[strum(to_string = "this conditional has no `#endif`")]
    Unclosed,
    #[strum(to_string = "this directive has no `#if`")]
    Unopened,
    #[strum(to_string = "this branch follows the `#else` of its conditional")]
    AfterElse,
}

pub fn preprocess(root: &Arc<SourceFile>, sources: &SourceSet, predefined: &[Macro]) -> Preprocessed {
    let mut preprocessor = Preprocessor::new(root, sources, predefined, None);
    let result = preprocessor.process_file(root, 0);
    let Preprocessor { mut output, pending, expander, conditionals, .. } = preprocessor;
    output.cost = expander.get_consumed_budget();
    output.tokens.extend(pending);
    let unclosed = conditionals
        .iter()
        .take(MAX_DIAGNOSTICS_PER_CHECK)
        .map(|conditional| (Imbalance::Unclosed, conditional.origin));
    output.imbalances.extend(unclosed);
    let find_overflow =
        || Some(PreprocessError::from_limit(LimitError::Text, limits::find_text_overflow(&output.tokens)?));
    if let Some(PreprocessError { diagnostic, origin }) = result.err().or_else(find_overflow) {
        output.diagnostics.push(output.source_map.attach_line(*diagnostic, origin));
        output.tokens = Vec::new();
    }
    finish_tokens(&mut output.tokens);
    output
}

/// Returns the active lines of a properties file, with macros expanded, each with its line number.
pub fn preprocess_lines(file: &Arc<SourceFile>, predefined: &[Macro]) -> (Vec<(u32, String)>, Vec<Diagnostic>) {
    let Preprocessed { tokens, diagnostics, .. } = preprocess(file, &SourceSet::default(), predefined);
    let mut lines = Vec::new();
    let mut rest = &tokens[..];
    while let Some(first) = rest.first() {
        let line_number = file.find_line_number(first.offset);
        let range = file.get_line_range(line_number);
        let line;
        (line, rest) = rest.split_at(1 + rest[1..].iter().take_while(|token| range.contains(&token.offset)).count());
        lines.push((line_number, join_tokens(line)));
    }
    (lines, diagnostics)
}

/// Calls `visit` with each evaluated conditional that tests an option, when the options have `values`. An error ends the
/// trace early.
pub fn trace_options(
    root: &Arc<SourceFile>,
    sources: &SourceSet,
    predefined: &[Macro],
    options: &OptionMacros,
    values: &[usize],
    visit: &mut dyn FnMut(Conditional<'_, '_>),
) {
    let tracer = Tracer::new(options, values, visit);
    _ = Preprocessor::new(root, sources, predefined, Some(tracer)).process_file(root, 0);
}

fn finish_tokens(tokens: &mut Vec<Token>) {
    for token in tokens.iter_mut().filter(|token| token.kind == TokenKind::NoExpand) {
        token.kind = TokenKind::Identifier;
    }
    // The loaders give the driver text, in which `COUNT.0` has become one number.
    tokens.dedup_by(|next, previous| {
        let is_fraction = previous.kind == TokenKind::Number
            && next.whitespace == LeadingWhitespace::None
            && next.text.starts_with('.')
            && !previous.text.contains('.');
        if is_fraction {
            *previous = previous.with_text(&format!("{}{}", previous.text, next.text));
        }
        is_fraction
    });
}

#[derive(Clone, Copy, PartialEq)]
enum BranchState {
    Active,
    NotYetTaken,
    /// An earlier branch was taken, or the whole conditional is inactive.
    Finished,
}

struct OpenConditional {
    state: BranchState,
    has_else: bool,
    origin: Origin,
}

struct Preprocessor<'a> {
    sources: &'a SourceSet,
    expander: Expander<'a>,
    /// A conditional may open in one file and close in another.
    conditionals: Vec<OpenConditional>,
    open_paths: Vec<&'a str>,
    /// Code that waits for the `)` of a macro invocation.
    pending: Vec<Token>,
    tracer: Option<Tracer<'a>>,
    output: Preprocessed,
}

struct PreprocessError {
    diagnostic: Box<Diagnostic>,
    origin: Origin,
}

impl PreprocessError {
    fn from_limit(error: LimitError, origin: Origin) -> Self {
        Self { diagnostic: Box::new(Code::Limit.error(error.to_string())), origin }
    }
}

impl<'a> Preprocessor<'a> {
    fn new(
        root: &Arc<SourceFile>,
        sources: &'a SourceSet,
        predefined: &'a [Macro],
        mut tracer: Option<Tracer<'a>>,
    ) -> Self {
        let mut output = Preprocessed::default();
        output.source_map.inclusions.push((root.clone(), None));
        let mut expander = Expander::new(predefined);
        if let Some(tracer) = &mut tracer {
            tracer.define_predefined_options(&mut expander);
        }
        Self {
            sources,
            expander,
            conditionals: Vec::new(),
            open_paths: Vec::new(),
            pending: Vec::new(),
            tracer,
            output,
        }
    }

    fn process_file(&mut self, file: &'a SourceFile, inclusion: u16) -> Result<(), PreprocessError> {
        self.open_paths.push(&file.path);
        let lexed = file.get_lexed();
        let mut index = 0;
        while let Some(item) = lexed.items.get(index) {
            let origin = Origin { inclusion, offset: item.offset };
            let tokens = &lexed.tokens[item.tokens.clone()];
            let locate = |error| PreprocessError::from_limit(error, origin);
            self.expander.consume_budget(1).map_err(locate)?;
            index += 1;
            match &item.kind {
                ItemKind::Branch { is_first, condition, end_index } => {
                    if !self.enter_branch(item, *is_first, (*condition, tokens), origin).map_err(locate)? {
                        if let Some(tracer) = &mut self.tracer {
                            tracer.skip_items(&lexed.items[index..lexed.items.len().min(*end_index)], lexed);
                        }
                        index = *end_index;
                    }
                }
                ItemKind::EndIf => {
                    if self.conditionals.pop().is_none() {
                        self.record_imbalance(Imbalance::Unopened, origin);
                    }
                }
                _ if !self.is_active() => {}
                ItemKind::Include { path, is_in_comment } => self.process_include(path, *is_in_comment, origin)?,
                _ if let Some(tracer) = &mut self.tracer => {
                    tracer.process_item(file, item, self.conditionals.len(), &mut self.expander);
                }
                _ => self.process_item(item, tokens, origin).map_err(locate)?,
            }
        }
        self.open_paths.pop();
        Ok(())
    }

    fn is_active(&self) -> bool {
        self.conditionals.last().is_none_or(|conditional| conditional.state == BranchState::Active)
    }

    fn record_imbalance(&mut self, imbalance: Imbalance, origin: Origin) {
        if self.output.imbalances.len() < MAX_DIAGNOSTICS_PER_CHECK {
            self.output.imbalances.push((imbalance, origin));
        }
    }

    /// Starts a branch, and returns whether it is active.
    fn enter_branch(
        &mut self,
        item: &Item,
        is_first: bool,
        (condition, tokens): (Condition, &[Token]),
        origin: Origin,
    ) -> Result<bool, LimitError> {
        let (is_evaluated, first_origin) = if is_first {
            (self.is_active(), origin)
        } else if let Some(previous) = self.conditionals.pop() {
            if previous.has_else {
                self.record_imbalance(Imbalance::AfterElse, origin);
            }
            (previous.state == BranchState::NotYetTaken, previous.origin)
        } else {
            self.record_imbalance(Imbalance::Unopened, origin);
            return Ok(true);
        };
        let is_taken = is_evaluated && self.expander.evaluate_condition(condition, tokens)?;
        if let Some(tracer) = &mut self.tracer {
            tracer.enter_branch(self.conditionals.len(), is_first);
            if is_evaluated {
                tracer.record_condition(item, (condition, tokens), is_taken, &mut self.expander);
            }
        }
        let state = match (is_taken, is_evaluated) {
            (true, _) => BranchState::Active,
            (false, true) => BranchState::NotYetTaken,
            (false, false) => BranchState::Finished,
        };
        self.conditionals.push(OpenConditional {
            state,
            has_else: matches!(condition, Condition::Always),
            origin: first_origin,
        });
        Ok(is_taken)
    }

    fn process_item(&mut self, item: &'a Item, tokens: &[Token], origin: Origin) -> Result<(), LimitError> {
        let included_tokens = tokens.iter().map(|token| Token { inclusion: origin.inclusion, ..*token });
        match &item.kind {
            ItemKind::Code => {
                self.pending.extend(included_tokens);
                let unfinished = self.expander.expand(&self.pending, &mut self.output.tokens)?;
                self.pending.splice(.., unfinished);
            }
            ItemKind::Define(definition) => {
                self.expander.set_macro(definition.name, Some(definition));
                self.output.source_map.definitions.push((definition.name, origin));
            }
            ItemKind::Undefine if let Some(name) = tokens.first() => _ = self.expander.set_macro(name.text, None),
            ItemKind::Version if self.output.version.is_none() => self.output.version = Some(included_tokens.collect()),
            ItemKind::Extension => self.output.extensions.push(included_tokens.take(3).collect()),
            ItemKind::Error if self.output.diagnostics.len() < MAX_DIAGNOSTICS_PER_CHECK => {
                self.expander.consume_budget(tokens.iter().map(|token| token.text.len()).sum())?;
                let warning = Code::ErrorDirective.warning(format!("#error {}", join_tokens(tokens)));
                self.output.diagnostics.push(self.output.source_map.attach_line(warning, origin));
            }
            _ => {}
        }
        Ok(())
    }

    fn process_include(
        &mut self,
        path: &IncludePath,
        is_in_comment: bool,
        origin: Origin,
    ) -> Result<(), PreprocessError> {
        let fail = |code: Code, cause: String| {
            let diagnostic = Box::new(code.error(format!("cannot include `{}`: {cause}", path.text)));
            Err(PreprocessError { diagnostic, origin })
        };
        let file = match self.sources.get(&path.resolved) {
            Ok(file) => file,
            Err(_) if is_in_comment => return Ok(()),
            Err(_) if path.escapes => return fail(Code::Include, FileError::OutsidePack.to_string()),
            Err(cause) => return fail(Code::Include, cause.to_string()),
        };
        if !is_in_comment && let Some(start) = self.open_paths.iter().position(|path| *path == file.path) {
            let cycle = self.open_paths[start..].join(" → ");
            return fail(Code::Include, format!("the includes form a cycle, {cycle} → {}", file.path));
        }
        if self.open_paths.len() > MAX_INCLUDE_DEPTH {
            return fail(Code::Limit, format!("includes nest deeper than the limit of {MAX_INCLUDE_DEPTH}"));
        }
        let Ok(inclusion) = u16::try_from(self.output.source_map.inclusions.len()) else {
            return fail(Code::Limit, format!("this stage has more than the limit of {MAX_INCLUSIONS} includes"));
        };
        self.output.source_map.inclusions.push((file.clone(), Some(origin)));
        if !is_in_comment {
            return self.process_file(file, inclusion);
        }
        self.expander.consume_budget(file.text.len()).or_else(|cause| fail(Code::Limit, cause.to_string()))?;
        for (offset, text) in comments::find_interpreted_text(&file.text) {
            if text.starts_with("const") {
                let (kind, whitespace) = (TokenKind::CommentText, LeadingWhitespace::Newline);
                self.output.tokens.push(Token { text, kind, whitespace, offset: offset as u32, inclusion });
            }
        }
        Ok(())
    }
}
