//! Lists of shapes, and the ground that they cover in one chunk.

use glam::DVec2;

use super::grid::{Patch, Span};
use super::index::RectIndex;
use crate::scene::Shape;
use crate::world::shape::{Outline, Rect};

/// Shapes that can be found by where they lie.
pub struct Shapes {
    shapes: Vec<Shape>,
    index: RectIndex<usize>,
}

impl Shapes {
    pub fn new(shapes: &[Shape]) -> Self {
        let mut index = RectIndex::default();
        for (place, shape) in shapes.iter().enumerate() {
            index.insert(shape.bounds(), place);
        }
        Self {
            shapes: shapes.into(),
            index,
        }
    }

    /// Those whose bounds touch `area`, in order, each with its place in the list.
    pub fn touching(&self, area: Rect) -> impl Iterator<Item = (usize, &Shape)> {
        let places = self.index.touching(area).into_iter();
        places.map(|place| (place, &self.shapes[place]))
    }
}

/// The union of some shapes at the nodes of a span. Each shape costs only the nodes under it.
pub struct Region {
    span: Span,
    nodes: Patch<Node>,
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// Summed over the shapes.
    coverage: f32,
    is_inside: bool,
    /// Whether it is inside a shape or its border.
    is_near: bool,
}

impl Region {
    pub fn clip(shapes: &Shapes, span: Span, fade_m: f64) -> Self {
        let (area, border_m) = (span.area(), fade_m.max(span.step_m));
        let near = shapes.touching(area.grown(border_m));
        let outlines: Vec<_> = near
            .filter_map(|(_, shape)| Outline::clip(shape, area, border_m))
            .collect();
        let mut nodes = Patch::<Node>::under(span, outlines.iter().map(Outline::bounds));
        for outline in &outlines {
            nodes.update(outline.bounds(), |point_m, node| {
                let distance_m = outline.signed_distance(point_m);
                node.coverage += outline.coverage(distance_m, span.step_m, border_m);
                node.is_inside |= distance_m <= 0.0;
                node.is_near |= distance_m < 0.5 * border_m;
            });
        }
        Self { span, nodes }
    }

    /// The share of the ground round a node that the shapes cover. Shares are added, so that two
    /// shapes which abut leave no seam.
    #[inline]
    pub fn coverage(&self, node_m: DVec2) -> f32 {
        self.at(node_m).coverage.clamp(0.0, 1.0)
    }

    pub fn contains(&self, node_m: DVec2) -> bool {
        self.at(node_m).is_inside
    }

    /// Whether a node is within half the fade of a shape, however narrow that is.
    pub fn is_near(&self, node_m: DVec2) -> bool {
        self.at(node_m).is_near
    }

    #[inline]
    fn at(&self, node_m: DVec2) -> Node {
        if self.nodes.is_empty() {
            return Default::default();
        }
        self.nodes.get(self.span.node_at(node_m))
    }
}
