//! Legends and charts over the picture, the same in a window and in a file.

pub mod charts;
mod legend;

use std::collections::VecDeque;
use std::sync::Arc;

use egui::epaint::{ClippedShape, ImageData, Primitive};
use egui::{Align2, Area, Color32, Context, Frame, Id, Rect, TexturesDelta, Ui};
use sward::glam::{UVec2, Vec2};
use sward::host::{Atlas, Corner, Painting};
use sward::render::{Overlay, Overlays, Renderer, Stats};

pub const ATLAS_SIDE: usize = Atlas::MAX_SIDE as usize;
/// How many frames the graph of GPU time spans.
const HISTORY_FRAMES: usize = 120;
/// Between a card and the edge of the picture.
pub const MARGIN: f32 = 8.0;
/// Nothing is laid out narrower than this; in less room it is cut off.
pub const LEAST_WIDTH: f32 = 48.0;

pub struct Hud {
    pub context: Context,
    atlas: Arc<Atlas>,
    /// The latest finished frames, oldest first.
    pub history: VecDeque<Stats>,
}

impl Hud {
    pub fn new() -> Self {
        let context = Context::default();
        context.set_theme(egui::Theme::Dark);
        // A drag in the picture takes the keys back from a text field.
        context.options_mut(|it| {
            it.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses
        });
        context.all_styles_mut(|style| {
            // Fades take many frames, which a still picture and a software device do not have.
            style.animation_time = 0.0;
            style.interaction.selectable_labels = false;
            style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(205);
        });
        Self {
            context,
            atlas: Arc::default(),
            history: VecDeque::new(),
        }
    }

    /// Takes in the frames that have finished since the last call.
    pub fn note(&mut self, renderer: &Renderer) {
        for stats in [renderer.previous_stats(), renderer.stats()] {
            if stats.frame > self.history.back().and_then(|last| last.frame) {
                self.history.push_back(stats.clone());
            }
        }
        self.history
            .drain(..self.history.len().saturating_sub(HISTORY_FRAMES));
    }

    /// Shows what goes with `overlays`, within `room`.
    pub fn show(&self, room: Rect, overlays: Overlays, renderer: &Renderer) {
        let room = room.shrink(MARGIN);
        let legends: Vec<_> = overlays
            .iter()
            .filter_map(|it| Some((it, it.legend(renderer.world().scene())?)))
            .collect();
        if !legends.is_empty() {
            card(&self.context, "legends", room, Align2::LEFT_BOTTOM, |ui| {
                ui.set_max_width(room.width().clamp(LEAST_WIDTH, legend::WIDTH));
                legends
                    .iter()
                    .for_each(|(overlay, it)| legend::show(ui, overlay.name(), it));
            });
        }
        let [has_stats, has_ring] = [Overlay::Stats, Overlay::Ring].map(|it| overlays.contains(it));
        if has_stats || has_ring {
            // A card keeps the size that it has grown to, so each choice has its own.
            card(
                &self.context,
                ("charts", has_stats, has_ring),
                room,
                Align2::RIGHT_TOP,
                |ui| {
                    if has_stats {
                        charts::counts(ui, renderer);
                    }
                    if has_ring {
                        charts::ring(ui, &self.history);
                    }
                },
            );
        }
    }

    /// Keeps the atlas up to date. It must be given the changes of every pass.
    pub fn update_atlas(&mut self, mut changes: TexturesDelta) {
        for change in changes
            .set
            .remove(&egui::TextureId::default())
            .into_iter()
            .flatten()
        {
            let ImageData::Color(patch) = &change.image;
            let size = UVec2::from(patch.size.map(|side| side as u32));
            // A copy, since the renderer tells a new atlas by its address.
            let (mut atlas, corner) = match change.pos {
                Some([x, y]) => (Atlas::clone(&self.atlas), UVec2::new(x as u32, y as u32)),
                None => (Atlas::new(size), UVec2::ZERO),
            };
            for (index, color) in (0..).zip(&patch.pixels) {
                let texel = UVec2::new(index % size.x, index / size.x);
                atlas.set(corner + texel, color.to_array());
            }
            self.atlas = atlas.into();
        }
        changes.clear();
    }

    pub fn painting(&self, shapes: Vec<ClippedShape>, pixels_per_point: f32) -> Painting {
        let pixels = |point: egui::Pos2| Vec2::new(point.x, point.y) * pixels_per_point;
        let mut painting = Painting::new(self.atlas.clone());
        for clipped in self.context.tessellate(shapes, pixels_per_point) {
            if let Primitive::Mesh(mesh) = clipped.primitive {
                let corners = mesh.vertices.iter().map(|it| Corner {
                    position: pixels(it.pos),
                    uv: Vec2::new(it.uv.x, it.uv.y),
                    color: it.color.to_array(),
                });
                let clip = [clipped.clip_rect.min, clipped.clip_rect.max]
                    .map(|it| pixels(it).round().as_uvec2());
                painting.add(corners, &mesh.indices, clip);
            }
        }
        painting
    }

    /// What goes with `overlays`, and any `label`, on the picture that `renderer` has just finished, with no window.
    pub fn still(
        &mut self,
        overlays: Overlays,
        label: Option<&str>,
        renderer: &Renderer,
    ) -> Painting {
        /// The text keeps its size up to a picture of this height, and then grows with it.
        const HEIGHT_POINTS: f32 = 720.0;
        /// A card is measured in its first pass, placed in its second and settled by its third.
        const PASSES: usize = 3;
        self.note(renderer);
        let size: UVec2 = renderer.size();
        let scale = (size.y as f32 / HEIGHT_POINTS).clamp(1.0, 8.0);
        let room = Rect::from_min_size(
            egui::Pos2::ZERO,
            egui::vec2(size.x as f32, size.y as f32) / scale,
        );
        let mut input = egui::RawInput {
            screen_rect: Some(room),
            max_texture_side: Some(ATLAS_SIDE),
            ..Default::default()
        };
        input
            .viewports
            .entry(input.viewport_id)
            .or_default()
            .native_pixels_per_point = Some(scale);
        let mut shapes = Vec::new();
        for _ in 0..PASSES {
            let output = self.context.run_ui(input.clone(), |_| {
                self.show(room, overlays, renderer);
                if let Some(label) = label {
                    card(
                        &self.context,
                        label,
                        room.shrink(MARGIN),
                        Align2::LEFT_TOP,
                        |ui| drop(ui.label(label)),
                    );
                }
            });
            self.update_atlas(output.textures_delta);
            shapes = output.shapes;
        }
        self.painting(shapes, scale)
    }
}

/// A dark card at a corner or edge of `room`. The pointer goes through it.
pub fn card(
    context: &Context,
    name: impl std::hash::Hash + std::fmt::Debug,
    room: Rect,
    place: Align2,
    contents: impl FnOnce(&mut Ui),
) {
    let area = Area::new(Id::new(name))
        .pivot(place)
        .fixed_pos(place.pos_in_rect(&room))
        .interactable(false)
        .fade_in(false);
    let frame = Frame::new()
        .fill(Color32::from_black_alpha(200))
        .corner_radius(4)
        .inner_margin(6);
    area.show(context, |ui| frame.show(ui, contents));
}
