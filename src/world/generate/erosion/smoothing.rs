//! Diffusion and blurring of rasters.

use rayon::prelude::*;

use crate::world::generate::raster::Raster;

/// Moves each node but those of the border towards the mean of its neighbours, by its share in `rates`.
pub fn relax(heights_m: &mut Raster<f32>, rates: &[f32]) {
    let (side, before_m) = (heights_m.span.side, heights_m.values.clone());
    let rows = heights_m.values.par_chunks_mut(side).enumerate();
    rows.skip(1).take(side - 2).for_each(|(z, row)| {
        let [north, own, south] = [z - 1, z, z + 1].map(|z| &before_m[z * side..][..side]);
        let rates = &rates[z * side..][..side];
        for x in 1..side - 1 {
            // These weights make the Laplacian the same in every direction.
            let straight = north[x] + south[x] + own[x - 1] + own[x + 1];
            let diagonal = north[x - 1] + north[x + 1] + south[x - 1] + south[x + 1];
            row[x] += rates[x] * (0.2 * straight + 0.05 * diagonal - own[x]);
        }
    });
}

/// The values without features of less than about two to the power of `halvings` cells.
pub fn blurred(values: Raster<f32>, halvings: u32) -> Vec<f32> {
    let span = values.span;
    let coarse = (0..halvings).fold(values, |it, _| it.halved(it.span.coarser()));
    coarse.refined(span)
}
