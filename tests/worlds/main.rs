//! Tests of user-supplied worlds and resource packs, and of animation. Each test writes the world that it reads.

mod animation;
mod block_tags;
#[path = "../common/mod.rs"]
mod common;
mod density;
mod invalid_worlds;
mod resource_packs;
mod valid_worlds;
mod write;

use std::path::Path;

use glam::{IVec2, IVec3, ivec2};
use shadebox::base::diagnostic::Result;
use shadebox::scene::{Scene, SceneRequest, World};

use self::write::{Terrain, Version};

/// Stone below y = 4, and air above.
const FLAT_TERRAIN: Terrain = Terrain {
    version: Version::V1_18,
    heights: 0..1,
    block: &|position| if position.y < 4 { "stone" } else { "air" },
    light: None,
};

fn create_request(world_path: &Path) -> SceneRequest {
    SceneRequest { world: Some(world_path.to_owned()), distance: 2, ..SceneRequest::default() }
}

fn build_world(request: &SceneRequest) -> Result<World> {
    World::build(Scene::read(request)?)
}

fn load_world(world_path: &Path) -> World {
    build_world(&create_request(world_path)).unwrap()
}

/// Returns the block state at `position` as text, without the `minecraft:` namespace.
fn get_block(world: &World, position: impl Into<IVec3>) -> String {
    world.get_level().unwrap().get_block(position.into()).to_string().replace("minecraft:", "")
}

/// Writes the chunks of `terrain` from `min` to `max` inclusive to region files in `directory`.
fn save_chunks(directory: &Path, terrain: &Terrain, min: impl Into<IVec2>, max: impl Into<IVec2>) {
    let min = min.into();
    let max = max.into();
    let positions = (min.y..=max.y).flat_map(|z| (min.x..=max.x).map(move |x| ivec2(x, z)));
    write::write_regions(
        directory,
        positions.map(|position| (position, write::encode_chunk(&terrain.build_chunk(position), 2))),
    );
}
