//! Renames the identifiers of older GLSL for 450 core. The prelude defines the new names.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use ustr::{Ustr, UstrMap};

use super::rewriter::Rewriter;
use super::unit::TranslationUnit;
use super::{add_prefix, prelude};
use crate::glsl::preprocess::TokenKind;
use crate::glsl::program::AnalyzedStage;
use crate::glsl::sema::literals::parse_literal;
use crate::glsl::syntax::ast::{ExpressionKind, TokenIndex, TokenSpan};
use crate::gpu_types::Stage;

/// Each function of 450 core, with the older functions that it replaces.
#[rustfmt::skip]
const REPLACED_FUNCTIONS: &[(&str, &str)] = &[
    ("texture", "texture1D texture2D texture3D textureCube texture2DRect texture2DArray"),
    ("textureLod", "texture1DLod texture2DLod texture3DLod textureCubeLod texture2DLodARB texture2DLodEXT"),
    ("textureProj", "texture1DProj texture2DProj texture3DProj"),
    ("textureProjLod", "texture2DProjLod texture3DProjLod"),
    ("textureGrad", "texture2DGrad texture3DGrad texture2DGradARB texture3DGradARB texture2DGradEXT"),
    ("textureOffset", "texture2DOffset texture3DOffset"),
    ("textureLodOffset", "texture2DLodOffset texture3DLodOffset"),
    ("texelFetch", "texelFetch1D texelFetch2D texelFetch3D texelFetch2DRect"),
    ("texelFetchOffset", "texelFetch2DOffset texelFetch3DOffset"),
    ("textureSize", "textureSize1D textureSize2D textureSize3D"),
];

/// The keywords of 450 that packs use as names.
const KEYWORDS: &str = "smooth flat noperspective filter common partition active superp input output half fixed external \
    interface template this class union cast sample patch precise subroutine coherent restrict readonly writeonly resource \
    buffer shared packed";

/// The built-in functions newer than 330, which a pack of that version or an older one may define itself.
const NEWER_FUNCTIONS: &str = "fma frexp ldexp bitCount findLSB findMSB bitfieldExtract bitfieldInsert bitfieldReverse \
    packUnorm2x16 packUnorm4x8 packSnorm4x8 unpackUnorm2x16 unpackUnorm4x8 unpackSnorm4x8 packSnorm2x16 packHalf2x16 \
    unpackSnorm2x16 unpackHalf2x16 textureGather textureGatherOffset textureQueryLod imageLoad imageStore textureQueryLevels \
    dFdxFine dFdyFine dFdxCoarse dFdyCoarse fwidthFine";

#[derive(Clone, Copy)]
enum Rule {
    /// An old function, with its replacement.
    Replaced(Ustr),
    /// A function that old calls become. A variable with its name would hide it.
    Replacement,
    Keyword,
    NewerFunction,
    /// A name of the compatibility profile, which the prelude declares with the translator's prefix.
    Compatibility,
    Attribute,
    Varying,
    FragmentColor,
    FragmentData,
}

static RULES: LazyLock<UstrMap<Rule>> = LazyLock::new(|| {
    let mut rules = UstrMap::default();
    let mut add = |names: &str, rule| rules.extend(names.split_whitespace().map(|name| (Ustr::from(name), rule)));
    for (replacement, old_names) in REPLACED_FUNCTIONS {
        add(replacement, Rule::Replacement);
        add(old_names, Rule::Replaced((*replacement).into()));
    }
    add(KEYWORDS, Rule::Keyword);
    add(NEWER_FUNCTIONS, Rule::NewerFunction);
    add("attribute", Rule::Attribute);
    add("varying", Rule::Varying);
    add("gl_FragColor", Rule::FragmentColor);
    add("gl_FragData", Rule::FragmentData);
    rules.extend(prelude::iter_compatibility_names().map(|name| (name, Rule::Compatibility)));
    rules
});

/// Returns the function of 450 core that replaces the old function `name`.
pub fn find_replacement(name: Ustr) -> Option<Ustr> {
    if let Rule::Replaced(replacement) = RULES.get(&name)? { Some(*replacement) } else { None }
}

pub fn rename_legacy_identifiers(stage: &AnalyzedStage, rewriter: &mut Rewriter<'_>) {
    let (ast, rules) = (&stage.ast, &*RULES);
    let version = stage.version.get_number().unwrap_or(110);
    let mut fragment_data_uses = Vec::new();
    let spans = stage.iter_reachable().flat_map(|global| global.get_spans(ast));
    for index in spans.flat_map(|span| span.start..span.end) {
        let token = ast.tokens[index as usize];
        let Some(rule) = rules.get(&token.text) else { continue };
        let is_callee = ast.is_followed_by_arguments(index);
        let is_own_function =
            stage.analysis.get_symbol_at(index).is_some_and(|symbol| stage.analysis[symbol].as_function().is_some());
        let new_name = match *rule {
            Rule::Attribute => "in".into(),
            Rule::Varying if ast.tokens.get(index as usize + 1).is_some_and(|next| next.is("in") || next.is("out")) => {
                rewriter.delete(index.into());
                continue;
            }
            Rule::Varying => if stage.get_stage() == Stage::Fragment { "in" } else { "out" }.into(),
            _ if token.kind == TokenKind::Keyword => continue,
            Rule::Replaced(replacement) if is_callee && !is_own_function => replacement,
            Rule::Replacement if !is_callee || is_own_function && version < 130 => add_prefix(&token.text),
            Rule::Keyword => add_prefix(&token.text),
            Rule::NewerFunction if is_own_function && version <= 330 => add_prefix(&token.text),
            Rule::Compatibility if !is_own_function => add_prefix(&token.text),
            Rule::FragmentColor => add_prefix("gl_FragData0"),
            Rule::FragmentData => {
                fragment_data_uses.push(index);
                add_prefix(&token.text)
            }
            _ => continue,
        };
        rewriter.rename(index, new_name);
    }

    // One output for each literal index leaves the other draw buffers unwritten, which an array would not.
    let literal_uses = fragment_data_uses.iter().map(|name| Some((*name, find_literal_subscript(stage, *name)?)));
    for (name, location) in literal_uses.collect::<Option<Vec<_>>>().unwrap_or_default() {
        rewriter.rename(name, add_prefix(&format!("gl_FragData{location}")));
        rewriter.delete(TokenSpan { start: name + 1, end: name + 4 });
    }
}

/// Returns the index in `name[literal]`, if the name at `name` has such a subscript.
pub fn find_literal_subscript(stage: &AnalyzedStage, name: TokenIndex) -> Option<u32> {
    let (ast, span) = (&stage.ast, TokenSpan { start: name, end: name + 4 });
    let subscript = ast.iter_expressions_in(span).find(|id| ast[*id].span == span)?;
    let ExpressionKind::Index(_, index) = ast[subscript].kind else { return None };
    Some(parse_literal(&ast.get_text(ast[index].span.start)).ok()?.value as u32)
}

/// Declares the outputs that stand for `gl_FragData` and `gl_FragColor`.
pub fn declare_fragment_outputs(unit: &mut TranslationUnit) {
    let stem = add_prefix("gl_FragData");
    let suffixes: BTreeSet<_> =
        unit.iter_references().filter_map(|name| name.text.as_str().strip_prefix(&*stem)).collect();
    let declare = |location: &str| match location {
        "" => format!("layout(location = 0) out vec4 {stem}[gl_MaxDrawBuffers];"),
        _ => format!("layout(location = {location}) out vec4 {stem}{location};"),
    };
    unit.prepend(&suffixes.into_iter().map(declare).collect::<String>());
}

/// Adds the layouts of a geometry stage that is written for `GL_ARB_geometry_shader4`, whose loader set them through GL.
pub fn declare_geometry_layout(stage: &AnalyzedStage, unit: &mut TranslationUnit) {
    if stage.analysis.layout.input_primitive.is_none() {
        let directive = stage.directives.constants.iter().rfind(|constant| constant.name == "maxVerticesOut");
        let max_vertices = directive.map_or("3", |constant| &constant.value);
        unit.prepend(&format!("layout(triangles) in; layout(triangle_strip, max_vertices = {max_vertices}) out;"));
    }
}
