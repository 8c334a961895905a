//! The scene in a manifest of version 2. With every key written out it is large and repeats itself, and
//! nothing else can be fetched until it has come. Not every server compresses, so the bake does.

use std::io::{self, Read};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::Value;

/// Bounds what a manifest can make a client allocate.
pub const MAX_SCENE_BYTES: u64 = 8 << 20;
/// The highest level of Zstandard whose window is within that.
const LEVEL: i32 = 19;

/// The JSON, compressed with Zstandard, in base64.
pub fn pack(scene: &Value) -> io::Result<String> {
    let text = scene.to_string();
    if text.len() as u64 > MAX_SCENE_BYTES {
        return Err(too_large());
    }
    Ok(BASE64_STANDARD.encode(zstd::bulk::compress(text.as_bytes(), LEVEL)?))
}

pub fn unpack(packed: &str) -> io::Result<Value> {
    let compressed = BASE64_STANDARD.decode(packed).map_err(io::Error::other)?;
    let mut decoder = zstd::Decoder::with_buffer(&compressed[..])?;
    decoder.window_log_max(MAX_SCENE_BYTES.ilog2())?;
    let mut text = Vec::new();
    if decoder.take(MAX_SCENE_BYTES + 1).read_to_end(&mut text)? as u64 > MAX_SCENE_BYTES {
        return Err(too_large());
    }
    Ok(serde_json::from_slice(&text)?)
}

fn too_large() -> io::Error {
    let limit = MAX_SCENE_BYTES >> 20;
    io::Error::other(format!(
        "it is over {limit} MiB of JSON; give its shapes fewer points"
    ))
}
