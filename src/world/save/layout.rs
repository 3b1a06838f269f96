//! Detects the type of world at a path, and locates the region files of a dimension: [`WorldLayout::detect`].

use super::nbt::ReadError;
use super::region::Region;
use crate::base::diagnostic::{Error, Result};
use crate::base::vfs::VfsPath;
use crate::minecraft::Dimension;

/// A directory that contains any of these entries is a save.
const SAVE_ENTRIES: [&str; 5] = ["level.dat", "region/", "dimensions/", "DIM-1/", "DIM1/"];

#[derive(Clone)]
pub enum WorldLayout {
    Save(VfsPath),
    /// A directory of region files that has none of the entries of a save.
    RegionDirectory(VfsPath),
    RegionFile(VfsPath),
    Schematic(VfsPath),
}

impl WorldLayout {
    /// Detects the layout of the world at `path` from file names, without reading any blocks.
    pub fn detect(path: VfsPath) -> Result<Self> {
        let create_error = |cause: &str| Error::input(format!("cannot read the world `{path}`: {cause}"));
        let mut search_root = path.clone();
        if path.list_directory().is_empty() {
            if !path.exists() {
                return Err(create_error("no such file or directory"));
            }
            let extension = path.as_path().extension().unwrap_or_default().to_ascii_lowercase();
            match extension.to_str() {
                Some("mca") => return Ok(Self::RegionFile(path)),
                Some("schem" | "schematic") => return Ok(Self::Schematic(path)),
                _ if path.as_path().ends_with("level.dat") => {
                    search_root = path.with_file_name("").unwrap_or(search_root)
                }
                _ => {}
            }
        }
        match &search_root.search_breadth_first(&['.', '_'], Self::from_directory)[..] {
            [] => Err(create_error("expected a Java Edition save, an .mca region file or a .schem schematic")),
            [layout] => Ok(layout.clone()),
            [first, second, ..] => Err(create_error(&format!(
                "the directory contains multiple worlds, such as `{}` and `{}`",
                first.get_path(),
                second.get_path()
            ))),
        }
    }

    pub fn get_path(&self) -> &VfsPath {
        let (Self::Save(path) | Self::RegionDirectory(path) | Self::RegionFile(path) | Self::Schematic(path)) = self;
        path
    }

    /// Returns the path of a single-file world, or `None` for a directory.
    pub fn get_file_path(&self) -> Option<&VfsPath> {
        match self {
            Self::RegionFile(path) | Self::Schematic(path) => Some(path),
            Self::Save(_) | Self::RegionDirectory(_) => None,
        }
    }

    fn from_directory(directory: &VfsPath) -> Option<Self> {
        if directory.list_directory().iter().any(|name| SAVE_ENTRIES.contains(&name.as_str())) {
            Some(Self::Save(directory.clone()))
        } else if has_region_files(directory) {
            Some(Self::RegionDirectory(directory.clone()))
        } else {
            None
        }
    }
}

/// Returns the directory with the region files of `dimension`. The path used since 26.1 has priority over the old path.
pub fn find_region_directory(save_directory: &VfsPath, dimension: Dimension) -> Result<VfsPath, ReadError> {
    let old_path = match dimension.number() {
        0 => "region".to_owned(),
        number => format!("DIM{number}/region"),
    };
    let new_path = format!("dimensions/minecraft/{}/region", dimension.id());
    let mut candidates = [&new_path, &old_path].into_iter().filter_map(|path| save_directory.join(path).ok());
    candidates
        .find(has_region_files)
        .ok_or_else(|| ReadError::Other(format!("the {dimension} has no .mca files in `{old_path}` or `{new_path}`")))
}

fn has_region_files(directory: &VfsPath) -> bool {
    directory.list_directory().iter().any(|name| Region::parse_file_name(name).is_some())
}
