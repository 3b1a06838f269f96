//! The table of diagnostic codes, from which `docs/lints.md` is generated.

use serde::{Deserialize, Serialize};
use strum::{EnumMessage, VariantArray};

use super::{Diagnostic, Severity};

/// The kind of a diagnostic about a pack. Users store these names, so a name is never changed or reused.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    EnumMessage,
    VariantArray,
)]
#[serde(rename_all = "kebab-case", try_from = "String")]
#[strum(serialize_all = "kebab-case")]
pub enum Code {
    /// A stage is not valid GLSL, according to shadebox's type checker or to the driver.
    Compile,
    /// Each stage is valid, but the program cannot be linked.
    Link,
    /// An active `#include` names a file that is missing or outside the pack, or forms a cycle.
    Include,
    /// A stage, texture or buffer file cannot be read, or is too short.
    UnreadableFile,
    /// The pack exceeds one of shadebox's size or nesting [limits](limits.md).
    Limit,
    /// A profile includes itself, or a profile that does not exist.
    ProfileInclude,
    /// `iris.features.required` lists a feature flag that Iris does not define.
    UnknownFeature,
    /// `image.*` or `bufferObject.*` is used, but its feature flag is not listed. For `shadowcolor2` and above, and for
    /// `shadowtex0HW` and `shadowtex1HW`, this is a warning.
    UnlistedFeature,
    /// The pack requires a capability that this driver does not support.
    Unsupported,
    /// A custom uniform depends on itself.
    UniformCycle,
    /// `DRAWBUFFERS` or `RENDERTARGETS` names a buffer that does not exist. In a shadow program this is a warning, and
    /// the list falls back to buffers 0 and 1.
    NoSuchBuffer,
    /// A pass draws to buffers of different sizes.
    BufferSizes,
    /// A scene object names a program that the pack does not contain.
    NoSuchProgram,
    /// OpenGL failed to create a texture or buffer, or a draw call failed. After a failed draw call, `render` and
    /// `view` report a warning and continue, as the game does.
    GlError,
    /// A loop exceeded shadebox's iteration [limit](limits.md), or the driver terminated it early.
    LongLoop,
    /// The driver crashed while processing a program.
    DriverCrash,
    /// The driver did not finish processing a program before the timeout.
    DriverHang,
    /// A shot names an option, profile, scene, buffer or pass that the pack does not provide.
    BadShot,
    /// A shot's reference image is missing, or cannot be decoded.
    NoReference,
    /// A shot differs from its reference image in size, or by more than its tolerance.
    PictureDiffers,
    /// A shot's image contains NaN, or a buffer from which `final` computed the image does.
    Nan,

    /// An `#error` directive is active. Iris only logs it, and compiles the rest of the stage. A sweep treats it as
    /// marking a combination of options that the pack does not support.
    ErrorDirective,
    /// A key in `shaders.properties` has a value that cannot be parsed, and is ignored. For a shadebox-specific key,
    /// this is an error.
    BadValue,
    /// A const or comment directive has the wrong type or a value that is not a literal, and is ignored.
    BadDirective,
    /// A custom uniform has a syntax error, a type error or an unknown identifier. It is ignored, and shaders read 0.
    BadExpression,
    /// A custom texture's file is missing, or it names a game texture that no resource pack provides.
    MissingTexture,
    /// A `%tag` in `block.properties` matches no block: neither Minecraft 1.21.1 nor a jar passed to `--resources`
    /// defines it, or it is in a `layer` key, where Iris accepts no tags.
    UnresolvedTag,
    /// A properties file, `scene.toml` or `shadebox.toml` is not read, because its name has the wrong case.
    FileCase,

    /// The driver compiled a stage with a warning. The message is from the driver's compile log.
    DriverWarning,
    /// A program uses a uniform, sampler or image that neither the loader nor the pack's properties set. Declarations
    /// with an initializer or an explicit binding are exempt, as are the uniforms of Distant Horizons, Voxy, Vivecraft,
    /// Physics Mod and Colorwheel.
    UnsetUniform,
    /// A uniform's declared type differs from the type of the value that is assigned to it (`int` and `bool` are
    /// interchangeable), or a sampler or image type does not match its texture's target or format.
    UniformType,
    /// A program uses a uniform that is set only by the loader that `--loader` did not select. shadebox sets it
    /// regardless.
    OtherLoader,
    /// A fragment stage writes an output that has no entry in its list of draw buffers.
    OutputWithoutBuffer,
    /// A fragment stage lists a draw buffer but never writes the corresponding output. shadebox leaves the render
    /// target unchanged.
    BufferWithoutOutput,
    /// A color buffer or image is sampled, but no program in any checked dimension writes it.
    UnwrittenBuffer,
    /// A pack-wide directive has two different values in one dimension, `DRAWBUFFERS` and `RENDERTARGETS` conflict in
    /// one stage, or a list names a buffer twice.
    ConflictingDirective,
    /// A screen, a profile or `program.<name>.enabled` names an option that does not exist, or a screen links to a
    /// screen that does not exist.
    UnknownOption,
    /// An option is declared with different defaults, so the loaders ignore it. A boolean option that is in none of the
    /// pack's screens and profiles is exempt.
    OptionDefaults,
    /// No loader reads this key of `shaders.properties`, or the key refers to an invalid program name.
    UnknownKey,
    /// A stage file belongs to no program, so no loader reads it: its name is misspelled, or it has no matching
    /// fragment stage.
    UnusedFile,
    /// A function that nothing names has an error. Iris removes the function, so the pack loads until something calls it.
    UnusedFunctionError,
    /// A function that returns a value can reach its end without a `return`.
    MissingReturn,
    /// A stage reads a varying that the stage before it does not declare, or never writes.
    UnwrittenVarying,
    /// A stage needs more samplers, images, storage blocks, uniforms, inputs, shared memory, invocations or output
    /// vertices than OpenGL guarantees.
    MinimumLimit,
    /// The pack tests `MC_OS_MAC`, and under that macro still uses something that macOS's OpenGL 4.1 lacks.
    MacosUnsupported,
    /// A preprocessor directive has a name that the loaders do not know, so they drop its line.
    UnknownDirective,
    /// An `#if` has no `#endif`, an `#else`, `#elif` or `#endif` has no `#if`, or a branch follows an `#else`.
    UnbalancedConditional,
    /// A key or an entry of `block.properties`, `item.properties` or `entity.properties` is malformed.
    BadIdEntry,
    /// An id map names a block, state, tag, item or entity that no version of the game has.
    UnknownId,

    /// A stage has no `#version` directive, or an invalid one. Iris rejects it; shadebox assumes version 110, and every
    /// command warns of a missing one.
    MissingVersion,
    /// A source file has a byte-order mark, is not UTF-8, or has a no-break space in its code. shadebox normalizes the
    /// text.
    Encoding,
    /// An `#include` in a comment or an inactive branch names a missing file or forms a cycle; or an `#include` has
    /// text after its path, a space after its `#`, or a path that leaves `shaders` and re-enters it. Iris expands
    /// includes before any other preprocessing.
    IrisInclude,
    /// A loader-provided identifier, such as `projectionMatrix` or `mc_Entity`, is used without a declaration where
    /// Iris does not declare it.
    UndeclaredName,
    /// Code that `main` cannot reach has an error. shadebox eliminates all such code, Iris only the functions that
    /// nothing names, after it has parsed them, and OptiFine none.
    UnreachableError,
    /// A compatibility-profile identifier is used where Iris passes it unchanged to a core context: `gl_Vertex` in a
    /// core full-screen pass, `gl_TexCoord` as a varying, `texture2DOffset`, `gl_FragData[i]`, or a geometry stage
    /// written for `GL_ARB_geometry_shader4`. It is a warning where the stage still loads.
    LegacyName,
    /// The name of a variable or function is a keyword in the stage's GLSL version, or has a prefix that Iris reserves.
    ReservedName,
    /// A built-in function is newer than the stage's `#version`, and its extension is not enabled. Iris raises the
    /// version only to 330, and shadebox to 450.
    NewerFunction,
    /// Any other construct is newer than the stage's `#version`, such as an implicit conversion from `int` to `uint`
    /// before 400, or an initializer list before 420. Some drivers accept it.
    NewerFeature,
    /// A vertex stage of the compatibility profile reads an attribute, such as `vaPosition`, that Iris sets only in the
    /// core profile. This is a warning.
    UnsetAttribute,
    /// The initializer of a global `const`, or the offset argument of `textureOffset` or a related function, is not a
    /// constant expression.
    NotConstant,
    /// A variable is definitely read before it is written. shadebox initializes variables to zero. This is a warning.
    Uninitialized,
    /// A varying differs between two linked stages in a way that Iris does not repair: in its location, in being a
    /// struct, in its interpolation before GLSL 440, or as an array that the earlier stage lacks.
    VaryingMismatch,
    /// A fragment stage has several outputs, and not all have a location. shadebox assigns locations in declaration
    /// order. This is a warning.
    OutputLocation,
    /// A list of draw buffers contains spaces or `N`.
    DrawBufferSyntax,
    /// A shadow map is declared as `sampler2DShadow` without `shadowHardwareFiltering`. shadebox enables depth
    /// comparison based on the sampler's type. This is a warning.
    ShadowSampler,
    /// Iris cannot parse a value of `blend.*`, `image.*`, a raw texture or `iris.features.required`. This is a warning
    /// if Iris only ignores the value: it is continued across a `#` line, has an uppercase letter in `true` or `false`,
    /// has a tab in any other list, or assigns a float to an `int` entry.
    KeySyntax,
    /// `workGroups` exceeds 65,535 along an axis. shadebox splits the dispatch. This is a warning.
    LargeDispatch,
    /// A compute shader requires more shared memory than this driver supports. shadebox moves the shared variables to a
    /// storage buffer. This is a warning.
    SharedMemory,
}

/// The section of `docs/lints.md` that lists a [`Code`]. A diagnostic's severity is independent of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CodeCategory {
    Error,
    /// Reported by any command.
    Warning,
    /// Reported only by `check`.
    Lint,
    /// The construct works in shadebox, but not in Iris.
    Portability,
}

#[doc(hidden)]
impl Code {
    pub fn error(self, message: impl Into<String>) -> Diagnostic {
        self.to_diagnostic(Severity::Error, message)
    }

    pub fn warning(self, message: impl Into<String>) -> Diagnostic {
        self.to_diagnostic(Severity::Warning, message)
    }

    pub fn to_diagnostic(self, severity: Severity, message: impl Into<String>) -> Diagnostic {
        Diagnostic { code: Some(self), severity, ..Diagnostic::error(message) }
    }

    /// Returns whether the code reports a construct that works in shadebox, but not in Iris.
    pub fn is_portability_lint(self) -> bool {
        self.get_category() == CodeCategory::Portability
    }

    pub fn get_category(self) -> CodeCategory {
        match self {
            Self::Compile
            | Self::Link
            | Self::Include
            | Self::UnreadableFile
            | Self::Limit
            | Self::ProfileInclude
            | Self::UnknownFeature
            | Self::UnlistedFeature
            | Self::Unsupported
            | Self::UniformCycle
            | Self::NoSuchBuffer
            | Self::BufferSizes
            | Self::NoSuchProgram
            | Self::GlError
            | Self::LongLoop
            | Self::DriverCrash
            | Self::DriverHang
            | Self::BadShot
            | Self::NoReference
            | Self::PictureDiffers
            | Self::Nan => CodeCategory::Error,
            Self::ErrorDirective
            | Self::BadValue
            | Self::BadDirective
            | Self::BadExpression
            | Self::MissingTexture
            | Self::UnresolvedTag
            | Self::FileCase => CodeCategory::Warning,
            Self::DriverWarning
            | Self::UnsetUniform
            | Self::UniformType
            | Self::OtherLoader
            | Self::OutputWithoutBuffer
            | Self::BufferWithoutOutput
            | Self::UnwrittenBuffer
            | Self::ConflictingDirective
            | Self::UnknownOption
            | Self::OptionDefaults
            | Self::UnknownKey
            | Self::UnusedFile
            | Self::UnusedFunctionError
            | Self::MissingReturn
            | Self::UnwrittenVarying
            | Self::MinimumLimit
            | Self::MacosUnsupported
            | Self::UnknownDirective
            | Self::UnbalancedConditional
            | Self::BadIdEntry
            | Self::UnknownId => CodeCategory::Lint,
            Self::MissingVersion
            | Self::Encoding
            | Self::IrisInclude
            | Self::UndeclaredName
            | Self::UnreachableError
            | Self::LegacyName
            | Self::ReservedName
            | Self::NewerFunction
            | Self::NewerFeature
            | Self::UnsetAttribute
            | Self::NotConstant
            | Self::Uninitialized
            | Self::VaryingMismatch
            | Self::OutputLocation
            | Self::DrawBufferSyntax
            | Self::ShadowSampler
            | Self::KeySyntax
            | Self::LargeDispatch
            | Self::SharedMemory => CodeCategory::Portability,
        }
    }

    /// Returns the variant's doc comment as one line of Markdown.
    pub fn get_description(self) -> String {
        self.get_documentation().unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

impl std::str::FromStr for Code {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::VARIANTS.iter().copied().find(|code| code.to_string() == name).ok_or_else(|| {
            let nearest = super::find_nearest(name, Self::VARIANTS.iter().map(Self::to_string));
            let hint = nearest.map(|nearest| format!("; did you mean `{nearest}`?")).unwrap_or_default();
            format!("unknown diagnostic code `{name}`{hint}")
        })
    }
}

impl TryFrom<String> for Code {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse()
    }
}
