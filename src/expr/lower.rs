//! Resolves identifiers, checks types and lowers postfix nodes to register operations: [`Scope::lower_expression`].

use std::mem;

use rustc_hash::FxHashMap;

use super::functions::{self, FUNCTIONS, TypeRule};
use super::interpreter::{Op, Program, Register, Slot};
use super::parse::Node;
use super::types::get_scalar_type;
use super::{CompileError, Definition, Input};
use crate::gpu_types::Type;

const CONSTANTS: [(&str, Type, f64); 3] =
    [("pi", Type::Float, std::f32::consts::PI as f64), ("true", Type::Bool, 1.0), ("false", Type::Bool, 0.0)];

/// The aliases for each element index of a vector or matrix.
const ELEMENT_ALIASES: [[&str; 4]; 4] =
    [["0", "x", "r", "s"], ["1", "y", "g", "t"], ["2", "z", "b", "p"], ["3", "w", "a", "q"]];

/// The identifiers that entries can reference, and the registers allocated so far.
pub struct Scope<'a> {
    resolve_input: &'a dyn Fn(&str) -> Option<Input>,
    /// Each entry's index in declaration order, and the slot of its value.
    entries: FxHashMap<&'a str, (usize, Slot)>,
    program: Program,
}

pub struct LoweredExpression {
    pub code: Vec<Op>,
    /// The indices of the entries that `code` reads.
    pub dependencies: Vec<usize>,
    /// Whether a float is converted to an int with no rounding call, which Iris does not allow.
    pub is_implicitly_truncated: bool,
}

/// The slot of a value, and the code that computes the value.
struct Operand {
    slot: Slot,
    code: Vec<Op>,
    is_literal: bool,
}

impl From<Slot> for Operand {
    fn from(slot: Slot) -> Self {
        Self { slot, code: Vec::new(), is_literal: false }
    }
}

impl<'a> Scope<'a> {
    pub fn new(resolve_input: &'a dyn Fn(&str) -> Option<Input>) -> Self {
        Self { resolve_input, entries: FxHashMap::default(), program: Program::default() }
    }

    /// Declares the name of `definition`, and allocates the slot for its value.
    pub fn declare_entry(&mut self, definition: &'a Definition) -> Result<Slot, CompileError<'a>> {
        let name = definition.name.as_str();
        if self.resolve_built_in(name).is_some() {
            return Err(CompileError::ShadowsBuiltIn);
        }
        if self.entries.contains_key(name) {
            return Err(CompileError::DuplicateName);
        }
        let slot = self.program.allocate_slot(definition.ty);
        self.entries.insert(name, (self.entries.len(), slot));
        Ok(slot)
    }

    /// Generates the code that evaluates `nodes` and stores the result in `target`.
    pub fn lower_expression<'n>(
        &mut self,
        nodes: &[Node<'n>],
        target: Slot,
    ) -> Result<LoweredExpression, CompileError<'n>> {
        const POSTFIX_INVARIANT: &str = "the parser emits operands before their operator";
        let mut stack = Vec::<Operand>::new();
        let mut dependencies = Vec::new();
        for &node in nodes {
            let operand = match node {
                Node::Int(value) => self.lower_literal(Type::Int, value.into()),
                Node::Float(value) => self.lower_literal(Type::Float, value.into()),
                Node::Identifier(name) => match self.entries.get(name) {
                    Some(&(index, slot)) => {
                        dependencies.push(index);
                        slot.into()
                    }
                    None => self.resolve_built_in(name).ok_or(CompileError::UnknownIdentifier(name))?.into(),
                },
                Node::Element(element) => {
                    let base = stack.pop().expect(POSTFIX_INVARIANT);
                    let index = ELEMENT_ALIASES.iter().position(|aliases| aliases.contains(&element));
                    let slot = index.and_then(|index| base.slot.get_element(index));
                    Operand { slot: slot.ok_or(CompileError::InvalidElement { ty: base.slot.ty, element })?, ..base }
                }
                Node::Call { name, argument_count } => {
                    self.lower_call(name, stack.split_off(stack.len() - argument_count))?
                }
            };
            stack.push(operand);
        }

        let Operand { slot, mut code, .. } = stack.pop().expect(POSTFIX_INVARIANT);
        if functions::unify_types([slot.ty, target.ty]).is_none() {
            return Err(CompileError::TypeMismatch { declared: target.ty, actual: slot.ty });
        }
        let conversion_name = if get_scalar_type(target.ty) == Type::Int { "toInt" } else { "toFloat" };
        let conversion_index = functions::find_function(conversion_name)?;
        code.extend(apply_componentwise(conversion_index, target, |component| [slot.get_component(component)].into()));
        let has_rounding = nodes.iter().any(|node| matches!(node, Node::Call { name: "floor" | "ceil" | "round", .. }));
        let is_implicitly_truncated = slot.ty == Type::Float && target.ty == Type::Int && !has_rounding;
        Ok(LoweredExpression { code, dependencies, is_implicitly_truncated })
    }

    /// Returns a program with the registers and inputs of all lowered expressions, but no code.
    pub fn into_program(self) -> Program {
        self.program
    }

    fn resolve_built_in(&mut self, name: &str) -> Option<Slot> {
        if let Some(&(_, ty, value)) = CONSTANTS.iter().find(|(constant_name, ..)| *constant_name == name) {
            return Some(self.allocate_scalar(ty, value));
        }
        Some(match (self.resolve_input)(name)? {
            Input::Uniform { index, ty } => self.program.get_or_allocate_input(index, ty),
            Input::Constant(value) => self.allocate_scalar(Type::Int, value.into()),
        })
    }

    fn allocate_scalar(&mut self, ty: Type, initial_value: f64) -> Slot {
        Slot { ty, first_register: self.program.allocate_register(initial_value) }
    }

    fn lower_literal(&mut self, ty: Type, value: f64) -> Operand {
        Operand { is_literal: true, ..self.allocate_scalar(ty, value).into() }
    }

    fn lower_call<'n>(&mut self, name: &'n str, mut operands: Vec<Operand>) -> Result<Operand, CompileError<'n>> {
        let function_index = functions::find_function(name)?;
        let function = &FUNCTIONS[function_index];
        let argument_types: Vec<_> = operands.iter().map(|operand| operand.slot.ty).collect();
        let Some(ty) = function.get_result_type(&argument_types) else {
            return Err(CompileError::InvalidArguments { signature: function.signature, argument_types });
        };

        let mut argument_slots: Vec<_> = operands.iter().map(|operand| operand.slot).collect();
        if function.type_rule == TypeRule::Conditional {
            insert_branch_jumps(&mut operands);
        }
        let has_id = operands.len() == 4 || (operands.len() > 1 && operands[0].is_literal);
        let mut code = operands.first_mut().map(|first| mem::take(&mut first.code)).unwrap_or_default();
        code.extend(operands.into_iter().flat_map(|operand| operand.code));

        let slot = match function.type_rule {
            TypeRule::Smooth => self.allocate_scalar(ty, f64::NAN),
            _ => self.program.allocate_slot(ty),
        };
        match function.type_rule {
            TypeRule::Smooth => {
                let frame_time_slot = Slot { ty, first_register: self.program.allocate_frame_time_register() };
                argument_slots.splice(..usize::from(has_id), [slot, frame_time_slot]);
            }
            TypeRule::Random(_) => {
                let random_slot = self.program.allocate_slot(Type::Float);
                code.push(Op::Random { destination: random_slot.first_register });
                argument_slots.insert(0, random_slot);
            }
            _ => {}
        }
        code.extend(apply_componentwise(function_index, slot, |component| match function.type_rule {
            TypeRule::Constructor(_) => [argument_slots[component].first_register].into(),
            _ => argument_slots.iter().map(|argument| argument.get_component(component)).collect(),
        }));
        Ok(Operand { slot, code, is_literal: false })
    }
}

/// Returns one call of `FUNCTIONS[function_index]` for each scalar component of `result`.
fn apply_componentwise(
    function_index: usize,
    result: Slot,
    get_arguments: impl Fn(usize) -> Box<[Register]>,
) -> impl Iterator<Item = Op> {
    let ty = get_scalar_type(result.ty);
    result.get_registers().enumerate().map(move |(component, destination)| Op::Call {
        function_index,
        ty,
        arguments: get_arguments(component),
        destination,
    })
}

/// Adds jumps to the `operands` of an `if`, so that a `smooth` in a branch that is not taken keeps its state.
fn insert_branch_jumps(operands: &mut [Operand]) {
    let (branches, else_branch) = operands.as_chunks_mut();
    let mut remaining_op_count: usize = else_branch.iter().map(|operand| operand.code.len()).sum();
    for [condition, value] in branches.iter_mut().rev() {
        value.code.push(Op::Jump { offset: remaining_op_count });
        condition.code.push(Op::JumpIfFalse { condition: condition.slot.first_register, offset: value.code.len() });
        remaining_op_count += condition.code.len() + value.code.len();
    }
}
