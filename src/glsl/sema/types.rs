//! GLSL's types. Those that a stage defines are indices in its [`TypeTable`].

use std::fmt;

use rustc_hash::FxHashMap;
use ustr::Ustr;

use super::language::Feature;
use crate::glsl::syntax::qualifiers::QualifierSet;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Type {
    /// The type of whatever is wrong or unknown. Nothing that involves it gets a finding.
    #[default]
    Error,
    Void,
    Numeric(Numeric),
    Opaque(Opaque),
    /// A struct or an interface block.
    Struct(u32),
    Array(u32),
}

/// A scalar, vector or matrix. Only a matrix has more than one column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Numeric {
    pub scalar: Scalar,
    pub columns: u8,
    pub rows: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::VariantArray, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Scalar {
    Bool,
    Int,
    Uint,
    Float,
    Double,
    Float16,
    Int8,
    Uint8,
    Int16,
    Uint16,
    Int64,
    Uint64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Opaque {
    Sampler { scalar: Scalar, dimension: Dimension, is_shadow: bool },
    Image { scalar: Scalar, dimension: Dimension },
    AtomicCounter,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::EnumString, strum::VariantArray)]
pub enum Dimension {
    #[strum(to_string = "1D")]
    One,
    #[strum(to_string = "2D")]
    Two,
    #[strum(to_string = "3D")]
    Three,
    Cube,
    #[strum(to_string = "2DRect")]
    Rectangle,
    #[strum(to_string = "1DArray")]
    OneArray,
    #[strum(to_string = "2DArray")]
    TwoArray,
    CubeArray,
    Buffer,
    #[strum(to_string = "2DMS")]
    Multisample,
    #[strum(to_string = "2DMSArray")]
    MultisampleArray,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Array {
    pub element: Type,
    pub size: ArraySize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ArraySize {
    Known(u32),
    /// A constant that was not evaluated. It matches any size.
    Unknown,
    /// `[]`, until an initializer, a layout or another declaration gives a size.
    Unsized,
    /// The last member of a storage block.
    Runtime,
}

#[derive(Clone, Debug)]
pub struct Struct {
    pub name: Option<Ustr>,
    pub members: Vec<Member>,
    /// What its members contain, at any depth.
    contents: Contents,
    footprint: Footprint,
}

#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub name: Ustr,
    pub ty: Type,
    pub qualifiers: QualifierSet,
}

/// The kinds of value within a type.
#[derive(Clone, Copy, Debug, Default)]
pub struct Contents {
    pub has_error: bool,
    pub has_opaque: bool,
    pub has_bool: bool,
    /// Integers and doubles, which cannot be interpolated.
    pub needs_flat: bool,
}

/// The resources that a value takes. An array of unknown size counts as one element.
#[derive(Clone, Copy, Debug, Default)]
pub struct Footprint {
    /// In units of 32 bits, with no padding.
    pub component_count: u64,
    pub sampler_count: u64,
    pub image_count: u64,
}

#[derive(Clone, Debug, Default)]
pub struct TypeTable {
    structs: Vec<Struct>,
    arrays: Vec<Array>,
    array_indices: FxHashMap<Array, u32>,
}

impl Type {
    pub const BOOL: Self = Self::scalar(Scalar::Bool);
    pub const INT: Self = Self::scalar(Scalar::Int);

    pub const fn scalar(scalar: Scalar) -> Self {
        Self::vector(scalar, 1)
    }

    /// A scalar if `size` is 1.
    pub const fn vector(scalar: Scalar, size: u8) -> Self {
        Self::Numeric(Numeric { scalar, columns: 1, rows: size })
    }

    pub fn as_numeric(self) -> Option<Numeric> {
        if let Self::Numeric(numeric) = self { Some(numeric) } else { None }
    }

    pub fn is_error(self) -> bool {
        self == Self::Error
    }

    pub fn is_integer_scalar(self) -> bool {
        self.as_numeric().is_some_and(|numeric| numeric.is_scalar() && numeric.scalar.is_integer())
    }
}

impl Numeric {
    pub fn is_scalar(self) -> bool {
        self.rows == 1
    }

    pub fn is_matrix(self) -> bool {
        self.columns > 1
    }

    pub fn has_same_shape(self, other: Self) -> bool {
        (self.columns, self.rows) == (other.columns, other.rows)
    }

    /// Whether both are scalars, both vectors or both matrices.
    pub fn has_same_rank(self, other: Self) -> bool {
        (self.is_scalar(), self.is_matrix()) == (other.is_scalar(), other.is_matrix())
    }

    pub fn count_components(self) -> u32 {
        u32::from(self.columns * self.rows)
    }
}

impl Scalar {
    pub fn is_float(self) -> bool {
        matches!(self, Self::Float | Self::Double | Self::Float16)
    }

    pub fn is_integer(self) -> bool {
        !self.is_float() && self != Self::Bool
    }

    pub fn is_unsigned(self) -> bool {
        matches!(self, Self::Uint | Self::Uint8 | Self::Uint16 | Self::Uint64)
    }

    pub fn get_bit_count(self) -> u8 {
        match self {
            Self::Int8 | Self::Uint8 => 8,
            Self::Int16 | Self::Uint16 | Self::Float16 => 16,
            Self::Bool | Self::Int | Self::Uint | Self::Float => 32,
            Self::Int64 | Self::Uint64 | Self::Double => 64,
        }
    }

    /// Returns the name of the scalar type, and the prefix of its vectors and matrices.
    pub fn get_names(self) -> (&'static str, &'static str) {
        match self {
            Self::Bool => ("bool", "b"),
            Self::Int => ("int", "i"),
            Self::Uint => ("uint", "u"),
            Self::Float => ("float", ""),
            Self::Double => ("double", "d"),
            Self::Float16 => ("float16_t", "f16"),
            Self::Int8 => ("int8_t", "i8"),
            Self::Uint8 => ("uint8_t", "u8"),
            Self::Int16 => ("int16_t", "i16"),
            Self::Uint16 => ("uint16_t", "u16"),
            Self::Int64 => ("int64_t", "i64"),
            Self::Uint64 => ("uint64_t", "u64"),
        }
    }

    pub fn get_feature(self) -> Option<Feature> {
        match self {
            Self::Bool | Self::Int | Self::Float => None,
            Self::Uint => Some(Feature::Integers),
            Self::Double => Some(Feature::Double),
            Self::Float16 => Some(Feature::Float16),
            Self::Int8 | Self::Uint8 => Some(Feature::Int8),
            Self::Int16 | Self::Uint16 => Some(Feature::Int16),
            Self::Int64 | Self::Uint64 => Some(Feature::Int64),
        }
    }
}

impl Dimension {
    /// Returns the number of spatial axes, and whether there is also a layer.
    pub fn get_axes(self) -> (u8, bool) {
        match self {
            Self::One | Self::Buffer => (1, false),
            Self::Two | Self::Rectangle | Self::Multisample => (2, false),
            Self::Three | Self::Cube => (3, false),
            Self::OneArray => (1, true),
            Self::TwoArray | Self::MultisampleArray => (2, true),
            Self::CubeArray => (3, true),
        }
    }
}

impl Footprint {
    fn add_scaled(self, other: Self, factor: u64) -> Self {
        let add = |own: u64, more: u64| own.saturating_add(more.saturating_mul(factor));
        Self {
            component_count: add(self.component_count, other.component_count),
            sampler_count: add(self.sampler_count, other.sampler_count),
            image_count: add(self.image_count, other.image_count),
        }
    }
}

impl TypeTable {
    pub fn add_struct(&mut self, name: Option<Ustr>, members: Vec<Member>) -> Type {
        let mut contents = Contents::default();
        for inner in members.iter().map(|member| self.get_contents(member.ty)) {
            contents.has_error |= inner.has_error;
            contents.has_opaque |= inner.has_opaque;
            contents.has_bool |= inner.has_bool;
            contents.needs_flat |= inner.needs_flat;
        }
        let footprints = members.iter().map(|member| self.get_footprint(member.ty));
        let footprint = footprints.fold(Footprint::default(), |sum, next| sum.add_scaled(next, 1));
        self.structs.push(Struct { name, members, contents, footprint });
        Type::Struct(self.structs.len() as u32 - 1)
    }

    pub fn intern_array(&mut self, element: Type, size: ArraySize) -> Type {
        if element.is_error() {
            return Type::Error;
        }
        let array = Array { element, size };
        Type::Array(*self.array_indices.entry(array).or_insert_with(|| {
            self.arrays.push(array);
            self.arrays.len() as u32 - 1
        }))
    }

    pub fn get_struct(&self, ty: Type) -> Option<&Struct> {
        if let Type::Struct(index) = ty { Some(&self.structs[index as usize]) } else { None }
    }

    pub fn find_struct(&self, name: Ustr) -> Option<Type> {
        Some(Type::Struct(self.structs.iter().position(|definition| definition.name == Some(name))? as u32))
    }

    pub fn get_array(&self, ty: Type) -> Option<Array> {
        if let Type::Array(index) = ty { Some(self.arrays[index as usize]) } else { None }
    }

    /// Returns the dimensions of `ty`, outermost first.
    pub fn iter_dimensions(&self, ty: Type) -> impl Iterator<Item = Array> {
        std::iter::successors(self.get_array(ty), |array| self.get_array(array.element))
    }

    /// Returns `ty` without any of its dimensions.
    pub fn get_innermost(&self, ty: Type) -> Type {
        self.iter_dimensions(ty).last().map_or(ty, |array| array.element)
    }

    pub fn is_unsized(&self, ty: Type) -> bool {
        self.iter_dimensions(ty).any(|array| array.size == ArraySize::Unsized)
    }

    pub fn get_contents(&self, ty: Type) -> Contents {
        match self.get_innermost(ty) {
            Type::Numeric(Numeric { scalar, .. }) => Contents {
                has_bool: scalar == Scalar::Bool,
                needs_flat: scalar.is_integer() || scalar == Scalar::Double,
                ..Contents::default()
            },
            Type::Struct(index) => self.structs[index as usize].contents,
            Type::Opaque(_) => Contents { has_opaque: true, ..Contents::default() },
            other => Contents { has_error: other.is_error(), ..Contents::default() },
        }
    }

    pub fn get_footprint(&self, ty: Type) -> Footprint {
        let none = Footprint::default();
        let element = match self.get_innermost(ty) {
            Type::Numeric(numeric) => {
                let component_count =
                    (numeric.count_components() * u32::from(numeric.scalar.get_bit_count())).div_ceil(32);
                Footprint { component_count: component_count.into(), ..none }
            }
            Type::Opaque(Opaque::Sampler { .. }) => Footprint { sampler_count: 1, ..none },
            Type::Opaque(Opaque::Image { .. }) => Footprint { image_count: 1, ..none },
            Type::Struct(index) => self.structs[index as usize].footprint,
            _ => none,
        };
        let lengths = self
            .iter_dimensions(ty)
            .map(|array| if let ArraySize::Known(length) = array.size { length.into() } else { 1 });
        none.add_scaled(element, lengths.fold(1, u64::saturating_mul))
    }

    /// Whether two types are equal, or may be because of an error or an unknown size.
    pub fn are_same(&self, mut left: Type, mut right: Type) -> bool {
        while left != right
            && let (Some(a), Some(b)) = (self.get_array(left), self.get_array(right))
            && (a.size == b.size || a.size == ArraySize::Unknown || b.size == ArraySize::Unknown)
        {
            (left, right) = (a.element, b.element);
        }
        left == right || left.is_error() || right.is_error()
    }

    /// Returns `ty` as GLSL writes it.
    pub fn format(&self, ty: Type) -> String {
        let mut text = match self.get_innermost(ty) {
            Type::Numeric(numeric) => numeric.to_string(),
            Type::Opaque(opaque) => opaque.to_string(),
            Type::Struct(index) => self.structs[index as usize].name.map_or("struct", |name| name.as_str()).to_owned(),
            Type::Void => "void".to_owned(),
            Type::Error | Type::Array(_) => "?".to_owned(),
        };
        for array in self.iter_dimensions(ty) {
            text += &if let ArraySize::Known(size) = array.size { format!("[{size}]") } else { "[]".to_owned() };
        }
        text
    }
}

impl fmt::Display for Numeric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, prefix) = self.scalar.get_names();
        match (self.columns, self.rows) {
            (1, 1) => f.write_str(name),
            (1, rows) => write!(f, "{prefix}vec{rows}"),
            (columns, rows) if columns == rows => write!(f, "{prefix}mat{rows}"),
            (columns, rows) => write!(f, "{prefix}mat{columns}x{rows}"),
        }
    }
}

impl fmt::Display for Opaque {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Sampler { scalar, dimension, is_shadow } => {
                write!(f, "{}sampler{dimension}{}", scalar.get_names().1, if is_shadow { "Shadow" } else { "" })
            }
            Self::Image { scalar, dimension } => write!(f, "{}image{dimension}", scalar.get_names().1),
            Self::AtomicCounter => f.write_str("atomic_uint"),
        }
    }
}
