//! Polygons of land that remember what lies along each edge, and how to cut them.

use std::cmp::Ordering;

use glam::DVec2;

use crate::world::polyline::Polyline;
use crate::world::shape::{Rect, Segment};

/// What lies along an edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Road,
    /// A boundary that is this parcel's to keep, with a number that tells it from the next.
    Own(u32),
    /// A boundary that the neighbour keeps, or the edge of the map.
    Other,
}

/// A point of an outline or a cut, with what lies along the edge that leaves it.
#[derive(Clone, Copy, Debug)]
pub struct Corner {
    pub point_m: DVec2,
    pub side: Side,
}

/// A simple polygon. [`DVec2::perp`] of each edge points into it.
#[derive(Clone, Debug)]
pub struct Parcel(pub Vec<Corner>);

/// Where a cut meets an outline.
#[derive(Clone, Copy)]
struct Crossing {
    /// The index of the cut's edge, plus the share of it.
    along: f64,
    edge: usize,
    share: f64,
    point_m: DVec2,
    enters: bool,
}

impl Parcel {
    /// From corners in the order of a parcel's, with no boundary of its own.
    pub fn new(points_m: impl IntoIterator<Item = DVec2>) -> Self {
        let side = Side::Other;
        Self(Vec::from_iter(
            points_m.into_iter().map(|point_m| Corner { point_m, side }),
        ))
    }

    pub fn of_area(Rect { min, max }: Rect) -> Self {
        Self::new([min, min.with_x(max.x), max, min.with_y(max.y)])
    }

    pub fn points(&self) -> impl Iterator<Item = DVec2> + Clone + '_ {
        self.0.iter().map(|corner| corner.point_m)
    }

    pub fn edges(&self) -> impl Iterator<Item = Segment> + '_ {
        (self.points().zip(self.points().cycle().skip(1))).map(|(from, to)| Segment(from, to))
    }

    /// Round the edge and back to the start.
    pub fn outline(&self) -> Polyline {
        Polyline::new(self.points().chain(self.points().take(1)).collect())
    }

    pub fn bounds(&self) -> Rect {
        Rect::around(self.points())
    }

    pub fn area_m2(&self) -> f64 {
        let first = self.0[0].point_m;
        let twice = |Segment(from, to)| (from - first).perp_dot(to - first);
        0.5 * self.edges().map(twice).sum::<f64>()
    }

    pub fn perimeter_m(&self) -> f64 {
        self.edges().map(|it| it.0.distance(it.1)).sum()
    }

    pub fn contains(&self, point_m: DVec2) -> bool {
        self.edges()
            .filter(|it| it.crosses_east_of(point_m))
            .count()
            % 2
            == 1
    }

    /// Whether no edge crosses another, as those of an inset do where the parcel had a narrow waist.
    pub fn is_simple(&self) -> bool {
        let is_clear = |(index, edge): (usize, Segment)| {
            let end = self.0.len() - usize::from(index == 0);
            !(self.edges().take(end).skip(index + 2)).any(|other| cross(edge, other))
        };
        self.edges().enumerate().all(is_clear)
    }

    /// How far a ray goes before it meets the outline, and the sine of the angle at which it does.
    pub fn hit(&self, from_m: DVec2, direction: DVec2) -> Option<(f64, f64)> {
        let hits = self.edges().filter_map(|edge| {
            let (distance_m, _) = meeting(from_m, direction, edge).filter(|it| it.0 > 0.0)?;
            Some((
                distance_m,
                (edge.1 - edge.0).normalize().perp_dot(direction).abs(),
            ))
        });
        hits.min_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// The pieces that a line leaves. A stretch of it that does not go from edge to edge cuts nothing.
    pub fn cut(self, line: &[Corner]) -> Vec<Self> {
        let (mut pieces, mut uncut) = (Vec::new(), vec![(self, -1.0)]);
        while let Some((parcel, after)) = uncut.pop() {
            match parcel.cut_once(line, after) {
                Some((halves, along)) => uncut.extend(halves.map(|half| (half, along))),
                None => pieces.push(parcel),
            }
        }
        pieces
    }

    /// The two sides of the first stretch of `line` to cross it, beyond a place along that line,
    /// and the place where the stretch ends.
    pub fn cut_once(&self, line: &[Corner], after: f64) -> Option<([Self; 2], f64)> {
        /// Keeps a cut from finding again the corner that it has just made.
        const CLEAR: f64 = 1e-6;
        let (bounds, mut crossings) = (self.bounds(), Vec::new());
        for (index, pair) in line.windows(2).enumerate() {
            let (from_m, to_m) = (pair[0].point_m, pair[1].point_m);
            if !Segment(from_m, to_m).bounds().touches(bounds) {
                continue;
            }
            for (edge, segment) in self.edges().enumerate() {
                let met = meeting(from_m, to_m - from_m, segment);
                crossings.extend(met.filter(|it| (0.0..1.0).contains(&it.0)).map(
                    |(along, share)| Crossing {
                        along: index as f64 + along,
                        edge,
                        share,
                        point_m: from_m.lerp(to_m, along),
                        enters: (segment.1 - segment.0).perp_dot(to_m - from_m) > 0.0,
                    },
                ));
            }
        }
        crossings.retain(|it| it.along > after + CLEAR);
        crossings.sort_by(|a, b| a.along.total_cmp(&b.along));
        let pair = (crossings.windows(2)).find(|pair| pair[0].enters && !pair[1].enters)?;
        let (entry, exit) = (pair[0], pair[1]);

        let mut across = line[entry.along as usize..=exit.along as usize].to_vec();
        across[0].point_m = entry.point_m;
        let ends_m = (across[1..].iter().map(|it| it.point_m)).chain([exit.point_m]);
        let mut back = Vec::from_iter(across.iter().zip(ends_m).map(|(corner, point_m)| Corner {
            point_m,
            side: match corner.side {
                Side::Road => Side::Road,
                _ => Side::Other,
            },
        }));
        back.reverse();
        across.extend(self.round(exit, entry));
        back.extend(self.round(entry, exit));
        Some(([Self(across), Self(back)], exit.along))
    }

    /// The corners of the outline from one crossing up to another.
    fn round(&self, from: Crossing, to: Crossing) -> impl Iterator<Item = Corner> + '_ {
        let count = match (to.edge + self.0.len() - from.edge) % self.0.len() {
            0 if to.share < from.share => self.0.len(),
            count => count,
        };
        let first = Corner {
            point_m: from.point_m,
            ..self.0[from.edge]
        };
        let rest = self.0.iter().cycle().skip(from.edge + 1).take(count);
        [first].into_iter().chain(rest.copied())
    }

    /// With each edge moved in by the distance for its side, unless that leaves nothing. An edge that
    /// its neighbours overtake is dropped.
    pub fn inset(&self, distance_m: impl Fn(Side) -> f64) -> Option<Self> {
        let moved = self.edges().zip(&self.0).filter_map(|(edge, corner)| {
            let (ahead, inset_m) = ((edge.1 - edge.0).try_normalize()?, distance_m(corner.side));
            let shift_m = ahead.perp() * inset_m;
            Some(MovedEdge {
                line: Segment(edge.0 + shift_m, edge.1 + shift_m),
                ahead,
                inset_m,
                side: corner.side,
            })
        });
        let mut edges = Vec::from_iter(moved);
        while let count @ 3.. = edges.len() {
            let corner = |index: usize| edges[(index + count - 1) % count].meet(&edges[index]);
            let inset = Self((0..count).map(corner).collect::<Option<_>>()?);
            let lengths_m =
                (inset.edges().zip(&edges)).map(|(it, edge)| (it.1 - it.0).dot(edge.ahead));
            let (shortest, length_m) = lengths_m.enumerate().min_by(|a, b| a.1.total_cmp(&b.1))?;
            if length_m > 0.0 {
                return (inset.area_m2() > 0.0).then_some(inset);
            }
            edges.remove(shortest);
        }
        None
    }

    /// The stretches of its outline that each have one side.
    pub fn stretches(&self) -> Vec<(Side, Polyline)> {
        let mut corners = self.0.clone();
        let last_side = corners[corners.len() - 1].side;
        let first = corners.iter().position(|it| it.side != last_side);
        corners.rotate_left(first.unwrap_or(0));
        let mut end = 0;
        let stretch = |run: &[Corner]| {
            end += run.len();
            let points = run.iter().chain([&corners[end % corners.len()]]);
            (
                run[0].side,
                Polyline::new(points.map(|it| it.point_m).collect()),
            )
        };
        corners
            .chunk_by(|a, b| a.side == b.side)
            .map(stretch)
            .collect()
    }
}

/// An edge on its way to an inset.
struct MovedEdge {
    line: Segment,
    ahead: DVec2,
    inset_m: f64,
    side: Side,
}

impl MovedEdge {
    /// The corner between this and the next, unless they run side by side and never meet.
    fn meet(&self, next: &Self) -> Option<Corner> {
        /// Sines of the angles below which two edges carry on as one line, and double back as one.
        const STRAIGHT_ON: f64 = 0.35;
        const DOUBLED_BACK: f64 = 0.02;
        let (turn, goes_on) = (
            self.ahead.perp_dot(next.ahead),
            self.ahead.dot(next.ahead) > 0.0,
        );
        let point_m = if goes_on && turn.abs() < STRAIGHT_ON {
            match self.inset_m.total_cmp(&next.inset_m) {
                Ordering::Less => next.line.0,
                Ordering::Equal => self.line.1.midpoint(next.line.0),
                Ordering::Greater => self.line.1,
            }
        } else if turn.abs() > DOUBLED_BACK {
            self.line.1 + self.ahead * ((next.line.0 - self.line.1).perp_dot(next.ahead) / turn)
        } else {
            return None;
        };
        let side = next.side;
        Some(Corner { point_m, side })
    }
}

/// Whether two segments cross.
pub fn cross(Segment(from, to): Segment, other: Segment) -> bool {
    meeting(from, to - from, other).is_some_and(|it| (0.0..1.0).contains(&it.0))
}

/// Where the line `from + t * step` meets a segment: `t`, and the share of the segment.
fn meeting(from: DVec2, step: DVec2, Segment(a, b): Segment) -> Option<(f64, f64)> {
    let turn = step.perp_dot(b - a);
    let share = (a - from).perp_dot(step) / turn;
    ((0.0..1.0).contains(&share)).then(|| ((a - from).perp_dot(b - a) / turn, share))
}
