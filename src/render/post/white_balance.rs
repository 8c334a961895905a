//! White balance, as chromatic adaptation from the light that the camera is set for to sRGB's white.

use glam::{Mat3, Vec2, Vec3};

use crate::math::smoothstep;

/// The colour temperature of D65, sRGB's white, which needs no adaptation.
const NEUTRAL_K: f32 = 6500.0;
/// Daylight lies this far to the green side of the Planckian locus, in CIE 1960 (u, v).
const DAYLIGHT_DUV: f32 = 0.0032;
/// Lights are glowing bodies, on the locus, up to the first of these, and daylight from the second.
const DAYLIGHT_K: [f32; 2] = [4000.0, 5000.0];
/// How far a tint of 1 moves white the other way.
const DUV_PER_TINT: f32 = 0.02;

/// The rows of the matrix of IEC 61966-2-1, from linear sRGB to CIE XYZ.
const XYZ_FROM_RGB: [[f32; 3]; 3] = [
    [0.4124, 0.3576, 0.1805],
    [0.2126, 0.7152, 0.0722],
    [0.0193, 0.1192, 0.9505],
];
/// The rows of the Bradford matrix (Lam, 1985), from XYZ to sharpened cone responses.
const CONES_FROM_XYZ: [[f32; 3]; 3] = [
    [0.8951, 0.2664, -0.1614],
    [-0.7502, 1.7135, 0.0367],
    [0.0389, -0.0685, 1.0296],
];

fn from_rows(rows: &[[f32; 3]; 3]) -> Mat3 {
    Mat3::from_cols_array_2d(rows).transpose()
}

/// A black body's CIE 1960 (u, v), from 1,000 to 15,000 K (Krystek, "An algorithm to calculate
/// correlated colour temperature", 1985).
fn planckian_locus(kelvin: f32) -> Vec2 {
    let quadratic = |a: f32, b: f32, c: f32| a + kelvin * (b + kelvin * c);
    Vec2::new(
        quadratic(0.860_118, 1.541_183e-4, 1.286_412e-7)
            / quadratic(1.0, 8.424_202e-4, 7.081_452e-7),
        quadratic(0.317_399, 4.228_062e-5, 4.204_817e-8)
            / quadratic(1.0, -2.897_418e-5, 1.614_561e-7),
    )
}

/// The XYZ of a light of unit luminance.
fn white(kelvin: f32, tint: f32) -> Vec3 {
    let tangent = planckian_locus(0.99 * kelvin) - planckian_locus(1.01 * kelvin);
    let to_green = tangent.normalize().perp();
    let daylight = smoothstep(DAYLIGHT_K[0], DAYLIGHT_K[1], kelvin);
    let Vec2 { x: u, y: v } =
        planckian_locus(kelvin) + to_green * (DAYLIGHT_DUV * daylight - DUV_PER_TINT * tint);
    Vec3::new(1.5 * u / v, 1.0, (2.0 - 0.5 * u) / v - 5.0)
}

/// The matrix on linear sRGB that turns a light of `kelvin` into a grey of that `tint`, or `None` if
/// it would change nothing.
pub fn adaptation(kelvin: f32, tint: f32) -> Option<Mat3> {
    ((kelvin, tint) != (NEUTRAL_K, 0.0)).then(|| {
        let cones = from_rows(&CONES_FROM_XYZ);
        let gains = (cones * white(NEUTRAL_K, tint)) / (cones * white(kelvin, 0.0));
        let cones_from_rgb = cones * from_rows(&XYZ_FROM_RGB);
        cones_from_rgb.inverse() * Mat3::from_diagonal(gains) * cones_from_rgb
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn standard_illuminants_turn_grey_at_their_own_temperatures() {
        // The CIE's A, D50 and D75.
        for (kelvin, x, y) in [
            (2856.0, 0.44757, 0.40745),
            (5003.0, 0.34567, 0.35850),
            (7504.0, 0.29902, 0.31485),
        ] {
            let light = from_rows(&XYZ_FROM_RGB).inverse() * Vec3::new(x, y, 1.0 - x - y) / y;
            let seen = adaptation(kelvin, 0.0).unwrap() * light;
            assert!(seen.abs_diff_eq(Vec3::ONE, 0.01), "{kelvin} K: {seen}");
        }
    }

    #[test]
    fn tint_adds_magenta_at_any_temperature() {
        for kelvin in [2500.0, 6500.0, 15000.0] {
            let [green, magenta] =
                [-1.0, 1.0].map(|it| adaptation(kelvin, it).unwrap() * Vec3::ONE);
            assert!(magenta.y / magenta.element_sum() < green.y / green.element_sum());
        }
    }
}
