//! A contact sheet: a labelled picture for each value of a key.

use sward::glam::UVec2;
use sward::host::{Picture, Still};

use super::{Args, Output, Studio};
use crate::parse::Parsed;
use crate::progress::progress;
use crate::{Result, Usage};

const MAX_PICTURES: usize = 256;
const GAP_PX: u32 = 2;

/// An assignment for each picture.
#[derive(Clone)]
pub struct Sweep(Vec<String>);

impl Sweep {
    pub fn parse(text: &str) -> Parsed<Self> {
        let (key, values) = text
            .split_once('=')
            .ok_or("give a key and its values, as in wind.speed=2,6,12 or seed=1..6")?;
        let whole = |text: &str| text.trim().parse::<i64>().ok();
        let mut depth = 0;
        let is_break = |letter: char| {
            depth += i32::from("[{".contains(letter)) - i32::from("]}".contains(letter));
            letter == ',' && depth == 0
        };
        let values = match values
            .split_once("..")
            .and_then(|(first, last)| whole(first).zip(whole(last)))
        {
            Some((first, last)) => Vec::from_iter(
                (first..=last)
                    .take(MAX_PICTURES + 1)
                    .map(|it| it.to_string()),
            ),
            None => Vec::from_iter(values.split(is_break).map(|it| it.trim().to_owned())),
        };
        match values.is_empty() {
            true => Err("give the lesser number first".into()),
            false => Ok(Self(Vec::from_iter(
                values.iter().map(|value| format!("{key}={value}")),
            ))),
        }
    }
}

/// The number of columns, and the assignments of each picture, row by row.
fn lay_out(sweeps: &[Sweep]) -> Result<(u32, Vec<Vec<String>>)> {
    let count = sweeps.iter().map(|it| it.0.len()).product::<usize>();
    match sweeps {
        [Sweep(all)] if count <= MAX_PICTURES => Ok((
            (count as f64).sqrt().ceil() as u32,
            all.iter().map(|it| vec![it.clone()]).collect(),
        )),
        [Sweep(columns), Sweep(rows)] if count <= MAX_PICTURES => {
            let cells = rows.iter().flat_map(|row| {
                columns
                    .iter()
                    .map(|column| vec![column.clone(), row.clone()])
            });
            Ok((columns.len() as u32, cells.collect()))
        }
        _ => Err(Usage(format!(
            "a contact sheet has at most two sweeps and {MAX_PICTURES} pictures; make several"
        ))
        .into()),
    }
}

pub fn run(mut args: Args, output: &Output) -> Result {
    let (columns, cells) = lay_out(&args.sweep)?;
    let cell_px = *args.draw.size.get_or_insert(UVec2::new(640, 360));
    let size =
        UVec2::new(columns, (cells.len() as u32).div_ceil(columns)) * (cell_px + GAP_PX) - GAP_PX;
    if size.max_element() > Still::MAX_SIDE || args.still(output.format).frame_size() != cell_px {
        return Err(Usage(format!("that sheet is too large: it may be {} pixels a side, and each picture 3840x2160; choose a smaller --size", Still::MAX_SIDE)).into());
    }
    args.draw.check_outputs(Some(&output.path))?;
    // Every value is tried before any is drawn.
    let scenes = cells.iter().map(|cell| {
        let mut scene = args.draw.scene_args().scene()?;
        for assignment in cell {
            scene
                .set(assignment)
                .map_err(|error| Usage(format!("--sweep {assignment}: {error}")))?;
        }
        Ok(scene)
    });
    let scenes: Vec<_> = scenes.collect::<Result<_>>()?;

    let (mut studio, mut sheet, progress) = (
        Studio::open(&args, output.format)?,
        Picture::black(size),
        progress("drawing"),
    );
    for (index, (scene, cell)) in (0..).zip(scenes.into_iter().zip(&cells)) {
        studio.set_scene(scene)?;
        studio.expose(0, &|_| ())?;
        let corner = UVec2::new(index % columns, index / columns) * (cell_px + GAP_PX);
        let picture = studio.picture(Some(&cell.join("  ")))?;
        for (y, row) in (corner.y..).zip(picture.pixels.chunks(cell_px.x as usize)) {
            sheet.pixels[(y * size.x + corner.x) as usize..][..row.len()].copy_from_slice(row);
        }
        progress((index + 1) as f32 / cells.len() as f32);
    }
    studio.stop_clock()?;
    sheet.save(&output.path)?;
    studio.close()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_ranges_or_lists_that_may_hold_lists() {
        let sweeps =
            ["seed=3..5", "species.a.height=[1, 2], 3"].map(|it| Sweep::parse(it).unwrap());
        let (columns, cells) = lay_out(&sweeps).unwrap();
        assert_eq!((columns, cells.len()), (3, 6));
        assert_eq!(cells[2], ["seed=5", "species.a.height=[1, 2]"]);
        assert!(lay_out(&[Sweep::parse("seed=0..9999999999").unwrap()]).is_err());
        assert!(Sweep::parse("seed=2..1").is_err() && Sweep::parse("seed").is_err());
    }
}
