//! The names of the programs that the loaders define, and their fallbacks.

use strum::VariantArray;

/// A program that draws geometry.
pub struct GeometryProgram {
    pub name: &'static str,
    /// The program that is used if this program is missing or disabled.
    pub fallback: Option<&'static str>,
    pub doc: &'static str,
}

impl GeometryProgram {
    /// Creates a table row. `fallback` is empty if the program has no fallback.
    const fn new(name: &'static str, fallback: &'static str, doc: &'static str) -> Self {
        Self { name, fallback: if fallback.is_empty() { None } else { Some(fallback) }, doc }
    }
}

/// The geometry programs, in the order in which Iris reads their directives.
#[rustfmt::skip]
pub const GEOMETRY_PROGRAMS: &[GeometryProgram] = &[
    GeometryProgram::new("shadow", "", "All geometry in the shadow pass."),
    GeometryProgram::new("shadow_solid", "shadow", "Solid terrain."),
    GeometryProgram::new("shadow_cutout", "shadow", "Cutout terrain."),
    GeometryProgram::new("shadow_water", "shadow", "Translucent terrain."),
    GeometryProgram::new("shadow_entities", "shadow", "Entities, the player and a scene's objects."),
    GeometryProgram::new("shadow_lightning", "shadow_entities", "Lightning."),
    GeometryProgram::new("shadow_block", "shadow", "Block entities."),
    GeometryProgram::new("gbuffers_basic", "", "Leashes and chunk borders."),
    GeometryProgram::new("gbuffers_line", "gbuffers_basic", "The selection outline."),
    GeometryProgram::new("gbuffers_textured", "gbuffers_basic", "Translucent particles, under OptiFine."),
    GeometryProgram::new("gbuffers_textured_lit", "gbuffers_textured", "Lit particles, under OptiFine."),
    GeometryProgram::new("gbuffers_skybasic", "gbuffers_basic", "The horizon, sky, sunset, stars and void."),
    GeometryProgram::new("gbuffers_skytextured", "gbuffers_textured", "The sun, the moon and the End's sky."),
    GeometryProgram::new("gbuffers_clouds", "gbuffers_textured", "Clouds."),
    GeometryProgram::new("gbuffers_terrain", "gbuffers_textured_lit", "Opaque terrain."),
    GeometryProgram::new("gbuffers_terrain_solid", "gbuffers_terrain", "Solid terrain, under Iris."),
    GeometryProgram::new("gbuffers_terrain_cutout", "gbuffers_terrain", "Cutout terrain, under Iris."),
    GeometryProgram::new("gbuffers_damagedblock", "gbuffers_terrain", "The cracks on a block that is being broken."),
    GeometryProgram::new("gbuffers_block", "gbuffers_terrain", "Block entities."),
    GeometryProgram::new("gbuffers_block_translucent", "gbuffers_block", "Translucent block entities, under Iris."),
    GeometryProgram::new("gbuffers_beaconbeam", "gbuffers_textured", "The beacon's beam."),
    GeometryProgram::new("gbuffers_item", "gbuffers_textured_lit", "Checked but never drawn, as in the game."),
    GeometryProgram::new("gbuffers_entities", "gbuffers_textured_lit", "Entities."),
    GeometryProgram::new("gbuffers_entities_translucent", "gbuffers_entities", "Translucent entities, under Iris."),
    GeometryProgram::new("gbuffers_lightning", "gbuffers_entities", "Lightning, under Iris."),
    GeometryProgram::new("gbuffers_particles", "gbuffers_textured_lit", "Particles, under Iris."),
    GeometryProgram::new("gbuffers_particles_translucent", "gbuffers_particles", "Translucent particles, under Iris."),
    GeometryProgram::new("gbuffers_entities_glowing", "gbuffers_entities", "Glowing entities, under OptiFine."),
    GeometryProgram::new("gbuffers_armor_glint", "gbuffers_textured", "The glint of enchantments."),
    GeometryProgram::new("gbuffers_spidereyes", "gbuffers_textured", "The emissive eyes of entities."),
    GeometryProgram::new("gbuffers_hand", "gbuffers_textured_lit", "The hands and held items."),
    GeometryProgram::new("gbuffers_weather", "gbuffers_textured_lit", "Rain and snow."),
    GeometryProgram::new("gbuffers_water", "gbuffers_terrain", "Translucent terrain."),
    GeometryProgram::new("gbuffers_hand_water", "gbuffers_hand", "Translucent held items."),
];

/// Returns `name`, followed by its fallbacks in order of precedence.
pub fn iter_fallback_chain(name: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(name), |name| GEOMETRY_PROGRAMS.iter().find(|program| program.name == *name)?.fallback)
}

/// A group of programs with a common name prefix. The variants are in the order in which Iris reads directives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::Display, strum::EnumString, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum ProgramGroup {
    Setup,
    Shadowcomp,
    Begin,
    Prepare,
    Shadow,
    Gbuffers,
    Final,
    Deferred,
    Composite,
}

impl ProgramGroup {
    pub fn draws_geometry(self) -> bool {
        matches!(self, Self::Shadow | Self::Gbuffers)
    }

    /// Returns the names of the group's passes, in execution order.
    pub fn list_pass_names(self) -> Vec<String> {
        match self {
            Self::Shadow | Self::Gbuffers => {
                let names = GEOMETRY_PROGRAMS.iter().map(|program| program.name.to_owned());
                names.filter(|name| name.starts_with(&self.to_string())).collect()
            }
            Self::Final => vec![self.to_string()],
            _ => std::iter::once(self.to_string()).chain((1..100).map(|number| format!("{self}{number}"))).collect(),
        }
    }
}
