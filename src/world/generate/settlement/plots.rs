//! Finds room for buildings along the roads near each site.

use glam::{DVec2, Vec2};

use super::country::{Claims, Country, gradient_of};
use super::roads::Road;
use super::sites::Sites;
use crate::math::rng::Rng;
use crate::scene::BuildingRole::{self, Dwelling, Landmark, Outbuilding};
use crate::world::polyline::Polyline;
use crate::world::shape::Segment;

/// The ground is levelled this far beyond a building's walls.
pub const APRON_M: f64 = 1.5;
/// The width of the bank beside a road. No plot comes nearer, so no road tilts one.
pub const ROAD_BANK_M: f64 = 3.0;
/// Least and greatest distance from that bank to a plot.
const SETBACK_M: [f32; 2] = [0.6, 5.0];
/// How far a building may be turned from its road.
const ASKEW_RAD: f32 = 0.1;
/// The distance between the places that are tried along a road, and round a plot's edge.
const TRIAL_STEP_M: f64 = 3.0;
/// Plots lie within this distance of their site, plus so much for each building that it wants.
const REACH_M: f64 = 60.0;
const REACH_EACH_M: f64 = 9.0;
/// Nearer places are tried first, but may count as up to this much further, which leaves gaps.
const STRAGGLE: f32 = 1.6;
const DWELLINGS_AN_OUTBUILDING: usize = 4;
/// A garden reaches this far beyond its plot's corners.
const GARDEN_M: f64 = 12.0;

/// The level ground of one building.
#[derive(Clone, Debug, PartialEq)]
pub struct Plot {
    /// An index into the settlement's `buildings`.
    pub building: usize,
    pub center_m: DVec2,
    /// The unit vector towards its road.
    pub facing: DVec2,
    /// Half the building's frontage and depth.
    pub half_m: DVec2,
    /// From its centre to the middle of its road.
    pub to_road_m: f64,
}

impl Plot {
    /// The point some way along its front, and towards its road.
    pub fn point_m(&self, along_m: f64, forward_m: f64) -> DVec2 {
        self.center_m - self.facing.perp() * along_m + self.facing * forward_m
    }

    /// The corners of the level ground.
    pub fn pad(&self) -> [DVec2; 4] {
        let DVec2 { x, y } = self.half_m + APRON_M;
        [(-x, -y), (x, -y), (x, y), (-x, y)].map(|(x, y)| self.point_m(x, y))
    }

    /// The corners of the ground round the building, and of the way from there to the road.
    pub fn yard(&self) -> [DVec2; 8] {
        /// Half the width of that way, as a share of half the frontage.
        const DRIVE: f64 = 0.3;
        let (DVec2 { x, y }, road_m) = (self.half_m, self.to_road_m);
        let (drive_m, front_m) = (DRIVE * x, y + APRON_M);
        let right = [(x, -y), (x, front_m), (drive_m, front_m), (drive_m, road_m)];
        std::array::from_fn(|corner| match corner {
            0..4 => self.point_m(right[corner].0, right[corner].1),
            _ => self.point_m(-right[7 - corner].0, right[7 - corner].1),
        })
    }

    /// To the corners of the level ground.
    pub fn radius_m(&self) -> f64 {
        (self.half_m + APRON_M).length()
    }

    pub fn garden_radius_m(&self) -> f64 {
        self.radius_m() + GARDEN_M
    }

    fn fits(&self, country: &Country, roads: &Claims) -> bool {
        let pad = self.pad();
        let edge = Polyline::new([&pad[..], &pad[..1]].concat());
        let mut edge = edge.stations(TRIAL_STEP_M).map(|along_m| edge.at(along_m));
        let is_free = |point_m: DVec2| {
            // A bank slopes to its water, and would tilt a plot that reached on to it.
            let garden_m = point_m + (point_m - self.center_m).normalize() * GARDEN_M;
            !roads.reach(point_m, ROAD_BANK_M)
                && !country.is_avoided(point_m, GARDEN_M)
                && country.is_dry(point_m)
                && country.dry_above_m(garden_m) < f32::MAX
        };
        let steepest = gradient_of(country.keys.building_slope);
        edge.all(is_free) && self.gradient(country).is_some_and(|it| it <= steepest)
    }

    /// The rise to the metre of the steepest quarter of the ground under the building, if that is dry.
    fn gradient(&self, country: &Country) -> Option<f32> {
        let mut heights_m = [[0.0; 3]; 3];
        for (x, y) in (0..9).map(|it| (it % 3, it / 3)) {
            let offset_m = (DVec2::new(x as f64, y as f64) - 1.0) * self.half_m;
            let point_m = self.point_m(offset_m.x, offset_m.y);
            let height_m = Some(country.height_m(point_m));
            heights_m[y][x] = height_m.filter(|&it| it >= country.dry_above_m(point_m))?;
        }
        let quarters = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| {
            let [[a, b], [c, d]] = [y, y + 1].map(|y| [x, x + 1].map(|x| heights_m[y][x]));
            (Vec2::new(b - a + d - c, c - a + d - b) / (2.0 * self.half_m.as_vec2())).length()
        });
        quarters.into_iter().reduce(f32::max)
    }
}

/// The plots of all the sites. `claims` is the ground under `roads`.
pub fn place(
    country: &Country,
    sites: &Sites,
    roads: &[Road],
    claims: &Claims,
    rng: &mut Rng,
) -> Vec<Plot> {
    let mut wants = Vec::new();
    for &hamlet in &sites.hamlets {
        let [least, most] = country.keys.dwellings;
        let mut roles = vec![Landmark];
        for dwelling in 1..=rng.between(least, most).round() as usize {
            roles.push(Dwelling);
            roles.extend((dwelling % DWELLINGS_AN_OUTBUILDING == 0).then_some(Outbuilding));
        }
        wants.push((hamlet, roles));
    }
    let farm = || vec![Dwelling, Outbuilding, Outbuilding];
    wants.extend(sites.farms.iter().map(|&site| (site, farm())));

    let (mut plots, mut taken) = (Vec::new(), Claims::default());
    for (site, roles) in wants {
        let reach_m = REACH_M + REACH_EACH_M * roles.len() as f64;
        let mut frontages = frontages(roads, country.point_m(site), reach_m, rng);
        for role in roles {
            let Some(building) = pick(country, role, rng) else {
                continue;
            };
            let half_m = Vec2::from(country.keys.buildings[building].size_m()).as_dvec2() / 2.0;
            let found = frontages
                .iter()
                .enumerate()
                .find_map(|(tried, &(road_m, out))| {
                    let setback_m = rng.between(SETBACK_M[0], SETBACK_M[1]);
                    let to_road_m = f64::from(0.5 * country.keys.road_width + setback_m)
                        + (ROAD_BANK_M + APRON_M + half_m.y);
                    let out = DVec2::from_angle(rng.spread(ASKEW_RAD).into()).rotate(out);
                    let plot = Plot {
                        building,
                        center_m: road_m + out * to_road_m,
                        facing: -out,
                        half_m,
                        to_road_m,
                    };
                    let is_free = !taken.reach(plot.center_m, plot.radius_m());
                    (is_free && plot.fits(country, claims)).then_some((tried, plot))
                });
            if let Some((tried, plot)) = found {
                // A place that was too small for a church may still do for a house.
                frontages.drain(..if role == Dwelling { tried } else { 0 });
                taken.add(Segment(plot.center_m, plot.center_m), plot.radius_m());
                plots.push(plot);
            } else if role == Dwelling {
                break;
            }
        }
    }
    plots
}

/// One of the buildings that have a role, if there is any.
fn pick(country: &Country, role: BuildingRole, rng: &mut Rng) -> Option<usize> {
    let buildings = &country.keys.buildings;
    let fitting = Vec::from_iter((0..buildings.len()).filter(|&it| buildings[it].role == role));
    (fitting.get(rng.between(0.0, fitting.len() as f32) as usize)).copied()
}

/// Points of the roads near a site, each with a unit vector to one side, in the order to try them.
fn frontages(roads: &[Road], site_m: DVec2, reach_m: f64, rng: &mut Rng) -> Vec<(DVec2, DVec2)> {
    let mut ranked = Vec::new();
    for road in roads.iter().map(|road| &road.line) {
        let stations = road.stations(TRIAL_STEP_M).map(|it| (it, road.at(it)));
        for (along_m, point_m) in stations.filter(|it| it.1.distance(site_m) < reach_m) {
            let out = road.direction(along_m, 2.0 * TRIAL_STEP_M).perp();
            for out in [out, -out] {
                let rank = point_m.distance(site_m) as f32 * rng.between(1.0, STRAGGLE);
                ranked.push((rank, (point_m, out)));
            }
        }
    }
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    ranked.into_iter().map(|it| it.1).collect()
}
