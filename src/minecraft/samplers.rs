//! The names of the samplers and images that the loaders bind: [`SAMPLERS`].

use std::fmt;
use std::str::FromStr;

use super::feature::Feature;
use super::render_target::{COLOR_BUFFER_COUNT, RenderTarget, SHADOW_COLOR_BUFFER_COUNT};
use super::texture::MaterialMap;

pub const NOISE_SAMPLER: &str = "noisetex";
const ALBEDO_SAMPLER: &str = "gtexture";
const SHADOW_SAMPLER: &str = "shadow";
const WATER_SHADOW_SAMPLER: &str = "watershadow";

/// The resource that a sampler or image name refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resource {
    /// A buffer, under a name that directives and keys accept too.
    Buffer(RenderTarget),
    /// A shadow map, under a name that only a sampler can have.
    ShadowAlias(u8),
    /// A shadow map, for a sampler that compares depths.
    HardwareShadow(u8),
    /// A map of the current material. Available only to geometry programs.
    MaterialMap(MaterialMap),
    /// Available only to geometry programs.
    Lightmap,
    Noise,
    DistantHorizonsDepth,
    /// A buffer as an image.
    Image(RenderTarget),
}

pub enum NamePattern {
    Exact(&'static str, Resource),
    /// A prefix followed by an index that is less than the count.
    Numbered(&'static str, u8, fn(u8) -> Resource),
}

/// Names that share one description in the reference.
pub struct SamplerRow {
    pub names: &'static [NamePattern],
    pub doc: &'static str,
}

/// If two rows have the same name, the first that applies to a program takes precedence.
#[rustfmt::skip]
pub static SAMPLERS: &[SamplerRow] = {
    use NamePattern::{Exact, Numbered};
    const ALBEDO: Resource = Resource::MaterialMap(MaterialMap::Albedo);
    const DH_DEPTH: Resource = Resource::DistantHorizonsDepth;
    const fn to_color_buffer(index: u8) -> Resource { Resource::Buffer(RenderTarget::Color(index)) }
    const fn to_depth_buffer(index: u8) -> Resource { Resource::Buffer(RenderTarget::Depth(index)) }
    const fn to_shadow_depth_buffer(index: u8) -> Resource { Resource::Buffer(RenderTarget::ShadowDepth(index)) }
    const fn to_shadow_color_buffer(index: u8) -> Resource { Resource::Buffer(RenderTarget::ShadowColor(index)) }
    &[
        SamplerRow {
            names: &[Exact(ALBEDO_SAMPLER, ALBEDO), Exact("texture", ALBEDO), Exact("tex", ALBEDO), Exact("gcolor", ALBEDO)],
            doc: "The geometry's texture, or white if it has none. A sampler with an unknown name reads this texture in a geometry pass, and `colortex0` in a full-screen pass.",
        },
        SamplerRow {
            names: &[Exact("normals", Resource::MaterialMap(MaterialMap::Normals)), Exact("specular", Resource::MaterialMap(MaterialMap::Specular))],
            doc: "The LabPBR maps of the geometry's texture. If the resource packs declare that format, `specular` reads the nearest texel of the nearest mip level.",
        },
        SamplerRow {
            names: &[Exact("lightmap", Resource::Lightmap)],
            doc: "The 16×16 light map, or white for unlit geometry.",
        },
        SamplerRow { names: &[Exact(NOISE_SAMPLER, Resource::Noise)], doc: "White noise." },
        SamplerRow {
            names: &[Numbered("colortex", COLOR_BUFFER_COUNT, to_color_buffer)],
            doc: "The colour buffers. Geometry programs cannot sample the first four.",
        },
        SamplerRow {
            names: &[Numbered("depthtex", 3, to_depth_buffer), Exact("gdepthtex", to_depth_buffer(0))],
            doc: "`depthtex0`, also named `gdepthtex`, is the current depth buffer. `depthtex1` is a copy without translucent geometry, and `depthtex2` a copy without translucent geometry and hands.",
        },
        SamplerRow {
            names: &[Numbered("shadowtex", 2, to_shadow_depth_buffer)],
            doc: "`shadowtex0` is the shadow map, and `shadowtex1` a copy without translucent terrain.",
        },
        SamplerRow {
            names: &[Exact(SHADOW_SAMPLER, Resource::ShadowAlias(0))],
            doc: "`shadowtex0`, or `shadowtex1` in a program that uses `watershadow`.",
        },
        SamplerRow { names: &[Exact(WATER_SHADOW_SAMPLER, Resource::ShadowAlias(0))], doc: "`shadowtex0`." },
        SamplerRow {
            names: &[Exact("shadowtex0HW", Resource::HardwareShadow(0)), Exact("shadowtex1HW", Resource::HardwareShadow(1))],
            doc: "`shadowtex0` and `shadowtex1`.",
        },
        SamplerRow {
            names: &[
                Numbered("shadowcolor", SHADOW_COLOR_BUFFER_COUNT, to_shadow_color_buffer),
                Numbered("shadowColor", SHADOW_COLOR_BUFFER_COUNT, to_shadow_color_buffer), Exact("shadowcolor", to_shadow_color_buffer(0)),
            ],
            doc: "The shadow pass's colour buffers.",
        },
        SamplerRow {
            names: &[
                Exact("gcolor", to_color_buffer(0)), Exact("gdepth", to_color_buffer(1)), Exact("gnormal", to_color_buffer(2)),
                Exact("composite", to_color_buffer(3)), Exact("gaux1", to_color_buffer(4)), Exact("gaux2", to_color_buffer(5)),
                Exact("gaux3", to_color_buffer(6)), Exact("gaux4", to_color_buffer(7)),
            ],
            doc: "Legacy names of `colortex0` to `colortex7`.",
        },
        SamplerRow {
            names: &[Exact("dhDepthTex", DH_DEPTH), Exact("dhDepthTex0", DH_DEPTH), Exact("dhDepthTex1", DH_DEPTH)],
            doc: "Under Iris they are unbound and read as black, as without Distant Horizons.",
        },
        SamplerRow {
            names: &[
                Numbered("colorimg", COLOR_BUFFER_COUNT, |index| Resource::Image(RenderTarget::Color(index))),
                Numbered("shadowcolorimg", SHADOW_COLOR_BUFFER_COUNT, |index| Resource::Image(RenderTarget::ShadowColor(index))),
                Exact("shadowcolorimg", Resource::Image(RenderTarget::ShadowColor(0))),
            ],
            doc: "The current texture (main or alt) of a colour buffer, as an image.",
        },
    ]
};

/// Returns the resource that the sampler `name` refers to. `is_geometry` is false for full-screen and compute programs.
pub fn find_sampler(name: &str, is_geometry: bool) -> Option<Resource> {
    iter_matches(name).find(|resource| match resource {
        Resource::MaterialMap(_) | Resource::Lightmap => is_geometry,
        Resource::Image(_) => false,
        _ => true,
    })
}

pub fn find_image(name: &str) -> Option<Resource> {
    iter_matches(name).find(|resource| matches!(resource, Resource::Image(_)))
}

/// Returns the name of the sampler on texture unit 0, which a sampler with an unknown name reads.
pub fn get_default_sampler(is_geometry: bool) -> &'static str {
    if is_geometry { ALBEDO_SAMPLER } else { "colortex0" }
}

/// Returns the name by which the sampler `name` is bound, in a program whose uniforms are `uniform_names`.
pub fn resolve_alias<'a>(name: &'a str, mut uniform_names: impl Iterator<Item = &'a str>) -> &'a str {
    if name == SHADOW_SAMPLER && uniform_names.any(|uniform_name| uniform_name == WATER_SHADOW_SAMPLER) {
        "shadowtex1"
    } else {
        name
    }
}

pub fn iter_patterns() -> impl Iterator<Item = &'static NamePattern> {
    SAMPLERS.iter().flat_map(|row| row.names)
}

fn iter_matches(name: &str) -> impl Iterator<Item = Resource> {
    iter_patterns().filter_map(move |pattern| pattern.parse_name(name))
}

impl Resource {
    /// Returns the feature flag without which Iris does not bind this resource.
    pub fn get_required_feature(self) -> Option<Feature> {
        match self {
            Self::Buffer(RenderTarget::ShadowColor(2..)) | Self::Image(RenderTarget::ShadowColor(2..)) => {
                Some(Feature::HigherShadowcolor)
            }
            Self::HardwareShadow(_) => Some(Feature::SeparateHardwareSamplers),
            _ => None,
        }
    }
}

impl NamePattern {
    fn parse_name(&self, name: &str) -> Option<Resource> {
        match *self {
            Self::Exact(expected, resource) if expected == name => Some(resource),
            Self::Exact(..) => None,
            Self::Numbered(prefix, count, create_resource) => {
                let digits = name.strip_prefix(prefix)?;
                let index = digits.parse().ok()?;
                if index < count && !digits.starts_with('+') { Some(create_resource(index)) } else { None }
            }
        }
    }
}

impl fmt::Display for NamePattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exact(name, _) => f.write_str(name),
            Self::Numbered(prefix, count, _) => write!(f, "{prefix}0 to {prefix}{}", count - 1),
        }
    }
}

impl FromStr for RenderTarget {
    type Err = ();

    fn from_str(name: &str) -> Result<Self, ()> {
        match find_sampler(name, false) {
            Some(Resource::Buffer(buffer)) => Ok(buffer),
            _ => Err(()),
        }
    }
}
