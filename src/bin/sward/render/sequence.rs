//! One picture, or many: which frames are drawn, which are written, and taking up a run that was stopped.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use sward::scene::Scene;
use xxhash_rust::xxh64::xxh64;

use super::output::Format;
use super::{Args, Output, Studio, video};
use crate::progress::progress;
use crate::{Result, Usage};

/// A hidden file beside the frames while a sequence is unfinished. It holds a hash of what they show, and is as old as
/// the oldest of them.
struct Note {
    path: PathBuf,
    /// Frames that were written since then need no drawing.
    since: Option<SystemTime>,
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|it| it.modified()).ok()
}

impl Note {
    fn open(args: &Args, output: &Output, scene: &Scene) -> Result<Self> {
        let first = output.frame(0);
        let path = first.with_file_name(format!(
            ".{}.unfinished",
            first.file_name().unwrap_or_default().display()
        ));
        let draw = &args.draw;
        let settings = (
            scene,
            args.still(output.format),
            args.samples,
            (draw.time, draw.fly, draw.raster, draw.overlays()),
        );
        let hash = format!("{:016x}", xxh64(format!("{settings:?}").as_bytes(), 0));
        let since = match fs::read_to_string(&path).ok().filter(|_| args.resume) {
            Some(old) if old == hash => modified(&path),
            Some(_) => {
                let path = output.path.display();
                return Err(format!("the frames of {path} were drawn from another scene or with other flags; leave out --resume to start again").into());
            }
            // Those that are there are of a run that ended, such as an earlier `--range`.
            None if args.resume => {
                sward::file::write(&path, hash)?;
                fs::File::options()
                    .write(true)
                    .open(&path)?
                    .set_modified(SystemTime::UNIX_EPOCH)?;
                Some(SystemTime::UNIX_EPOCH)
            }
            None => sward::file::write(&path, hash).map(|()| None)?,
        };
        Ok(Self { path, since })
    }

    fn has(&self, frame: &Path) -> bool {
        self.since.is_some() && modified(frame) >= self.since
    }
}

/// `--frames`, or for a sequence as many as reach the last keyframe.
fn frame_count(args: &Args, output: &Output, end_s: Option<f64>) -> Result<Option<u32>> {
    let to_end =
        end_s.map(|end_s| (((end_s - args.draw.time) / args.step_s()).round() as u32).max(1));
    let to_range = args.range.map(|[_, last]| last.saturating_add(1));
    let count = args
        .draw
        .frames
        .or(to_end.or(to_range).filter(|_| output.is_sequence()));
    match (count, to_range) {
        (None, _) if output.format == Format::Mp4 || args.resume => Err(Usage(
            "the scene has no keyframes to give the sequence its length; add --frames N".into(),
        )
        .into()),
        (Some(count), Some(end)) if end > count => Err(Usage(format!(
            "--range goes beyond the last frame, which is {}",
            count - 1
        ))
        .into()),
        _ => Ok(count),
    }
}

pub fn run(args: &Args, output: &Output) -> Result {
    let is_video = output.format == Format::Mp4;
    let first_file = if output.is_sequence() && !is_video {
        output.frame(0)
    } else {
        output.path.clone()
    };
    args.draw.check_outputs(Some(&first_file))?;
    if is_video {
        video::check(args.still(output.format).size)?;
    }
    let mut studio = Studio::open(args, output.format)?;
    let count = frame_count(args, output, studio.director.end_s())?;
    let Some(count) = count.filter(|_| output.is_sequence()) else {
        match count {
            Some(count) if studio.plays() => (0..count).try_for_each(|index| studio.play(index))?,
            _ => studio.expose(count.map_or(0, |it| it - 1), &progress("drawing"))?,
        }
        studio.stop_clock()?;
        studio.save(&output.path)?;
        return studio.close();
    };

    let [first, last] = args.range.unwrap_or([0, count - 1]);
    let note = Note::open(args, output, studio.scene())?;
    let is_wanted = |index: &u32| *index >= first && !note.has(&output.frame(*index));
    let (wanted, progress) = (
        (first..=last).filter(is_wanted).count(),
        progress("drawing"),
    );
    let (mut played, mut done) = (0, 0.0);
    for index in (first..=last).filter(is_wanted) {
        if studio.plays() {
            // A real-time frame depends on all before it.
            (played..=index).try_for_each(|index| studio.play(index))?;
            played = index + 1;
        } else {
            studio.expose(index, &|share| progress((done + share) / wanted as f32))?;
        }
        studio.save(&output.frame(index))?;
        done += 1.0;
        progress(done / wanted as f32);
    }
    studio.stop_clock()?;
    if is_video {
        video::encode(output, first..=last, args.fps.unwrap_or(60.0))?;
    }
    fs::remove_file(note.path)?;
    if is_video {
        let _ = fs::remove_dir(output.frames_folder());
    }
    studio.close()
}
