//! Cuts a still into frames of one size, which overlap by what their filters reach.

use glam::UVec2;

use super::Still;
use crate::render::Tile;

pub struct Piece {
    /// `None` if it is the whole.
    pub tile: Option<Tile>,
    /// The pixels of the still that are taken from it, from the first to one past the last.
    kept: [UVec2; 2],
}

impl Piece {
    /// Each pixel that is kept, row by row: its place in the frame, and in the still.
    pub fn pixels(&self) -> impl Iterator<Item = (UVec2, UVec2)> {
        let ([first, end], corner) = (self.kept, self.tile.map_or(UVec2::ZERO, |it| it.corner_px));
        (first.y..end.y).flat_map(move |y| {
            (first.x..end.x).map(move |x| (UVec2::new(x, y) - corner, UVec2::new(x, y)))
        })
    }
}

/// Along one axis, where each frame starts, and the stretch that is kept of it.
fn stretches(whole: u32, frame: u32, margin: u32) -> Vec<(u32, [u32; 2])> {
    let (mut all, mut done) = (Vec::new(), 0u32);
    while done < whole {
        let start = done.saturating_sub(margin).min(whole - frame);
        let end = if start + frame == whole {
            whole
        } else {
            start + frame - margin
        };
        all.push((start, [done, end]));
        done = end;
    }
    all
}

/// A lens or a shutter spreads light over a thirtieth of a frame.
pub fn pieces(still: &Still, is_blurred: bool) -> Vec<Piece> {
    let (whole_px, frame) = (still.size, still.frame_size());
    let margin = (frame.max_element() / if is_blurred { 24 } else { 64 }).next_multiple_of(16);
    let [columns, rows] = [0, 1].map(|axis| stretches(whole_px[axis], frame[axis], margin));
    let row = |&(y, [top, bottom]): &(u32, [u32; 2])| {
        columns.iter().map(move |&(x, [left, right])| Piece {
            tile: (frame != whole_px).then_some(Tile {
                whole_px,
                corner_px: UVec2::new(x, y),
            }),
            kept: [UVec2::new(left, top), UVec2::new(right, bottom)],
        })
    };
    rows.iter().flat_map(row).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pixel_is_kept_once_and_away_from_its_frame_s_inner_edges() {
        for (width, height) in [(64, 64), (65, 10), (200, 129)] {
            let still = Still {
                tile_px: Some(64),
                ..Still::new(UVec2::new(width, height), 1)
            };
            let mut counts = vec![0; (width * height) as usize];
            for (own, whole) in pieces(&still, false).iter().flat_map(Piece::pixels) {
                counts[(whole.y * width + whole.x) as usize] += 1;
                assert!(
                    own.x >= whole.x.min(16)
                        && still.frame_size().x - own.x > (width - whole.x - 1).min(16)
                );
            }
            assert!(counts.iter().all(|&it| it == 1));
        }
    }
}
