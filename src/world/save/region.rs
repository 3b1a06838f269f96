//! The format of a region file, which contains 32×32 compressed chunks: [`Region`].

use flate2::read::ZlibDecoder;
use glam::IVec2;

use super::nbt::{self, ReadError};

/// The width of a region, in chunks.
pub const REGION_SIZE: i32 = 32;
/// The maximum decompressed size of a chunk. A typical chunk has about 50 KiB.
const MAX_CHUNK_BYTES: usize = 16 << 20;
const SECTOR_BYTES: usize = 4096;
/// Added to the compression type of a chunk that is too large for the region file, and is stored in a separate file.
const EXTERNAL_FLAG: u8 = 128;

/// The bytes of a region file. Its methods take world chunk positions, and use them modulo [`REGION_SIZE`].
pub struct Region(Vec<u8>);

impl Region {
    /// Accepts empty `bytes` as a region with no chunks, because Minecraft creates such files.
    pub fn new(bytes: Vec<u8>) -> Result<Self, ReadError> {
        if (1..2 * SECTOR_BYTES).contains(&bytes.len()) { Err(ReadError::Truncated) } else { Ok(Self(bytes)) }
    }

    pub fn format_file_name(region_position: IVec2) -> String {
        format!("r.{}.{}.mca", region_position.x, region_position.y)
    }

    /// Returns the region position in a `file_name` of the form `r.X.Z.mca`.
    pub fn parse_file_name(file_name: &str) -> Option<IVec2> {
        let (x, z) = file_name.strip_prefix("r.")?.strip_suffix(".mca")?.split_once('.')?;
        Some(IVec2::new(x.parse().ok()?, z.parse().ok()?))
    }

    /// Yields each chunk in the location table, as its position within the region and its compressed size in bytes.
    pub fn iter_chunk_entries(&self) -> impl Iterator<Item = (IVec2, usize)> {
        let positions = (0..REGION_SIZE.pow(2)).map(|index| IVec2::new(index % REGION_SIZE, index / REGION_SIZE));
        positions.filter_map(|position| Some((position, self.get_chunk_payload(position)?.map_or(0, <[u8]>::len))))
    }

    /// Returns the NBT of the chunk at `chunk_position`, or `None` if it is absent. `read_external_file` returns the
    /// contents of `c.X.Z.mcc`.
    pub fn decompress_chunk(
        &self,
        chunk_position: IVec2,
        read_external_file: impl FnOnce() -> Result<Vec<u8>, ReadError>,
    ) -> Result<Option<Vec<u8>>, ReadError> {
        let Some(payload) = self.get_chunk_payload(chunk_position).transpose()? else { return Ok(None) };
        let decompress = |compression_type, data: &[u8]| match compression_type {
            1 => nbt::decompress_gzip(data, MAX_CHUNK_BYTES),
            2 => nbt::read_with_limit(ZlibDecoder::new(data), MAX_CHUNK_BYTES),
            3 => nbt::read_with_limit(data, MAX_CHUNK_BYTES),
            4 => nbt::decompress_lz4(data, MAX_CHUNK_BYTES),
            _ => Err(ReadError::UnknownCompression(payload[0])),
        };
        match *payload {
            [] => Err(ReadError::Truncated),
            [compression_type, ..] if (EXTERNAL_FLAG + 1..=EXTERNAL_FLAG + 4).contains(&compression_type) => {
                decompress(compression_type - EXTERNAL_FLAG, &read_external_file()?).map(Some)
            }
            [compression_type, ref data @ ..] => decompress(compression_type, data).map(Some),
        }
    }

    /// Returns the compression type and the data of the chunk at `chunk_position`, or `None` if it is absent.
    fn get_chunk_payload(&self, chunk_position: IVec2) -> Option<Result<&[u8], ReadError>> {
        let IVec2 { x, y: z } = chunk_position & (REGION_SIZE - 1);
        let entry = self.0.as_chunks().0.get((z * REGION_SIZE + x) as usize)?;
        let sector_index = u32::from_be_bytes(*entry) as usize >> 8;
        if sector_index == 0 {
            return None;
        }
        let bytes = &mut self.0.get(sector_index * SECTOR_BYTES..).unwrap_or_default();
        Some(nbt::take_integer(bytes, 4).and_then(|length| nbt::take_bytes(bytes, length)))
    }
}
