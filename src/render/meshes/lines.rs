//! Copies of models along lines. They are sent to the GPU once, and stood on the ground in each frame.

use std::sync::Arc;

use bytemuck::Zeroable;

use super::library::{Library, Source};
use super::placed::copy_kind;
use crate::gpu::Access::*;
use crate::gpu::shaders::{self, Binding, CopyKind, GROUP_SIDE, LineCopy, LineKind};
use crate::gpu::{self, Buffer, Commands, Descriptor, Inputs, Kernel};
use crate::scene::{Line, LineFit, Scene};
use crate::world::Error;
use crate::world::lines::Course;

/// The most copies on all of a scene's lines, gaps included. They take 32 MB.
const MAX_COPIES: u32 = 1 << 20;

/// The tables of a scene's lines.
#[derive(Default)]
pub struct Lines {
    kinds: Vec<LineKind>,
    copies: Vec<LineCopy>,
}

impl Lines {
    pub fn new(scene: &Scene, library: &Library) -> Result<Self, Error> {
        let known = |keys| describe(keys, scene, library);
        let (kinds, courses): (Vec<_>, Vec<_>) = scene.lines.iter().filter_map(known).unzip();
        let count: f64 = courses.iter().map(Course::count).sum();
        if count > f64::from(MAX_COPIES) {
            return Err(Error::Invalid(format!(
                "the scene's `lines` have room for {count} copies, and the limit is {MAX_COPIES}; \
                 give them a wider `spacing` or shorter shapes"
            )));
        }
        let mut copies = Vec::new();
        for (kind, course) in (0..).zip(&courses) {
            copies.extend(course.stations(scene.seed).into_iter().map(|it| LineCopy {
                cell: it.point_m.floor().as_ivec2(),
                within: (it.point_m - it.point_m.floor()).as_vec2(),
                reach: it.reach_m.as_vec2(),
                scale: it.scale,
                kind,
            }));
        }
        Ok(Self { kinds, copies })
    }

    pub fn count(&self) -> usize {
        self.copies.len()
    }

    /// Whether any is of a rigid model.
    pub fn has_solids(&self) -> bool {
        self.kinds.iter().any(|kind| kind.copies.sway == 0.0)
    }
}

/// `None` if `library` lacks the line's model.
fn describe<'a>(
    keys: &'a Line,
    scene: &Scene,
    library: &Library,
) -> Option<(LineKind, Course<'a>)> {
    let source = Source::new(keys.model, &keys.file);
    let (model, _) = library.find(&source)?;
    let (min_m, max_m) = model.variants.first()?.bounds_m();
    let piece_m = keys.model.piece_m().filter(|_| keys.file.is_none());
    let kind = LineKind {
        copies: CopyKind {
            material: source.material(None, scene),
            sink_m: keys.sink,
            sway: keys.sway.unwrap_or(source.usual_sway()),
            ..copy_kind(&source, keys.scale, keys.tint, library)
        },
        fit: match keys.fit() {
            LineFit::Loose => shaders::LINE_LOOSE,
            LineFit::Joined => shaders::LINE_JOINED,
            LineFit::Abreast => shaders::LINE_ABREAST,
        },
        ..LineKind::zeroed()
    };
    Some((
        kind,
        Course::new(keys, piece_m.unwrap_or(max_m.x - min_m.x)),
    ))
}

/// The pass that places them, with the tables that the GPU holds.
pub struct LinePass {
    kernel: Kernel,
    held: Arc<Lines>,
    /// The kinds and the copies, if there are any.
    buffers: Option<[Buffer; 2]>,
}

impl LinePass {
    pub fn new() -> Self {
        Self {
            kernel: Kernel::new(&shaders::MESHES_LINES_COMP),
            held: Arc::default(),
            buffers: None,
        }
    }

    /// Uploads `lines`, unless the GPU has them.
    pub fn send(&mut self, commands: &mut Commands, lines: &Arc<Lines>) -> gpu::Result<()> {
        if Arc::ptr_eq(lines, &self.held) {
            return Ok(());
        }
        let mut buffers = None;
        if lines.count() > 0 {
            let device = commands.device();
            let kinds = Buffer::new(device, "line kinds", size_of_val(&lines.kinds[..]))?;
            let copies = Buffer::new(device, "line copies", size_of_val(&lines.copies[..]))?;
            commands.upload(&kinds, &lines.kinds)?;
            commands.upload(&copies, &lines.copies)?;
            commands.barrier(&[
                (&kinds, TransferWrite, ComputeRead),
                (&copies, TransferWrite, ComputeRead),
            ]);
            buffers = Some([kinds, copies]);
        }
        commands.retired().replace(&mut self.buffers, buffers);
        self.held = lines.clone();
        Ok(())
    }

    pub fn kernel(&self) -> &Kernel {
        &self.kernel
    }

    /// Queues each copy that shows in any view.
    pub fn place(&self, commands: &mut Commands, inputs: Inputs) -> gpu::Result<()> {
        let groups = (self.held.count() as u32).div_ceil(GROUP_SIDE * GROUP_SIDE);
        if groups > 0 {
            commands.bind_kernel(&self.kernel, &[], inputs)?;
            commands.dispatch([groups, 1, 1]);
        }
        Ok(())
    }

    pub fn get(&self, binding: Binding) -> Option<Descriptor> {
        let [kinds, copies] = self.buffers.as_ref()?;
        Some(
            if binding == Binding::LineKinds {
                kinds
            } else {
                copies
            }
            .descriptor(),
        )
    }
}
