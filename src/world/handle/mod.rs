//! A scene joined to the source of its ground.

mod chunks;
mod edits;

use std::fmt;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use glam::DVec2;

use self::chunks::Cache;
use self::edits::{Edits, Remembered};
use super::generate::{Generator, Images, Layout, MapReader, area_excluded_anew, same_ground};
use super::retry::Complaints;
use super::shape::Rect;
use super::simulation::marks::Timeline;
use super::{ChunkSource, Error, HeightSource};
use crate::import::FileStamp;
use crate::import::height::HeightFile;
use crate::scene::{Scene, Terrain};

/// A scene with its ground. It needs no GPU, and clones share everything.
#[derive(Clone)]
pub struct World {
    scene: Arc<Scene>,
    /// The scene with its settlement laid out, or else the same one.
    drawn: Arc<Scene>,
    ground: Arc<Ground>,
    timeline: Arc<Mutex<Timeline>>,
}

/// What outlives a change to the scene that leaves the ground alone.
struct Ground {
    origin: Origin,
    source: Arc<dyn ChunkSource>,
    layout: Option<Arc<Layout>>,
    /// How many levels of fine ground the source has.
    fine_levels: usize,
    images: Images,
    /// The ground that this was made from by repainting images or changing `exclude`, and the area where they differ.
    repainted: (Weak<Ground>, Rect),
    complaints: Complaints,
    /// Whether a thread is loading a chunk for a query that did not wait.
    is_fetching: AtomicBool,
    cache: Mutex<Cache>,
}

/// What the scene's keys are applied to.
#[derive(Clone)]
enum Origin {
    /// A level plain.
    Plain,
    /// `terrain.file`.
    File(Arc<HeightFile>, FileStamp),
    /// The caller's heights.
    Heights(Arc<Remembered>, Arc<Edits>),
    /// Finished chunks, on which the keys have no effect.
    Chunks(Arc<dyn ChunkSource>, Arc<Edits>),
}

impl World {
    /// Opens the height file and the images that `scene` names.
    ///
    /// # Errors
    /// When one of them cannot be read, or a key is out of its range.
    pub fn open(scene: Scene) -> Result<Self, Error> {
        Self::open_with_progress(scene, &|_| {})
    }

    /// As [`Self::open`], telling `progress` what share of reading the height file and of eroding
    /// the land is done.
    ///
    /// # Errors
    /// As for [`Self::open`].
    pub fn open_with_progress(
        scene: Scene,
        progress: &(dyn Fn(f32) + Sync),
    ) -> Result<Self, Error> {
        scene.validate()?;
        let reading = match (&scene.terrain.file, &scene.terrain.erosion) {
            (_, None) => 1.0,
            (None, Some(_)) => 0.0,
            (Some(_), Some(_)) => 0.5,
        };
        let origin = Origin::open(&scene, &|share| progress(share * reading))?;
        let eroding = |share| progress(reading + share * (1.0 - reading));
        Self::new(scene, origin, &Images::default(), None, &eroding)
    }

    /// A world on the caller's own heights, which take the place of `terrain.file`.
    ///
    /// # Errors
    /// As for [`Self::open`].
    pub fn with_heights(scene: Scene, heights: Arc<dyn HeightSource>) -> Result<Self, Error> {
        scene.validate()?;
        Self::new(
            scene,
            Origin::Heights(Arc::new(Remembered::new(heights)), Arc::default()),
            &Images::default(),
            None,
            &|_| {},
        )
    }

    /// A world of finished chunks, whose weights follow the order of the scene's species and
    /// materials. The scene's terrain, rules and maps have no effect on them. A chunk from
    /// [`Chunk::new`](crate::world::Chunk::new) has weights for the first eight species and materials only.
    ///
    /// # Errors
    /// When a key is out of its range.
    pub fn with_source(scene: Scene, source: Arc<dyn ChunkSource>) -> Result<Self, Error> {
        scene.validate()?;
        Self::new(
            scene,
            Origin::Chunks(source, Arc::default()),
            &Images::default(),
            None,
            &|_| {},
        )
    }

    /// This world under a changed scene. Chunks are kept unless the change alters the ground, and
    /// only files that are new or changed are read. Where an image has been repainted on disk, or
    /// `exclude` has changed, a renderer remakes just the chunks there. Marks that were made are kept.
    ///
    /// # Errors
    /// As for [`Self::open`].
    pub fn with_scene(&self, scene: Scene) -> Result<Self, Error> {
        scene.validate()?;
        let Ground { origin, images, .. } = &*self.ground;
        let same_origin = match origin {
            Origin::Plain => scene.terrain.file.is_none(),
            Origin::File(_, stamp) => {
                stamp.is_fresh() && file_keys(&scene) == file_keys(&self.scene)
            }
            Origin::Heights(..) | Origin::Chunks(..) => true,
        };
        let same_keys = same_origin && same_ground(&scene, &self.scene);
        if matches!(origin, Origin::Chunks(..)) || same_keys && images.are_fresh() {
            return Ok(Self::on(self.ground.clone(), scene).marked_as(self));
        }
        let origin = if same_origin {
            origin.clone()
        } else {
            Origin::open(&scene, &|_| {})?
        };
        let changed = area_excluded_anew(&self.scene, &scene).or(same_keys.then_some(Rect::EMPTY));
        let alike = changed
            .filter(|_| same_origin)
            .map(|area| (Arc::downgrade(&self.ground), area));
        Ok(Self::new(scene, origin, images, alike, &|_| {})?.marked_as(self))
    }

    /// Says that the caller's heights or density, or its chunks, have changed between two corners, as X and Z.
    /// Only the samples there are asked for again. Renderers and queries of this world follow, and so do those of
    /// every world that it shares its source with through [`Self::with_scene`].
    ///
    /// # Errors
    /// When a corner is not finite, or the world was not made by [`Self::with_heights`] or [`Self::with_source`].
    pub fn invalidate(&self, corner_m: DVec2, opposite_m: DVec2) -> Result<(), Error> {
        let invalid = |problem: &str| Error::Invalid(problem.into());
        let edits = (self.ground.origin.edits())
            .ok_or_else(|| invalid("this world's ground is its scene's own; change the scene, or grow it on your heights"))?;
        if !(corner_m.is_finite() && opposite_m.is_finite()) {
            return Err(invalid(
                "the area that changed is not valid; give two finite corners",
            ));
        }
        let area = Rect::around([corner_m, opposite_m]);
        if let Origin::Heights(heights, _) = &self.ground.origin {
            heights.forget(area);
        }
        edits.add(area);
        Ok(())
    }

    /// The areas of the edits after the first `seen`, which is moved on to count them too.
    pub(in crate::world) fn edits_since(&self, seen: &mut u64) -> Vec<Rect> {
        (self.ground.origin.edits()).map_or_else(Vec::new, |edits| edits.since(seen))
    }

    /// A fire that is under way goes on under new weather, but is worked out again for new events
    /// or new ground.
    fn marked_as(mut self, earlier: &Self) -> Self {
        let has_new_ground = !self.shares_ground_with(earlier);
        self.timeline = match earlier.timeline().rewritten(&self.drawn, has_new_ground) {
            Some(timeline) => Arc::new(Mutex::new(timeline)),
            None => earlier.timeline.clone(),
        };
        self
    }

    pub(in crate::world) fn timeline(&self) -> MutexGuard<'_, Timeline> {
        self.timeline.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The scene has been validated. `alike` is a ground whose keys differ only in an area, if there is one.
    fn new(
        scene: Scene,
        origin: Origin,
        earlier: &Images,
        alike: Option<(Weak<Ground>, Rect)>,
        progress: &dyn Fn(f32),
    ) -> Result<Self, Error> {
        let mut maps = MapReader {
            earlier,
            opened: Images::default(),
            height_file: origin.height_file(),
            repainted: Rect::EMPTY,
        };
        let (mut layout, mut fine_levels) = (None, scene.terrain.halvings().unwrap_or(0));
        let mut generator = |base: Option<Arc<dyn HeightSource>>| {
            let generator = Generator::new(&scene, base, &mut maps, progress)?;
            (layout, fine_levels) = (generator.layout.clone(), generator.fine_levels());
            Ok::<_, Error>(Arc::new(generator))
        };
        let source = match origin.clone() {
            Origin::Plain => generator(None)?,
            Origin::File(file, _) => generator(Some(file))?,
            Origin::Heights(heights, _) => generator(Some(heights))?,
            Origin::Chunks(source, _) => source,
        };
        let (alike, changed) = alike.unwrap_or((Weak::new(), Rect::EVERYWHERE));
        let (images, repainted) = (maps.opened, (alike, changed.union(maps.repainted)));
        let ground = Ground {
            origin,
            source,
            layout,
            fine_levels,
            images,
            repainted,
            complaints: Complaints::default(),
            is_fetching: AtomicBool::new(false),
            cache: Mutex::default(),
        };
        Ok(Self::on(Arc::new(ground), scene))
    }

    fn on(ground: Arc<Ground>, scene: Scene) -> Self {
        let scene = Arc::new(scene);
        let drawn = (ground.layout.as_ref()).map(|layout| Arc::new(layout.drawn(&scene)));
        let drawn = drawn.unwrap_or_else(|| scene.clone());
        Self {
            timeline: Arc::new(Mutex::new(Timeline::new(&drawn))),
            drawn,
            scene,
            ground,
        }
    }

    /// The scene.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The scene as it is drawn, queried and baked: with what its settlement has laid out among its
    /// `exclude` shapes and its lines.
    pub(crate) fn drawn_scene(&self) -> &Scene {
        &self.drawn
    }

    #[cfg(test)]
    pub(super) fn layout(&self) -> Option<&Layout> {
        self.ground.layout.as_deref()
    }

    /// Where the chunks come from.
    pub fn source(&self) -> &Arc<dyn ChunkSource> {
        &self.ground.source
    }

    /// The ground that the height file covers, in metres along X and Z, if there is one.
    pub fn extent_m(&self) -> Option<DVec2> {
        self.height_file().map(HeightFile::extent_m)
    }

    pub(crate) fn height_file(&self) -> Option<&HeightFile> {
        self.ground.origin.height_file()
    }

    /// How many levels of fine ground it has.
    pub(crate) fn fine_levels(&self) -> usize {
        self.ground.fine_levels
    }

    /// Whether the two are known to give the same chunks.
    pub(crate) fn shares_ground_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.ground, &other.ground)
    }

    /// The area outside which the ground is known to be that of `earlier`.
    pub(crate) fn changes_since(&self, earlier: &Self) -> Rect {
        match &self.ground.repainted {
            _ if self.shares_ground_with(earlier) => Rect::EMPTY,
            (alike, area) if alike.as_ptr() == Arc::as_ptr(&earlier.ground) => *area,
            _ => Rect::EVERYWHERE,
        }
    }
}

impl fmt::Debug for World {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("World")
            .field("scene", &self.scene)
            .finish_non_exhaustive()
    }
}

impl Origin {
    fn open(scene: &Scene, progress: &(dyn Fn(f32) + Sync)) -> Result<Self, Error> {
        let Some(path) = &scene.terrain.file else {
            return Ok(Self::Plain);
        };
        let stamp = FileStamp::of(path);
        let file = HeightFile::open(path, &scene.terrain, scene.seed, progress)?;
        Ok(Self::File(Arc::new(file), stamp))
    }

    fn edits(&self) -> Option<&Edits> {
        match self {
            Self::Heights(_, edits) | Self::Chunks(_, edits) => Some(edits),
            _ => None,
        }
    }

    fn height_file(&self) -> Option<&HeightFile> {
        match self {
            Self::File(file, _) => Some(file),
            _ => None,
        }
    }
}

/// The keys that go into reading a height file: all of the terrain's but those applied afterwards.
fn file_keys(scene: &Scene) -> (Terrain, u32) {
    let terrain = Terrain {
        altitude: 0.0,
        gullies: 0.0,
        noise: None,
        erosion: None,
        edits: Vec::new(),
        resolution: None,
        modulation: 0.0,
        modulation_map: None,
        ..scene.terrain.clone()
    };
    (terrain, scene.seed)
}
