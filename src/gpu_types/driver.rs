//! The strings that identify an OpenGL driver.

/// A driver's identification strings and extensions. In the default, which represents no driver, they are empty.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct DriverInfo {
    pub vendor: String,
    pub renderer: String,
    pub version: String,
    pub glsl_version: String,
    pub extensions: Vec<String>,
}
