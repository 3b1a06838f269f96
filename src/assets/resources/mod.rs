//! A stack of resource packs on top of the built-in pack: [`Resources`].

mod animation;

use std::fmt::Display;
use std::path::PathBuf;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use self::animation::AnimationMetadata;
pub use self::animation::{FrameBlend, SpriteAnimation};
use super::material::Material;
use crate::base::diagnostic::{Diagnostic, Error, Place, Result};
use crate::base::image::{Image, MAX_IMAGE_DIMENSION};
use crate::base::vfs::{self, FileError, FileTree, VfsPath};
use crate::minecraft::split_id;

/// Path fragments, and their equivalents in other game versions.
const PATH_ALIASES: &[(&str, &str)] = &[
    ("/short_grass.", "/grass."),
    ("/dirt_path", "/grass_path"),
    ("blockstates/chain.", "blockstates/iron_chain."),
    ("environment/sun.", "environment/celestial/sun."),
    ("entity/beacon_beam.", "entity/beacon/beacon_beam."),
];

/// The sprite sheet of moon phases. The newest game versions store each phase in a separate file instead.
const MOON_SHEET_ID: &str = "minecraft:environment/moon_phases";
const MOON_PHASES: [&str; 8] = [
    "full_moon",
    "waning_gibbous",
    "third_quarter",
    "waning_crescent",
    "new_moon",
    "waxing_crescent",
    "first_quarter",
    "waxing_gibbous",
];

/// A stack of resource packs, in which later packs override earlier packs. The first is the built-in pack.
#[derive(Clone)]
pub struct Resources {
    packs: Vec<Pack>,
}

#[derive(Clone)]
struct Pack {
    files: FileTree,
    /// The directory that contains `assets`: empty, or ending in `/`.
    root: String,
    /// Nearly every block, model and texture was renamed in 1.13.
    is_before_1_13: bool,
}

/// An albedo texture with its LabPBR maps.
pub struct Texture {
    pub albedo: SpriteAnimation,
    pub normals: Option<SpriteAnimation>,
    pub specular: Option<SpriteAnimation>,
    /// One warning for each map that is `None` because its file is invalid.
    pub warnings: Vec<Diagnostic>,
    sampling: Sampling,
}

/// One decoded PNG file with its `.mcmeta` settings.
struct TextureFile {
    /// The index of the pack that contains the file.
    pack_index: usize,
    animation: SpriteAnimation,
    sampling: Sampling,
}

/// One file of one pack.
struct Asset<'a> {
    pack: &'a Pack,
    path: String,
    bytes: Vec<u8>,
}

/// A texture's `.mcmeta` file.
#[derive(Default, Deserialize)]
#[serde(default)]
struct TextureMetadata {
    texture: Sampling,
    animation: Option<AnimationMetadata>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Sampling {
    blur: bool,
    clamp: bool,
}

impl Resources {
    /// Creates a stack that contains only the built-in pack.
    pub fn open_built_in() -> Self {
        FileTree::open_bundled("resources").into_iter().fold(Self { packs: Vec::new() }, Self::with_pack)
    }

    /// Opens the directories, zip files or jars at `paths`, on top of the built-in pack.
    pub fn open(paths: &[PathBuf]) -> Result<Self> {
        paths.iter().try_fold(Self::open_built_in(), |stack, path| Ok(stack.with_pack(FileTree::open(path, "assets")?)))
    }

    /// Returns this stack with `pack` on top.
    pub fn with_pack(mut self, pack: FileTree) -> Self {
        self.packs.push(Pack::new(pack, String::new()));
        self
    }

    /// Inserts the pack at `pack_path` directly above the built-in pack.
    pub fn insert_base_pack(&mut self, pack_path: &VfsPath) -> Result<()> {
        let pack = match pack_path {
            VfsPath::Disk(path) => Pack::new(FileTree::open(path, "assets")?, String::new()),
            VfsPath::Pack(files, directory) if pack_path.list_directory().contains("assets/") => {
                Pack::new(files.clone(), format!("{directory}/").trim_start_matches('/').to_owned())
            }
            VfsPath::Pack(..) => {
                return Err(Error::input(format!("`{pack_path}` is not a directory that contains `assets`")));
            }
        };
        self.packs.insert(1, pack);
        Ok(())
    }

    /// Returns a warning for each pack whose format is older than 1.13.
    pub fn iter_warnings(&self) -> impl Iterator<Item = Diagnostic> {
        self.packs.iter().filter(|pack| pack.is_before_1_13).map(|pack| {
            Diagnostic::warning(format!("`{}` is from before 1.13, so its blocks are ignored", pack.files.name()))
                .with_help("use the jar of 1.13 or later, which also works with older worlds")
        })
    }

    /// Reads the `format` in `optifine/texture.properties`, such as `lab-pbr/1.3`. As in the game, a user's packs have
    /// no format unless one of them declares it, so the built-in pack's applies only if there is no other pack.
    pub fn read_texture_format(&self) -> Result<Option<String>> {
        let min_pack_index = usize::from(self.packs.len() > 1);
        let asset = self.read_asset("assets/minecraft/optifine/texture.properties", min_pack_index)?;
        let text = asset.map(|(_, asset)| vfs::decode_text(&asset.bytes)).unwrap_or_default();
        let pairs = text.lines().filter_map(|line| line.split_once(['=', ':']));
        Ok(pairs.rev().find(|(key, _)| key.trim() == "format").map(|(_, format)| format.trim().to_owned()))
    }

    /// Loads the texture `id`, such as `minecraft:block/stone`.
    ///
    /// The `_n` and `_s` maps come from the pack that has the texture or from a higher pack, since the maps in lower
    /// packs belong to a different albedo. A map that cannot be read is omitted with a warning.
    pub fn load_texture(&self, id: &str) -> Result<Option<Texture>> {
        let Some(albedo) = self.load_texture_file(id, 0)? else { return Ok(None) };
        let mut warnings = Vec::new();
        let load_map = |suffix| match self.load_texture_file(&format!("{id}{suffix}"), albedo.pack_index) {
            Ok(file) => file.map(|file| file.animation),
            Err(error) => {
                let mut warning = error.into_warning();
                warning.message += &format!("; the neutral `{suffix}` map is used instead");
                warnings.push(warning);
                None
            }
        };
        let [normals, specular] = ["_n", "_s"].map(load_map);
        Ok(Some(Texture { albedo: albedo.animation, normals, specular, warnings, sampling: albedo.sampling }))
    }

    /// Loads the texture `id` as a material without mip levels. An animated texture supplies its first frame.
    pub fn load_material(&self, id: &str) -> Result<Option<Material>> {
        if id == MOON_SHEET_ID
            && let Some(sheet) = self.build_moon_sheet()?
        {
            return Ok(Some(Material::from_albedo(sheet)));
        }
        let Some(Texture { albedo, normals, specular, warnings, sampling }) = self.load_texture(id)? else {
            return Ok(None);
        };
        let [albedo, normals, specular] = [Some(albedo), normals, specular].map(|map| match map {
            Some(animation) => vec![animation.get_first_frame().clone()],
            None => Vec::new(),
        });
        Ok(Some(Material { albedo, normals, specular, is_linear: sampling.blur, is_clamped: sampling.clamp, warnings }))
    }

    pub fn has_file(&self, path: &str) -> bool {
        self.locate_file(path, 0).is_some()
    }

    /// Reads the JSON file for `id` in `directory`, such as `models`.
    pub fn read_json<T: DeserializeOwned>(&self, directory: &str, id: &str) -> Result<Option<T>> {
        self.read_asset(&get_asset_path(directory, id, "json"), 0)?.map(|(_, asset)| asset.parse_json()).transpose()
    }

    /// Reads every JSON file that any pack has at one of `paths`, lowest pack first.
    pub fn read_json_from_each_pack<T: DeserializeOwned>(&self, paths: &[String]) -> Result<Vec<T>> {
        let mut values = Vec::new();
        for (pack, path) in itertools::iproduct!(&self.packs, paths) {
            match pack.files.read(&(pack.root.clone() + path)) {
                Ok(bytes) => values.push(Asset { pack, path: path.clone(), bytes }.parse_json()?),
                Err(FileError::Missing) => {}
                Err(cause) => return Err(create_read_error(pack, path, cause)),
            }
        }
        Ok(values)
    }

    /// Combines the files of single moon phases into a sheet with two rows of four. Returns `None` unless such a file
    /// is in a higher pack than the existing sheet, which supplies the other phases.
    fn build_moon_sheet(&self) -> Result<Option<Image>> {
        let Some(sheet_file) = self.load_texture_file(MOON_SHEET_ID, 0)? else { return Ok(None) };
        let load_phase =
            |name| self.load_texture_file(&format!("environment/celestial/moon/{name}"), sheet_file.pack_index + 1);
        let phase_files: Vec<_> = MOON_PHASES.into_iter().map(load_phase).collect::<Result<_>>()?;
        let widths = phase_files
            .iter()
            .flatten()
            .map(|file| file.animation.get_first_frame().width.min(MAX_IMAGE_DIMENSION / 4));
        let Some(cell_size) = widths.max() else { return Ok(None) };
        let sheet = sheet_file.animation.get_first_frame();
        Ok(Some(Image::from_fn(4 * cell_size, 2 * cell_size, |x, y| {
            match &phase_files[(y / cell_size * 4 + x / cell_size) as usize] {
                Some(file) => {
                    let phase = file.animation.get_first_frame();
                    phase.pixel(x % cell_size * phase.width / cell_size, y % cell_size * phase.height / cell_size)
                }
                None => sheet.pixel(x * sheet.width / (4 * cell_size), y * sheet.height / (2 * cell_size)),
            }
        })))
    }

    /// Loads the PNG file for `id` from the highest pack that has it, ignoring the packs below `min_pack_index`.
    fn load_texture_file(&self, id: &str, min_pack_index: usize) -> Result<Option<TextureFile>> {
        let path = get_asset_path("textures", id, "png");
        let Some((pack_index, png)) = self.read_asset(&path, min_pack_index)? else { return Ok(None) };
        let metadata = match self.read_asset(&format!("{}.mcmeta", png.path), pack_index)? {
            Some((_, asset)) => asset.parse_json()?,
            None => TextureMetadata::default(),
        };
        let image = Image::from_png(&png.bytes).map_err(|cause| create_read_error(png.pack, &png.path, cause))?;
        let animation = match metadata.animation {
            Some(animation) => animation.split_frames(&image).ok_or_else(|| {
                create_read_error(png.pack, &png.path, "all frames of the animation are outside the image")
            })?,
            None => SpriteAnimation::from_image(image),
        };
        Ok(Some(TextureFile { pack_index, animation, sampling: metadata.texture }))
    }

    /// Reads the file that [`Self::locate_file`] finds, and returns it with the index of its pack.
    fn read_asset(&self, path: &str, min_pack_index: usize) -> Result<Option<(usize, Asset<'_>)>> {
        let Some((pack_index, path)) = self.locate_file(path, min_pack_index) else { return Ok(None) };
        let pack = &self.packs[pack_index];
        let bytes =
            pack.files.read(&(pack.root.clone() + &path)).map_err(|cause| create_read_error(pack, &path, cause))?;
        Ok(Some((pack_index, Asset { pack, path, bytes })))
    }

    /// Returns the index of the highest pack that has `path` or an alias of it, and the path in that pack. The packs
    /// below `min_pack_index` are ignored.
    fn locate_file(&self, path: &str, min_pack_index: usize) -> Option<(usize, String)> {
        let mut candidate_paths = vec![path.to_owned()];
        for (fragment, alias) in PATH_ALIASES {
            if path.contains(fragment) {
                candidate_paths.push(path.replace(fragment, alias));
            }
        }
        for (pack_index, pack) in self.packs.iter().enumerate().skip(min_pack_index).rev() {
            let has_file =
                |path: &&String| pack.files.get_file_size(&(pack.root.clone() + path)) != Err(FileError::Missing);
            if let Some(actual_path) = candidate_paths.iter().find(has_file)
                && !(pack.is_before_1_13 && path.ends_with(".json"))
            {
                return Some((pack_index, actual_path.clone()));
            }
        }
        None
    }
}

impl Texture {
    /// Creates a static texture without LabPBR maps.
    pub fn from_albedo(albedo: Image) -> Self {
        Self {
            albedo: SpriteAnimation::from_image(albedo),
            normals: None,
            specular: None,
            warnings: Vec::new(),
            sampling: Sampling::default(),
        }
    }
}

impl Pack {
    fn new(files: FileTree, root: String) -> Self {
        let entries = files.list_directory(&format!("{root}assets/minecraft/textures"));
        Self { files, root, is_before_1_13: entries.contains("blocks/") && !entries.contains("block/") }
    }
}

/// Returns the path of the file for `id`, relative to the root of a pack.
pub fn get_asset_path(directory: &str, id: &str, extension: &str) -> String {
    let (namespace, path) = split_id(id);
    format!("assets/{namespace}/{directory}/{path}.{extension}")
}

fn create_read_error(pack: &Pack, path: &str, cause: impl Display) -> Error {
    Error::input(format!("cannot read `{}{path}` in `{}`: {cause}", pack.root, pack.files.name()))
}

impl Asset<'_> {
    fn parse_json<T: DeserializeOwned>(&self) -> Result<T> {
        let text = vfs::decode_text(&self.bytes);
        serde_json::from_str(&text).map_err(|cause| {
            let display_path = format!("{}/{}{}", self.pack.files.name(), self.pack.root, self.path);
            let location = Place::from_file_text(display_path, &text, cause.line() as u32);
            Diagnostic::error(cause.to_string()).with_location(location).into_input_error()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Encodes a PNG that is two pixels wide, and whose red channel is the row index.
    fn create_gradient_png(height: u32) -> Vec<u8> {
        Image::from_fn(2, height, |_, y| [y as u8, 0, 0, 255]).to_opaque_png()
    }

    fn create_pack(files: &[(&str, &[u8])]) -> FileTree {
        FileTree::in_memory(files.iter().map(|(name, bytes)| (format!("assets/test/textures/{name}"), *bytes)))
    }

    #[test]
    fn overriding_texture_ignores_the_maps_of_lower_packs() {
        let lower = Resources::open_built_in()
            .with_pack(create_pack(&[("a.png", &create_gradient_png(1)), ("a_n.png", &create_gradient_png(1))]));
        assert_eq!(lower.load_material("test:a").unwrap().unwrap().normals.len(), 1);
        let upper = lower.with_pack(create_pack(&[
            ("a.png", &create_gradient_png(3)),
            ("a.png.mcmeta", br#"{"texture": {"blur": true}}"#),
        ]));
        let material = upper.load_material("test:a").unwrap().unwrap();
        assert_eq!((material.albedo[0].height, material.normals.len(), material.is_linear), (3, 0, true));
        assert_eq!(upper.load_material("test:b").unwrap(), None);
    }

    #[test]
    fn texture_format_comes_from_user_packs_if_there_are_any() {
        let undeclared = Resources::open_built_in().with_pack(create_pack(&[]));
        let declared =
            FileTree::in_memory([("assets/minecraft/optifine/texture.properties", "# a\r\nformat = lab-pbr\r\n")]);
        let formats = [Resources::open_built_in(), undeclared.clone(), undeclared.with_pack(declared)]
            .map(|resources| resources.read_texture_format().unwrap());
        assert_eq!(formats, [Some("lab-pbr/1.3".to_owned()), None, Some("lab-pbr".to_owned())]);
    }

    #[test]
    fn file_names_of_other_game_versions_are_resolved() {
        let files = ["block/grass", "environment/celestial/moon/new_moon"];
        let pack =
            FileTree::in_memory(files.map(|name| (get_asset_path("textures", name, "png"), create_gradient_png(2))));
        let load_albedo = |id| {
            Resources::open_built_in().with_pack(pack.clone()).load_material(id).unwrap().unwrap().albedo.remove(0)
        };
        assert_eq!(load_albedo("block/short_grass").width, 2);
        assert_eq!((load_albedo(MOON_SHEET_ID).width, load_albedo(MOON_SHEET_ID).pixel(1, 3)), (8, [1, 0, 0, 255]));
    }

    #[test]
    fn animated_material_uses_the_first_listed_frame() {
        let load_first_frame = |metadata: &str| {
            let files = create_pack(&[("a.png", &create_gradient_png(6)), ("a.png.mcmeta", metadata.as_bytes())]);
            Resources::open_built_in()
                .with_pack(files)
                .load_material("test:a")
                .map(|material| material.unwrap().albedo.remove(0))
        };
        let frame = load_first_frame(r#"{"animation": {"frames": [{"index": 2, "time": 5}, 0]}}"#).unwrap();
        assert_eq!((frame.height, frame.pixel(0, 0)[0]), (2, 4));
        for animation in [r#"{"frames": [3]}"#, r#"{"width": 0}"#, r#"{"width": 9}"#] {
            let error = load_first_frame(&format!(r#"{{"animation": {animation}}}"#)).unwrap_err().to_string();
            assert!(error.contains("a.png") && error.contains("outside"), "{error}");
        }
        let error = load_first_frame("{\n\"animation\": ]").unwrap_err().to_string();
        assert!(error.starts_with("memory/assets/test/textures/a.png.mcmeta:2: "), "{error}");
    }
}
