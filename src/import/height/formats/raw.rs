//! Headerless samples. Their type, byte order and size are guessed: the right reading is smooth.

use super::georef::Georef;
use super::samples::Layout;
use super::{Input, Problem, Raster, Result, check_size, sidecars};
use crate::scene::{ByteOrder, SampleType, Terrain};

/// The guess looks at this many runs of samples, spread over the file, of this many bytes.
const PROBES: u64 = 16;
const PROBE_BYTES: u64 = 4096;
/// White noise has a roughness of 1.3 or more, and land far less.
const NOISE_ROUGHNESS: f64 = 1.0;
/// Fewer bytes than this say too little about roughness for a file to be refused.
const ENOUGH_BYTES: u64 = 1024;

pub fn read(mut input: Input, keys: &Terrain) -> Result<Raster> {
    let (sidecar_size, sidecar_type) = unreal_sidecar(&input).unzip();
    let size = keys.size.map(|size| size.map(u64::from)).or(sidecar_size);
    let given_type = keys.sample_type.or(sidecar_type.flatten());
    let types = match (given_type, input.extension().as_str()) {
        (Some(sample_type), _) => vec![sample_type],
        (None, "r8") => vec![SampleType::U8],
        (None, "r16") => vec![SampleType::U16, SampleType::I16],
        (None, "r32" | "f32") => vec![SampleType::F32],
        (None, _) => vec![
            SampleType::U16,
            SampleType::I16,
            SampleType::F32,
            SampleType::U8,
        ],
    };
    let orders = keys
        .byte_order
        .map_or(vec![ByteOrder::Little, ByteOrder::Big], |order| vec![order]);
    if let Some([width, height]) = size {
        check_size(width, height)?;
    }

    let mut probe = Vec::new();
    for index in 0..PROBES.min(input.bytes.div_ceil(PROBE_BYTES)) {
        let offset = index * (input.bytes / PROBES).max(PROBE_BYTES) / 4 * 4;
        probe.extend(input.peek(offset, PROBE_BYTES)?);
    }
    let layouts = types.iter().flat_map(|&sample_type| {
        orders.iter().map(move |&byte_order| Layout {
            sample_type,
            byte_order,
        })
    });
    let fitting = layouts.filter_map(|layout| {
        let side = (input.bytes / layout.bytes()).isqrt();
        let [width, height] = size.unwrap_or([side; 2]);
        (width * height * layout.bytes() == input.bytes)
            .then(|| (layout, [width, height], steps(layout, &probe)))
    });
    // Of equals, the first is the commonest.
    let best = fitting.min_by(
        |(a, _, a_steps), (b, _, b_steps)| match a.bytes() == b.bytes() {
            true => a_steps.total.total_cmp(&b_steps.total),
            false => a_steps.roughness.total_cmp(&b_steps.roughness),
        },
    );
    let (layout, [width, height], steps) = best.ok_or_else(|| wrong_length(input.bytes, size))?;
    if steps.roughness > NOISE_ROUGHNESS && input.bytes >= ENOUGH_BYTES && given_type.is_none() {
        return Err(Problem::Unsupported(format!(
            "read as {width} x {height} samples of {} it is noise, so it is truncated, not square or not \
             heights; if it is whole, set terrain.size = [COLUMNS, ROWS] and terrain.sample_type",
            describe(layout)
        )));
    }

    let mut raster = Raster::new(format!("RAW {}", describe(layout)), width, height)?;
    layout.read(&mut input.reader, &mut raster)?;
    if size.is_none() || given_type.is_none() || keys.byte_order.is_none() {
        raster.assume(format!(
            "The file has no header and is read as {width} x {height} samples of {}; \
             terrain.size, terrain.sample_type and terrain.byte_order say otherwise.",
            describe(layout)
        ));
    }
    if keys.row_order.is_none() {
        raster.assume("The first row is taken as north; for a Unity export set terrain.row_order = \"south_first\".");
    }
    let own = Georef {
        is_picture: true,
        ..Georef::default()
    };
    sidecars::join(&input, own, &mut raster);
    raster.mark_voids(keys);
    Ok(raster)
}

/// The size and type in the JSON file that Unreal keeps beside a `.raw`.
fn unreal_sidecar(input: &Input) -> Option<([u64; 2], Option<SampleType>)> {
    let json: serde_json::Value = serde_json::from_str(&input.sidecar("json")?).ok()?;
    let sample_type = match json["bbp"].as_u64() {
        Some(8) => Some(SampleType::U8),
        Some(16) => Some(SampleType::U16),
        _ => None,
    };
    Some((
        [json["width"].as_u64()?, json["height"].as_u64()?],
        sample_type,
    ))
}

/// The steps between neighbouring samples.
struct Steps {
    /// Their sum, which compares samples of one size.
    total: f64,
    /// Their sum over that of the distances from the mean, which compares any samples.
    roughness: f64,
}

fn steps(layout: Layout, bytes: &[u8]) -> Steps {
    let mut values = vec![0.0; bytes.len() / layout.bytes() as usize];
    layout.decode(bytes, &mut values);
    // Other data read as floats has exponents of every size.
    let is_wild = |value: &&f32| {
        (1e-38..1e-20).contains(&value.abs())
            || (1e7..1e38).contains(&value.abs())
            || value.is_subnormal()
    };
    if values.iter().filter(is_wild).count() * 8 > values.len() {
        return Steps {
            total: f64::INFINITY,
            roughness: f64::INFINITY,
        };
    }
    // The floats that mark voids would outweigh all the others.
    values.retain(|value| value.abs() < 1e7);
    let values: Vec<f64> = values.into_iter().map(f64::from).collect();
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let spread: f64 = values.iter().map(|value| (value - mean).abs()).sum();
    let total: f64 = values
        .windows(2)
        .map(|pair| (pair[1] - pair[0]).abs())
        .sum();
    Steps {
        total,
        roughness: if spread > 0.0 { total / spread } else { 0.0 },
    }
}

fn describe(layout: Layout) -> String {
    let name = match layout.sample_type {
        SampleType::U8 => return "uint8".into(),
        SampleType::U16 => "uint16",
        SampleType::I16 => "int16",
        SampleType::F32 => "float32",
    };
    match layout.byte_order {
        ByteOrder::Little => format!("{name} little-endian"),
        ByteOrder::Big => format!("{name} big-endian"),
    }
}

fn wrong_length(bytes: u64, size: Option<[u64; 2]>) -> Problem {
    let is_square_of =
        |pixel_bytes: u64| (bytes / pixel_bytes).isqrt().pow(2) * pixel_bytes == bytes;
    Problem::Unsupported(match size {
        Some([width, height]) => format!(
            "its {bytes} bytes are not {width} x {height} samples of the type expected; it is truncated, or \
             terrain.size or terrain.sample_type is wrong"
        ),
        None if bytes >= ENOUGH_BYTES && (is_square_of(3) || is_square_of(6)) => {
            format!(
                "its {bytes} bytes fit a square of three colour channels; unless it is truncated, export it in greyscale"
            )
        }
        None => format!(
            "its {bytes} bytes are not a square of samples, so it is truncated or not square; if it is whole, \
             set terrain.size = [COLUMNS, ROWS]"
        ),
    })
}
