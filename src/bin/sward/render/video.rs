//! Turns a sequence's frames into an MP4, through the user's `ffmpeg`.

use std::ffi::OsString;
use std::fs;
use std::ops::RangeInclusive;
use std::process::{Command, Stdio};

use sward::glam::UVec2;

use super::output::{NUMBER, Output};
use crate::{Result, Usage};

fn ffmpeg() -> Command {
    let mut command = Command::new(std::env::var_os("FFMPEG").unwrap_or(OsString::from("ffmpeg")));
    command.stdin(Stdio::null());
    command
}

/// Finds out, before any frame is drawn, whether they can be encoded.
pub fn check(size: UVec2) -> Result {
    if size % 2 != UVec2::ZERO {
        return Err(Usage(format!(
            "an MP4 cannot be {}x{}; choose an even width and height",
            size.x, size.y
        ))
        .into());
    }
    ffmpeg().arg("-version").output().map_err(|error| {
        format!("cannot run ffmpeg, which writes videos: {error}; install it, set FFMPEG to its path, or write numbered frames with -o shot/{NUMBER}.png")
    })?;
    Ok(())
}

/// Writes the video and removes its frames. If that fails they stay.
pub fn encode(output: &Output, frames: RangeInclusive<u32>, fps: f64) -> Result {
    /// The pictures are sRGB, and every player takes 4:2:0.
    const SETTINGS: &str = "-loglevel error -y -vf scale=out_color_matrix=bt709 -pix_fmt yuv420p -colorspace bt709 \
        -color_primaries bt709 -color_trc iec61966-2-1 -crf 16 -movflags +faststart";
    let folder = std::path::absolute(output.frames_folder())?;
    let (input, video) = (
        format!(
            "{}/{NUMBER}.png",
            folder.to_string_lossy().replace('%', "%%")
        ),
        folder.join("video.mp4"),
    );
    let [fps, first, count] = [
        fps.to_string(),
        frames.start().to_string(),
        frames.clone().count().to_string(),
    ];
    let ended = (ffmpeg().args([
        "-framerate",
        &fps,
        "-start_number",
        &first,
        "-i",
        &input,
        "-frames:v",
        &count,
    ]))
    .args(SETTINGS.split_whitespace())
    .arg(&video)
    .output()?;
    if !ended.status.success() {
        let (said, folder) = (String::from_utf8_lossy(&ended.stderr), folder.display());
        return Err(format!(
            "ffmpeg failed: {}; the frames are in {folder}, and --resume takes them up",
            said.trim()
        )
        .into());
    }
    sward::file::write_with(&output.path, |file| {
        std::io::copy(&mut fs::File::open(&video)?, file).map(drop)
    })?;
    // What else the folder holds is not this run's to remove.
    for file in frames.map(|index| output.frame(index)).chain([video]) {
        fs::remove_file(file)?;
    }
    Ok(())
}
