//! What the name after `-o` asks for.

use std::path::PathBuf;

use crate::{Result, Usage};

/// In a file name, this stands for the frame's number.
pub const NUMBER: &str = "%04d";

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Png,
    Exr,
    Mp4,
}

pub struct Output {
    pub path: PathBuf,
    pub format: Format,
}

impl Output {
    pub fn new(path: PathBuf) -> Result<Self> {
        let format = match path
            .extension()
            .unwrap_or_default()
            .to_ascii_lowercase()
            .to_str()
        {
            Some("png") => Format::Png,
            Some("exr") => Format::Exr,
            Some("mp4") => Format::Mp4,
            _ => {
                let path = path.display();
                return Err(Usage(format!("cannot tell what to write to {path}; end its name in .png or .exr, or .mp4 for a video")).into());
            }
        };
        Ok(Self { path, format })
    }

    /// Whether it can hold every frame.
    pub fn is_sequence(&self) -> bool {
        self.format == Format::Mp4 || self.path.to_str().is_some_and(|it| it.contains(NUMBER))
    }

    /// Where a video's frames wait to be encoded.
    pub fn frames_folder(&self) -> PathBuf {
        self.path.with_added_extension("frames")
    }

    /// The file of one frame of a sequence.
    pub fn frame(&self, index: u32) -> PathBuf {
        match self.format {
            Format::Mp4 => self.frames_folder().join(format!("{index:04}.png")),
            _ => self
                .path
                .to_string_lossy()
                .replace(NUMBER, &format!("{index:04}"))
                .into(),
        }
    }
}
