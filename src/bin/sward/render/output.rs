//! What the name after `-o` asks for.

use std::path::PathBuf;

use crate::{Result, Usage};

/// In a file name, this stands for the frame's number. Other widths do too.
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
        self.format == Format::Mp4 || self.number().is_some()
    }

    /// What stands for the frame's number in the name, and its least count of digits.
    fn number(&self) -> Option<(String, usize)> {
        let name = self.path.to_str()?;
        let padded = [4, 1, 2, 3, 5, 6, 7, 8, 9].map(|digits| (format!("%0{digits}d"), digits));
        (padded.into_iter().chain([("%d".into(), 1)])).find(|it| name.contains(&it.0))
    }

    /// Where a video's frames wait to be encoded.
    pub fn frames_folder(&self) -> PathBuf {
        self.path.with_added_extension("frames")
    }

    /// The file of one frame of a sequence.
    pub fn frame(&self, index: u32) -> PathBuf {
        match (self.format, self.number()) {
            (Format::Mp4, _) => self.frames_folder().join(format!("{index:04}.png")),
            (_, Some((mark, digits))) => (self.path.to_string_lossy())
                .replace(&mark, &format!("{index:0digits$}"))
                .into(),
            (_, None) => self.path.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_are_numbered_to_the_width_that_is_asked_for() {
        for (name, frame) in [
            ("a%04d.png", "a0012.png"),
            ("%06d.exr", "000012.exr"),
            ("%d.png", "12.png"),
        ] {
            let output = Output::new(name.into()).unwrap();
            assert!(output.is_sequence());
            assert_eq!(output.frame(12), PathBuf::from(frame));
        }
        assert!(!Output::new("50%.png".into()).unwrap().is_sequence());
    }
}
