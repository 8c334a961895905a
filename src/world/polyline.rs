//! Lines on the map that are measured along their length.

use glam::DVec2;

use super::shape::Segment;

/// Straight stretches from point to point. It has at least one point.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Polyline {
    points: Vec<DVec2>,
    /// From the first point to each.
    distances_m: Vec<f64>,
}

impl Polyline {
    pub fn new(mut points: Vec<DVec2>) -> Self {
        points.dedup();
        let steps = points.windows(2).scan(0.0, |sum_m, pair| {
            *sum_m += pair[0].distance(pair[1]);
            Some(*sum_m)
        });
        Self {
            distances_m: [0.0].into_iter().chain(steps).collect(),
            points,
        }
    }

    pub fn points(&self) -> &[DVec2] {
        &self.points
    }

    pub fn segments(&self) -> impl Iterator<Item = Segment> + '_ {
        self.points.windows(2).map(|it| Segment(it[0], it[1]))
    }

    pub fn length_m(&self) -> f64 {
        self.distances_m[self.distances_m.len() - 1]
    }

    /// The point this far along, or the nearer end.
    pub fn at(&self, along_m: f64) -> DVec2 {
        let next = self.distances_m.partition_point(|&it| it <= along_m);
        if next == 0 || next == self.points.len() {
            return self.points[next.saturating_sub(1)];
        }
        let [from_m, to_m] = [next - 1, next].map(|index| self.distances_m[index]);
        self.points[next - 1].lerp(self.points[next], (along_m - from_m) / (to_m - from_m))
    }

    /// The unit vector along the stretch within `reach_m` of a place.
    pub fn direction(&self, along_m: f64, reach_m: f64) -> DVec2 {
        (self.at(along_m + reach_m) - self.at(along_m - reach_m)).normalize_or(DVec2::X)
    }

    /// The part between two distances.
    pub fn between(&self, from_m: f64, to_m: f64) -> Self {
        let first = self.distances_m.partition_point(|&it| it <= from_m);
        let end = self.distances_m.partition_point(|&it| it < to_m);
        let inner = &self.points[first..end.max(first)];
        Self::new([&[self.at(from_m)], inner, &[self.at(to_m)]].concat())
    }

    /// Evenly spaced distances from one end to the other, at most `step_m` apart.
    pub fn stations(&self, step_m: f64) -> impl Iterator<Item = f64> + use<> {
        let length_m = self.length_m();
        let count = (length_m / step_m).ceil().max(1.0);
        (0..=count as usize).map(move |index| length_m * index as f64 / count)
    }

    /// The parts whose points all pass a test, which is made every `step_m`.
    pub fn runs_where(&self, step_m: f64, passes: impl Fn(DVec2) -> bool) -> Vec<Self> {
        let tests = (self.stations(step_m)).map(|along_m| (along_m, passes(self.at(along_m))));
        Vec::from_iter(tests)
            .chunk_by(|a, b| a.1 == b.1)
            .filter(|run| run[0].1 && run.len() > 1)
            .map(|run| self.between(run[0].0, run[run.len() - 1].0))
            .collect()
    }

    /// The parts between the points at which it turns by more than an angle.
    pub fn split_at_corners(&self, angle_rad: f64) -> Vec<Self> {
        let (mut parts, mut first) = (Vec::new(), 0);
        for (index, three) in (1..).zip(self.points.windows(3)) {
            if (three[1] - three[0]).angle_to(three[2] - three[1]).abs() > angle_rad {
                parts.push(Self::new(self.points[first..=index].to_vec()));
                first = index;
            }
        }
        parts.push(Self::new(self.points[first..].to_vec()));
        parts
    }

    /// With only the points that keep it within `tolerance_m`, by Douglas and Peucker's method.
    pub fn simplified(&self, tolerance_m: f64) -> Self {
        let (mut kept, mut ends) = (vec![0], vec![self.points.len() - 1]);
        while let (Some(&first), Some(&last)) = (kept.last(), ends.last()) {
            let chord = Segment(self.points[first], self.points[last]);
            let furthest = (first + 1..last)
                .map(|index| (index, chord.nearest(self.points[index]).1))
                .max_by(|a, b| a.1.total_cmp(&b.1));
            match furthest {
                Some((index, off_m2)) if off_m2 > tolerance_m * tolerance_m => ends.push(index),
                _ => kept.extend(ends.pop()),
            }
        }
        Self::new(kept.into_iter().map(|index| self.points[index]).collect())
    }
}
