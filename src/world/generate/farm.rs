//! The house, field and pier on the west shore of the valley's lake: [`build_structures`].

use glam::{IVec2, IVec3, ivec2, ivec3};

use super::builder::{HANGING_LANTERN, LANTERN, LevelBuilder, format_slab, format_stairs};
use super::primitives::{SEA_LEVEL, WATER, hash_column, iter_columns, with_height};

/// The Y coordinate of the flat terrain under the farm.
pub const GROUND_Y: i32 = 64;

/// The minimum and maximum XZ positions of the house's walls.
const HOUSE_BOUNDS: [IVec2; 2] = [ivec2(-19, -33), ivec2(-13, -25)];
/// The minimum and maximum XZ positions of the field's fence.
const FIELD_BOUNDS: [IVec2; 2] = [ivec2(-21, -19), ivec2(-12, -13)];

/// Returns the distance from `position` to the house or the field, whichever is nearer.
pub fn get_distance(position: IVec2) -> f32 {
    let get_rectangle_distance =
        |[min, max]: [IVec2; 2]| (position - position.clamp(min - 1, max + 1)).as_vec2().length();
    get_rectangle_distance(HOUSE_BOUNDS).min(get_rectangle_distance(FIELD_BOUNDS))
}

pub fn build_structures(builder: &mut LevelBuilder) {
    build_house(builder);
    build_field(builder);
    build_pier(builder);
}

/// Builds a half-timbered house on a stone foundation, with a door in its south wall.
fn build_house(builder: &mut LevelBuilder) {
    // Local coordinates start at the north-west corner of the floor, which is 7 blocks wide and 9 blocks long.
    let to_world = |x, y, z| with_height(HOUSE_BOUNDS[0], GROUND_Y) + ivec3(x, y, z);
    builder.fill_box(to_world(0, -2, 0), to_world(6, 1, 8), "cobblestone");
    builder.fill_box(to_world(0, 2, 0), to_world(6, 4, 8), "calcite");
    builder.fill_box(to_world(0, 4, 0), to_world(6, 4, 8), "spruce_log[axis=z]");
    for z in [0, 8] {
        builder.fill_box(to_world(1, 4, z), to_world(5, 4, z), "spruce_log[axis=x]");
        for row in 1..=3 {
            builder.fill_box(to_world(row, 4 + row, z), to_world(6 - row, 4 + row, z), "oak_planks");
        }
        builder.stack_blocks(to_world(3, 5, z), &["orange_stained_glass", "red_stained_glass"]);
        for x in [2, 4] {
            builder.set_block(to_world(x, 5, z), "yellow_stained_glass");
        }
    }
    builder.fill_box(to_world(1, 1, 1), to_world(5, 4, 7), "air");
    builder.fill_box(to_world(1, 0, 1), to_world(5, 0, 7), "oak_planks");
    for x in [0, 6] {
        for z in [0, 4, 8] {
            builder.fill_box(to_world(x, 1, z), to_world(x, 4, z), "spruce_log[axis=y]");
        }
        for z in [2, 6] {
            builder.fill_box(to_world(x, 2, z), to_world(x, 3, z), "glass");
        }
    }
    for x in [1, 5] {
        builder.fill_connected(to_world(x, 2, 8), to_world(x, 3, 8), "glass_pane");
    }
    let format_door = |half| format!("oak_door[facing=north,half={half},hinge=left,open=false,powered=false]");
    builder.stack_blocks(to_world(3, 1, 8), &[&format_door("lower"), &format_door("upper")]);
    builder.fill_box(to_world(3, 0, 9), to_world(3, 0, 10), "cobblestone");

    for row in 0..4 {
        for (x, upslope, downslope) in [(row - 1, "east", "west"), (7 - row, "west", "east")] {
            let y = 4 + row;
            builder.fill_box(to_world(x, y, 0), to_world(x, y, 8), &format_stairs("brick", upslope, "bottom"));
            for z in [-1, 9] {
                builder.set_block(to_world(x, y, z), &format_stairs("spruce", upslope, "bottom"));
                builder.set_block(to_world(x + (3 - x).signum(), y, z), &format_stairs("spruce", downslope, "top"));
            }
        }
    }
    builder.fill_box(to_world(3, 7, -1), to_world(3, 7, 9), "spruce_planks");
    builder.fill_box(to_world(3, 8, -1), to_world(3, 8, 9), &format_slab("spruce", "bottom"));
    builder.fill_box(to_world(5, 1, 1), to_world(5, 9, 1), "cobblestone");

    builder.set_block(to_world(3, 4, 4), "spruce_log[axis=x]");
    for (x, y, z) in [(3, 3, 4), (3, 6, 7), (-1, 3, 9), (7, 3, 9), (7, 3, -1)] {
        builder.set_block(to_world(x, y, z), HANGING_LANTERN);
    }
    for x in [2, 4] {
        builder.set_block(to_world(x, 2, 9), "wall_torch[facing=south]");
    }
    builder.set_block(to_world(7, 2, 4), "wall_torch[facing=east]");
    builder.fill_box(to_world(1, 1, 1), to_world(3, 2, 1), "bookshelf");
    builder.stack_blocks(to_world(-2, 1, 10), &["hay_block[axis=y]", "hay_block[axis=x]"]);
    builder.set_block(to_world(-3, 1, 10), "hay_block[axis=z]");
    builder.set_block(to_world(6, 1, 9), "pumpkin");
}

fn build_field(builder: &mut LevelBuilder) {
    let [min, max] = FIELD_BOUNDS;
    for position in iter_columns(min, max) {
        let soil = with_height(position, GROUND_Y);
        let edge_count = (position.cmpeq(min) | position.cmpeq(max)).bitmask().count_ones();
        match edge_count {
            2 => builder.add_lamp_post(soil + IVec3::Y, 1, "torch"),
            1 => builder.fill_connected(soil + IVec3::Y, soil + IVec3::Y, "oak_fence"),
            _ if position.y == min.y.midpoint(max.y) => builder.set_block(soil, WATER),
            _ => {
                let age = 7 - (hash_column(position, 0).powi(3) * 3.0) as i32;
                builder.stack_blocks(soil, &["farmland[moisture=7]", &format!("wheat[age={age}]")]);
            }
        }
    }
}

fn build_pier(builder: &mut LevelBuilder) {
    let deck_y = SEA_LEVEL + 1;
    let [min_z, max_z] = [-27, -25];
    let [min_x, max_x] = [-7, 3];
    builder.fill_box([min_x, deck_y, min_z], [max_x, deck_y + 3, max_z], "air");
    builder.fill_box([min_x, deck_y, min_z], [max_x, deck_y, max_z], &format_slab("oak", "top"));
    for x in [max_x - 8, max_x - 4, max_x] {
        for z in [min_z, max_z] {
            builder.fill_box([x, deck_y - 8, z], [x, deck_y, z], "spruce_log[axis=y]");
            builder.fill_connected([x, deck_y + 1, z], [x, deck_y + 1, z], "spruce_fence");
        }
    }
    builder.add_lamp_post([max_x, deck_y + 1, min_z], 2, LANTERN);
    builder.add_lamp_post([max_x - 4, deck_y + 1, max_z], 1, LANTERN);
}
