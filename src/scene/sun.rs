//! Keys that place the sun.

use glam::Vec3;

use super::check::Mistake;
use super::table;
use crate::math::camera::direction;

const DAYS_IN_MONTH: [u32; 12] = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

table! {
    /// The sun, placed by its angles or else by `latitude`, `date` and `hour` together.
    Sun {
        /// Degrees above the horizon, unless `hour` is set.
        #[schemars(range(min = -90.0, max = 90.0))]
        elevation: f32 = 24.0,
        /// Its bearing, in degrees clockwise from north, unless `hour` is set.
        #[schemars(range(min = -360.0, max = 360.0))]
        azimuth: f32 = 300.0,
        /// The scene's latitude, in degrees north of the equator.
        #[schemars(range(min = -90.0, max = 90.0))]
        latitude: Option<f32> = None,
        /// The day of the year, as `[month, day]`.
        #[schemars(inner(range(min = 1, max = 31)))]
        date: Option<[u32; 2]> = None,
        /// Local solar time, in hours: the sun is highest at 12.
        #[schemars(range(min = 0.0, max = 24.0))]
        hour: Option<f32> = None,
    }
}

impl Sun {
    /// The sun that lies in a direction, which need not have unit length. X is east, Y up and Z south.
    pub fn towards(direction: Vec3) -> Self {
        Self {
            elevation: direction
                .y
                .atan2(direction.x.hypot(direction.z))
                .to_degrees(),
            azimuth: direction.x.atan2(-direction.z).to_degrees(),
            ..Self::default()
        }
    }

    /// The unit vector towards it.
    pub(crate) fn direction(&self) -> Vec3 {
        let (Some(latitude), Some(date), Some(hour)) = (self.latitude, self.date, self.hour) else {
            return direction(self.azimuth, self.elevation);
        };
        let (sin_latitude, cos_latitude) = latitude.to_radians().sin_cos();
        let pole = Vec3::new(0.0, sin_latitude, -cos_latitude);
        let equator_at_noon = Vec3::new(0.0, cos_latitude, sin_latitude);
        let (west, noon) = (15.0 * (hour - 12.0)).to_radians().sin_cos();
        let (sin, cos) = declination_rad(date, hour).sin_cos();
        pole * sin + (equator_at_noon * noon - Vec3::X * west) * cos
    }

    /// Whether it names one place in the sky.
    pub(crate) fn is_valid(&self) -> bool {
        self.check_date().is_ok() && self.check_whole().is_ok() && self.direction().is_finite()
    }

    pub(super) fn check_date(&self) -> Result<(), Mistake> {
        let Some([month, day]) = self.date else {
            return Ok(());
        };
        let problem = match DAYS_IN_MONTH.get((month as usize).wrapping_sub(1)) {
            Some(&days) if (1..=days).contains(&day) => return Ok(()),
            Some(days) => format!("has no day {day} in month {month}; give a day from 1 to {days}"),
            None => format!("has no month {month}; write `[month, day]`, as in [6, 21]"),
        };
        Err(Mistake::new(problem).under("date").under("sun"))
    }

    /// Checks that `latitude`, `date` and `hour` are all set, or none is.
    pub(super) fn check_whole(&self) -> Result<(), Mistake> {
        let keys = [
            ("latitude", self.latitude.is_some()),
            ("date", self.date.is_some()),
            ("hour", self.hour.is_some()),
        ];
        let first = |wanted| keys.iter().find(|(_, is_set)| *is_set == wanted);
        let (Some((given, _)), Some((missing, _))) = (first(true), first(false)) else {
            return Ok(());
        };
        let problem = format!(
            "needs `sun.{missing}`; set all of `latitude`, `date` and `hour`, as in 48, [6, 21] and 17.5, or none"
        );
        Err(Mistake::new(problem).under(given).under("sun"))
    }
}

/// The sun's angle north of the equator, by the Astronomical Almanac's formulae of low precision.
/// It is that at Greenwich in 2002, midway between leap years; other years and longitudes differ
/// by up to 0.4 degrees.
fn declination_rad([month, day]: [u32; 2], hour: f32) -> f32 {
    /// From the epoch, noon on 1 January 2000, to the start of 2002.
    const START_DAYS: f32 = 730.5;
    const OBLIQUITY_DEG: f32 = 23.439;
    let months_before = DAYS_IN_MONTH.iter().take(month.saturating_sub(1) as usize);
    let days_before = months_before.sum::<u32>() - u32::from(month > 2);
    let days = START_DAYS + days_before as f32 + (day as f32 - 1.0) + hour / 24.0;
    let anomaly = (357.528 + 0.985_600_3 * days).to_radians();
    let longitude_deg =
        280.46 + 0.985_647_4 * days + 1.915 * anomaly.sin() + 0.02 * (2.0 * anomaly).sin();
    (OBLIQUITY_DEG.to_radians().sin() * longitude_deg.to_radians().sin()).asin()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Scene;

    #[test]
    fn the_sun_stands_where_it_is_known_to() {
        for (latitude, date, hour, azimuth, elevation) in [
            // The worked example of Reda and Andreas, "Solar Position Algorithm for Solar Radiation
            // Applications" (2004), whose hour angle is 11.106 degrees.
            (39.7425, [10, 17], 12.7404, 194.34, 39.888),
            // Noon at the solstices in Greenwich and Sydney, and overhead on the tropic.
            (51.48, [6, 21], 12.0, 180.0, 61.96),
            (51.48, [12, 21], 12.0, 180.0, 15.08),
            (-33.87, [6, 21], 12.0, 0.0, 32.69),
            (23.44, [6, 21], 12.0, 0.0, 90.0),
            // The midnight sun on the Arctic Circle, and sunrise at an equinox.
            (66.56, [6, 21], 0.0, 0.0, 0.0),
            (45.0, [9, 23], 6.0, 90.0, 0.0),
        ] {
            let sun = Sun {
                latitude: Some(latitude),
                date: Some(date),
                hour: Some(hour),
                ..Sun::default()
            };
            let off_deg = (sun.direction().distance(direction(azimuth, elevation))).to_degrees();
            assert!(off_deg < 0.05, "{sun:?} is off by {off_deg} degrees");
        }
    }

    #[test]
    fn a_partial_or_impossible_set_is_refused() {
        for (keys, message) in [
            ("hour = 9", "`sun.hour` needs `sun.latitude`"),
            ("latitude = 9, date = [1, 1]", "needs `sun.hour`"),
            ("latitude = 9, date = [21, 6], hour = 9", "no month 21"),
            ("latitude = 9, date = [2, 30], hour = 9", "from 1 to 29"),
        ] {
            let error = Scene::parse(&format!("sun = {{ {keys} }}"), "").unwrap_err();
            assert!(error.to_string().contains(message), "{error}");
        }
    }

    #[test]
    fn the_keys_can_be_set_one_by_one() {
        let mut scene = Scene::default();
        for assignment in ["sun.hour=9", "sun.date=2,29"] {
            scene.set(assignment).unwrap();
            assert!(scene.validate().is_err() && !scene.sun.is_valid());
        }
        scene.set("sun.latitude=-40").unwrap();
        assert!(scene.validate().is_ok() && scene.sun.is_valid());
    }
}
