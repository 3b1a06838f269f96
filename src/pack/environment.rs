//! The macros that describe the runtime environment to a pack: the standard macros and the feature flags.

use strum::VariantArray;

use crate::glsl::Macro;
use crate::gpu_types::DriverInfo;
use crate::minecraft::{COLOR_BUFFER_COUNT, Feature, HAND_DEPTH, Loader, RenderStage, biome};

/// The Minecraft and Iris versions whose behavior shadebox reproduces.
const MC_VERSION: &str = "12101";
const IRIS_VERSION: &str = "10800";
/// The OpenGL and GLSL version that shadebox requires, which is reported when there is no driver.
const MIN_GL_VERSION: u32 = 450;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Environment {
    pub loader: Loader,
    pub driver: DriverInfo,
    /// The texture format that the resource packs declare, such as `lab-pbr/1.3`.
    pub texture_format: Option<String>,
}

/// Extensions that packs test for and that every OpenGL 4.5 driver exposes in the game.
#[rustfmt::skip]
const GUARANTEED_EXTENSIONS: &[&str] = &[
    "GL_ARB_shader_texture_lod", "GL_ARB_gpu_shader5", "GL_ARB_texture_gather", "GL_ARB_texture_query_levels",
    "GL_ARB_shader_image_load_store", "GL_ARB_shader_storage_buffer_object", "GL_ARB_compute_shader",
    "GL_ARB_shading_language_packing", "GL_ARB_shading_language_420pack", "GL_ARB_conservative_depth",
    "GL_ARB_explicit_attrib_location", "GL_ARB_shader_bit_encoding", "GL_ARB_derivative_control",
];

// These tables map a lowercase prefix of an identification string to a macro name suffix.
const OPERATING_SYSTEMS: &[(&str, &str)] = &[("linux", "LINUX"), ("windows", "WINDOWS"), ("macos", "MAC")];
#[rustfmt::skip]
const VENDORS: &[(&str, &str)] =
    &[("ati", "ATI"), ("intel", "INTEL"), ("nvidia", "NVIDIA"), ("amd", "AMD"), ("mesa", "MESA"), ("x.org", "XORG")];
#[rustfmt::skip]
const RENDERERS: &[(&str, &str)] = &[
    ("amd", "RADEON"), ("ati", "RADEON"), ("radeon", "RADEON"), ("gallium", "GALLIUM"), ("intel", "INTEL"),
    ("geforce", "GEFORCE"), ("nvidia", "GEFORCE"), ("quadro", "QUADRO"), ("nvs", "QUADRO"), ("mesa", "MESA"),
    ("apple", "APPLE"),
];

/// The block categories of Distant Horizons, in order of id.
const DH_BLOCKS: &str = "UNKNOWN LEAVES STONE WOOD METAL DIRT LAVA DEEPSLATE SNOW SAND TERRACOTTA NETHER_STONE WATER \
    GRASS AIR ILLUMINATED";

impl Environment {
    /// Returns every standard macro except those of feature flags.
    pub fn build_macros(&self) -> Vec<Macro> {
        let mut macros = Vec::new();
        let mut define = |name: &str, body: &str| macros.push(Macro::new_object_like(name, body));
        let find_by_prefix = |table: &[(&str, &'static str)], text: &str| {
            table.iter().find(|(prefix, _)| text.to_lowercase().starts_with(prefix)).map_or("OTHER", |(_, name)| name)
        };
        define(&format!("MC_OS_{}", find_by_prefix(OPERATING_SYSTEMS, std::env::consts::OS)), "");
        define(&format!("MC_GL_VENDOR_{}", find_by_prefix(VENDORS, &self.driver.vendor)), "");
        define(&format!("MC_GL_RENDERER_{}", find_by_prefix(RENDERERS, &self.driver.renderer)), "");
        let driver_extensions = self.driver.extensions.iter().map(String::as_str);
        for extension in driver_extensions.chain(GUARANTEED_EXTENSIONS.iter().copied()) {
            define(&format!("MC_{extension}"), "");
        }
        for (name, body) in [
            ("MC_VERSION", MC_VERSION),
            ("MC_GL_VERSION", &parse_version(&self.driver.version).unwrap_or(MIN_GL_VERSION).to_string()),
            ("MC_GLSL_VERSION", &parse_version(&self.driver.glsl_version).unwrap_or(MIN_GL_VERSION).to_string()),
            ("MC_NORMAL_MAP", ""),
            ("MC_SPECULAR_MAP", ""),
            ("MC_RENDER_QUALITY", "1.0"),
            ("MC_SHADOW_QUALITY", "1.0"),
            ("MC_HAND_DEPTH", &HAND_DEPTH.to_string()),
        ] {
            define(name, body);
        }
        if let Some(format) = &self.texture_format
            && is_lab_pbr(format)
        {
            let suffix = format.to_uppercase().replace(|character: char| !character.is_ascii_alphanumeric(), "_");
            define("MC_TEXTURE_FORMAT_LAB_PBR", "");
            define(&format!("MC_TEXTURE_FORMAT_{suffix}"), "");
        }
        for &stage in RenderStage::VARIANTS {
            define(&format!("MC_RENDER_STAGE_{stage}"), &(stage as u8).to_string());
        }
        match self.loader {
            Loader::Optifine => define("MC_OLD_HAND_LIGHT", ""),
            Loader::Iris => {
                define("IS_IRIS", "");
                define("IRIS_VERSION", IRIS_VERSION);
                define("IRIS_TAG_SUPPORT", "2");
                define("IRIS_HAS_TRANSLUCENCY_SORTING", "");
                define("MC_MIPMAP_LEVEL", "4");
                define("MAX_COLOR_BUFFERS", &COLOR_BUFFER_COUNT.to_string());
                for (name, value) in biome::iter_constants() {
                    define(&name, &value.to_string());
                }
                for (id, name) in DH_BLOCKS.split(' ').enumerate() {
                    define(&format!("DH_BLOCK_{name}"), &id.to_string());
                }
            }
        }
        macros
    }

    /// Returns the macros for `features`. Only Iris defines them.
    pub fn build_feature_macros(&self, features: &[Feature]) -> impl Iterator<Item = Macro> {
        let features = if self.loader == Loader::Iris { features } else { &[] };
        features.iter().map(|feature| Macro::new_object_like(&format!("IRIS_FEATURE_{feature}"), ""))
    }
}

/// Returns whether `texture_format`, such as `lab-pbr/1.3`, names any version of LabPBR.
pub fn is_lab_pbr(texture_format: &str) -> bool {
    texture_format.split('/').next() == Some("lab-pbr")
}

/// Parses the first three digits of a driver's `version`: 460 for `4.6 (Core Profile)`, `4.6.0 NVIDIA` and `4.60`.
fn parse_version(version: &str) -> Option<u32> {
    let digits = version.split_whitespace().next()?.replace('.', "");
    format!("{digits:0<3.3}").parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pack::Properties;

    #[test]
    fn version_macros_match_the_driver_version() {
        for (version, glsl_version, expected) in [
            ("4.6 (Core Profile) Mesa 24.0.5", "4.60", "460"),
            ("4.6.0 NVIDIA 550.54", "4.60 NVIDIA", "460"),
            ("4.5.0 - Build 31.0.101", "4.50 - Build 31.0.101", "450"),
            ("", "", "450"),
        ] {
            let driver =
                DriverInfo { version: version.into(), glsl_version: glsl_version.into(), ..DriverInfo::default() };
            let macros = Environment { driver, ..Environment::default() }.build_macros();
            let source = "gl = MC_GL_VERSION\nglsl = MC_GLSL_VERSION";
            let properties = Properties::parse_preprocessed("test.properties", source, &macros, &mut Vec::new());
            assert_eq!(properties.iter().map(|entry| entry.value).collect::<Vec<_>>(), [expected; 2], "{version}");
        }
    }
}
