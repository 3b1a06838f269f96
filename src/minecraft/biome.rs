//! The game's biomes, with their climate and colors: [`BIOMES`].

use glam::Vec3;
use strum::VariantArray;

use super::dimension::Dimension;
use super::resource_location::split_id;

/// A color encoded as `0xRRGGBB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rgb(pub u32);

impl Rgb {
    pub fn to_bytes(self) -> [u8; 3] {
        let [_, r, g, b] = self.0.to_be_bytes();
        [r, g, b]
    }

    /// Returns the channels normalized to the range 0 to 1.
    pub fn to_vec3(self) -> Vec3 {
        Vec3::from(self.to_bytes().map(f32::from)) / 255.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Biome {
    /// The biome's id, without the namespace.
    pub name: &'static str,
    pub category: Category,
    pub precipitation: Precipitation,
    pub temperature: f32,
    pub rainfall: f32,
    pub sky_color: Rgb,
    pub fog_color: Rgb,
    pub water_color: Rgb,
    pub water_fog_color: Rgb,
    /// The grass tint, or `None` if it comes from the resource pack's color map.
    pub grass_color: Option<Rgb>,
    /// The foliage tint, or `None` if it comes from the resource pack's color map.
    pub foliage_color: Option<Rgb>,
}

/// An index into [`BIOMES`], which is the value of the `biome` uniform.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BiomeId(u8);

/// The values of `biome_category`, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, VariantArray)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum Category {
    None,
    Taiga,
    ExtremeHills,
    Jungle,
    Mesa,
    Plains,
    Savanna,
    Icy,
    TheEnd,
    Beach,
    Forest,
    Ocean,
    Desert,
    River,
    Swamp,
    Mushroom,
    Nether,
    Mountain,
    Underground,
}

/// The values of `biome_precipitation`, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, VariantArray)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum Precipitation {
    None,
    Rain,
    Snow,
}

/// Returns the name and value of each `BIOME_*`, `CAT_*` and `PPT_*` constant.
pub fn iter_constants() -> impl Iterator<Item = (String, i32)> {
    let biomes = BIOMES.iter().map(|biome| format!("BIOME_{}", biome.name.to_uppercase())).zip(0..);
    let categories = Category::VARIANTS.iter().map(|&category| (format!("CAT_{category}"), category as i32));
    biomes.chain(categories).chain(Precipitation::VARIANTS.iter().map(|&kind| (format!("PPT_{kind}"), kind as i32)))
}

impl BiomeId {
    pub const PLAINS: Self = Self(1);

    /// Looks up a biome by `id`, such as `plains` or `minecraft:plains`.
    pub fn from_name(id: &str) -> Option<Self> {
        BIOMES.iter().position(|biome| biome.name == split_id(id).1).map(|index| Self(index as u8))
    }

    /// Returns the most common biome of `dimension`.
    pub fn get_dimension_default(dimension: Dimension) -> Self {
        let name = match dimension {
            Dimension::Overworld => "plains",
            Dimension::Nether => "nether_wastes",
            Dimension::End => "the_end",
        };
        Self::from_name(name).unwrap_or(Self::PLAINS)
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn get_biome(self) -> &'static Biome {
        &BIOMES[self.index()]
    }
}

const DEFAULT_WATER_FOG: u32 = 0x050533;
const END_FOG: u32 = 0xA080A0;

pub static BIOMES: &[Biome] = &[
    Biome::new("the_void", Category::None, 0.5, 0.5).without_precipitation(),
    Biome::new("plains", Category::Plains, 0.8, 0.4),
    Biome::new("sunflower_plains", Category::Plains, 0.8, 0.4),
    Biome::new("snowy_plains", Category::Icy, 0.0, 0.5),
    Biome::new("ice_spikes", Category::Icy, 0.0, 0.5),
    Biome::new("desert", Category::Desert, 2.0, 0.0).without_precipitation(),
    Biome::new("swamp", Category::Swamp, 0.8, 0.9)
        .with_water(0x617B64, 0x232317)
        .with_grass(0x6A7039)
        .with_foliage(0x6A7039),
    Biome::new("mangrove_swamp", Category::Swamp, 0.8, 0.9)
        .with_water(0x3A7A6A, 0x4D7A60)
        .with_grass(0x6A7039)
        .with_foliage(0x8DB127),
    Biome::new("forest", Category::Forest, 0.7, 0.8),
    Biome::new("flower_forest", Category::Forest, 0.7, 0.8),
    Biome::new("birch_forest", Category::Forest, 0.6, 0.6),
    Biome::new("dark_forest", Category::Forest, 0.7, 0.8).with_grass(0x507A32),
    Biome::new("pale_garden", Category::Forest, 0.7, 0.8)
        .with_sky(0xB9B9B9)
        .with_fog(0x817770)
        .with_water(0x76889D, 0x556980)
        .with_grass(0x778272)
        .with_foliage(0x878D76),
    Biome::new("old_growth_birch_forest", Category::Forest, 0.6, 0.6),
    Biome::new("old_growth_pine_taiga", Category::Taiga, 0.3, 0.8),
    Biome::new("old_growth_spruce_taiga", Category::Taiga, 0.25, 0.8),
    Biome::new("taiga", Category::Taiga, 0.25, 0.8),
    Biome::new("snowy_taiga", Category::Taiga, -0.5, 0.4).with_water(0x3D57D6, DEFAULT_WATER_FOG),
    Biome::new("savanna", Category::Savanna, 2.0, 0.0).without_precipitation(),
    Biome::new("savanna_plateau", Category::Savanna, 2.0, 0.0).without_precipitation(),
    Biome::new("windswept_hills", Category::ExtremeHills, 0.2, 0.3),
    Biome::new("windswept_gravelly_hills", Category::ExtremeHills, 0.2, 0.3),
    Biome::new("windswept_forest", Category::ExtremeHills, 0.2, 0.3),
    Biome::new("windswept_savanna", Category::Savanna, 2.0, 0.0).without_precipitation(),
    Biome::new("jungle", Category::Jungle, 0.95, 0.9),
    Biome::new("sparse_jungle", Category::Jungle, 0.95, 0.8),
    Biome::new("bamboo_jungle", Category::Jungle, 0.95, 0.9),
    Biome::new("badlands", Category::Mesa, 2.0, 0.0)
        .without_precipitation()
        .with_grass(0x90814D)
        .with_foliage(0x9E814D),
    Biome::new("eroded_badlands", Category::Mesa, 2.0, 0.0)
        .without_precipitation()
        .with_grass(0x90814D)
        .with_foliage(0x9E814D),
    Biome::new("wooded_badlands", Category::Mesa, 2.0, 0.0)
        .without_precipitation()
        .with_grass(0x90814D)
        .with_foliage(0x9E814D),
    Biome::new("meadow", Category::Mountain, 0.5, 0.8).with_water(0x0E4ECF, DEFAULT_WATER_FOG),
    Biome::new("cherry_grove", Category::Mountain, 0.5, 0.8)
        .with_water(0x5DB7EF, 0x5DB7EF)
        .with_grass(0xB6DB61)
        .with_foliage(0xB6DB61),
    Biome::new("grove", Category::Forest, -0.2, 0.8),
    Biome::new("snowy_slopes", Category::Mountain, -0.3, 0.9),
    Biome::new("frozen_peaks", Category::Mountain, -0.7, 0.9),
    Biome::new("jagged_peaks", Category::Mountain, -0.7, 0.9),
    Biome::new("stony_peaks", Category::Mountain, 1.0, 0.3),
    Biome::new("river", Category::River, 0.5, 0.5),
    Biome::new("frozen_river", Category::River, 0.0, 0.5).with_water(0x3938C9, DEFAULT_WATER_FOG),
    Biome::new("beach", Category::Beach, 0.8, 0.4),
    Biome::new("snowy_beach", Category::Beach, 0.05, 0.3).with_water(0x3D57D6, DEFAULT_WATER_FOG),
    Biome::new("stony_shore", Category::Beach, 0.2, 0.3),
    Biome::new("warm_ocean", Category::Ocean, 0.5, 0.5).with_water(0x43D5EE, 0x041F33),
    Biome::new("lukewarm_ocean", Category::Ocean, 0.5, 0.5).with_water(0x45ADF2, 0x041633),
    Biome::new("deep_lukewarm_ocean", Category::Ocean, 0.5, 0.5).with_water(0x45ADF2, 0x041633),
    Biome::new("ocean", Category::Ocean, 0.5, 0.5),
    Biome::new("deep_ocean", Category::Ocean, 0.5, 0.5),
    Biome::new("cold_ocean", Category::Ocean, 0.5, 0.5).with_water(0x3D57D6, DEFAULT_WATER_FOG),
    Biome::new("deep_cold_ocean", Category::Ocean, 0.5, 0.5).with_water(0x3D57D6, DEFAULT_WATER_FOG),
    Biome::new("frozen_ocean", Category::Ocean, 0.0, 0.5).with_water(0x3938C9, DEFAULT_WATER_FOG),
    Biome::new("deep_frozen_ocean", Category::Ocean, 0.5, 0.5).with_water(0x3938C9, DEFAULT_WATER_FOG),
    Biome::new("mushroom_fields", Category::Mushroom, 0.9, 1.0),
    Biome::new("dripstone_caves", Category::Underground, 0.8, 0.4),
    Biome::new("lush_caves", Category::Underground, 0.5, 0.5),
    Biome::new("deep_dark", Category::Underground, 0.8, 0.4),
    Biome::new("nether_wastes", Category::Nether, 2.0, 0.0).without_precipitation().with_fog(0x330808),
    Biome::new("warped_forest", Category::Nether, 2.0, 0.0).without_precipitation().with_fog(0x1A051A),
    Biome::new("crimson_forest", Category::Nether, 2.0, 0.0).without_precipitation().with_fog(0x330303),
    Biome::new("soul_sand_valley", Category::Nether, 2.0, 0.0).without_precipitation().with_fog(0x1B4745),
    Biome::new("basalt_deltas", Category::Nether, 2.0, 0.0).without_precipitation().with_fog(0x685F70),
    Biome::new("the_end", Category::TheEnd, 0.5, 0.5).without_precipitation().with_sky(0).with_fog(END_FOG),
    Biome::new("end_highlands", Category::TheEnd, 0.5, 0.5).without_precipitation().with_sky(0).with_fog(END_FOG),
    Biome::new("end_midlands", Category::TheEnd, 0.5, 0.5).without_precipitation().with_sky(0).with_fog(END_FOG),
    Biome::new("small_end_islands", Category::TheEnd, 0.5, 0.5).without_precipitation().with_sky(0).with_fog(END_FOG),
    Biome::new("end_barrens", Category::TheEnd, 0.5, 0.5).without_precipitation().with_sky(0).with_fog(END_FOG),
];

impl Biome {
    const fn new(name: &'static str, category: Category, temperature: f32, rainfall: f32) -> Self {
        // The sky color is a blue of full brightness, whose hue and saturation depend on `temperature`.
        let hue = 0.622_222_24 - temperature / 60.0;
        let saturation = 0.5 + temperature / 30.0;
        let red = 1.0 - saturation;
        let green = 1.0 - saturation * (hue * 6.0 - 3.0);
        Self {
            name,
            category,
            precipitation: if temperature < 0.15 { Precipitation::Snow } else { Precipitation::Rain },
            temperature,
            rainfall,
            sky_color: Rgb(u32::from_be_bytes([0, (red * 255.0) as u8, (green * 255.0) as u8, 255])),
            fog_color: Rgb(0xC0D8FF),
            water_color: Rgb(0x3F76E4),
            water_fog_color: Rgb(DEFAULT_WATER_FOG),
            grass_color: None,
            foliage_color: None,
        }
    }

    const fn without_precipitation(self) -> Self {
        Self { precipitation: Precipitation::None, ..self }
    }

    const fn with_sky(self, color: u32) -> Self {
        Self { sky_color: Rgb(color), ..self }
    }

    const fn with_fog(self, color: u32) -> Self {
        Self { fog_color: Rgb(color), ..self }
    }

    const fn with_water(self, color: u32, fog_color: u32) -> Self {
        Self { water_color: Rgb(color), water_fog_color: Rgb(fog_color), ..self }
    }

    const fn with_grass(self, color: u32) -> Self {
        Self { grass_color: Some(Rgb(color)), ..self }
    }

    const fn with_foliage(self, color: u32) -> Self {
        Self { foliage_color: Some(Rgb(color)), ..self }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn sky_colors_match_the_game() {
        let get_sky_color = |name| BiomeId::from_name(name).unwrap().get_biome().sky_color.0;
        assert_eq!(["plains", "minecraft:desert", "snowy_plains"].map(get_sky_color), [0x78A7FF, 0x6EB1FF, 0x7FA1FF]);
    }

    #[test]
    fn constants_have_unique_names_and_match_the_loaders() {
        let values: BTreeMap<_, _> = iter_constants().collect();
        assert_eq!(values.len(), iter_constants().count());
        assert_eq!(values["BIOME_PLAINS"], BiomeId::PLAINS.index() as i32);
        assert_eq!([values["CAT_PLAINS"], values["CAT_THE_END"], values["PPT_SNOW"]], [5, 8, 2]);
    }
}
