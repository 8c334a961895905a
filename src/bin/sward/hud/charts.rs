//! The statistics as tables and charts.

use std::collections::VecDeque;

use egui::{Align, Align2, Color32, FontId, Grid, Layout, Rect, Sense, Ui, vec2};
use indexmap::IndexMap;
use sward::render::{PassTime, Renderer, Stats};

use super::HISTORY_FRAMES;
use super::legend::swatch;

const TRACK: Color32 = Color32::from_gray(45);
/// The two slots of the ring.
const SLOT_COLORS: [Color32; 2] = [
    Color32::from_rgb(230, 159, 0),
    Color32::from_rgb(86, 180, 233),
];
const BAR: egui::Vec2 = vec2(230.0, 16.0);
/// The timeline shows at most this many frames.
const TIMELINE_FRAMES: usize = 3;

/// With a space between thousands.
fn grouped(count: u64) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{} {:03}", grouped(count / 1000), count % 1000),
    }
}

/// Counts, times and memory of the latest frame.
pub fn counts(ui: &mut Ui, renderer: &Renderer) {
    let stats = renderer.stats();
    let blades = |count: u32| grouped(count.into());
    let mut rows = vec![
        ("GPU", format!("{:.2} ms", stats.gpu_ms())),
        ("grass passes", format!("{:.2} ms", stats.grass_passes_ms())),
        ("overlap", format!("{:.2} ms", stats.overlap_ms)),
        ("blades considered", blades(stats.blades.considered)),
        ("drawn by hardware", blades(stats.blades.hardware)),
        ("drawn in compute", blades(stats.blades.compute)),
        ("occluded", blades(stats.blades.occluded)),
        ("dropped", blades(stats.blades.dropped)),
        ("GPU memory", format!("{} MiB", stats.memory_bytes >> 20)),
        ("chunks pending", grouped(stats.pending_chunks as u64)),
    ];
    if stats.frame.is_some() && stats.density_share < 1.0 {
        rows.push(("thinned to", format!("{:.0}%", stats.density_share * 100.0)));
    }
    Grid::new("counts")
        .spacing([8.0, 0.0])
        .min_row_height(15.0)
        .show(ui, |ui| {
            for (name, value) in rows {
                ui.label(name);
                ui.allocate_ui_with_layout(
                    vec2(76.0, 15.0),
                    Layout::right_to_left(Align::Center),
                    |ui| ui.monospace(value),
                );
                ui.end_row();
            }
        });
}

/// The passes that lie inside no other, so that their times add up.
fn outermost(passes: &[PassTime]) -> impl Iterator<Item = &PassTime> {
    let mut end_ms = f64::MIN;
    passes.iter().filter(move |pass| {
        let is_outermost = pass.end_ms > end_ms;
        end_ms = end_ms.max(pass.end_ms);
        is_outermost
    })
}

fn label_in(ui: &Ui, rect: Rect, text: impl ToString, color: Color32) {
    let painter = ui.painter().with_clip_rect(rect.intersect(ui.clip_rect()));
    painter.text(
        rect.left_center() + vec2(3.0, 0.0),
        Align2::LEFT_CENTER,
        text,
        FontId::proportional(11.0),
        color,
    );
}

/// How full each slot of the ring is, and the last few frames' passes on both queues.
pub fn ring(ui: &mut Ui, history: &VecDeque<Stats>) {
    let slot_of = |stats: &Stats| stats.frame.unwrap_or(0) as usize % 2;
    let follows = |(age, stats): &(u64, &Stats)| {
        stats.frame.map(|it| it + age) == history.back().and_then(|it| it.frame)
    };
    let frames: Vec<_> = (0..)
        .zip(history.iter().rev().take(TIMELINE_FRAMES))
        .take_while(follows)
        .map(|it| it.1)
        .collect();
    let passes = || frames.iter().flat_map(|stats| stats.passes());
    let start_ms = passes().map(|pass| pass.begin_ms).fold(f64::MAX, f64::min);
    let span_ms = passes()
        .map(|pass| pass.end_ms - start_ms)
        .fold(1e-6, f64::max);
    let track = |ui: &mut Ui, name: &str| {
        ui.label(name);
        let (rect, _) = ui.allocate_exact_size(BAR, Sense::hover());
        ui.painter().rect_filled(rect, 2, TRACK);
        ui.end_row();
        rect
    };
    Grid::new("ring").spacing([6.0, 2.0]).show(ui, |ui| {
        for (slot, color) in SLOT_COLORS.into_iter().enumerate() {
            let rect = track(ui, &format!("slot {slot}"));
            if let Some(stats) = frames.iter().find(|stats| slot_of(stats) == slot) {
                let (drawn, room) = (stats.blades.drawn(), stats.capacity);
                let filled = rect.with_max_x(egui::lerp(
                    rect.x_range(),
                    drawn as f32 / room.max(1) as f32,
                ));
                ui.painter()
                    .rect_filled(filled, 2, color.gamma_multiply(0.7));
                label_in(
                    ui,
                    rect,
                    format!(
                        "{} of {} blades",
                        grouped(drawn.into()),
                        grouped(room.into())
                    ),
                    Color32::WHITE,
                );
            }
        }
        for (queue, name) in ["compute", "graphics"].into_iter().enumerate() {
            let rect = track(ui, name);
            let x = |ms: f64| egui::lerp(rect.x_range(), ((ms - start_ms) / span_ms) as f32);
            for stats in &frames {
                for (index, pass) in
                    outermost([&stats.compute_passes, &stats.graphics_passes][queue]).enumerate()
                {
                    let slice = rect
                        .with_min_x(x(pass.begin_ms))
                        .with_max_x(x(pass.end_ms).max(x(pass.begin_ms) + 1.0));
                    ui.painter().rect_filled(
                        slice,
                        0,
                        SLOT_COLORS[slot_of(stats)].gamma_multiply([1.0, 0.75][index % 2]),
                    );
                    if slice.width() > 30.0 {
                        label_in(ui, slice, pass.label, Color32::BLACK);
                    }
                }
            }
        }
    });
    ui.small(format!(
        "The last {} frames, coloured by slot, over {span_ms:.2} ms",
        frames.len()
    ));
}

/// A colour that a pass keeps from run to run.
fn pass_color(name: &str) -> Color32 {
    let hash = name.bytes().fold(0u32, |hash, byte| {
        (hash ^ u32::from(byte)).wrapping_mul(0x9e37_79b1)
    });
    let share = |bits: u32| (bits & 0xff) as f32 / 255.0;
    egui::ecolor::Hsva::new(
        share(hash >> 24),
        0.55 + 0.4 * share(hash >> 16),
        0.35 + 0.5 * share(hash >> 8),
        1.0,
    )
    .into()
}

/// GPU time by pass, stacked, with a column for each recent frame, and each pass's mean.
pub fn graph(ui: &mut Ui, history: &VecDeque<Stats>) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 90.0), Sense::hover());
    ui.painter().rect_filled(rect, 2, TRACK);
    // A round top, so that the scale holds still. The stack holds the passes that overlapped too.
    let top_ms = history
        .iter()
        .map(|stats| stats.gpu_ms() + stats.overlap_ms)
        .fold(1e-3, f64::max)
        .log2()
        .ceil()
        .exp2();
    let mut totals_ms = IndexMap::<&str, f64>::new();
    for (age, stats) in history.iter().rev().enumerate() {
        let x = |age: usize| 1.0 - age as f32 / HISTORY_FRAMES as f32;
        let mut y = 1.0;
        for pass in outermost(&stats.compute_passes).chain(outermost(&stats.graphics_passes)) {
            let (ms, foot) = (
                pass.end_ms - pass.begin_ms,
                rect.lerp_inside(vec2(x(age), y)),
            );
            y = (y - (ms / top_ms) as f32).max(0.0);
            ui.painter().rect_filled(
                Rect::from_two_pos(foot, rect.lerp_inside(vec2(x(age + 1), y))),
                0,
                pass_color(pass.label),
            );
            *totals_ms.entry(pass.label).or_default() += ms;
        }
    }
    label_in(
        ui,
        rect.with_max_y(rect.top() + 14.0),
        format!("{top_ms} ms"),
        Color32::WHITE,
    );
    Grid::new("passes")
        .spacing([8.0, 0.0])
        .min_row_height(15.0)
        .show(ui, |ui| {
            for (name, total_ms) in totals_ms {
                swatch(ui, pass_color(name), name);
                ui.monospace(format!("{:8.3} ms", total_ms / history.len() as f64));
                ui.end_row();
            }
        });
}
