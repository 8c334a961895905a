//! Grids of lists, so that a shader visits only what comes near its pixel. `lib/bins.glsl` reads them.

use glam::{IVec2, Mat4, UVec2, Vec2, Vec3, Vec4, Vec4Swizzles};

use crate::gpu::shaders::Frame;

/// Something to list in each cell from `low` to `high`.
#[derive(Clone, Copy)]
struct Entry {
    item: u32,
    low: IVec2,
    high: IVec2,
}

/// Any number of grids in one array. Each is the places at which its cells' lists start, the end of the
/// last, and then the lists. The vectors keep their room.
#[derive(Default)]
pub struct Bins {
    pub words: Vec<u32>,
    entries: Vec<Entry>,
}

impl Bins {
    /// Past this many places in one grid, further items are left out.
    const MAX_PLACES: usize = 16 << 20;

    /// Lists an item in the grid that is next finished. The corners are in cells.
    pub fn add(&mut self, item: usize, low: Vec2, high: Vec2) {
        self.entries.push(Entry {
            item: item as u32,
            low: low.floor().as_ivec2(),
            high: high.floor().as_ivec2(),
        });
    }

    /// Lists an item in the tiles of the picture that a local sphere may cover. Returns whether there are any.
    pub fn add_sphere(&mut self, item: usize, frame: &Frame, sphere: Vec4, tile_px: i32) -> bool {
        let (center, radius_m) = (sphere.xyz(), sphere.w);
        let [x, y, w] = [0, 1, 3].map(|row| frame.clip_from_local.row(row));
        let is_outside =
            |side: Vec4| side.dot(center.extend(1.0)) < -radius_m * side.xyz().length();
        if [w + x, w - x, w + y, w - y].into_iter().any(is_outside) {
            return false;
        }
        let (center_px, depth_m) = project(frame, &frame.clip_from_local, center);
        let per_m = Vec2::new(frame.ray_right.length().recip(), frame.focal_px) / depth_m;
        // Off the axis a sphere is drawn out, and round the eye it may be anywhere.
        let radius_px = match depth_m - radius_m {
            _ if frame.orthographic_m > 0.0 => radius_m * per_m,
            nearest_m if nearest_m < frame.near_m => Vec2::splat(1e12),
            nearest_m => radius_m * per_m * center.distance(frame.eye) / nearest_m,
        };
        let [low, high] =
            [-1.0, 1.0].map(|side| (center_px + side * (radius_px + 1.0)) / tile_px as f32);
        self.add(item, low, high);
        true
    }

    /// Makes a grid of what was added, in that order, and returns where it starts. What lies beyond
    /// its edges is left out, unless it `wraps`.
    pub fn finish(&mut self, size: IVec2, wraps: bool) -> u32 {
        let mut places = 0;
        self.entries.retain_mut(|Entry { low, high, .. }| {
            (*low, *high) = match wraps {
                true => {
                    let first = low.rem_euclid(size);
                    (first, first + high.saturating_sub(*low).min(size - 1))
                }
                false => (low.max(IVec2::ZERO), high.min(size - 1)),
            };
            let is_inside = low.cmple(*high).all();
            if is_inside {
                places += (*high - *low + 1).element_product() as usize;
            }
            is_inside && places <= Self::MAX_PLACES
        });
        let (start, cells) = (self.words.len(), size.element_product() as usize);
        let each_cell = |entry: &Entry, visit: &mut dyn FnMut(usize)| {
            let wrap = |at: i32, side: i32| if at < side { at } else { at - side };
            for y in entry.low.y..=entry.high.y {
                for x in entry.low.x..=entry.high.x {
                    visit(start + (wrap(y, size.y) * size.x + wrap(x, size.x)) as usize);
                }
            }
        };
        // A counting sort. Each cell first holds the end of its list, and is filled from there backwards.
        self.words.resize(start + cells + 1, 0);
        (self.entries.iter()).for_each(|entry| each_cell(entry, &mut |cell| self.words[cell] += 1));
        let mut end = self.words.len() as u32;
        for word in &mut self.words[start..] {
            end += *word;
            *word = end;
        }
        self.words.resize(end as usize, 0);
        for entry in self.entries.drain(..).rev() {
            each_cell(&entry, &mut |cell| {
                self.words[cell] -= 1;
                let place = self.words[cell] as usize;
                self.words[place] = entry.item;
            });
        }
        start as u32
    }

    /// As [`Self::finish`], for tiles of a picture.
    pub fn finish_picture(&mut self, size_px: UVec2, tile_px: i32) -> u32 {
        self.finish((size_px.as_ivec2() + tile_px - 1) / tile_px, false)
    }
}

/// Where a local point lies in a picture, before any jitter, and its W, which divides the focal length.
pub fn project(frame: &Frame, clip_from_local: &Mat4, point: Vec3) -> (Vec2, f32) {
    let clip = *clip_from_local * point.extend(1.0);
    let at = clip.xy() / clip.w.max(1e-3);
    ((0.5 * at + 0.5) * frame.size_px.as_vec2(), clip.w)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list(bins: &Bins, grid: u32, cell: usize) -> &[u32] {
        let [first, end] = [0, 1].map(|next| bins.words[grid as usize + cell + next] as usize);
        &bins.words[first..end]
    }

    #[test]
    fn cells_list_what_touches_them_in_order() {
        let mut bins = Bins::default();
        let grids = [false, true].map(|wraps| {
            bins.add(7, Vec2::new(-0.5, 0.0), Vec2::new(0.5, 0.0));
            bins.add(3, Vec2::splat(-1e20), Vec2::splat(1e20));
            bins.add(5, Vec2::new(4.0, 1.0), Vec2::new(4.0, 1.0));
            bins.finish(IVec2::new(3, 2), wraps)
        });
        let [clipped, wrapped] = grids.map(|grid| [0, 1, 2, 4].map(|cell| list(&bins, grid, cell)));
        assert_eq!(clipped, [&[7, 3][..], &[3], &[3], &[3]]);
        assert_eq!(wrapped, [&[7, 3][..], &[3], &[7, 3], &[3, 5]]);
    }
}
