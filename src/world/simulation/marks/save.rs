//! The saved form of the marks: a header, then the field as CBOR in one zstd frame.
//!
//! | Bytes | Holds |
//! |---|---|
//! | 8 | `SWARDMRK` |
//! | 4 | The format's version, little-endian |
//! | 8 | XXH64 of the rest, little-endian |

use std::io::Read;

use xxhash_rust::xxh64::xxh64;

use super::Field;
use crate::scene::Marks;
use crate::world::Error;

const MAGIC: &[u8; 8] = b"SWARDMRK";
const VERSION: u32 = 1;

pub fn write(field: &Field) -> Result<Vec<u8>, Error> {
    let packed = || -> std::io::Result<_> {
        let mut plain = Vec::new();
        ciborium::into_writer(field, &mut plain).map_err(std::io::Error::other)?;
        zstd::bulk::compress(&plain, zstd::DEFAULT_COMPRESSION_LEVEL)
    };
    let body =
        packed().map_err(|cause| Error::Invalid(format!("the marks cannot be saved: {cause}")))?;
    let sum = xxh64(&body, 0).to_le_bytes();
    Ok([&MAGIC[..], &VERSION.to_le_bytes(), &sum, &body].concat())
}

pub fn read(bytes: &[u8], keys: &Marks) -> Result<Field, Error> {
    let refusal =
        |problem: &str| Error::Invalid(format!("the marks cannot be restored: {problem}"));
    let damaged = || refusal("they are damaged or cut short; go back to an earlier save");
    let rest = (bytes.strip_prefix(MAGIC))
        .ok_or_else(|| refusal("these are not saved marks; give the bytes that Sward saved"))?;
    let (&version, rest) = rest.split_first_chunk().ok_or_else(damaged)?;
    let (&sum, body) = rest.split_first_chunk().ok_or_else(damaged)?;
    let version = u32::from_le_bytes(version);
    if version != VERSION {
        return Err(refusal(&format!(
            "they are of format {version}, and this Sward reads format {VERSION}; update Sward"
        )));
    }
    if xxh64(body, 0) != u64::from_le_bytes(sum) {
        return Err(damaged());
    }

    // CBOR names each field, and so takes up to twice what the same marks do in memory.
    let limit = u64::from(keys.memory) << 20;
    let mut plain = Vec::new();
    let unpacker = zstd::Decoder::new(body).map_err(|_| damaged())?;
    (unpacker.take(3 * limit).read_to_end(&mut plain)).map_err(|_| damaged())?;
    let too_large = || {
        refusal(&format!(
            "they take more than the scene's {} MiB; raise marks.memory",
            keys.memory
        ))
    };
    if plain.len() as u64 == 3 * limit {
        return Err(too_large());
    }
    let field: Field = ciborium::from_reader(&plain[..]).map_err(|_| damaged())?;
    match (field.is_sound(), field.tiles.bytes() as u64 <= limit) {
        (false, _) => Err(damaged()),
        (true, false) => Err(too_large()),
        (true, true) => Ok(field),
    }
}
