//! A copy of a section with a one-block border, in flat arrays: [`PaddedSection`].

use glam::{IVec2, IVec3, Vec2, Vec3, Vec3A, Vec3Swizzles, ivec3};

use super::{BlockInfo, BlockTable};
use crate::assets::model::BiomeTints;
use crate::minecraft::biome::BiomeId;
use crate::minecraft::block::{BlockShape, Face, FaceSet, Tint};
use crate::world::level::{BIOME_CELL_SIZE, CellArray, Level, Light, SECTION_SIZE, Section, StateId, iter_positions};

const PADDED_SIZE: i32 = SECTION_SIZE + 2;
/// The edge length of the padded biome grid, in biome cells.
const BIOME_GRID_SIZE: i32 = SECTION_SIZE / BIOME_CELL_SIZE + 2;

/// The index offset from a cell to each of its neighbors, in the order of [`Face::ALL`].
const STRIDES: [i32; 6] = [1, PADDED_SIZE * PADDED_SIZE, PADDED_SIZE, -1, -PADDED_SIZE * PADDED_SIZE, -PADDED_SIZE];

/// A section and its border. The methods take positions relative to the section's origin, from −1 to 16.
pub struct PaddedSection<'a> {
    blocks: Vec<&'a BlockInfo<'a>>,
    cells: Vec<Cell>,
    row_masks: Vec<RowMasks>,
    biomes: Vec<BiomeId>,
}

/// Bit masks with one bit for each block of a row along X.
#[derive(Clone, Copy)]
struct RowMasks {
    /// The blocks that have a model or a fluid.
    non_empty: u32,
    /// The blocks for which [`BlockInfo::is_closed`] is true and that have no fluid.
    closed: u32,
}

/// The data of a block that neighbor lookups read. It is small so that a section's cells fit in the CPU cache.
#[derive(Clone, Copy)]
pub struct Cell {
    pub light: Light,
    covered_faces: FaceSet,
    pub is_opaque: bool,
    /// Whether the block causes ambient occlusion.
    pub is_occluder: bool,
}

/// One of the 3×3×3 sections that a padded section is copied from.
struct SourceSection<'a, 'b> {
    palette: Vec<PaletteEntry<'a>>,
    blocks: &'b CellArray<u16>,
    light: &'b CellArray<Light>,
}

/// The values that are copied into a padded section for one block state.
#[derive(Clone, Copy)]
struct PaletteEntry<'a> {
    block: &'a BlockInfo<'a>,
    unlit_cell: Cell,
    /// The masks of a single block, in bit 0.
    masks: RowMasks,
}

impl<'a> PaletteEntry<'a> {
    fn new(block: &'a BlockInfo<'a>) -> Self {
        let BlockInfo { covered_faces, is_occluder, model, ref fluid, .. } = *block;
        let is_opaque = block.properties.shape == BlockShape::Cube;
        let is_non_empty = model.is_some() || fluid.is_some();
        let is_closed = block.is_closed && fluid.is_none();
        Self {
            block,
            unlit_cell: Cell { light: Light::default(), covered_faces, is_opaque, is_occluder },
            masks: RowMasks { non_empty: is_non_empty.into(), closed: is_closed.into() },
        }
    }
}

impl<'a, 'b> SourceSection<'a, 'b> {
    fn new(level: &'b Level, block_table: &'a BlockTable, origin: IVec3) -> Self {
        let create_uniform =
            |block, light| Self { palette: vec![PaletteEntry::new(block)], blocks: &CellArray::Uniform(0), light };
        match level.get_section(origin) {
            Some(Section { palette: states, blocks, light, .. }) => {
                let palette = states.iter().map(|state| PaletteEntry::new(block_table.get(*state))).collect();
                Self { palette, blocks, light }
            }
            None if level.is_in_sky(origin) => {
                create_uniform(block_table.get(StateId::AIR), &CellArray::Uniform(Light::SKY))
            }
            None => create_uniform(&block_table.unloaded, &CellArray::Uniform(Light { block: 0, sky: 0 })),
        }
    }
}

impl<'a> PaddedSection<'a> {
    /// Copies the section whose minimum corner is `origin`, and its border, from `level`.
    pub fn new(level: &Level, block_table: &'a BlockTable, origin: IVec3) -> Self {
        const ROW_LENGTH: usize = PADDED_SIZE as usize;
        let sources: Vec<_> = iter_positions(IVec3::NEG_ONE, IVec3::ONE)
            .map(|offset| SourceSection::new(level, block_table, origin + offset * SECTION_SIZE))
            .collect();
        let unloaded = PaletteEntry::new(&block_table.unloaded);
        let mut blocks = vec![unloaded.block; ROW_LENGTH.pow(3)];
        let mut cells = vec![unloaded.unlit_cell; ROW_LENGTH.pow(3)];
        let rows = blocks.as_chunks_mut::<ROW_LENGTH>().0.iter_mut().zip(cells.as_chunks_mut::<ROW_LENGTH>().0);
        let copy_row = |(start, (blocks, cells)): (IVec3, (&mut [_; ROW_LENGTH], &mut [_; ROW_LENGTH]))| {
            let [west, center, east] = &sources.as_chunks().0[get_padded_index(start >> 4, 3) / 3];
            let mut masks = RowMasks { non_empty: 0, closed: 0 };
            let mut copy_block = |x: usize, source: &SourceSection<'a, '_>, palette_index: u16, light| {
                let entry = &source.palette[usize::from(palette_index)];
                blocks[x] = entry.block;
                cells[x] = Cell { light, ..entry.unlit_cell };
                masks.non_empty |= entry.masks.non_empty << x;
                masks.closed |= entry.masks.closed << x;
            };
            copy_block(0, west, west.blocks.get(start), west.light.get(start));
            let palette_indices = center.blocks.get_row(start);
            let lights = center.light.get_row(start);
            for x in 0..SECTION_SIZE as usize {
                copy_block(x + 1, center, palette_indices[x], lights[x]);
            }
            let end = start.with_x(SECTION_SIZE);
            copy_block(ROW_LENGTH - 1, east, east.blocks.get(end), east.light.get(end));
            masks
        };
        let row_starts = iter_positions(IVec3::NEG_ONE, ivec3(-1, SECTION_SIZE, SECTION_SIZE));
        let row_masks = row_starts.zip(rows).map(copy_row).collect();
        let biomes = iter_positions(IVec3::NEG_ONE, IVec3::splat(BIOME_GRID_SIZE - 2)).map(|biome_cell| {
            let position = origin + biome_cell * BIOME_CELL_SIZE;
            match level.get_section(position) {
                Some(section) => section.get_biome(position),
                None => level.get_biome(position.clamp(origin, origin + SECTION_SIZE - 1)),
            }
        });
        Self { blocks, cells, row_masks, biomes: biomes.collect() }
    }

    /// Returns a bit for each block of the row at `y`, `z` that may have visible faces. Empty blocks and closed blocks
    /// with six closed neighbors are excluded.
    pub fn get_exposed_mask(&self, y: i32, z: i32) -> u16 {
        let get_masks = |y: i32, z: i32| &self.row_masks[((y + 1) * PADDED_SIZE + z + 1) as usize];
        let RowMasks { non_empty, closed } = *get_masks(y, z);
        let adjacent_rows = [get_masks(y - 1, z), get_masks(y + 1, z), get_masks(y, z - 1), get_masks(y, z + 1)];
        let enclosed = adjacent_rows.iter().fold(closed & closed << 1 & closed >> 1, |bits, row| bits & row.closed);
        ((non_empty & !enclosed) >> 1) as u16
    }

    pub fn get_block(&self, position: IVec3) -> &'a BlockInfo<'a> {
        self.blocks[get_padded_index(position, PADDED_SIZE)]
    }

    pub fn get_cell(&self, position: IVec3) -> Cell {
        self.cells[get_padded_index(position, PADDED_SIZE)]
    }

    /// Returns the 3×3 cells around `position` in the plane parallel to `face`, indexed by the face's V, then U.
    pub fn get_plane_cells(&self, position: IVec3, face: Face) -> [[Cell; 3]; 3] {
        let center_index = get_padded_index(position, PADDED_SIZE) as i32;
        let [right, down] = face.get_uv_axes();
        let u_stride = STRIDES[right as usize];
        let v_stride = STRIDES[down as usize];
        let get_cell = |index: i32| self.cells[index as usize];
        let get_row = |index: i32| [get_cell(index - u_stride), get_cell(index), get_cell(index + u_stride)];
        [get_row(center_index - v_stride), get_row(center_index), get_row(center_index + v_stride)]
    }

    /// Returns the faces of the block at `position` that its neighbors cover.
    pub fn get_culled_faces(&self, position: IVec3) -> FaceSet {
        let center_index = get_padded_index(position, PADDED_SIZE) as i32;
        FaceSet::from_predicate(|face| {
            self.cells[(center_index + STRIDES[face as usize]) as usize].covered_faces.contains(face.to_opposite())
        })
    }

    /// Returns a function from a point in the block at `position` to its `tint` color, which is interpolated bilinearly
    /// between the four nearest biome cells at that height.
    pub fn create_tint_sampler(
        &self,
        tints: &BiomeTints,
        tint: Tint,
        position: IVec3,
    ) -> impl Fn(Vec3) -> Vec3A + use<> {
        // In the grid whose vertices are the centers of the biome cells.
        let grid_position = position.xz() - BIOME_CELL_SIZE / 2;
        let cell = grid_position.div_euclid(IVec2::splat(BIOME_CELL_SIZE));
        let base_index = get_padded_index(ivec3(cell.x, position.y / BIOME_CELL_SIZE, cell.y), BIOME_GRID_SIZE);
        let offset_in_cell = grid_position - cell * BIOME_CELL_SIZE;
        let get_color = |offset: i32| Vec3A::from(tints.get_color(tint, self.biomes[base_index + offset as usize]));
        let north = [get_color(0), get_color(1)];
        let south = [get_color(BIOME_GRID_SIZE), get_color(BIOME_GRID_SIZE + 1)];
        let is_uniform = north == south && north[0] == north[1];
        move |point| {
            if is_uniform {
                return north[0];
            }
            let weights = (offset_in_cell.as_vec2() + point.xz().clamp(Vec2::ZERO, Vec2::ONE)) / BIOME_CELL_SIZE as f32;
            north[0].lerp(north[1], weights.x).lerp(south[0].lerp(south[1], weights.x), weights.y)
        }
    }
}

/// Returns the index of `position`, in the order of [`iter_positions`], in a cube of edge `size` that starts at −1.
fn get_padded_index(position: IVec3, size: i32) -> usize {
    (((position.y + 1) * size + position.z + 1) * size + position.x + 1) as usize
}
