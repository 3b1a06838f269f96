//! Where a program meets the renderer: vertex attributes, fragment outputs, the alpha test and wide lines.

use std::collections::BTreeSet;

use super::add_prefix;
use super::rewriter::generate_tokens;
use super::unit::{Location, TranslationUnit, Variable};
use crate::glsl::sema::Storage;

/// A vertex input that the loaders supply by name.
pub struct Attribute {
    pub name: &'static str,
    /// The type that it has when a pack uses it undeclared. A pack may declare it as any scalar or vector.
    pub ty: &'static str,
    /// A `vec4` expression over the prelude.
    value: &'static str,
    pub doc: &'static str,
}

impl Attribute {
    const fn new(name: &'static str, ty: &'static str, value: &'static str, doc: &'static str) -> Self {
        Self { name, ty, value, doc }
    }
}

/// GL's value for an attribute that no buffer supplies.
const DEFAULT_VALUE: &str = "vec4(0, 0, 0, 1)";

#[rustfmt::skip]
pub const ATTRIBUTES: &[Attribute] = &[
    Attribute::new("vaPosition", "vec3", "sb_position", "Position; for terrain, add `chunkOffset`. `gl_Vertex` has it added."),
    Attribute::new("vaColor", "vec4", "sb_gl_Color", "Tint and ambient occlusion, times the draw's colour. Also `gl_Color`."),
    Attribute::new("vaUV0", "vec2", "sb_uv", "Texture coordinate. Also `gl_MultiTexCoord0`."),
    Attribute::new("vaUV1", "ivec2", "vec4(0, 10, 0, 1)", "The overlay texel of an unhurt entity; `entityColor` has the tint."),
    Attribute::new("vaUV2", "ivec2", "sb_light", "Block and sky light, 0 to 240; for terrain under Iris, 8 to 240. Also `gl_MultiTexCoord1` and `2`."),
    Attribute::new("vaNormal", "vec3", "sb_normal", "Normal, or a line's direction. Also `gl_Normal`."),
    Attribute::new("mc_Entity", "vec4", "sb_entity", "The id from `block.properties`, and 1 for a fluid. The id has 31 bits under Iris, exact up to 2²⁴, and 16 signed bits under OptiFine."),
    Attribute::new("mc_midTexCoord", "vec4", "sb_midUv", "The mean of the quad's texture coordinates. Also `gl_MultiTexCoord3`."),
    Attribute::new("at_tangent", "vec4", "sb_tangent", "Tangent, and the bitangent's sign."),
    Attribute::new("at_midBlock", "vec4", "sb_midBlock", "64 × (block centre − vertex), truncated, and the block's emission."),
    Attribute::new("at_velocity", "vec3", DEFAULT_VALUE, "Zero, since entities stand still."),
    Attribute::new("mc_chunkFade", "float", "vec4(1)", "1, since terrain never fades in."),
];

/// Turns each vertex input into a global that reads the renderer's attributes, whatever type the pack gave it. Inputs
/// with a location and a name of their own remain, for a scene's raw vertices.
pub fn connect_attributes(unit: &mut TranslationUnit) {
    let undeclared = ATTRIBUTES.iter().filter(|attribute| !unit.declares(attribute.name.into()));
    unit.prepend(&undeclared.map(|attribute| format!("in {} {};", attribute.ty, attribute.name)).collect::<String>());
    for input in unit.iter_variables_mut().filter(|variable| variable.storage == Storage::Input && !variable.is_array())
    {
        let value = match ATTRIBUTES.iter().find(|attribute| input.name.is(attribute.name)) {
            Some(attribute) => attribute.value,
            None if input.location != Location::None => continue,
            None => DEFAULT_VALUE,
        };
        if input.get_numeric_type().is_some_and(|numeric| !numeric.is_matrix()) {
            input.make_private();
            input.initializer = generate_tokens(&format!("= {}({value})", input.ty.text));
        }
    }
}

/// Returns a location for each fragment output, given its name and the location that it declares: `outColorN` gets N, and
/// any other the first that is free.
pub fn select_output_locations(outputs: &[(&str, Option<u32>)]) -> Vec<u32> {
    let get_fixed_location =
        |(name, location): &(&str, Option<u32>)| location.or_else(|| name.strip_prefix("outColor")?.parse().ok());
    let taken: BTreeSet<_> = outputs.iter().filter_map(get_fixed_location).collect();
    let mut free = (0..).filter(|location| !taken.contains(location));
    outputs.iter().filter_map(|output| get_fixed_location(output).or_else(|| free.next())).collect()
}

pub fn assign_output_locations(unit: &mut TranslationUnit) {
    let is_assignable =
        |variable: &&mut Variable| variable.is_own(Storage::Output) && variable.location != Location::Unknown;
    let outputs: Vec<_> = unit.iter_variables_mut().filter(is_assignable).collect();
    let describe = |output: &&mut Variable| {
        (output.name.text.as_str(), if let Location::Known(location) = output.location { Some(location) } else { None })
    };
    let locations = select_output_locations(&outputs.iter().map(describe).collect::<Vec<_>>());
    for (output, location) in outputs.into_iter().zip(locations).filter(|(output, _)| output.location == Location::None)
    {
        output.location = Location::Known(location);
        output.qualifier_tokens.splice(0..0, generate_tokens(&format!("layout(location = {location})")));
    }
}

/// Returns a bit for each location that the fragment stage can write.
pub fn get_output_mask(unit: &TranslationUnit) -> u32 {
    let referenced = unit.collect_referenced_names();
    let outputs = unit
        .iter_variables()
        .filter(|variable| variable.is_own(Storage::Output) && referenced.contains(&variable.name.text));
    let get_mask = |output: &Variable| match output.location {
        Location::Known(location) if !output.is_array() => 1u32.checked_shl(location).unwrap_or(0),
        _ => u32::MAX,
    };
    outputs.map(get_mask).fold(0, |all, mask| all | mask)
}

/// Ends `main` with the alpha test, if the stage writes `gl_FragData[0]` or `gl_FragColor`.
pub fn append_alpha_test(unit: &mut TranslationUnit) {
    for (name, output) in [("gl_FragData0", "sb_gl_FragData0"), ("gl_FragData", "sb_gl_FragData[0]")] {
        if unit.declares(add_prefix(name)) {
            unit.append_to_main(&format!("sb_testAlpha({output}.a);"));
        }
    }
}

/// Makes a vertex stage that is not written for lines draw them: while `lineWidth` is set, it also runs for a point further
/// along the line, and its vertex moves sideways.
pub fn widen_lines(unit: &mut TranslationUnit) {
    let shift = |sign: char| format!("sb_gl_Vertex.xyz {sign}= sb_gl_Normal; vaPosition.xyz {sign}= sb_gl_Normal;");
    let (forward, back) = (shift('+'), shift('-'));
    unit.wrap_main(|main| {
        format!(
            "if (sb_lineWidth == 0.0) {{ {main}(); return; }}
            {forward} {main}(); vec4 sb_nextPosition = gl_Position; {back} {main}();
            gl_Position = sb_widenLine(gl_Position, sb_nextPosition);"
        )
    });
}
