//! Formats one pass as a title and a list of fields.
//!
//! Structs are destructured without `..`, so that a new field must be added here. No text comes from a Rust identifier.

use itertools::Itertools;
use shadebox::gpu_types::{AlphaTest, MipmapFilter, PipelineState, Sampler, StencilState};
use shadebox::minecraft::{MaterialMap, TextureId};
use shadebox::plan::{
    Binding, BoundProgram, ClearColor, ColorAttachment, DispatchSize, Pass, PassKind, Pipeline, Plan, TextureKey, View,
    Viewport,
};

/// Names and values, in a fixed order.
pub type Fields = Vec<(&'static str, String)>;

pub struct PassText {
    /// The kind of pass, such as `compute` or `camera geometry`.
    pub kind: String,
    /// The geometry class, or else the pass's name.
    pub subject: String,
    pub fields: Fields,
}

/// Returns one text for `pass`, or one for each of its pipelines if it draws objects.
pub fn describe_pass(plan: &Plan, pass: &Pass) -> Vec<PassText> {
    let Pass { name, kind: pass_kind, flips: _ } = pass;
    let (kind, fields) = match pass_kind {
        PassKind::Clear(clears) => ("clear", vec![("colors", clears.iter().map(format_clear).join(", "))]),
        PassKind::Copy { from, to } => ("copy", vec![("textures", format!("{from} -> {to}"))]),
        PassKind::Mipmaps(key) => ("mipmaps", vec![("texture", key.to_string())]),
        PassKind::ReadCenterDepth => ("read center depth", Vec::new()),
        PassKind::Compute(bound_program, dispatch_size) => (
            "compute",
            [describe_bound_program(plan, bound_program), vec![("groups", format_dispatch_size(dispatch_size))]]
                .concat(),
        ),
        PassKind::FullScreen(pipeline, Viewport { scale, offset }) => {
            let viewport = ("viewport", format!("{scale} at {}, {}", offset.x, offset.y));
            ("full-screen", [describe_pipeline(plan, pipeline), vec![viewport]].concat())
        }
        PassKind::Geometry(pipeline, class, view) => {
            let (view_name, mut fields) = describe_view(*view);
            fields.push(("name", name.clone()));
            fields.extend(describe_pipeline(plan, pipeline));
            return vec![PassText { kind: format!("{view_name} geometry"), subject: class.to_string(), fields }];
        }
        PassKind::Objects { pipelines, is_translucent, view } => {
            let (view_name, view_fields) = describe_view(*view);
            let opacity = if *is_translucent { "translucent" } else { "opaque" };
            let describe_object_pipeline = |(program, pipeline): &(String, Pipeline)| PassText {
                kind: format!("{view_name} objects, {opacity}"),
                subject: format!("{name}/{program}"),
                fields: [view_fields.clone(), describe_pipeline(plan, pipeline)].concat(),
            };
            return pipelines.iter().map(describe_object_pipeline).collect();
        }
    };
    vec![PassText { kind: kind.to_owned(), subject: name.clone(), fields }]
}

fn describe_view(view: View) -> (&'static str, Fields) {
    match view {
        View::Camera => ("camera", Vec::new()),
        View::Shadow { range, safe_zone_radius: radius } => {
            ("shadow", vec![("culling", format!("range {range}, safe zone {radius}"))])
        }
    }
}

fn describe_bound_program(plan: &Plan, BoundProgram { program_index, bindings }: &BoundProgram) -> Fields {
    let bindings = bindings.iter().map(|(name, binding)| format!("{name} = {}", format_binding(binding)));
    vec![("program", plan.programs[*program_index].label.clone()), ("bindings", format_list(bindings))]
}

fn describe_pipeline(plan: &Plan, pipeline: &Pipeline) -> Fields {
    let Pipeline { bound_program, color_attachments, depth_attachment, size, state, render_stage, instance_count } =
        pipeline;
    let PipelineState {
        depth_test,
        depth_write,
        cull_back_faces: cull_back,
        polygon_offset,
        color_mask,
        stencil,
        alpha_test,
    } = *state;
    let AlphaTest { compare, reference } = alpha_test;
    let mut textures = Vec::new();
    let mut blends = Vec::new();
    for ColorAttachment { texture, blend } in color_attachments {
        textures.push(format_option(*texture));
        blends.push(format_option(blend.map(|factors| factors.iter().join(" "))));
    }
    if blends.iter().all_equal() {
        blends.truncate(1);
    }
    let mut fields = describe_bound_program(plan, bound_program);
    fields.extend([
        ("targets", format_list(textures)),
        ("blend", format_list(blends)),
        ("depth buffer", format_option(*depth_attachment)),
        ("size", size.to_string()),
        ("depth test", format_option(depth_test)),
        ("depth write", depth_write.to_string()),
        ("cull back faces", cull_back.to_string()),
        ("polygon offset", polygon_offset.to_string()),
        ("color mask", color_mask.map(u8::from).iter().join("")),
        ("stencil", format_list(stencil.into_iter().flatten().map(format_stencil))),
        ("alpha test", format!("{compare} {reference}")),
        ("render stage", render_stage.to_string()),
        ("instances", instance_count.to_string()),
    ]);
    fields
}

fn format_stencil(StencilState { compare, reference, operations, read_mask, write_mask }: StencilState) -> String {
    let reference = reference.map_or("object".to_owned(), |reference| reference.to_string());
    format!("{compare} {reference} {} {read_mask} {write_mask}", operations.iter().join(" "))
}

fn format_binding(binding: &Binding) -> String {
    match binding {
        Binding::Texture(key, sampler) => format!("{key} {}", format_sampler(*sampler)),
        Binding::Image(key) => format!("image {}", format_option(*key)),
        Binding::Material(texture, map) => {
            let map = match map {
                MaterialMap::Albedo => "albedo",
                MaterialMap::Normals => "normals",
                MaterialMap::Specular => "specular",
            };
            match texture {
                None => map.to_owned(),
                Some(TextureId::White) => format!("{map} of white"),
                Some(TextureId::BlockAtlas) => format!("{map} of the block atlas"),
                Some(TextureId::Resource(id)) => format!("{map} of resource {id}"),
                Some(TextureId::Scene(path)) => format!("{map} of file {path}"),
            }
        }
        Binding::Lightmap => "lightmap".to_owned(),
        Binding::Unbound => "none".to_owned(),
    }
}

fn format_sampler(Sampler { linear, mipmap_filter: mipmaps, repeat, compare }: Sampler) -> String {
    let mipmap_filter = match mipmaps {
        MipmapFilter::Disabled => "",
        MipmapFilter::Nearest => " mipmap-nearest",
        MipmapFilter::Linear => " mipmap-linear",
    };
    let filter = if linear { "linear" } else { "nearest" };
    let wrap_mode = if repeat { " repeat" } else { "" };
    let comparison = if compare { " compare" } else { "" };
    format!("{filter}{mipmap_filter}{wrap_mode}{comparison}")
}

fn format_clear((key, color): &(TextureKey, ClearColor)) -> String {
    match color {
        ClearColor::Fixed(color) => format!("{key} {}", format_color(*color)),
        ClearColor::Fog => format!("{key} fog"),
    }
}

fn format_dispatch_size(dispatch_size: &DispatchSize) -> String {
    match dispatch_size {
        DispatchSize::Fixed(counts) => counts.to_array().iter().join("×"),
        DispatchSize::Relative(fraction, size) => format!("covering {}×{} of {size}", fraction.x, fraction.y),
        DispatchSize::Indirect { binding, offset } => format!("indirect from storage {binding} at {offset}"),
    }
}

pub fn format_color(color: [f32; 4]) -> String {
    format!("({})", color.iter().join(" "))
}

pub fn format_option(value: Option<impl ToString>) -> String {
    value.map_or("none".to_owned(), |value| value.to_string())
}

pub fn format_list(items: impl IntoIterator<Item: std::fmt::Display>) -> String {
    let text = items.into_iter().join(", ");
    if text.is_empty() { "none".to_owned() } else { text }
}
