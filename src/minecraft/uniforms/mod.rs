//! Declares each uniform that shadebox sets: [`FRAME_UNIFORMS`] per frame, and [`DRAW_UNIFORMS`] per draw.
//!
//! `scene` and `render` compute the values by matching on the ids, so a row without a value does not compile.

mod draw;
mod frame;

pub use self::draw::{DRAW_UNIFORMS, DrawUniformId};
pub use self::frame::{FRAME_UNIFORMS, FrameUniformId};
use super::loader::Loader;
use crate::gpu_types::Type;

/// One row of a table of uniforms. `Id` is [`FrameUniformId`] or [`DrawUniformId`].
#[derive(Debug)]
pub struct Uniform<Id> {
    pub id: Id,
    pub name: &'static str,
    pub ty: Type,
    /// The only loader that provides the uniform, or `None` if both do.
    pub exclusive_loader: Option<Loader>,
    /// One line of Markdown. It is empty for an internal uniform.
    pub doc: &'static str,
}

impl<Id> Uniform<Id> {
    const fn new(id: Id, name: &'static str, ty: Type, exclusive_loader: Option<Loader>, doc: &'static str) -> Self {
        Self { id, name, ty, exclusive_loader, doc }
    }

    /// Returns whether only code that the translator generates can read the uniform.
    pub fn is_internal(&self) -> bool {
        self.doc.is_empty()
    }
}

pub fn find_frame_uniform(name: &str) -> Option<&'static Uniform<FrameUniformId>> {
    FRAME_UNIFORMS.iter().find(|uniform| uniform.name == name)
}

/// Defines a table, and an enum with one variant for each of its rows.
macro_rules! define_uniforms {
    (@loader) => { None };
    (@loader $loader:ident) => { Some(Loader::$loader) };
    (
        #[doc = $table_doc:literal] pub static $table:ident: [$id:ident];
        $($(#[doc = $doc:literal])? $([$loader:ident])? $ty:ident $name:ident;)*
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(non_camel_case_types, reason = "each variant is the uniform's name in GLSL")]
        pub enum $id { $($name),* }

        #[doc = $table_doc]
        pub static $table: &[Uniform<$id>] = &[$(Uniform::new(
            $id::$name,
            stringify!($name),
            Type::$ty,
            define_uniforms!(@loader $($loader)?),
            concat!($($doc)?).trim_ascii(),
        )),*];
    };
}
use define_uniforms;

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn names_are_unique_and_public_uniforms_are_documented() {
        let draw_rows = DRAW_UNIFORMS.iter().filter(|row| !row.is_internal()).map(|row| (row.name, row.doc));
        let rows = FRAME_UNIFORMS.iter().map(|row| (row.name, row.doc)).chain(draw_rows).collect_vec();
        assert!(rows.iter().map(|(name, _)| name).all_unique());
        assert!(rows.iter().all(|(_, doc)| doc.ends_with('.') && !doc.starts_with(' ')));
    }
}
