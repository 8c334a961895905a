//! `sward query`: ground, grass, cover and wind at points, with no GPU.

use serde_json::{Value, json};
use sward::world::Point;

use crate::parse::{self, Parsed};
use crate::scene_args::SceneArgs;
use crate::{Result, print};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// A point, in metres east and south of the centre; repeat for more
    #[arg(long, value_name = "X,Z", required = true, allow_hyphen_values = true, value_parser = parse_point)]
    at: Vec<[f64; 2]>,
    /// The moment for the wind and the events
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0, allow_negative_numbers = true, value_parser = parse::number)]
    time: f64,
    /// Print a JSON list, with one object for each point
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result {
    let world = args.scene.world()?;
    let mut answers = Vec::new();
    for [x, z] in args.at {
        answers.push(([x, z], world.query(x, z, args.time)?));
    }
    if args.json {
        let list: Vec<_> = answers.iter().map(|(_, point)| to_json(point)).collect();
        return print(serde_json::to_string_pretty(&list)?);
    }
    answers
        .iter()
        .try_for_each(|(at, point)| print(describe(*at, point)))
}

fn to_json(point: &Point) -> Value {
    // Widening an f32 would print nine digits that mean nothing.
    let number = |value: f32| (f64::from(value) * 1e5).round() / 1e5 + 0.0;
    json!({
        "ground": number(point.ground_m),
        "normal": point.normal.to_array().map(number),
        "water": point.water_m.map(number),
        "material": point.material,
        "species": point.species,
        "grass_height": number(point.grass_height_m),
        "cover": number(point.cover),
        "wind": point.wind_m_s.to_array().map(number),
        "burnt": number(point.burnt),
        "heat": number(point.heat),
    })
}

fn describe([x, z]: [f64; 2], point: &Point) -> String {
    let grass = match (&point.species, point.water_m) {
        (Some(name), _) => format!(
            "{name} {:.2} m tall, cover {:.2}",
            point.grass_height_m, point.cover
        ),
        (None, Some(water_m)) => format!("bare, under {:.2} m of water", water_m - point.ground_m),
        (None, None) => "bare".into(),
    };
    format!(
        "{x},{z}: {} at {:.2} m, slope {:.0} degrees; {grass}; wind {:.1} m/s",
        point.material,
        point.ground_m,
        point.normal.y.min(1.0).acos().to_degrees(),
        point.wind_m_s.length()
    )
}

fn parse_point(text: &str) -> Parsed<[f64; 2]> {
    parse::numbers(text, "give two numbers, as in 12.5,-40")
}
