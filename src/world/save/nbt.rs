//! Decompresses and parses NBT, Minecraft's binary format, with size and depth limits: [`parse_nbt`].

use std::io::Read;

use flate2::read::MultiGzDecoder;
use serde::Deserialize;

/// The maximum nesting depth, which equals Minecraft's.
const MAX_DEPTH: usize = 512;
/// The maximum length of a list tag. It does not apply to the array tags.
const MAX_LIST_LENGTH: usize = 1 << 20;

/// An error in reading world data. The caller adds the file name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum ReadError {
    #[error("the data is truncated")]
    Truncated,
    #[error("compression type {0} is unknown")]
    UnknownCompression(u8),
    /// The decompressed size exceeds this many bytes.
    #[error("the decompressed data exceeds the limit of {} MiB", .0 >> 20)]
    TooLarge(usize),
    #[error("the NBT nesting depth exceeds the limit of {MAX_DEPTH}")]
    TooDeep,
    #[error("the data is corrupt: {0}")]
    Corrupt(String),
    #[error("{0}")]
    Other(String),
}

impl ReadError {
    pub fn corrupt(cause: impl ToString) -> Self {
        Self::Corrupt(cause.to_string())
    }
}

/// Reads `reader` to its end. Fails if it yields more than `max_bytes`.
pub fn read_with_limit(reader: impl Read, max_bytes: usize) -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::with_capacity(1 << 16);
    reader.take(max_bytes as u64 + 1).read_to_end(&mut bytes).map_err(ReadError::corrupt)?;
    if bytes.len() > max_bytes { Err(ReadError::TooLarge(max_bytes)) } else { Ok(bytes) }
}

pub fn decompress_gzip(bytes: &[u8], max_bytes: usize) -> Result<Vec<u8>, ReadError> {
    read_with_limit(MultiGzDecoder::new(bytes), max_bytes)
}

/// Decompresses the block stream of Minecraft's LZ4 library, which differs from the standard LZ4 frame format.
pub fn decompress_lz4(mut stream: &[u8], max_bytes: usize) -> Result<Vec<u8>, ReadError> {
    const METHOD_UNCOMPRESSED: u8 = 0x10;
    let mut bytes = Vec::new();
    while !stream.is_empty() {
        let Some(header) = take_bytes(&mut stream, 21)?.strip_prefix(b"LZ4Block") else {
            return Err(ReadError::corrupt("invalid LZ4 block header"));
        };
        let [compressed_size, decompressed_size] =
            [0, 1].map(|field_index| u32::from_le_bytes(header[1..].as_chunks().0[field_index]) as usize);
        if bytes.len() + decompressed_size.max(compressed_size) > max_bytes {
            return Err(ReadError::TooLarge(max_bytes));
        }
        let block = take_bytes(&mut stream, compressed_size)?;
        if header[0] & 0xF0 == METHOD_UNCOMPRESSED {
            bytes.extend_from_slice(block);
        } else {
            bytes.extend(lz4_flex::block::decompress(block, decompressed_size).map_err(ReadError::corrupt)?);
        }
    }
    Ok(bytes)
}

pub fn parse_nbt<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, ReadError> {
    // Validate the structure first, because fastnbt has no recursion limit.
    skip_named_tag(&mut &bytes[..], 0)?;
    fastnbt::from_bytes(bytes).map_err(ReadError::corrupt)
}

/// Removes `byte_count` bytes from the start of `bytes`, and returns them.
pub fn take_bytes<'a>(bytes: &mut &'a [u8], byte_count: usize) -> Result<&'a [u8], ReadError> {
    bytes.split_off(..byte_count).ok_or(ReadError::Truncated)
}

/// Removes a big-endian unsigned integer of `byte_count` bytes from the start of `bytes`, and returns it.
pub fn take_integer(bytes: &mut &[u8], byte_count: usize) -> Result<usize, ReadError> {
    Ok(take_bytes(bytes, byte_count)?.iter().fold(0, |value, &byte| value << 8 | usize::from(byte)))
}

/// Skips one named tag. Returns `false` if it is the end tag of a compound.
fn skip_named_tag(bytes: &mut &[u8], depth: usize) -> Result<bool, ReadError> {
    let tag_type = take_integer(bytes, 1)?;
    if tag_type == 0 {
        return Ok(false);
    }
    let name_length = take_integer(bytes, 2)?;
    take_bytes(bytes, name_length)?;
    skip_payload(tag_type, bytes, depth)?;
    Ok(true)
}

fn skip_payload(tag_type: usize, bytes: &mut &[u8], depth: usize) -> Result<(), ReadError> {
    if depth > MAX_DEPTH {
        return Err(ReadError::TooDeep);
    }
    let byte_count = match tag_type {
        1..=6 => [1, 2, 4, 8, 4, 8][tag_type - 1],
        7 => take_integer(bytes, 4)?,
        8 => take_integer(bytes, 2)?,
        9 => {
            let element_type = take_integer(bytes, 1)?;
            let element_count = take_integer(bytes, 4)?;
            if element_count > MAX_LIST_LENGTH {
                return Err(ReadError::Other(format!("an NBT list exceeds the limit of {MAX_LIST_LENGTH} elements")));
            }
            for _ in 0..element_count {
                skip_payload(element_type, bytes, depth + 1)?;
            }
            0
        }
        10 => {
            while skip_named_tag(bytes, depth + 1)? {}
            0
        }
        11 => take_integer(bytes, 4)?.saturating_mul(4),
        12 => take_integer(bytes, 4)?.saturating_mul(8),
        _ => return Err(ReadError::corrupt("invalid NBT tag type")),
    };
    take_bytes(bytes, byte_count)?;
    Ok(())
}
