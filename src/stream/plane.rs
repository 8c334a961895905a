//! Packs square planes of integers without loss.
//!
//! Each value is predicted from those before it, and from how wrong the prediction was at the same
//! place in the last planes: where grass thins, soil shows. The weights of the prediction are
//! fitted to each plane by least squares and stored with it. Only the residual is coded.

use super::entropy::{Chance, Coder, IntegerModel};

/// Neighbours that a prediction uses besides the one to the west.
const NEIGHBOURS: usize = 5;
/// Earlier planes that it uses.
const GUIDES: usize = 3;
const TERMS: usize = NEIGHBOURS + GUIDES;
/// Weights are stored in 32nds.
const WEIGHT_BITS: u32 = 5;
/// A residual's model is chosen by the size of those nearby, and by how near to a whole number the
/// prediction was.
const ACTIVITIES: usize = 8;
const DOUBTS: usize = 3;
/// The weights are fitted to every so many values.
const FIT_STRIDE: usize = 3;

/// Writes or reads a run of planes of one size.
pub struct Planes {
    side: usize,
    /// The residuals of the last planes that were not level, the latest first.
    guides: [Vec<i32>; GUIDES],
    is_level: Chance,
    /// For the values of level planes, and for weights.
    headers: IntegerModel,
    /// The planes that a later one may be a copy of, if any may.
    originals: Option<Vec<Vec<i32>>>,
}

impl Planes {
    pub fn new(side: usize) -> Self {
        Self {
            side,
            guides: std::array::from_fn(|_| vec![0; side * side]),
            is_level: Chance::EVEN,
            headers: IntegerModel::NEW,
            originals: None,
        }
    }

    /// From version 2 a plane may be a copy of an earlier one, as a guest's weights often are of its host's.
    pub fn in_version(self, version: u64) -> Self {
        Self {
            originals: (version > 1).then(Vec::new),
            ..self
        }
    }

    /// Writes `values`, or reads a plane in their place. Either way it gives the plane.
    pub fn code(&mut self, coder: &mut impl Coder, mut values: Vec<i32>) -> Vec<i32> {
        values.resize(self.side * self.side, 0);
        let is_level = values.iter().all(|&value| value == values[0]);
        if coder.bit(&mut self.is_level, is_level) {
            return vec![coder.integer(&mut self.headers, values[0]); values.len()];
        }
        if let Some(originals) = &self.originals {
            let number = originals
                .iter()
                .position(|it| *it == values)
                .map_or(0, |it| it as i32 + 1);
            let number = coder.integer(&mut self.headers, number) as usize;
            if let Some(original) = originals.get(number.wrapping_sub(1)) {
                return original.clone();
            }
        }
        let weights = (!is_level).then(|| self.fit(&values));
        let weights = weights
            .unwrap_or_default()
            .map(|weight| i64::from(coder.integer(&mut self.headers, weight.into()) as i8));
        let mut models = [[IntegerModel::NEW; DOUBTS]; ACTIVITIES];
        let mut residuals = vec![0i32; values.len()];
        for index in 0..values.len() {
            let (base, terms) = self.terms(&values, index);
            let mut sum = 0;
            for term in 0..TERMS {
                sum += i64::from(terms[term]) * weights[term];
            }
            let whole = (sum + (1 << (WEIGHT_BITS - 1))) >> WEIGHT_BITS;
            let (prediction, fraction) = (
                base.wrapping_add(whole as i32),
                sum - (whole << WEIGHT_BITS),
            );

            let size_back = |back: usize| {
                u64::from(
                    index
                        .checked_sub(back)
                        .map_or(0, |at| residuals[at].unsigned_abs()),
                )
            };
            let nearby = size_back(1)
                + size_back(self.side)
                + size_back(self.side - 1)
                + u64::from(self.guides[0][index] != 0);
            let activity = ((u64::BITS - nearby.leading_zeros()) as usize).min(ACTIVITIES - 1);
            let model = &mut models[activity][fraction.unsigned_abs() as usize / 6];
            // The sign is counted towards the side on which the prediction lay before rounding.
            let side = if fraction < 0 { -1 } else { 1 };
            let coded = coder.integer(
                model,
                values[index].wrapping_sub(prediction).wrapping_mul(side),
            );
            residuals[index] = coded.wrapping_mul(side);
            values[index] = prediction.wrapping_add(residuals[index]);
        }
        self.guides.rotate_right(1);
        self.guides[0] = residuals;
        if let Some(originals) = &mut self.originals {
            originals.push(values.clone());
        }
        values
    }

    /// A first guess at the value at `index`, and the terms that correct it, from earlier values.
    #[inline]
    fn terms(&self, values: &[i32], index: usize) -> (i32, [i32; TERMS]) {
        let (side, x, z) = (self.side, index % self.side, index / self.side);
        let back = |steps: usize| values[index - steps];
        if z >= 2 && x >= 2 && x + 1 < side {
            let (west, [first, second, third]) = (back(1), &self.guides);
            let rise = |steps: usize| back(steps).wrapping_sub(west);
            // North, north-west, north-east, two west and two north.
            return (
                west,
                [
                    rise(side),
                    rise(side + 1),
                    rise(side - 1),
                    rise(2),
                    rise(2 * side),
                    first[index],
                    second[index],
                    third[index],
                ],
            );
        }
        // Along the borders, the plane through three neighbours or the line through two.
        let extend = |a: usize, b: usize, across: usize| {
            back(a).wrapping_add(back(b)).wrapping_sub(back(across))
        };
        let guess = match (x, z) {
            (0, 0) => 0,
            (1, 0) => back(1),
            (0, 1) => back(side),
            (_, 0) => extend(1, 1, 2),
            (0, _) => extend(side, side, 2 * side),
            _ => extend(1, side, side + 1),
        };
        (guess, [0; TERMS])
    }

    /// The least-squares weights, by Gauss-Jordan elimination on the normal equations.
    fn fit(&self, values: &[i32]) -> [i8; TERMS] {
        // Starting from the identity keeps the system solvable when a term is always zero.
        let mut rows: [[f64; TERMS + 1]; TERMS] =
            std::array::from_fn(|row| std::array::from_fn(|column| f64::from(row == column)));
        for index in (0..values.len()).step_by(FIT_STRIDE) {
            let (base, terms) = self.terms(values, index);
            let mut equation = [f64::from(values[index].wrapping_sub(base)); TERMS + 1];
            equation[..TERMS].copy_from_slice(&terms.map(f64::from));
            for (row, term) in rows
                .iter_mut()
                .zip(equation)
                .filter(|(_, term)| *term != 0.0)
            {
                row.iter_mut()
                    .zip(&equation)
                    .for_each(|(sum, other)| *sum += term * other);
            }
        }
        for pivot in 0..TERMS {
            let unit = rows[pivot].map(|value| value / rows[pivot][pivot]);
            for row in &mut rows {
                let factor = row[pivot];
                row.iter_mut()
                    .zip(unit)
                    .for_each(|(value, unit)| *value -= factor * unit);
            }
            rows[pivot] = unit;
        }
        rows.map(|row| (row[TERMS] * f64::from(1 << WEIGHT_BITS)).round() as i8)
    }
}
