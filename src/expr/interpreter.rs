//! The register machine that executes compiled expressions: [`Program::run`].
//!
//! Every scalar is stored in an `f64` register, which represents any bool, int or float exactly. Each result is
//! narrowed to its type, so floats round and ints wrap as they do in the game.

use std::ops::Range;

use glam::{DVec4, Mat3, Mat4};

use super::FUNCTIONS;
use super::types::{count_scalars, get_elements};
use crate::gpu_types::{Type, Value};

pub type Register = usize;

/// The consecutive registers of one value. A matrix is stored in column-major order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slot {
    pub ty: Type,
    pub first_register: Register,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    /// Calls `FUNCTIONS[function_index]`, and narrows the result to the scalar type `ty`.
    Call { function_index: usize, ty: Type, arguments: Box<[Register]>, destination: Register },
    /// Generates a random number in [0, 1).
    Random { destination: Register },
    /// Skips the next `offset` operations.
    Jump { offset: usize },
    /// Skips the next `offset` operations if the `condition` register is 0.
    JumpIfFalse { condition: Register, offset: usize },
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    /// The register values before the first frame.
    initial_registers: Vec<f64>,
    /// The caller's index and the destination slot of each input.
    inputs: Vec<(usize, Slot)>,
    /// The registers that receive the frame time.
    frame_time_registers: Vec<Register>,
    code: Vec<Op>,
    outputs: Vec<Slot>,
}

/// Compares registers bitwise, because the register of a `smooth` is initially NaN.
impl PartialEq for Program {
    fn eq(&self, other: &Self) -> bool {
        let Self { initial_registers, inputs, frame_time_registers, code, outputs } = self;
        let to_bits = |value: &f64| value.to_bits();
        initial_registers.iter().map(to_bits).eq(other.initial_registers.iter().map(to_bits))
            && *inputs == other.inputs
            && *frame_time_registers == other.frame_time_registers
            && *code == other.code
            && *outputs == other.outputs
    }
}

/// The current values of the custom uniforms, and the state that persists between frames.
#[derive(Clone, Debug)]
pub struct EvaluationState {
    values: Vec<Value>,
    registers: Vec<f64>,
    /// Scratch space for the arguments of one call, reused to avoid allocation.
    argument_buffer: Vec<f64>,
    rng: fastrand::Rng,
}

impl EvaluationState {
    /// Returns the value of each entry, in its declared type.
    pub fn values(&self) -> &[Value] {
        &self.values
    }
}

impl Program {
    pub fn run(&self, state: &mut EvaluationState, frame_time: f32, get_input: impl Fn(usize) -> Value) {
        let EvaluationState { values, registers, argument_buffer, rng } = state;
        for &(index, slot) in &self.inputs {
            slot.write(registers, get_input(index));
        }
        for &register in &self.frame_time_registers {
            registers[register] = frame_time.into();
        }

        let mut program_counter = 0;
        while let Some(op) = self.code.get(program_counter) {
            program_counter += 1;
            match *op {
                Op::Call { function_index, ty, ref arguments, destination } => {
                    argument_buffer.clear();
                    argument_buffer.extend(arguments.iter().map(|&argument| registers[argument]));
                    registers[destination] = FUNCTIONS[function_index].evaluate(argument_buffer, ty);
                }
                Op::Random { destination } => registers[destination] = rng.f64(),
                Op::JumpIfFalse { condition, .. } if registers[condition] != 0.0 => {}
                Op::Jump { offset } | Op::JumpIfFalse { offset, .. } => program_counter += offset,
            }
        }
        for (value, slot) in values.iter_mut().zip(&self.outputs) {
            *value = slot.read(registers);
        }
    }

    pub fn create_state(&self) -> EvaluationState {
        EvaluationState {
            values: self.outputs.iter().map(|slot| slot.read(&self.initial_registers)).collect(),
            registers: self.initial_registers.clone(),
            argument_buffer: Vec::new(),
            rng: fastrand::Rng::with_seed(0),
        }
    }

    pub fn allocate_register(&mut self, initial_value: f64) -> Register {
        self.initial_registers.push(initial_value);
        self.initial_registers.len() - 1
    }

    /// Allocates zero-initialized registers for a value of type `ty`.
    pub fn allocate_slot(&mut self, ty: Type) -> Slot {
        let slot = Slot { ty, first_register: self.initial_registers.len() };
        self.initial_registers.resize(slot.get_registers().end, 0.0);
        slot
    }

    /// Returns the slot that receives the caller's input `index`, and allocates it on first use.
    pub fn get_or_allocate_input(&mut self, index: usize, ty: Type) -> Slot {
        if let Some(&(_, slot)) = self.inputs.iter().find(|(input_index, _)| *input_index == index) {
            return slot;
        }
        let slot = self.allocate_slot(ty);
        self.inputs.push((index, slot));
        slot
    }

    /// Allocates a register that receives the frame time in seconds.
    pub fn allocate_frame_time_register(&mut self) -> Register {
        let register = self.allocate_register(0.0);
        self.frame_time_registers.push(register);
        register
    }

    /// Appends an entry whose `code` stores its value in `slot`.
    pub fn push_output(&mut self, slot: Slot, code: &[Op]) {
        self.code.extend_from_slice(code);
        self.outputs.push(slot);
    }
}

impl Slot {
    pub fn get_registers(self) -> Range<Register> {
        self.first_register..self.first_register + count_scalars(self.ty)
    }

    /// Returns the register of the scalar component at `index`. A scalar is broadcast to every index.
    pub fn get_component(self, index: usize) -> Register {
        self.first_register + index % count_scalars(self.ty)
    }

    /// Returns the slot of the vector component or matrix column at `index`.
    pub fn get_element(self, index: usize) -> Option<Self> {
        let (ty, element_count) = get_elements(self.ty)?;
        (index < element_count).then(|| Self { ty, first_register: self.first_register + index * count_scalars(ty) })
    }

    fn write(self, registers: &mut [f64], value: Value) {
        fn store_scalars<T: Into<f64>, const N: usize>(registers: &mut [f64], scalars: [T; N]) {
            for (register, scalar) in registers.iter_mut().zip(scalars) {
                *register = scalar.into();
            }
        }
        let registers = &mut registers[self.get_registers()];
        match value {
            Value::Bool(scalar) => store_scalars(registers, [scalar]),
            Value::Int(scalar) => store_scalars(registers, [scalar]),
            Value::Float(scalar) => store_scalars(registers, [scalar]),
            Value::Vec2(vector) => store_scalars(registers, vector.to_array()),
            Value::Vec3(vector) => store_scalars(registers, vector.to_array()),
            Value::Vec4(vector) => store_scalars(registers, vector.to_array()),
            Value::IVec2(vector) => store_scalars(registers, vector.to_array()),
            Value::IVec3(vector) => store_scalars(registers, vector.to_array()),
            Value::IVec4(vector) => store_scalars(registers, vector.to_array()),
            Value::Mat3(matrix) => store_scalars(registers, matrix.to_cols_array()),
            Value::Mat4(matrix) => store_scalars(registers, matrix.to_cols_array()),
        }
    }

    fn read(self, registers: &[f64]) -> Value {
        let load_scalar = |index| registers[self.get_component(index)];
        let vector = DVec4::from_array(std::array::from_fn(load_scalar));
        match self.ty {
            Type::Bool => (vector.x != 0.0).into(),
            Type::Int => (vector.x as i32).into(),
            Type::Float => (vector.x as f32).into(),
            Type::Vec2 => vector.truncate().truncate().as_vec2().into(),
            Type::Vec3 => vector.truncate().as_vec3().into(),
            Type::Vec4 => vector.as_vec4().into(),
            Type::IVec2 => vector.truncate().truncate().as_ivec2().into(),
            Type::IVec3 => vector.truncate().as_ivec3().into(),
            Type::IVec4 => vector.as_ivec4().into(),
            Type::Mat3 => Mat3::from_cols_array(&std::array::from_fn(|index| load_scalar(index) as f32)).into(),
            Type::Mat4 => Mat4::from_cols_array(&std::array::from_fn(|index| load_scalar(index) as f32)).into(),
        }
    }
}
