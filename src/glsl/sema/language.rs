//! The dialect of GLSL that a stage is judged in: [`Language`].

use enumset::{EnumSet, EnumSetType};
use ustr::{Ustr, UstrSet};

use crate::gpu_types::Stage;

#[derive(Clone, Debug)]
pub struct Language {
    pub stage: Stage,
    pub version: u32,
    pub is_compatibility: bool,
    pub rewrites: LoaderRewrites,
    extensions: UstrSet,
    features: EnumSet<Feature>,
}

/// What a loader does to a stage before the driver sees it, as far as that makes more code valid.
#[derive(Clone, Debug, Default)]
pub struct LoaderRewrites {
    /// The built-in and loader names that it replaces or declares, whatever the version and profile.
    pub provided_names: UstrSet,
    /// The old name and the new name of each built-in function whose calls it renames.
    pub renamed_calls: &'static [(&'static str, &'static str)],
    /// It turns `attribute` and `varying` into `in` and `out`.
    pub upgrades_storage: bool,
    /// It makes Iris's repairs: of variables named `texture` or `sample`, of `const` parameters in constants, of stray
    /// semicolons, and of varyings that are missing or have another size.
    pub repairs: bool,
}

macro_rules! features {
    ($($name:ident = $description:literal, $version:literal, $extensions:literal;)*) => {
        /// A part of the language that only some versions and extensions have.
        #[derive(Debug, EnumSetType)]
        pub enum Feature { $($name),* }

        impl Feature {
            /// Returns its description, the first version that has it, and the extensions that add it to older ones.
            pub fn get_row(self) -> (&'static str, u32, &'static str) {
                match self { $(Self::$name => ($description, $version, $extensions)),* }
            }
        }
    };
}

/// The version of a feature that only extensions add.
pub const NO_VERSION: u32 = 9999;

features! {
    Glsl120 = "this", 120, "";
    ImplicitConversion = "an implicit conversion", 120, "";
    ArrayValue = "an array as a value", 120, "";
    InOut = "`in` or `out` at global scope", 130, "ARB_explicit_attrib_location ARB_separate_shader_objects \
        ARB_fragment_coord_conventions ARB_conservative_depth AMD_conservative_depth";
    Integers = "this integer type or operator", 130, "EXT_gpu_shader4";
    Interpolation = "an interpolation qualifier", 130, "EXT_gpu_shader4";
    Precision = "a precision qualifier", 130, "";
    Switch = "`switch`", 130, "";
    TextureArray = "an array texture", 130, "EXT_texture_array EXT_gpu_shader4";
    TextureBuffer = "a buffer texture", 140, "EXT_gpu_shader4";
    UniformBlock = "a uniform block", 140, "ARB_uniform_buffer_object";
    Layout = "`layout`", 140, "ARB_uniform_buffer_object ARB_explicit_attrib_location ARB_fragment_coord_conventions \
        ARB_conservative_depth ARB_shading_language_420pack ARB_compute_shader ARB_shader_image_load_store \
        AMD_conservative_depth ARB_separate_shader_objects";
    Glsl150 = "this", 150, "";
    Multisample = "a multisample texture", 150, "ARB_texture_multisample";
    FragmentCoordinateLayout = "a layout of `gl_FragCoord`", 150, "ARB_fragment_coord_conventions";
    AttributeLocation = "a location", 330, "ARB_explicit_attrib_location";
    IntToUint = "an implicit conversion from `int` to `uint`", 400, "ARB_gpu_shader5 NV_gpu_shader5 \
        MESA_shader_integer_functions EXT_shader_explicit_arithmetic_types";
    GpuShader5 = "this", 400, "ARB_gpu_shader5 NV_gpu_shader5";
    VariableIndex = "a variable index of an array of samplers or blocks", 400, "ARB_gpu_shader5 NV_gpu_shader5";
    Double = "`double`", 400, "ARB_gpu_shader_fp64 NV_gpu_shader5";
    CubeArray = "a cube map array", 400, "ARB_texture_cube_map_array";
    Tessellation = "tessellation", 400, "ARB_tessellation_shader";
    Subroutine = "`subroutine`", 400, "ARB_shader_subroutine";
    VaryingLocation = "a location on a varying", 410, "ARB_separate_shader_objects";
    DoubleAttribute = "a 64-bit vertex input", 410, "ARB_vertex_attrib_64bit";
    InitializerList = "an initializer list", 420, "ARB_shading_language_420pack";
    ReturnConversion = "an implicit conversion of a return value", 420, "ARB_shading_language_420pack";
    VariableConst = "a `const` local with a non-constant initializer", 420, "ARB_shading_language_420pack";
    QualifierOrder = "this order of qualifiers", 420, "ARB_shading_language_420pack";
    ScalarSwizzle = "a swizzle of a scalar", 420, "ARB_shading_language_420pack";
    VectorLength = "`length()` of a vector or matrix", 420, "ARB_shading_language_420pack";
    Binding = "a binding", 420, "ARB_shading_language_420pack ARB_shader_atomic_counters ARB_shader_storage_buffer_object";
    MemoryQualifier = "a memory qualifier", 420, "ARB_shader_image_load_store EXT_shader_image_load_store \
        ARB_shader_storage_buffer_object";
    Images = "an image", 420, "ARB_shader_image_load_store EXT_shader_image_load_store";
    AtomicCounter = "an atomic counter", 420, "ARB_shader_atomic_counters";
    ConservativeDepth = "a layout of `gl_FragDepth`", 420, "ARB_conservative_depth AMD_conservative_depth";
    ArrayOfArrays = "an array of arrays", 430, "ARB_arrays_of_arrays";
    Compute = "a compute stage", 430, "ARB_compute_shader";
    StorageBlock = "a storage block", 430, "ARB_shader_storage_buffer_object";
    UniformLocation = "a location on a uniform", 430, "ARB_explicit_uniform_location";
    EnhancedLayout = "this use of `layout`", 440, "ARB_enhanced_layouts";
    Glsl460 = "this", 460, "";
    UnformattedImage = "an image with no format that is not `writeonly`", 9999, "EXT_shader_image_load_formatted";
    Bindless = "a bindless texture", 9999, "ARB_bindless_texture NV_bindless_texture";
    Int8 = "an 8-bit integer", 9999, "EXT_shader_explicit_arithmetic_types_int8 EXT_shader_explicit_arithmetic_types \
        NV_gpu_shader5 EXT_shader_8bit_storage";
    Int16 = "a 16-bit integer", 9999, "EXT_shader_explicit_arithmetic_types_int16 EXT_shader_explicit_arithmetic_types \
        NV_gpu_shader5 AMD_gpu_shader_int16 EXT_shader_16bit_storage";
    Float16 = "a 16-bit float", 9999, "EXT_shader_explicit_arithmetic_types_float16 EXT_shader_explicit_arithmetic_types \
        NV_gpu_shader5 AMD_gpu_shader_half_float EXT_shader_16bit_storage";
    Int64 = "a 64-bit integer", 9999, "ARB_gpu_shader_int64 AMD_gpu_shader_int64 NV_gpu_shader5 \
        EXT_shader_explicit_arithmetic_types_int64 EXT_shader_explicit_arithmetic_types";
    SizedTypeNames = "a type name with a size", 9999, "EXT_shader_explicit_arithmetic_types NV_gpu_shader5 \
        EXT_shader_explicit_arithmetic_types_int32 EXT_shader_explicit_arithmetic_types_float32 \
        EXT_shader_explicit_arithmetic_types_float64";
}

impl Language {
    /// `extensions` are those that the stage enables, with their `GL_` prefix.
    pub fn new(stage: Stage, version: u32, is_compatibility: bool, extensions: impl IntoIterator<Item = Ustr>) -> Self {
        let names = extensions.into_iter().map(|name| name.as_str().strip_prefix("GL_").unwrap_or(name.as_str()));
        // A core context has neither.
        let names = names.filter(|name| is_compatibility || !["EXT_gpu_shader4", "EXT_texture_array"].contains(name));
        let mut extensions: UstrSet = names.map(Ustr::from).collect();
        if extensions.iter().any(|name| name.starts_with("KHR_shader_subgroup")) {
            extensions.insert("KHR_shader_subgroup_basic".into());
        }
        let (rewrites, features) = (LoaderRewrites::default(), EnumSet::empty());
        let mut language = Self { stage, version, is_compatibility, rewrites, extensions, features };
        let is_supported = |feature: &Feature| {
            let (_, version, extensions) = feature.get_row();
            language.supports(version, extensions)
        };
        language.features = EnumSet::all().iter().filter(is_supported).collect();
        language
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.features.contains(feature)
    }

    pub fn get_features(&self) -> EnumSet<Feature> {
        self.features
    }

    /// Whether the stage has `version` or enables any of `extensions`, which are separated by spaces and lack `GL_`.
    pub fn supports(&self, version: u32, extensions: &str) -> bool {
        self.version >= version
            || !self.extensions.is_empty()
                && extensions.split_whitespace().any(|name| self.extensions.iter().any(|enabled| *enabled == name))
    }

    /// Whether the stage enables an extension for which `is_known` is false.
    pub fn has_unknown_extension(&self, is_known: impl Fn(&str) -> bool) -> bool {
        self.extensions.iter().any(|name| !is_known(name))
    }
}

/// Returns the advice for code that needs `version`, or any of `extensions`.
pub fn describe_requirement(version: u32, extensions: &str) -> String {
    match (version, extensions.split_whitespace().next()) {
        (NO_VERSION, Some(extension)) => format!("this needs `#extension GL_{extension} : enable`"),
        (_, Some(extension)) => format!("this needs `#version {version}`, or `#extension GL_{extension} : enable`"),
        (_, None) => format!("this needs `#version {version}`"),
    }
}
