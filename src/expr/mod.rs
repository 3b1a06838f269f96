//! The expression language of `shaders.properties`: [`CustomUniforms`] for `uniform.*` and `variable.*`, and
//! [`evaluate_condition`] for `program.*.enabled`.
//!
//! An entry is parsed to postfix, type-checked, and lowered to operations on scalar registers. Evaluating a frame is
//! then one pass over a flat list of operations, with no vectors, matrices or name lookups.

mod condition;
mod functions;
mod interpreter;
mod lower;
mod parse;
#[cfg(test)]
mod tests;
mod types;

pub use self::condition::evaluate_condition;
pub use self::functions::{FUNCTIONS, Function};
pub use self::interpreter::EvaluationState;
use self::interpreter::{Program, Slot};
use self::lower::{LoweredExpression, Scope};
use crate::base::diagnostic::{Code, Diagnostic, Place};
use crate::gpu_types::{Type, Value};

/// The maximum nesting depth of parentheses, calls and unary operators in one expression.
pub const MAX_NESTING_DEPTH: usize = 128;

/// One `uniform.<type>.<name>` or `variable.<type>.<name>` entry. Shaders can read both kinds.
#[derive(Clone, Debug, PartialEq)]
pub struct Definition {
    pub name: String,
    pub ty: Type,
    pub source: String,
    pub location: Place,
}

/// The meaning of an identifier that the loader defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    /// A value that [`CustomUniforms::evaluate`] requests by `index`.
    Uniform {
        index: usize,
        ty: Type,
    },
    Constant(i32),
}

/// The compiled custom uniforms of a pack.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CustomUniforms {
    names: Vec<String>,
    truncated_names: Vec<String>,
    program: Program,
}

impl CustomUniforms {
    /// Compiles the valid `definitions`. Each invalid one gets a warning, or an error if it forms a dependency cycle.
    ///
    /// `resolve_input` resolves the loader's identifiers, and `input_names` lists them for suggestions.
    pub fn compile(
        definitions: &[Definition],
        resolve_input: impl Fn(&str) -> Option<Input>,
        input_names: &[&str],
    ) -> (Self, Vec<Diagnostic>) {
        let mut reporter = Reporter { definitions, input_names, diagnostics: Vec::new() };
        let mut scope = Scope::new(&resolve_input);

        let mut declarations = Vec::new();
        for definition in definitions {
            let nodes = parse::parse_expression(&definition.source);
            match nodes.and_then(|nodes| Ok((scope.declare_entry(definition)?, nodes))) {
                Ok((slot, nodes)) => declarations.push((definition, slot, nodes)),
                Err(error) => reporter.report_ignored(definition, error),
            }
        }
        let mut entries = Vec::with_capacity(declarations.len());
        for (definition, slot, nodes) in declarations {
            let expression = match scope.lower_expression(&nodes, slot) {
                Ok(expression) => Some(expression),
                Err(error) => {
                    reporter.report_ignored(definition, error);
                    None
                }
            };
            entries.push(Entry { definition, slot, expression });
        }

        let mut uniforms = Self { program: scope.into_program(), ..Self::default() };
        for (entry, expression) in sort_topologically(&entries, &mut reporter) {
            uniforms.names.push(entry.definition.name.clone());
            if expression.is_implicitly_truncated {
                uniforms.truncated_names.push(entry.definition.name.clone());
            }
            uniforms.program.push_output(entry.slot, &expression.code);
        }
        reporter.diagnostics.sort_by_key(|diagnostic| diagnostic.place.as_ref().map(|location| location.line));
        (uniforms, reporter.diagnostics)
    }

    /// Returns the names of the compiled entries, in the order of [`EvaluationState::values`].
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }

    /// Returns the names of the `int` entries whose expression is a float with no rounding call.
    pub fn truncated_names(&self) -> impl Iterator<Item = &str> {
        self.truncated_names.iter().map(String::as_str)
    }

    /// Returns the state before the first frame: zero values, no smoothing history, and a fixed random seed.
    pub fn create_state(&self) -> EvaluationState {
        self.program.create_state()
    }

    /// Advances `state`, which must come from [`Self::create_state`], by a frame of `frame_time` seconds.
    pub fn evaluate(&self, state: &mut EvaluationState, frame_time: f32, get_input: impl Fn(usize) -> Value) {
        self.program.run(state, frame_time, get_input);
    }
}

/// A definition whose name is declared in the scope.
struct Entry<'a> {
    definition: &'a Definition,
    slot: Slot,
    /// `None` if name resolution or type checking failed.
    expression: Option<LoweredExpression>,
}

/// The reason that an entry is ignored.
#[derive(Debug, PartialEq, thiserror::Error)]
enum CompileError<'a> {
    #[error(
        "expected {expected}, found {}",
        actual.map_or("the end of the expression".into(), |token| format!("`{token}`"))
    )]
    Syntax { expected: &'static str, actual: Option<&'a str> },
    #[error("the nesting depth exceeds the limit of {MAX_NESTING_DEPTH}")]
    NestingTooDeep,
    #[error("the loader already defines this name")]
    ShadowsBuiltIn,
    #[error("an earlier entry already defines this name")]
    DuplicateName,
    #[error("unknown identifier `{0}`")]
    UnknownIdentifier(&'a str),
    #[error("unknown function `{0}`")]
    UnknownFunction(&'a str),
    #[error(
        "`{signature}` does not accept the argument types ({})",
        argument_types.iter().map(Type::to_string).collect::<Vec<_>>().join(", ")
    )]
    InvalidArguments { signature: &'static str, argument_types: Vec<Type> },
    #[error("{ty} has no element `{element}`")]
    InvalidElement { ty: Type, element: &'a str },
    #[error("the declared type is {declared}, but the expression has type {actual}")]
    TypeMismatch { declared: Type, actual: Type },
    #[error("it depends on `{0}`, which is ignored")]
    IgnoredDependency(&'a str),
}

struct Reporter<'a> {
    definitions: &'a [Definition],
    input_names: &'a [&'a str],
    diagnostics: Vec<Diagnostic>,
}

impl Reporter<'_> {
    // Finding a suggestion compares an identifier with every other one, so these two limits bound the cost.
    const MAX_SUGGESTION_COUNT: usize = 32;
    const MAX_CANDIDATE_BYTES: usize = 64;

    fn report_ignored(&mut self, definition: &Definition, error: CompileError<'_>) {
        let warning = Code::BadExpression.warning(format!("`{}` is ignored: {error}", definition.name));
        let warning = match error {
            CompileError::UnknownIdentifier(name) if self.diagnostics.len() < Self::MAX_SUGGESTION_COUNT => {
                let entry_names =
                    self.definitions.iter().map(|other| other.name.as_str()).filter(|candidate| {
                        candidate.len() <= Self::MAX_CANDIDATE_BYTES && *candidate != definition.name
                    });
                warning.with_suggestion(name, self.input_names.iter().copied().chain(entry_names))
            }
            CompileError::UnknownFunction(name) => {
                warning.with_suggestion(name, FUNCTIONS.iter().map(|function| function.name))
            }
            _ => warning,
        };
        self.diagnostics.push(warning.with_location(definition.location.clone()));
    }

    fn report_cycle(&mut self, definition: &Definition, dependency: &Definition) {
        let suffix =
            if definition.name == dependency.name { String::new() } else { format!(", through `{}`", dependency.name) };
        let error = Code::UniformCycle.error(format!("`{}` depends on itself{suffix}", definition.name));
        self.diagnostics.push(error.with_location(definition.location.clone()));
    }
}

/// Returns the entries that can be evaluated, each after its dependencies, and reports the others.
///
/// The depth-first search uses an explicit stack, because dependency chains can be long.
fn sort_topologically<'a>(
    entries: &'a [Entry<'a>],
    reporter: &mut Reporter<'_>,
) -> Vec<(&'a Entry<'a>, &'a LoweredExpression)> {
    #[derive(Clone, Copy)]
    enum VisitState<'a> {
        Unvisited(&'a LoweredExpression),
        InProgress,
        Sorted,
        Ignored,
    }

    let mut states: Vec<_> = entries
        .iter()
        .map(|entry| entry.expression.as_ref().map_or(VisitState::Ignored, VisitState::Unvisited))
        .collect();
    let mut sorted = Vec::new();
    let mut stack = Vec::new();
    for root in 0..entries.len() {
        if let VisitState::Unvisited(expression) = states[root] {
            stack.push((root, expression, expression.dependencies.as_slice()));
        }
        while let Some((index, expression, dependencies)) = stack.pop() {
            let definition = entries[index].definition;
            states[index] = VisitState::InProgress;
            let Some((&dependency, remaining)) = dependencies.split_first() else {
                states[index] = VisitState::Sorted;
                sorted.push((&entries[index], expression));
                continue;
            };
            match states[dependency] {
                VisitState::Sorted => stack.push((index, expression, remaining)),
                VisitState::Unvisited(next) => {
                    stack.push((index, expression, dependencies));
                    stack.push((dependency, next, next.dependencies.as_slice()));
                }
                VisitState::InProgress => {
                    states[index] = VisitState::Ignored;
                    reporter.report_cycle(definition, entries[dependency].definition);
                }
                VisitState::Ignored => {
                    states[index] = VisitState::Ignored;
                    let dependency_name = &entries[dependency].definition.name;
                    reporter.report_ignored(definition, CompileError::IgnoredDependency(dependency_name));
                }
            }
        }
    }
    sorted
}
