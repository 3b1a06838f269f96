//! Meshes a level in batches of bounded size, to limit peak memory: [`TerrainMeshes`].

use std::sync::atomic::{AtomicUsize, Ordering};

use glam::IVec3;
use rayon::prelude::*;

use super::section_mesh::SectionMesh;
use super::{LevelMesher, QuadBuffers, QuadCounts};
use crate::minecraft::Quad;
use crate::world::limits::{MAX_QUADS, TerrainLimit};

/// The number of quads in 128 MiB. Terrain with fewer quads is meshed in a single pass.
pub const MAX_BATCH_QUADS: usize = (128 << 20) / size_of::<Quad>();

/// Yields the mesh of each section that has quads, in a deterministic order.
#[derive(Default)]
pub struct TerrainMeshes<'a> {
    /// The totals of all sections, including those already yielded.
    pub counts: QuadCounts,
    /// `None` if there is no level.
    mesher: Option<LevelMesher<'a>>,
    /// The remaining sections, in reverse order.
    sections: Vec<CountedSection>,
    max_batch_quads: usize,
}

struct CountedSection {
    origin: IVec3,
    counts: QuadCounts,
    /// `None` until the section's batch is meshed.
    mesh: Option<SectionMesh>,
}

impl<'a> TerrainMeshes<'a> {
    /// Counts the quads of every section, and meshes sections until their total exceeds `max_batch_quads`.
    pub(super) fn new(mesher: LevelMesher<'a>, max_batch_quads: usize) -> Result<Self, TerrainLimit> {
        let running_total = AtomicUsize::new(0);
        let count_section = |buffers: &mut QuadBuffers, origin| {
            let padded_section = mesher.create_padded_section(origin);
            let counts = mesher.count_quads(origin, &padded_section, buffers);
            let total = running_total.fetch_add(counts.total, Ordering::Relaxed) + counts.total;
            if total > MAX_QUADS {
                return Err(TerrainLimit::Quads);
            }
            let is_in_first_batch = counts.total > 0 && total <= max_batch_quads;
            let mesh =
                if is_in_first_batch { Some(mesher.mesh_section(origin, &padded_section, buffers)) } else { None };
            Ok(CountedSection { origin, counts, mesh })
        };
        let origins = mesher.find_exposed_sections().into_par_iter();
        let mut sections: Vec<_> = origins.map_init(QuadBuffers::default, count_section).collect::<Result<_, _>>()?;
        sections.retain(|section| section.counts.total > 0);
        sections.reverse();
        let translucent = sections.iter().map(|section| section.counts.translucent).sum();
        let counts = QuadCounts { total: running_total.into_inner(), translucent };
        Ok(Self { counts, mesher: Some(mesher), sections, max_batch_quads })
    }

    /// Meshes the next section, and the following sections up to a total of `max_batch_quads`.
    fn mesh_next_batch(&mut self) {
        let Some(mesher) = &self.mesher else { return };
        let mut batch = Vec::new();
        let mut quad_count = 0;
        for section in self.sections.iter_mut().rev().filter(|section| section.mesh.is_none()) {
            quad_count += section.counts.total;
            if quad_count > self.max_batch_quads && !batch.is_empty() {
                break;
            }
            batch.push(section);
        }
        batch.into_par_iter().for_each_init(QuadBuffers::default, |buffers, section| {
            let padded_section = mesher.create_padded_section(section.origin);
            section.mesh = Some(mesher.mesh_section(section.origin, &padded_section, buffers));
        });
    }
}

impl Iterator for TerrainMeshes<'_> {
    type Item = SectionMesh;

    fn next(&mut self) -> Option<SectionMesh> {
        if self.sections.last()?.mesh.is_none() {
            self.mesh_next_batch();
        }
        self.sections.pop()?.mesh
    }
}
