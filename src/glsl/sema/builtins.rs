//! The built-in variables and functions, from `shaders/builtins.glsl`. Its head describes the format.

use std::sync::{LazyLock, OnceLock};

use enumset::EnumSet;
use itertools::{Itertools, iproduct};
use rustc_hash::FxHashSet;
use strum::VariantArray;
use ustr::{Ustr, UstrMap};

use super::keywords;
use super::language::{Feature, Language, NO_VERSION};
use super::literals::parse_literal;
use super::overload::{Parameter, Signature};
use super::types::{ArraySize, Dimension, Member, Numeric, Opaque, Scalar, Type, TypeTable};
use crate::glsl::preprocess::lex_generated;
use crate::glsl::syntax::ast::{Ast, Declaration, Declarator, ItemKind, TypeSpecifierKind};
use crate::glsl::syntax::parse;
use crate::glsl::syntax::qualifiers::{Qualifier, QualifierSet};
use crate::gpu_types::Stage;

const SOURCE: &str = include_str!("../../../shaders/builtins.glsl");

/// Where the declarations after one `#pragma section` are available.
#[derive(Debug)]
pub struct Section {
    pub version: u32,
    /// Each adds the declarations to older versions.
    pub extensions: String,
    /// The first version whose core profile lacks them.
    pub removed_in: u32,
    /// Only a loader declares them.
    pub is_from_loader: bool,
    is_per_vertex: bool,
    stages: Vec<Stage>,
    scalars: Vec<Scalar>,
    dimensions: Vec<Dimension>,
}

/// Why a stage lacks a built-in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unavailable {
    Removed,
    NotProvided,
    TooNew,
    OtherStage,
}

#[derive(Debug)]
pub struct BuiltinVariable {
    pub section: &'static Section,
    pub qualifiers: QualifierSet,
    /// The value of a constant: GL's minimum, which most drivers exceed.
    pub minimum: Option<f64>,
    declared: Declared,
}

/// A name and its type, before any stage has a [`TypeTable`].
#[derive(Clone, Debug)]
struct Declared {
    name: Ustr,
    type_name: Ustr,
    /// Empty unless the type is a struct.
    members: Vec<Declared>,
    size: Option<ArraySize>,
}

pub struct Overload {
    pub section: &'static Section,
    /// What the types in its signature need.
    pub features: EnumSet<Feature>,
    pub signature: Signature,
}

/// A prototype whose types may be generic.
struct Prototype {
    section: &'static Section,
    /// The return type, then each parameter.
    types: Vec<(Ustr, QualifierSet)>,
}

#[derive(Default)]
struct Table {
    variables: UstrMap<Vec<BuiltinVariable>>,
    functions: UstrMap<(Vec<Prototype>, OnceLock<Vec<Overload>>)>,
    struct_uniforms: UstrMap<Ustr>,
    extensions: FxHashSet<&'static str>,
}

static SECTIONS: LazyLock<Vec<(Section, Ast)>> = LazyLock::new(|| {
    let parse_section = |text: &str| {
        let (header, declarations) = text.split_once('\n').unwrap_or_default();
        let ast = parse(lex_generated(declarations));
        assert_eq!(ast.errors, [], "in the section `{header}` of builtins.glsl");
        (Section::parse(header), ast)
    };
    SOURCE.split("\n#pragma section").skip(1).map(parse_section).collect()
});

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut table = Table::default();
    let features = EnumSet::<Feature>::all().iter().map(|feature| feature.get_row().2);
    table.extensions.extend(features.flat_map(str::split_whitespace));
    for (section, ast) in &*SECTIONS {
        table.extensions.extend(section.extensions.split_whitespace());
        for item in &ast.items {
            table.add_item(section, ast, &item.kind);
        }
    }
    table
});

/// Returns the variables named `name`, one for each section that declares it.
pub fn find_variables(name: Ustr) -> &'static [BuiltinVariable] {
    TABLE.variables.get(&name).map_or(&[], Vec::as_slice)
}

/// Returns the name of a built-in uniform whose type is the struct `type_name`, or an array of it.
pub fn find_variable_of_type(type_name: Ustr) -> Option<Ustr> {
    TABLE.struct_uniforms.get(&type_name).copied()
}

/// Returns every overload of the function `name`, in any version and stage.
pub fn find_overloads(name: Ustr) -> &'static [Overload] {
    let Some((prototypes, overloads)) = TABLE.functions.get(&name) else { return &[] };
    overloads.get_or_init(|| prototypes.iter().flat_map(Prototype::instantiate).collect())
}

/// Returns the names of the variables, or else of the functions, that `language` has.
pub fn list_names(language: &Language, lists_functions: bool) -> Vec<Ustr> {
    let variables = TABLE.variables.iter().flat_map(|(name, all)| all.iter().map(|it| (*name, it.section)));
    let functions = TABLE.functions.iter().flat_map(|(name, (all, _))| all.iter().map(|it| (*name, it.section)));
    let all: Vec<_> = if lists_functions { functions.collect() } else { variables.collect() };
    all.into_iter().filter(|(name, section)| section.check(*name, language).is_ok()).map(|(name, _)| name).collect()
}

/// Returns the extensions that the checker knows, without `GL_`.
pub fn iter_extensions() -> impl Iterator<Item = &'static str> {
    TABLE.extensions.iter().copied()
}

pub fn is_known_extension(name: &str) -> bool {
    TABLE.extensions.contains(name)
}

impl Section {
    fn parse(header: &str) -> Self {
        let get = |key: &str| header.split_whitespace().find_map(|word| word.strip_prefix(key)?.strip_prefix('='));
        let list = |key: &str| get(key).into_iter().flat_map(|values| values.split(','));
        let get_version = |key: &str| get(key).map(|version| version.parse().expect("a version is a number"));
        let extensions = list("extension").join(" ");
        let has_stage = |stage: &Stage| get("stage").is_none() || list("stage").contains(stage.get_file_extension());
        Self {
            version: get_version("since").unwrap_or(if extensions.is_empty() { 110 } else { NO_VERSION }),
            extensions,
            removed_in: get_version("removed").unwrap_or(NO_VERSION),
            is_from_loader: header.split_whitespace().contains("loader"),
            is_per_vertex: header.split_whitespace().contains("per-vertex"),
            stages: Stage::VARIANTS.iter().copied().filter(has_stage).collect(),
            scalars: list("scalar").map(|name| name.parse().expect("a scalar type is named")).collect(),
            dimensions: list("dimension").map(|name| name.parse().expect("a dimension is named")).collect(),
        }
    }

    /// Says why `language` lacks the declaration of `name` in this section, if it does.
    pub fn check(&self, name: Ustr, language: &Language) -> Result<(), Unavailable> {
        let is_removed = !language.is_compatibility && language.version >= self.removed_in;
        let result = if !self.stages.contains(&language.stage) {
            return Err(Unavailable::OtherStage);
        } else if self.is_from_loader {
            Err(Unavailable::NotProvided)
        } else if is_removed {
            Err(Unavailable::Removed)
        } else if !language.supports(self.version, &self.extensions) {
            Err(Unavailable::TooNew)
        } else {
            Ok(())
        };
        result.or_else(|cause| if language.rewrites.provided_names.contains(&name) { Ok(()) } else { Err(cause) })
    }
}

impl Table {
    fn add_item(&mut self, section: &'static Section, ast: &Ast, item: &ItemKind) {
        match item {
            ItemKind::Function(function) => {
                let parameters = function.parameters.iter().map(|parameter| {
                    let is_written = !parameter.qualifiers.set.is_disjoint(Qualifier::Out | Qualifier::InOut);
                    let direction = if is_written { QualifierSet::empty() } else { Qualifier::In.into() };
                    (ast.get_text(parameter.ty.span.start), parameter.qualifiers.set | direction)
                });
                let return_type = (ast.get_text(function.return_type.span.start), QualifierSet::empty());
                let prototype = Prototype { section, types: [return_type].into_iter().chain(parameters).collect() };
                self.functions.entry(ast.get_text(function.name)).or_default().0.push(prototype);
            }
            ItemKind::Declaration(declaration) => {
                for declarator in &declaration.declarators {
                    let has_value = declarator.initializer.is_some();
                    let minimum = parse_literal(&ast.get_text(declarator.span.end - 1)).ok().filter(|_| has_value);
                    let (declared, qualifiers) =
                        (Declared::new(ast, declaration, declarator), declaration.qualifiers.set);
                    if qualifiers.contains(Qualifier::Uniform) && !declared.members.is_empty() {
                        self.struct_uniforms.insert(declared.type_name, declared.name);
                    }
                    let variable =
                        BuiltinVariable { section, qualifiers, minimum: minimum.map(|it| it.value), declared };
                    self.variables.entry(variable.declared.name).or_default().push(variable);
                }
            }
            _ => unreachable!("builtins.glsl has only variables and prototypes"),
        }
    }
}

impl BuiltinVariable {
    /// Whether it is a member of the output block `gl_PerVertex`, which has no instance name.
    pub fn is_per_vertex_output(&self) -> bool {
        self.section.is_per_vertex
    }

    /// Adds its type to `types`.
    pub fn create_type(&self, types: &mut TypeTable) -> Type {
        self.declared.create_type(types)
    }
}

impl Declared {
    fn new(ast: &Ast, declaration: &Declaration, declarator: &Declarator) -> Self {
        let (mut type_name, mut members) = (declaration.ty.span.start, Vec::new());
        if let TypeSpecifierKind::Struct { name, members: declarations } = &declaration.ty.kind {
            type_name = name.unwrap_or(type_name);
            for member in declarations {
                members.extend(member.declarators.iter().map(|declarator| Self::new(ast, member, declarator)));
            }
        }
        let size = declarator.dimensions.sizes.first().map(|size| match size {
            None => ArraySize::Unsized,
            Some(size) => match parse_literal(&ast.get_text(ast[*size].span.start)) {
                Ok(literal) => ArraySize::Known(literal.value as u32),
                Err(_) => ArraySize::Unknown,
            },
        });
        Self { name: ast.get_text(declarator.name), type_name: ast.get_text(type_name), members, size }
    }

    fn create_type(&self, types: &mut TypeTable) -> Type {
        let element = keywords::find_type(self.type_name).map(|found| found.ty).unwrap_or_else(|| {
            if self.type_name != "gl_PerVertex"
                && let Some(ty) = types.find_struct(self.type_name)
            {
                return ty;
            }
            let create_member =
                |it: &Self| Member { name: it.name, ty: it.create_type(types), qualifiers: EnumSet::empty() };
            let members = self.members.iter().map(create_member).collect();
            types.add_struct(Some(self.type_name), members)
        });
        self.size.map_or(element, |size| types.intern_array(element, size))
    }
}

impl Prototype {
    /// Returns an overload for each distinct choice of its generic types.
    fn instantiate(&self) -> Vec<Overload> {
        let section = self.section;
        let scalars = if section.scalars.is_empty() { &[Scalar::Float] } else { &section.scalars[..] };
        let dimensions = if section.dimensions.is_empty() { &[Dimension::Two] } else { &section.dimensions[..] };
        let has_generic = |prefixes: &[&str]| {
            self.types.iter().any(|(name, _)| prefixes.iter().any(|prefix| name.starts_with(prefix)))
        };
        let sizes = if has_generic(&["gen", "vecT", "bvecT", "matT", "square"]) { 1..=4 } else { 1..=1 };
        let column_counts = if has_generic(&["matT"]) { 2..=4 } else { 2..=2 };
        let mut overloads = Vec::<Overload>::new();
        for (&scalar, &dimension, size, columns) in iproduct!(scalars, dimensions, sizes, column_counts) {
            let substitute = |&(name, qualifiers): &(Ustr, QualifierSet)| {
                let concrete = || keywords::find_type(name).map(|found| found.ty);
                let ty = concrete().or_else(|| substitute_generic(&name, scalar, dimension, size, columns))?;
                Some(Parameter { ty, qualifiers })
            };
            let Some(mut parameters) = self.types.iter().map(substitute).collect::<Option<Vec<_>>>() else { continue };
            let features = parameters.iter().flat_map(|parameter| keywords::get_features(parameter.ty)).collect();
            let signature = Signature { return_type: parameters.remove(0).ty, parameters };
            if overloads.iter().all(|other| other.signature != signature) {
                overloads.push(Overload { section, features, signature });
            }
        }
        overloads
    }
}

/// Returns the generic type `name` for one choice of its parameters, or `None` if that choice does not apply to it.
fn substitute_generic(name: &str, scalar: Scalar, dimension: Dimension, size: u8, columns: u8) -> Option<Type> {
    let (axis_count, has_layer) = dimension.get_axes();
    let is_cube = matches!(dimension, Dimension::Cube | Dimension::CubeArray);
    let layer_count = u8::from(has_layer);
    let create_matrix = |columns, rows| Type::Numeric(Numeric { scalar, columns, rows });
    Some(match name {
        "scalar" => Type::scalar(scalar),
        "gvec2" => Type::vector(scalar, 2),
        "gvec3" => Type::vector(scalar, 3),
        "gvec4" => Type::vector(scalar, 4),
        "genType" => Type::vector(scalar, size),
        "genBType" => Type::vector(Scalar::Bool, size),
        "genIType" => Type::vector(Scalar::Int, size),
        "genUType" => Type::vector(Scalar::Uint, size),
        "genFType" => Type::vector(Scalar::Float, size),
        "genDType" => Type::vector(Scalar::Double, size),
        "genF16Type" => Type::vector(Scalar::Float16, size),
        "genI16Type" => Type::vector(Scalar::Int16, size),
        "genU16Type" => Type::vector(Scalar::Uint16, size),
        "genI64Type" => Type::vector(Scalar::Int64, size),
        "genU64Type" => Type::vector(Scalar::Uint64, size),
        "vecType" | "bvecType" | "matType" | "matTransposed" | "rowType" | "squareType" if size == 1 => return None,
        "vecType" => Type::vector(scalar, size),
        "bvecType" => Type::vector(Scalar::Bool, size),
        "matType" => create_matrix(columns, size),
        "matTransposed" => create_matrix(size, columns),
        "rowType" => Type::vector(scalar, columns),
        "squareType" => create_matrix(size, size),
        "gsampler" => Type::Opaque(Opaque::Sampler { scalar, dimension, is_shadow: false }),
        "samplerShadow" => Type::Opaque(Opaque::Sampler { scalar: Scalar::Float, dimension, is_shadow: true }),
        "gimage" => Type::Opaque(Opaque::Image { scalar, dimension }),
        "coordinate" => Type::vector(Scalar::Float, axis_count + layer_count),
        "shadowCoordinate" => Type::vector(Scalar::Float, (axis_count + layer_count + 1).max(3)),
        "projectedCoordinate" => Type::vector(Scalar::Float, axis_count + 1),
        "texelCoordinate" => Type::vector(Scalar::Int, (axis_count + layer_count).min(3)),
        "gradient" => Type::vector(Scalar::Float, axis_count),
        "offset" => Type::vector(Scalar::Int, axis_count),
        "extent" => Type::vector(Scalar::Int, axis_count + layer_count - u8::from(is_cube)),
        // An array of four offsets, which a signature cannot hold.
        "offsets" => Type::Error,
        _ => unreachable!("builtins.glsl has no type `{name}`"),
    })
}
