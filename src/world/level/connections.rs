//! Derives block state properties from neighboring blocks: [`Level::update_block_shapes`].

use glam::IVec3;

use super::Level;
use crate::minecraft::block::{BlockShape, BlockState, Face};

/// Name patterns of the blocks that [`Level::update_block_shapes`] handles.
pub const CONNECTING_BLOCKS: &str =
    "*_fence *_pane iron_bars *_wall chorus_plant redstone_wire *_stairs *_door sunflower snow";

impl Level {
    /// Sets the connections and shapes of the blocks at `positions` by Minecraft's rules. Saves from before 1.13 do not
    /// store these properties.
    pub fn update_block_shapes(&mut self, positions: &[IVec3]) {
        let updates: Vec<_> = positions.iter().flat_map(|&position| self.compute_shape_updates(position)).collect();
        for (position, state) in &updates {
            self.set_block(*position, state);
        }
    }

    /// Returns the new states of the block at `position` and, if it is affected, of the block below.
    fn compute_shape_updates(&self, position: IVec3) -> Vec<(IVec3, BlockState)> {
        let state = self.get_block(position);
        let state_below = self.get_block(position - IVec3::Y);
        let is_upper_half = state.get_property("half") == Some("upper");
        let clear_waterlogged = |state: BlockState| state.with_properties([("waterlogged", "false")]);
        let new_state = if state.matches_any("*_fence") {
            clear_waterlogged(self.with_connections(
                position,
                &Face::HORIZONTAL,
                "*_fence *_fence_gate",
                ["false", "true"],
            ))
        } else if state.matches_any("*_pane iron_bars") {
            let pane = self.with_connections(position, &Face::HORIZONTAL, "*_pane iron_bars *glass", ["false", "true"]);
            clear_waterlogged(pane)
        } else if state.matches_any("chorus_plant") {
            self.with_connections(position, &Face::ALL, "chorus_*", ["false", "true"])
        } else if state.matches_any("redstone_wire") {
            self.with_connections(position, &Face::HORIZONTAL, "redstone_* repeater comparator lever", ["none", "side"])
        } else if state.matches_any("*_wall") {
            clear_waterlogged(self.compute_wall_state(position))
        } else if state.matches_any("*_stairs") {
            state.with_properties([("shape", self.find_stair_corner_shape(position).unwrap_or("straight"))])
        } else if state.matches_any("*_door") && is_upper_half && state_below.name() == state.name() {
            // The upper half of a door stores the hinge, and the lower half stores the other properties.
            let merged = state_below.with_properties(state.iter_properties());
            return vec![(position - IVec3::Y, merged.with_properties([("half", "lower")])), (position, merged)];
        } else if is_upper_half && state_below.get_property("half") == Some("lower") {
            // Before 1.13, the upper halves of all tall plants shared one state.
            state_below.with_properties([("half", "upper")])
        } else if state.matches_any("snow") && state_below.get_property("snowy").is_some() {
            return vec![(position - IVec3::Y, state_below.with_properties([("snowy", "true")]))];
        } else {
            return Vec::new();
        };
        vec![(position, new_state)]
    }

    /// Returns the state at `position` with a property for each of `sides`: `values[1]` if that side connects, and
    /// otherwise `values[0]`. A side connects to a block that matches `neighbor_patterns`, and to an opaque cube unless
    /// the state is redstone wire.
    fn with_connections(
        &self,
        position: IVec3,
        sides: &[Face],
        neighbor_patterns: &str,
        values: [&str; 2],
    ) -> BlockState {
        let state = self.get_block(position);
        let connects_to_cubes = !state.matches_any("redstone_wire");
        let connects_to = |neighbor| {
            self.get_block(neighbor).matches_any(neighbor_patterns)
                || connects_to_cubes && self.get_block_properties(neighbor).shape == BlockShape::Cube
        };
        state.with_properties(
            sides.iter().map(|side| (side.into(), values[usize::from(connects_to(position + side.to_offset()))])),
        )
    }

    /// Returns the wall at `position` with its connections. It has a post unless it is straight and the block above is
    /// empty.
    fn compute_wall_state(&self, position: IVec3) -> BlockState {
        let wall = self.with_connections(position, &Face::HORIZONTAL, "*_wall *_fence_gate", ["none", "low"]);
        let [north, east, south, west] = Face::HORIZONTAL.map(|side| wall.get_property(side.into()) == Some("low"));
        let is_straight = north == south && east == west && north != east;
        let is_empty_above = self.get_block_properties(position + IVec3::Y).shape == BlockShape::Empty;
        wall.with_properties([("up", if is_straight && is_empty_above { "false" } else { "true" })])
    }

    /// Returns the `shape` property of the stairs at `position` if they form a corner. They do if the stairs behind or
    /// in front of them are perpendicular, unless they are part of a straight run.
    fn find_stair_corner_shape(&self, position: IVec3) -> Option<&'static str> {
        let half = self.get_block(position).get_property("half");
        let get_facing = |position| -> Option<Face> {
            let state = self.get_block(position);
            if !state.matches_any("*_stairs") || state.get_property("half") != half {
                return None;
            }
            state.get_property("facing")?.parse().ok()
        };
        let facing = get_facing(position)?;
        let find_corner = |direction: Face, run_sign: i32, [left_shape, right_shape]: [&'static str; 2]| {
            let neighbor_facing = get_facing(position + direction.to_offset())?;
            let turn_sign = facing.to_offset().cross(neighbor_facing.to_offset()).y;
            let is_corner =
                turn_sign != 0 && get_facing(position + neighbor_facing.to_offset() * run_sign) != Some(facing);
            is_corner.then_some(if turn_sign > 0 { left_shape } else { right_shape })
        };
        find_corner(facing, -1, ["outer_left", "outer_right"])
            .or_else(|| find_corner(facing.to_opposite(), 1, ["inner_left", "inner_right"]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::level::tests::create_level;

    /// Creates a level with `blocks`, updates their shapes, and returns their new states.
    fn update_shapes<const N: usize>(blocks: [([i32; 3], &str); N]) -> [String; N] {
        let mut level = create_level(&blocks.map(|(position, state)| (position, position, state)));
        let positions: Vec<_> =
            level.find_blocks(CONNECTING_BLOCKS).into_iter().map(|(position, _)| position).collect();
        level.update_block_shapes(&positions);
        blocks.map(|(position, _)| level.get_block(position.into()).to_string().replace("minecraft:", ""))
    }

    #[test]
    fn fences_and_walls_connect_to_opaque_cubes() {
        let blocks = [([0; 3], "oak_fence"), ([-2, 0, 0], "brick_wall"), ([-1, 0, 0], "stone"), ([-3, 0, 0], "dirt")];
        let [fence, wall, ..] = update_shapes(blocks);
        assert_eq!(fence, "oak_fence[east=false,north=false,south=false,waterlogged=false,west=true]");
        assert_eq!(wall, "brick_wall[east=low,north=none,south=none,up=false,waterlogged=false,west=low]");
    }

    #[test]
    fn perpendicular_stairs_form_corners() {
        let north = "oak_stairs[facing=north,half=top]";
        let west = "oak_stairs[facing=west,half=top]";
        assert!(update_shapes([([0; 3], north), ([0, 0, -1], west)])[0].contains("outer_left"));
        assert!(update_shapes([([0; 3], west), ([1, 0, 0], north)])[0].contains("inner_right"));
        assert!(update_shapes([([0; 3], north), ([0, 0, -1], west), ([1, 0, 0], north)])[0].contains("straight"));
    }

    #[test]
    fn properties_propagate_between_stacked_blocks() {
        let door = update_shapes([
            ([0; 3], "oak_door[half=lower,open=true]"),
            ([0, 1, 0], "oak_door[half=upper,hinge=right]"),
        ]);
        assert_eq!(door, ["lower", "upper"].map(|half| format!("oak_door[half={half},hinge=right,open=true]")));
        assert_eq!(
            update_shapes([([0; 3], "peony[half=lower]"), ([0, 1, 0], "sunflower[half=upper]")])[1],
            "peony[half=upper]"
        );
        assert_eq!(update_shapes([([0; 3], "podzol[snowy=false]"), ([0, 1, 0], "snow")])[0], "podzol[snowy=true]");
    }
}
