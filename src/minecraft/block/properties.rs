//! The block properties that the game hard-codes and resource packs do not define: [`BlockProperties::from_state`].

use super::{BlockState, Face, FaceSet, RenderLayer, SMALL_FLOWERS, TALL_FLOWERS};
use crate::minecraft::biome::Rgb;
use crate::minecraft::resource_location::{DEFAULT_NAMESPACE, split_id};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BlockProperties {
    pub shape: BlockShape,
    pub layer: RenderLayer,
    /// The number of light levels that the block absorbs, from 0 to 15.
    pub opacity: u8,
    /// The light level that the block emits, from 0 to 15.
    pub emission: u8,
    /// The faces that the block covers completely, which stop light propagation.
    pub occluding_faces: FaceSet,
    /// The color source for the model faces that have a `tintindex`.
    pub tint: Option<Tint>,
    pub random_offset: Option<RandomOffset>,
    /// The fluid in the block, if it is a fluid or is waterlogged.
    pub fluid: Option<FluidState>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockShape {
    /// Has no model: air and the fluids.
    Empty,
    /// An opaque cube.
    Cube,
    Leaves,
    /// Transparent. Faces between two blocks of the same type are culled.
    Glass,
    /// Solid, but not a full cube.
    Partial,
    /// Does not stop rain: plants, torches and similar blocks.
    NonSolid,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tint {
    Grass,
    Foliage,
    Water,
    Fixed(Rgb),
}

/// The directions in which a plant's model is randomly displaced from the center of its block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RandomOffset {
    Horizontal,
    HorizontalAndDown,
}

/// `Display` writes the name of the fluid's block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum FluidType {
    #[strum(to_string = "water")]
    Water,
    #[strum(to_string = "lava")]
    Lava,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FluidState {
    pub fluid_type: FluidType,
    /// The height of the surface in ninths of a block, from 1 to 8.
    pub height_in_ninths: u8,
}

impl BlockProperties {
    /// Looks up the properties of `state`. A block that no table lists is an opaque cube.
    pub fn from_state(state: &BlockState) -> Self {
        let (shape, layer) = if is_modded_fluid(state) {
            (BlockShape::Empty, RenderLayer::Translucent)
        } else {
            state.find_in_table(SHAPES).unwrap_or((BlockShape::Cube, RenderLayer::Solid))
        };
        let shape = if state.get_property("type") == Some("double") { BlockShape::Cube } else { shape };
        let fluid = get_fluid(state);
        let attenuates_light = fluid.is_some()
            || shape == BlockShape::Leaves
            || state.matches_any("ice frosted_ice cobweb slime_block beacon");
        Self {
            shape,
            layer,
            opacity: if shape == BlockShape::Cube { 15 } else { attenuates_light.into() },
            emission: get_emission(state),
            occluding_faces: if shape == BlockShape::Cube { FaceSet::ALL } else { get_occluding_faces(state) },
            tint: state.find_in_table(TINTS),
            random_offset: state.find_in_table(RANDOM_OFFSETS),
            fluid,
        }
    }

    /// Returns whether the block contributes ambient occlusion to adjacent vertices.
    pub fn casts_ambient_occlusion(&self) -> bool {
        matches!(self.shape, BlockShape::Cube | BlockShape::Leaves)
    }

    /// Returns whether the block obstructs movement.
    pub fn is_solid(&self) -> bool {
        !matches!(self.shape, BlockShape::Empty | BlockShape::NonSolid)
    }
}

/// Returns whether `state` is a mod's fluid, which has a `level` and no other property except `falling`.
fn is_modded_fluid(state: &BlockState) -> bool {
    let has_only_fluid_properties = state.iter_properties().all(|(key, _)| matches!(key, "level" | "falling"));
    split_id(state.name()).0 != DEFAULT_NAMESPACE && state.get_property("level").is_some() && has_only_fluid_properties
}

fn get_emission(state: &BlockState) -> u8 {
    if state.get_property("lit") == Some("false") || state.get_property("berries") == Some("false") {
        return 0;
    }
    let emission = match state.get_path() {
        "light" => state.get_property("level").map_or(Some(15), |level| level.parse().ok().filter(|level| *level < 16)),
        _ => state.find_in_table(EMISSION_LEVELS),
    };
    emission.unwrap_or(0)
}

fn get_fluid(state: &BlockState) -> Option<FluidState> {
    if state.matches_any("water lava") || is_modded_fluid(state) {
        let fluid_type = if state.matches_any("*lava molten_*") { FluidType::Lava } else { FluidType::Water };
        // Level 0 is a source, levels 1 to 7 flow with decreasing height, and levels from 8 are falling.
        let level = state.get_property("level").and_then(|level| level.parse().ok()).filter(|level| *level < 8);
        return Some(FluidState { fluid_type, height_in_ninths: 8 - level.unwrap_or(0u8) });
    }
    let is_waterlogged = state.get_property("waterlogged") == Some("true")
        || state.matches_any("kelp kelp_plant *seagrass bubble_column");
    is_waterlogged.then_some(FluidState { fluid_type: FluidType::Water, height_in_ninths: 8 })
}

/// Returns the faces that `state`, which is not a full cube, covers completely.
fn get_occluding_faces(state: &BlockState) -> FaceSet {
    if !state.matches_any("*_slab *_stairs snow farmland dirt_path") {
        return FaceSet::NONE;
    }
    let is_top_half = state.get_property("half").or(state.get_property("type")) == Some("top");
    let base_face = if is_top_half { Face::Up } else { Face::Down };
    let is_outer_corner = state.get_property("shape").is_some_and(|shape| shape.starts_with("outer"));
    let back_face =
        if is_outer_corner { None } else { state.get_property("facing").and_then(|facing| facing.parse().ok()) };
    FaceSet::from_predicate(|face| face == base_face || Some(face) == back_face)
}

const PLANT: (BlockShape, RenderLayer) = (BlockShape::NonSolid, RenderLayer::Cutout);

const SHAPES: &[(&str, (BlockShape, RenderLayer))] = &[
    ("air cave_air void_air light barrier structure_void lava", (BlockShape::Empty, RenderLayer::Solid)),
    ("water bubble_column", (BlockShape::Empty, RenderLayer::Translucent)),
    ("grass_block", (BlockShape::Cube, RenderLayer::Cutout)),
    ("sea_lantern jack_o_lantern mushroom_stem muddy_mangrove_roots", (BlockShape::Cube, RenderLayer::Solid)),
    ("*_leaves mangrove_roots *spawner vault", (BlockShape::Leaves, RenderLayer::Cutout)),
    ("glass glass_pane *_bars beacon", (BlockShape::Glass, RenderLayer::Cutout)),
    ("*_glass *_glass_pane ice frosted_ice slime_block honey_block", (BlockShape::Glass, RenderLayer::Translucent)),
    ("nether_portal tripwire", (BlockShape::NonSolid, RenderLayer::Translucent)),
    (
        "*_stairs *_slab *_fence *_fence_gate *_wall *_sign *_banner *_pressure_plate *chest *anvil *cake \
         *_head *_skull *shulker_box farmland dirt_path composter enchanting_table end_portal_frame lectern \
         grindstone bell daylight_detector *_egg decorated_pot heavy_core moving_piston *_shelf *_statue dried_ghast",
        (BlockShape::Partial, RenderLayer::Solid),
    ),
    (
        "*_door *_trapdoor *lantern *campfire *_bed *_grate *azalea *_bud amethyst_cluster *chain cactus bamboo hopper \
         brewing_stand stonecutter pointed_dripstone conduit *lightning_rod *cauldron *sculk_sensor sculk_shrieker",
        (BlockShape::Partial, RenderLayer::Cutout),
    ),
    ("snow *_carpet *_button *candle end_portal end_gateway", (BlockShape::NonSolid, RenderLayer::Solid)),
    ("crimson_stem warped_stem stripped_*", (BlockShape::Cube, RenderLayer::Solid)),
    (SMALL_FLOWERS, PLANT),
    (TALL_FLOWERS, PLANT),
    (
        "*grass *fern *bush *_sapling *_mushroom *_fungus *_roots *_stem *_crop *_vines *_plant *_coral *_fan \
         *dripleaf wheat carrots potatoes beetroots sugar_cane kelp vine lily_pad nether_wart nether_sprouts \
         chorus_flower cocoa sea_pickle glow_lichen pink_petals spore_blossom mangrove_propagule sculk_vein cobweb \
         flower_pot potted_* frogspawn *torch *fire *rail ladder lever end_rod redstone_wire repeater comparator \
         tripwire_hook scaffolding *flower *flowers *blossom *_dandelion *_hanging_moss *weed *_sprouts leaf_litter \
         resin_clump",
        PLANT,
    ),
];

/// The emitted light levels. For a block that can be extinguished, the level applies while it is lit.
const EMISSION_LEVELS: &[(&str, u8)] = &[
    (
        "lava fire glowstone lantern sea_lantern jack_o_lantern shroomlight beacon campfire redstone_lamp conduit \
         *_froglight *copper_lantern *copper_bulb end_portal end_gateway lava_cauldron",
        15,
    ),
    ("torch wall_torch copper_*torch end_rod cave_vines*", 14),
    ("*furnace smoker", 13),
    ("nether_portal", 11),
    ("soul_*torch soul_lantern soul_*fire crying_obsidian", 10),
    ("*redstone_ore", 9),
    ("redstone_*torch glow_lichen enchanting_table ender_chest", 7),
    ("sea_pickle", 6),
    ("amethyst_cluster", 5),
    ("magma_block *candle", 3),
    ("brown_mushroom brewing_stand dragon_egg end_portal_frame", 1),
];

const TINTS: &[(&str, Tint)] = &[
    ("grass_block short_grass grass tall_grass *fern sugar_cane pink_petals wildflowers bush", Tint::Grass),
    ("spruce_leaves", Tint::Fixed(Rgb(0x619961))),
    ("birch_leaves", Tint::Fixed(Rgb(0x80A755))),
    ("oak_leaves jungle_leaves acacia_leaves dark_oak_leaves mangrove_leaves vine", Tint::Foliage),
    ("leaf_litter", Tint::Fixed(Rgb(0xA37546))),
    ("lily_pad", Tint::Fixed(Rgb(0x208030))),
    ("*melon_stem *pumpkin_stem", Tint::Fixed(Rgb(0xE0C71C))),
    ("redstone_wire", Tint::Fixed(Rgb(0x9B0000))),
    ("water bubble_column water_cauldron", Tint::Water),
];

const RANDOM_OFFSETS: &[(&str, RandomOffset)] = &[
    ("short_grass grass fern", RandomOffset::HorizontalAndDown),
    ("tall_grass large_fern tall_seagrass crimson_roots warped_roots nether_sprouts bamboo", RandomOffset::Horizontal),
    (SMALL_FLOWERS, RandomOffset::Horizontal),
    (TALL_FLOWERS, RandomOffset::Horizontal),
];

#[cfg(test)]
mod tests {
    use super::*;

    fn get_properties(state: &str) -> BlockProperties {
        BlockProperties::from_state(&state.parse().unwrap())
    }

    #[test]
    fn properties_depend_on_the_block_state() {
        assert_eq!(["furnace[lit=true]", "furnace[lit=false]"].map(|state| get_properties(state).emission), [13, 0]);
        let slabs = ["oak_slab[type=top]", "oak_slab[type=top,waterlogged=true]", "oak_slab[type=double]"];
        assert_eq!(slabs.map(|state| get_properties(state).opacity), [0, 1, 15]);
        let fluids = ["water[level=0]", "water[level=5]", "water[level=8]", "kelp"];
        assert_eq!(fluids.map(|state| get_properties(state).fluid.unwrap().height_in_ninths), [8, 3, 8, 8]);
        let stairs = get_properties("oak_stairs[facing=east,half=top,shape=straight]");
        assert_eq!(stairs.occluding_faces, FaceSet::from_predicate(|face| matches!(face, Face::East | Face::Up)));
    }

    #[test]
    fn similar_names_match_different_shapes() {
        let names = ["sea_lantern", "soul_lantern", "crimson_stem", "melon_stem", "grass_block", "seagrass"];
        let expected = [
            BlockShape::Cube,
            BlockShape::Partial,
            BlockShape::Cube,
            BlockShape::NonSolid,
            BlockShape::Cube,
            BlockShape::NonSolid,
        ];
        assert_eq!(names.map(|name| get_properties(name).shape), expected);
    }
}
