//! Approximates a block that no resource pack has a model for: [`FallbackModel`].
//!
//! The geometry comes from a similar built-in block, the template. The textures are those that the packs have under the
//! block's name, or else recolored built-in textures of a similar material.

use glam::Vec3;
use itertools::iproduct;

use super::model_file::UnbakedFace;
use crate::assets::resources::{Resources, get_asset_path};
use crate::base::image::Image;
use crate::minecraft::biome::Rgb;
use crate::minecraft::block::{BlockProperties, BlockShape, BlockState, SMALL_FLOWERS, TALL_FLOWERS};
use crate::minecraft::split_id;

/// The blocks that the game renders with dedicated code. Their model files have no faces, even in the client jar.
pub const HARD_CODED_MODEL_BLOCKS: &str = "*_bed *_sign *_banner *shulker_box ender_chest *copper_chest *_skull \
    creeper_head zombie_head dragon_head piglin_head *_wall_head *_statue decorated_pot conduit end_portal end_gateway";

/// Separates a texture id from its color suffix, as in `block/oak_planks#e2b2ac`.
const COLOR_SEPARATOR: char = '#';

pub struct FallbackModel<'a> {
    state: &'a BlockState,
    /// The built-in block that supplies the geometry.
    pub template_block: &'static str,
    /// The name of a built-in texture that replaces the textures of `template_block`.
    texture_name: Option<&'static str>,
    color: Option<Rgb>,
}

impl<'a> FallbackModel<'a> {
    pub fn new(state: &'a BlockState) -> Self {
        let (template_block, keeps_textures) = if let Some(block) = state.find_in_table(TEXTURED_TEMPLATES) {
            (block, true)
        } else if let Some(block) = state.find_in_table(GEOMETRY_TEMPLATES) {
            (block, false)
        } else if BlockProperties::from_state(state).shape == BlockShape::NonSolid {
            ("fern", true)
        } else {
            ("shadebox:cube", false)
        };
        let delimited_name = format!("_{}_", state.get_path());
        let has_keyword =
            |keyword: &str| ["_", "s_"].iter().any(|suffix| delimited_name.contains(&format!("_{keyword}{suffix}")));
        let has_any_keyword = |keywords: &str| keywords.split_whitespace().any(has_keyword);
        let color = match COLORS.iter().find(|(keywords, _)| has_any_keyword(keywords)) {
            Some(&(_, color)) => Some(Rgb(color)),
            None if template_block == "fern" => Some(Rgb(0x558A35)),
            None => None,
        };
        let texture_name = match MATERIAL_TEXTURES.iter().find(|(keywords, _)| has_any_keyword(keywords)) {
            _ if keeps_textures => None,
            Some(&(_, name)) => Some(name),
            None => Some("smooth_stone"),
        };
        Self { state, template_block, texture_name, color }
    }

    /// Replaces the texture of `face`, a face of the template block, with a texture for this block.
    pub fn assign_texture(&self, face: &mut UnbakedFace, resources: &Resources) {
        let Some(template_id) = face.texture_id.take() else { return };
        let face_suffix = ["_top", "_bottom"].into_iter().find(|suffix| template_id.ends_with(suffix));
        let has_texture = |id: &String| resources.has_file(&get_asset_path("textures", id, "png"));
        if let Some(id) = self.list_candidate_ids(face_suffix).into_iter().find(has_texture) {
            face.texture_id = Some(id);
            return;
        }
        // A deepslate ore uses the darkened texture of the corresponding stone ore.
        let stone_ore = self.state.get_path().strip_prefix("deepslate_").filter(|name| name.ends_with("_ore"));
        let material_id = stone_ore.or(self.texture_name).map(|name| format!("minecraft:block/{name}"));
        let id = material_id.filter(has_texture).unwrap_or(template_id);
        let is_tinted = face.attributes.is_tinted && BlockProperties::from_state(self.state).tint.is_some();
        face.texture_id = Some(match self.color {
            Some(Rgb(color)) if !is_tinted => format!("{id}{COLOR_SEPARATOR}{color:06x}"),
            _ => id,
        });
    }

    /// Lists the texture ids that follow the game's naming conventions for this block, in order of preference.
    /// `face_suffix` is `_top` or `_bottom`, or `None` for a side face.
    fn list_candidate_ids(&self, face_suffix: Option<&str>) -> Vec<String> {
        let (namespace, path) = split_id(self.state.name());
        let path = path.trim_start_matches("waxed_").trim_start_matches("infested_");
        let expand_base_blocks = |(name_suffixes, patterns): &(&str, &str)| {
            let stem = name_suffixes.split(' ').find_map(|suffix| path.strip_suffix(suffix))?;
            Some(patterns.split(' ').map(|pattern| pattern.replace('*', stem)).collect())
        };
        let stems: Vec<_> = BASE_BLOCKS.iter().find_map(expand_base_blocks).unwrap_or_else(|| vec![path.to_owned()]);
        let stage_suffix = format!("_stage{}", self.state.get_property("age").unwrap_or("0"));
        let suffixes: &[&str] = match face_suffix {
            Some(suffix) => &[suffix, "_top", "_side", "", &stage_suffix],
            None => &["_side", "", &stage_suffix],
        };
        iproduct!(&stems, suffixes).map(|(stem, suffix)| format!("{namespace}:block/{stem}{suffix}")).collect()
    }
}

/// Splits `id` into the id of the base texture and the color in its suffix, if it has a valid suffix.
pub fn split_color_suffix(id: &str) -> (&str, Option<Rgb>) {
    if let Some((base_id, hex_digits)) = id.split_once(COLOR_SEPARATOR)
        && let Ok(color) = u32::from_str_radix(hex_digits, 16)
    {
        return (base_id, Some(Rgb(color)));
    }
    (id, None)
}

/// Shifts the mean color of `image` to `color`, and keeps its pattern. Green pixels, such as stems, are unchanged.
pub fn recolor_image(image: &mut Image, color: Rgb) {
    let to_rgb = |[r, g, b, _]: [u8; 4]| Vec3::from([r, g, b].map(f32::from));
    let is_green = |color: Vec3| color.y > 1.15 * color.x.max(color.z);
    let mut pixels: Vec<_> =
        image.pixels.iter_mut().filter(|pixel| pixel[3] > 0 && !is_green(to_rgb(**pixel))).collect();
    let source_mean = pixels.iter().map(|pixel| to_rgb(**pixel)).sum::<Vec3>() / pixels.len() as f32;
    let target_mean = color.to_vec3() * 255.0;
    let contrast = (target_mean.element_sum() / source_mean.element_sum()).clamp(0.5, 1.0);
    for pixel in &mut pixels {
        let new_color = (target_mean + (to_rgb(**pixel) - source_mean) * contrast).round().as_u8vec3();
        pixel[..3].copy_from_slice(&new_color.to_array());
    }
}

/// Block patterns, and the built-in block that supplies both their geometry and their textures.
const TEXTURED_TEMPLATES: &[(&str, &str)] = &[
    ("trapped_chest moving_piston tripwire", "shadebox:nothing"),
    ("*_leaves mangrove_roots *azalea *spawner vault *_grate scaffolding", "oak_leaves"),
    ("*crimson_stem *warped_stem *_hyphae *_log *_wood *bamboo_block", "oak_log"),
    ("*_door", "oak_door"),
    ("*_pane *_bars", "glass_pane"),
    ("*_glass slime_block honey_block", "red_stained_glass"),
    ("frosted_ice", "ice"),
    ("*_wall_torch", "wall_torch"),
    ("*_torch", "torch"),
    ("soul_lantern *copper_lantern", "lantern"),
    ("soul_fire", "fire"),
    ("carrots potatoes beetroots nether_wart *_crop", "wheat"),
    ("large_fern", "tall_grass"),
    (TALL_FLOWERS, "lilac"),
    (SMALL_FLOWERS, "poppy"),
    ("*flower *_eyeblossom *_dandelion spore_blossom", "poppy"),
    ("*_mushroom *_fungus", "red_mushroom"),
    ("*_coral *_fan", "tube_coral"),
    ("*_bud pointed_dripstone", "amethyst_cluster"),
    ("*_vines *_vines_plant hanging_roots pale_hanging_moss", "cave_vines_plant"),
    ("vine glow_lichen sculk_vein resin_clump", "shadebox:vine"),
    ("ladder", "shadebox:ladder"),
    ("*rail", "shadebox:rail"),
    ("cobweb", "shadebox:cobweb"),
    ("redstone_wire pink_petals wildflowers leaf_litter frogspawn", "shadebox:litter"),
];

/// Block patterns, and the built-in block that supplies only their geometry.
const GEOMETRY_TEMPLATES: &[(&str, &str)] = &[
    ("*_stairs", "oak_stairs"),
    ("*_slab", "shadebox:slab"),
    ("*_fence", "oak_fence"),
    ("*_fence_gate", "shadebox:gate"),
    ("*_wall", "shadebox:wall"),
    ("*_trapdoor", "shadebox:trapdoor"),
    ("snow", "shadebox:layers"),
    ("*_carpet *_pressure_plate repeater comparator", "shadebox:carpet"),
    ("*_button lever tripwire_hook", "shadebox:button"),
    ("*_wall_sign *_wall_banner *_shelf", "shadebox:board"),
    ("*_sign *_banner", "shadebox:sign"),
    ("*_bed *campfire *cake stonecutter daylight_detector *sculk_sensor sculk_shrieker end_portal", "shadebox:slab"),
    ("*chain bamboo *_rod brewing_stand", "shadebox:post"),
    ("piston_head", "shadebox:cube"),
    ("flower_pot potted_* *candle sea_pickle cocoa *_head *_skull *_egg conduit heavy_core bell", "shadebox:small"),
    ("cactus *_chest *anvil decorated_pot *_statue lectern grindstone hopper", "shadebox:narrow"),
    ("*_pillar *basalt bone_block *_froglight", "oak_log"),
];

/// Suffixes of block names, and the blocks whose textures they use. `*` is the name without the suffix.
const BASE_BLOCKS: &[(&str, &str)] = &[
    ("_stairs _slab _wall _fence _fence_gate _button _pressure_plate _wall_sign _sign", "*_planks * *s *_block"),
    ("_carpet _bed _wall_banner _banner", "*_wool *_block"),
    ("_wood", "*_log"),
    ("_hyphae", "*_stem"),
    ("_pane", "*"),
    ("_wall_torch", "*_torch"),
];

/// Keywords in block names, and the built-in texture for those blocks. The first matching row applies.
const MATERIAL_TEXTURES: &[(&str, &str)] = &[
    ("ore", "iron_ore"),
    ("chest barrel table loom composter lectern jukebox note beehive nest campfire bookshelf", "oak_planks"),
    ("oak spruce birch jungle acacia mangrove cherry bamboo crimson warped plank", "oak_planks"),
    ("wool carpet bed banner sponge", "white_wool"),
    ("stone_brick deepslate_brick blackstone_brick tuff_brick mud_brick tile chiseled cut", "stone_bricks"),
    ("brick", "bricks"),
    ("snow", "snow"),
    ("powder sand sandstone", "sand"),
    ("polished smooth concrete shulker ice", "smooth_stone"),
    ("terracotta mushroom pot potted", "clay"),
    ("cobblestone cobbled blackstone furnace dispenser dropper piston observer raw prismarine", "cobblestone"),
    ("dirt podzol mycelium mud soil root moss sculk gravel coral", "dirt"),
    ("granite diorite tuff dripstone debris", "andesite"),
    ("pumpkin melon o_lantern cactus", "pumpkin_side"),
    ("copper iron gold netherite redstone lapis coal anvil cauldron hopper bell chain", "iron_block"),
    ("stone deepslate basalt obsidian amethyst", "stone"),
];

/// Keywords in block names, and the mean color for those blocks. The first matching row applies.
#[rustfmt::skip]
const COLORS: &[(&str, u32)] = &[
    ("cherry_leave pink_petal", 0xE8AFC6), ("pale_oak_leave pale_moss pale_hanging", 0x777F73), ("azalea", 0x5F7A2C),
    ("sapling propagule", 0x4C7A2A), ("dead_bush dry litter hanging_root mangrove_root", 0x7A5A30), ("dead", 0x837B77),
    ("red_sand red_sandstone", 0xB8621F), ("red_nether", 0x4A090B), ("nether_brick", 0x2C161A), ("blue_ice", 0x74A8FD),
    ("packed_ice", 0x8DB4FA), ("brown_mushroom", 0x977251), ("mushroom_stem", 0xCBC4B9), ("white_terracotta", 0xD2B2A1),
    ("orange_terracotta", 0xA25426), ("yellow_terracotta", 0xBA8523), ("red_terracotta", 0x8F3D2F),
    ("brown_terracotta", 0x4D3324), ("light_gray_terracotta", 0x876B62), ("light_blue", 0x3AAFD9),
    ("light_gray", 0x8E8E86), ("white azure valley", 0xE4E7E7), ("orange", 0xEA7314), ("magenta", 0xB53FAC),
    ("yellow sunflower wildflower", 0xF5BF24), ("lime slime", 0x6CB81E), ("pink peony", 0xE688A6), ("gray", 0x3E4447),
    ("cyan", 0x158991), ("purple shulker", 0x7729A8), ("blue lapis_block", 0x33379A), ("brown cocoa", 0x6F4526),
    ("green cactus", 0x546D1B), ("red tnt nether_wart weeping", 0xA02722),
    ("black coal_block wither ender portal gateway dragon obsidian", 0x18161E), ("stripped_oak", 0xB19056),
    ("stripped_spruce", 0x735A34), ("stripped_birch", 0xC4B076), ("stripped_dark_oak", 0x483824),
    ("stripped_acacia", 0xAE5C3B), ("stripped_cherry", 0xD79194), ("dark_oak_log dark_oak_wood spruce_wood", 0x3C2E1A),
    ("acacia_log acacia_wood", 0x676157), ("jungle_log jungle_wood", 0x554419),
    ("mangrove_log mangrove_wood", 0x544329), ("cherry_log cherry_wood", 0x37212C),
    ("pale_oak_log pale_oak_wood", 0x574D4B), ("oak_wood", 0x6D5533), ("dark_oak", 0x432B14), ("pale_oak", 0xE3D9D8),
    ("spruce barrel composter", 0x735531), ("birch", 0xC0AF79), ("jungle", 0xA07351), ("acacia", 0xA85A32),
    ("mangrove", 0x763631), ("cherry", 0xE2B2AC), ("bamboo scaffolding", 0xA9AC45), ("crimson", 0x653146),
    ("warped twisting", 0x2B6963), ("oak", 0xA2834F), ("oxidized", 0x52A386), ("weathered", 0x6C996E),
    ("exposed", 0xA17E68), ("deepslate", 0x4E4E52), ("copper lightning", 0xC06C50),
    ("blackstone netherite spawner vault", 0x312C33), ("basalt anvil cauldron hopper chain", 0x48484E),
    ("granite", 0x956756), ("diorite", 0xBCBCBD), ("tuff", 0x6C6D66), ("dripstone", 0x866B5C), ("andesite", 0x888889),
    ("sandstone end_stone sand bone skeleton", 0xD8CB9B), ("terracotta pot potted", 0x985E43),
    ("podzol soil", 0x5B3F1E), ("mycelium", 0x6F6265), ("mud_brick packed_mud", 0x8C6A4F), ("mud muddy", 0x3C393C),
    ("dark_prismarine", 0x335B4B), ("prismarine", 0x639C97), ("mossy", 0x6E775F), ("moss dripleaf", 0x596D2D),
    ("quartz cake", 0xEBE5DE), ("purpur", 0xA97DA9), ("amethyst", 0x8562BF), ("sculk", 0x0D1E24),
    ("nether_gold debris", 0x73362A), ("gold bell honey honeycomb sponge hay", 0xE5BE3C),
    ("resin pumpkin o_lantern", 0xCE6A19), ("melon pickle", 0x6F911E), ("redstone", 0xAF1805), ("soul", 0x55C8D0),
    ("lichen", 0x70837A), ("froglight", 0xF5E9C6), ("raw_iron", 0xA6876B), ("iron bar", 0xB5B5B5), ("kelp", 0x323B27),
    ("bubble", 0xA51AA2), ("tinted", 0x2C272E), ("carrot potatoe beetroot", 0x4F9A2E),
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assets::model::BakedModels;
    use crate::base::vfs::FileTree;

    /// Bakes `state`, and returns the models and the vertex positions of its quads.
    fn bake_block(resources: &Resources, state: &str) -> (BakedModels, Vec<Vec3>) {
        let state = state.parse().unwrap();
        let models = BakedModels::bake(resources, [&state]).unwrap();
        let positions =
            models.build_standalone_quads(&state).as_flattened().iter().map(|vertex| vertex.position.into()).collect();
        (models, positions)
    }

    #[test]
    fn tables_reference_only_built_in_assets() {
        let resources = Resources::open_built_in();
        for (_, template_block) in TEXTURED_TEMPLATES.iter().chain(GEOMETRY_TEMPLATES) {
            assert_eq!(bake_block(&resources, template_block).0.warnings(), [], "{template_block}");
        }
        for (_, name) in MATERIAL_TEXTURES {
            assert!(resources.load_material(&format!("block/{name}")).unwrap().is_some(), "{name}");
        }
    }

    #[test]
    fn fallback_geometry_depends_on_the_block_type() {
        let get_height = |state| {
            bake_block(&Resources::open_built_in(), state).1.iter().fold(0.0, |max_y, position| position.y.max(max_y))
        };
        let states = ["tuff_slab[type=bottom]", "snow[layers=2]", "lime_carpet", "mod:ruby_block"];
        assert_eq!(states.map(get_height), [0.5, 0.25, 0.0625, 1.0]);
        let count_faces = |state| bake_block(&Resources::open_built_in(), state).1.len() / 4;
        assert_eq!(
            ["mod:ruby_block", "mod:lavender_bush", "dead_bush", "mod:oil[level=0]"].map(count_faces),
            [6, 4, 4, 0]
        );
    }

    #[test]
    fn matching_pack_texture_takes_precedence_over_recoloring() {
        let (models, _) = bake_block(&Resources::open_built_in(), "cherry_stairs");
        assert!(models.find_sprite("block/oak_planks#e2b2ac").is_some());
        let png = Image::from_fn(2, 2, |_, _| [9; 4]).to_opaque_png();
        let pack = FileTree::in_memory([("assets/minecraft/textures/block/cherry_planks.png", png)]);
        assert!(
            bake_block(&Resources::open_built_in().with_pack(pack), "cherry_stairs")
                .0
                .find_sprite("block/cherry_planks")
                .is_some()
        );
    }

    #[test]
    fn recoloring_preserves_the_pattern_and_green_pixels() {
        let mut image =
            Image { width: 3, height: 1, pixels: vec![[90, 90, 90, 255], [110, 110, 110, 255], [0, 99, 0, 255]] };
        recolor_image(&mut image, Rgb(0xC86432));
        assert_eq!(image.pixels, [[190, 90, 40, 255], [210, 110, 60, 255], [0, 99, 0, 255]]);
    }
}
