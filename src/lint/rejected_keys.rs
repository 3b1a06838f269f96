//! Lints for the values in `shaders.properties` for which Iris rejects a pack. Iris only logs other invalid values.

use strum::VariantNames;

use crate::base::diagnostic::{Code, Diagnostic};
use crate::gpu_types::{BlendFactor, Channels, Component, Format, TextureTarget};
use crate::minecraft::RenderTarget;
use crate::pack::{Entry, Properties};

/// The reason that Iris rejects a value.
#[derive(Debug, thiserror::Error)]
enum IrisValueError {
    #[error("feature flags must be separated by spaces, not tabs")]
    TabSeparator,
    #[error("fields must be separated by exactly one space")]
    EmptyField,
    #[error("expected {expected}, found `{field}`")]
    InvalidField { expected: &'static str, field: String },
    #[error("expected 4 blend factors, found {0}")]
    MissingBlendFactors(usize),
    #[error("expected at least 7 fields, found {0}")]
    MissingImageFields(usize),
    #[error("a relative image needs 2 sizes")]
    MissingRelativeSizes,
}

/// Returns an error if Iris throws an exception for `entry`. `raw_properties` is the file before preprocessing.
pub fn check_entry(entry: Entry<'_>, raw_properties: &Properties) -> Option<Diagnostic> {
    // Our preprocessor normalizes whitespace. Iris splits at each space, so two spaces give an empty field.
    let value = match raw_properties.get(entry.key) {
        Some(raw_entry) if raw_entry.value.split_whitespace().eq(entry.value.split_whitespace()) => raw_entry.value,
        _ => entry.value,
    };
    let fields: Vec<_> = value.split(' ').collect();
    let result = match entry.key.split_once('.')? {
        ("blend", target) => check_blend(target, &fields),
        ("image", _) => check_image(&fields),
        ("texture" | "customTexture", _) => check_raw_texture(&fields),
        ("iris", "features.required") if raw_properties.get(entry.key)?.value.contains('\t') => {
            Err(IrisValueError::TabSeparator)
        }
        _ => Ok(()),
    };
    let cause = result.err()?;
    Some(
        Code::KeySyntax
            .error(format!("Iris rejects the pack because of `{}`: {cause}", entry.key))
            .with_location(entry.get_location()),
    )
}

fn check_blend(target: &str, fields: &[&str]) -> Result<(), IrisValueError> {
    if let Some(buffer) = target.split('.').nth(1) {
        let is_numbered = buffer.strip_prefix("colortex").is_some_and(|index| index.parse::<i32>().is_ok());
        check_field(buffer, "a colortex", is_numbered || matches!(buffer.parse(), Ok(RenderTarget::Color(_))))?;
    }
    if fields == ["off"] {
        return Ok(());
    }
    for field in fields {
        check_field(field, "an uppercase blend factor", BlendFactor::VARIANTS.contains(field))?;
    }
    if fields.len() < 4 { Err(IrisValueError::MissingBlendFactors(fields.len())) } else { Ok(()) }
}

fn check_image(fields: &[&str]) -> Result<(), IrisValueError> {
    let [_sampler, pixel_format, format, pixel_type, _clear, is_relative, sizes @ ..] = fields else {
        return Err(IrisValueError::MissingImageFields(fields.len()));
    };
    if !is_relative.eq_ignore_ascii_case("true") {
        if !(1..=3).contains(&sizes.len()) {
            // Iris skips this image without an exception.
            return Ok(());
        }
        return check_texture_layout(format, sizes, pixel_format, pixel_type);
    }
    for size in sizes.get(..2).ok_or(IrisValueError::MissingRelativeSizes)? {
        check_field(size, "a number", size.trim_end_matches(['f', 'F']).parse::<f32>().is_ok())?;
    }
    check_texture_layout(format, &[], pixel_format, pixel_type)
}

fn check_raw_texture(fields: &[&str]) -> Result<(), IrisValueError> {
    match fields {
        [_path, target, format, sizes @ .., pixel_format, pixel_type] if (1..=3).contains(&sizes.len()) => {
            check_field(target, "a texture type", target.parse::<TextureTarget>().is_ok())?;
            check_texture_layout(format, sizes, pixel_format, pixel_type)
        }
        _ => Ok(()),
    }
}

fn check_texture_layout(
    format: &str,
    sizes: &[&str],
    pixel_format: &str,
    pixel_type: &str,
) -> Result<(), IrisValueError> {
    check_field(pixel_format, "a pixel format", pixel_format.parse::<Channels>().is_ok())?;
    check_field(format, "a texture format", Format::parse(format).is_some())?;
    check_field(pixel_type, "a pixel type", pixel_type.parse::<Component>().is_ok())?;
    for size in sizes {
        check_field(size, "an integer", size.parse::<i32>().is_ok())?;
    }
    Ok(())
}

/// Returns an error that quotes `field` and `expected`, unless `is_valid`.
fn check_field(field: &str, expected: &'static str, is_valid: bool) -> Result<(), IrisValueError> {
    match field {
        _ if is_valid => Ok(()),
        "" => Err(IrisValueError::EmptyField),
        _ => Err(IrisValueError::InvalidField { expected, field: field.to_owned() }),
    }
}
