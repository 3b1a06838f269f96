//! Compiles and links programs, and sets their uniforms.

use std::time::Instant;

use glam::{IVec2, IVec3, IVec4, Mat3, Mat4, UVec3, Vec2, Vec3, Vec4};
use glow::HasContext;
use ustr::Ustr;

use super::context_pool::ContextLease;
use super::deletion_queue::{ObjectName, OwnedObject};
use super::{CurrentContext, LinkError, Topology};
use crate::gpu_types::{Stage, Type, Value};

pub struct Program {
    pub(super) name: glow::Program,
    /// The active uniforms, including samplers and images.
    pub uniforms: Vec<Uniform>,
    /// A compute program's `local_size`.
    pub work_group_size: UVec3,
    /// The info log of each stage, which contains the compiler's warnings.
    pub info_logs: Vec<String>,
    /// The binding of each active storage block, indexed by block index.
    pub storage_bindings: Vec<u32>,
    pub(super) has_tessellation: bool,
    /// The input primitive type of the geometry stage.
    geometry_input_type: Option<u32>,
    owning_context: ContextLease,
    _object: OwnedObject,
}

#[derive(Clone)]
pub struct Uniform {
    pub name: Ustr,
    /// The value after linking. `None` for a sampler, an image, or a type that [`Value`] cannot represent.
    pub initial_value: Option<Value>,
    location: glow::UniformLocation,
}

#[derive(Clone, Copy)]
pub struct StorageBlock {
    pub binding: u32,
    /// The size of the block, with one element for an unsized array.
    pub size_bytes: u64,
}

impl Program {
    /// Returns the index of the only context that may draw with this program after its warm-up.
    pub fn get_context_index(&self) -> usize {
        self.owning_context.get_context_index()
    }

    pub fn find_uniform(&self, name: Ustr) -> Option<&Uniform> {
        self.uniforms.iter().find(|uniform| uniform.name == name)
    }

    /// Returns whether the geometry and tessellation stages, if there are any, accept `topology` as input.
    pub fn accepts_topology(&self, topology: Topology) -> bool {
        if self.has_tessellation {
            return topology == Topology::Triangles;
        }
        let primitive = if topology == Topology::TriangleStrip { Topology::Triangles } else { topology };
        self.geometry_input_type.is_none_or(|input_type| input_type == primitive as u32)
    }
}

impl CurrentContext<'_> {
    /// Compiles the GLSL source of each of `stages`, and links them into a program with the debug label `label`.
    pub fn create_program(&self, label: &str, stages: &[(Stage, &str)]) -> Result<Program, LinkError> {
        let gl = self.gl;
        let start_time = Instant::now();
        let name = unsafe { gl.create_program() }.map_err(|log| LinkError { stage_index: None, log })?;
        let owning_context = self.lease_owning_context();
        let owning_context_index = owning_context.get_context_index();
        let object = self.device.deletion_queue.register(ObjectName::Program { name, owning_context_index });
        self.set_object_label(glow::PROGRAM, name.0, label);
        let logs = self.compile_and_link(name, stages).inspect_err(|error| {
            log::debug!("the driver rejected `{label}` after {:.1?}: {}", start_time.elapsed(), error.log.trim_end());
        })?;
        log::debug!("compiled and linked `{label}` in {:.1?}", start_time.elapsed());

        let has_stage = |requested_stage| stages.iter().any(|(stage, _)| *stage == requested_stage);
        let mut work_group_size = [1; 3];
        if has_stage(Stage::Compute) {
            let get_parameter = self.device.raw.get_program_iv;
            // SAFETY: this parameter has three integers.
            unsafe { get_parameter(name.0.get(), glow::COMPUTE_WORK_GROUP_SIZE, work_group_size.as_mut_ptr()) };
        }
        let query_uniform = |index| unsafe {
            let active_uniform = gl.get_active_uniform(name, index)?;
            let location = gl.get_uniform_location(name, &active_uniform.name)?;
            let initial_value = read_uniform(gl, name, &location, active_uniform.utype);
            Some(Uniform { name: active_uniform.name.into(), initial_value, location })
        };
        let mut block_count = 0;
        let get_parameter = self.device.raw.get_program_interface_iv;
        // SAFETY: this parameter has one integer.
        unsafe { get_parameter(name.0.get(), glow::SHADER_STORAGE_BLOCK, glow::ACTIVE_RESOURCES, &mut block_count) };
        let get_binding = |index| self.get_storage_block_property(name, index, glow::BUFFER_BINDING);
        Ok(Program {
            name,
            uniforms: (0..unsafe { gl.get_active_uniforms(name) }).filter_map(query_uniform).collect(),
            work_group_size: IVec3::from_array(work_group_size).as_uvec3(),
            info_logs: logs,
            storage_bindings: (0..block_count as u32).map(get_binding).collect(),
            has_tessellation: has_stage(Stage::TessEvaluation),
            geometry_input_type: has_stage(Stage::Geometry)
                .then(|| unsafe { gl.get_program_parameter_i32(name, glow::GEOMETRY_INPUT_TYPE) } as u32),
            owning_context,
            _object: object,
        })
    }

    /// Compiles `stages`, attaches them to `program` and links it. Returns the info log of each stage.
    fn compile_and_link(&self, program: glow::Program, stages: &[(Stage, &str)]) -> Result<Vec<String>, LinkError> {
        let gl = self.gl;
        let mut info_logs = Vec::new();
        for (stage_index, (stage, source)) in stages.iter().enumerate() {
            let create_error = |log| LinkError { stage_index: Some(stage_index), log };
            unsafe {
                let shader = gl.create_shader(get_shader_type(*stage)).map_err(create_error)?;
                gl.shader_source(shader, source);
                gl.compile_shader(shader);
                let is_compiled = gl.get_shader_compile_status(shader);
                let info_log = gl.get_shader_info_log(shader);
                // GL defers the deletion for as long as the shader is attached.
                gl.attach_shader(program, shader);
                gl.delete_shader(shader);
                if !is_compiled {
                    return Err(create_error(info_log));
                }
                info_logs.push(info_log);
            }
        }
        unsafe {
            gl.link_program(program);
            if !gl.get_program_link_status(program) {
                return Err(LinkError { stage_index: None, log: gl.get_program_info_log(program) });
            }
        }
        Ok(info_logs)
    }

    /// Assigns the lowest binding that no other block of `program` uses to the storage block `block_name`, because GL
    /// guarantees only eight bindings. Returns `None` if `program` has no such active block.
    pub fn assign_free_binding(&self, program: &mut Program, block_name: &str) -> Option<StorageBlock> {
        let block_index = unsafe { self.gl.get_shader_storage_block_index(program.name, block_name) }?;
        program.storage_bindings[block_index as usize] = u32::MAX;
        let binding = (0..).find(|binding| !program.storage_bindings.contains(binding))?;
        program.storage_bindings[block_index as usize] = binding;
        unsafe { self.gl.shader_storage_block_binding(program.name, block_index, binding) };
        let size_bytes = self.get_storage_block_property(program.name, block_index, glow::BUFFER_DATA_SIZE).into();
        Some(StorageBlock { binding, size_bytes })
    }

    fn get_storage_block_property(&self, program: glow::Program, block_index: u32, property: u32) -> u32 {
        let query = self.device.raw.get_program_resource_iv;
        let null_length = std::ptr::null_mut();
        let mut value = 0;
        // SAFETY: one property has one value. glow's wrapper of this function requests zero values, so it returns none.
        unsafe {
            query(program.0.get(), glow::SHADER_STORAGE_BLOCK, block_index, 1, &property, 1, null_length, &mut value)
        };
        value as u32
    }

    pub fn use_program(&self, program: &Program) {
        unsafe { self.gl.use_program(Some(program.name)) }
    }

    /// Sets the sampler or image `uniform` of the current program to the texture or image unit `unit`.
    pub fn set_uniform_unit(&self, uniform: &Uniform, unit: u32) {
        unsafe { self.gl.uniform_1_i32(Some(&uniform.location), unit as i32) }
    }

    /// Sets `uniform` of the current program to `value`. As in Minecraft, a uniform that is declared with another type
    /// gets its initial value instead, except that an `int` accepts a `bool`, and a `bool` accepts an `int` or a
    /// `float`.
    pub fn set_uniform(&self, uniform: &Uniform, value: Value) {
        let gl = self.gl;
        let location = Some(&uniform.location);
        let Some(initial_value) = uniform.initial_value else { return };
        let is_compatible = match (Type::from(initial_value), Type::from(value)) {
            (Type::Int, Type::Bool) | (Type::Bool, Type::Int | Type::Float) => true,
            (declared_type, value_type) => declared_type == value_type,
        };
        let value = if is_compatible { value } else { initial_value };
        unsafe {
            match value {
                Value::Bool(value) => gl.uniform_1_i32(location, value.into()),
                Value::Int(value) => gl.uniform_1_i32(location, value),
                Value::Float(value) => gl.uniform_1_f32(location, value),
                Value::Vec2(value) => gl.uniform_2_f32_slice(location, &value.to_array()),
                Value::Vec3(value) => gl.uniform_3_f32_slice(location, &value.to_array()),
                Value::Vec4(value) => gl.uniform_4_f32_slice(location, &value.to_array()),
                Value::IVec2(value) => gl.uniform_2_i32_slice(location, &value.to_array()),
                Value::IVec3(value) => gl.uniform_3_i32_slice(location, &value.to_array()),
                Value::IVec4(value) => gl.uniform_4_i32_slice(location, &value.to_array()),
                Value::Mat3(value) => gl.uniform_matrix_3_f32_slice(location, false, &value.to_cols_array()),
                Value::Mat4(value) => gl.uniform_matrix_4_f32_slice(location, false, &value.to_cols_array()),
            }
        }
    }
}

fn get_shader_type(stage: Stage) -> u32 {
    match stage {
        Stage::Vertex => glow::VERTEX_SHADER,
        Stage::TessControl => glow::TESS_CONTROL_SHADER,
        Stage::TessEvaluation => glow::TESS_EVALUATION_SHADER,
        Stage::Geometry => glow::GEOMETRY_SHADER,
        Stage::Fragment => glow::FRAGMENT_SHADER,
        Stage::Compute => glow::COMPUTE_SHADER,
    }
}

/// Returns the value of the uniform at `location`, or `None` if [`Value`] cannot represent `gl_type`.
fn read_uniform(
    gl: &glow::Context,
    program: glow::Program,
    location: &glow::UniformLocation,
    gl_type: u32,
) -> Option<Value> {
    // SAFETY: no type below has more than 16 components, and GL writes only one element of an array.
    let read_floats = || {
        let mut values = [0.0; 16];
        unsafe { gl.get_uniform_f32(program, location, &mut values) };
        values
    };
    let read_integers = || {
        let mut values = [0; 16];
        unsafe { gl.get_uniform_i32(program, location, &mut values) };
        values
    };
    Some(match gl_type {
        glow::BOOL => Value::Bool(read_integers()[0] != 0),
        glow::INT => Value::Int(read_integers()[0]),
        glow::FLOAT => Value::Float(read_floats()[0]),
        glow::FLOAT_VEC2 => Vec2::from_slice(&read_floats()).into(),
        glow::FLOAT_VEC3 => Vec3::from_slice(&read_floats()).into(),
        glow::FLOAT_VEC4 => Vec4::from_slice(&read_floats()).into(),
        glow::INT_VEC2 => IVec2::from_slice(&read_integers()).into(),
        glow::INT_VEC3 => IVec3::from_slice(&read_integers()).into(),
        glow::INT_VEC4 => IVec4::from_slice(&read_integers()).into(),
        glow::FLOAT_MAT3 => Mat3::from_cols_slice(&read_floats()).into(),
        glow::FLOAT_MAT4 => Mat4::from_cols_slice(&read_floats()).into(),
        _ => return None,
    })
}
