//! A scene joined to the source of its ground.

use std::collections::VecDeque;
use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use glam::DVec2;

use super::generate::{Generator, Images, Layout, MapReader, same_ground};
use super::quadtree::{LEVELS, REACH_M};
use super::retry::{Complaints, Retries};
use super::shape::Rect;
use super::source::load_checked;
use super::{Chunk, ChunkKey, ChunkSource, Error, HeightSource};
use crate::import::FileStamp;
use crate::import::height::HeightFile;
use crate::scene::{Scene, Terrain};

/// Chunks kept for queries: 6 MB, enough for half a kilometre square.
const CACHED_CHUNKS: usize = 64;

/// A scene with its ground. It needs no GPU, and clones share everything.
#[derive(Clone)]
pub struct World {
    scene: Arc<Scene>,
    /// The scene with its settlement laid out, or else the same one.
    drawn: Arc<Scene>,
    ground: Arc<Ground>,
}

/// What outlives a change to the scene that leaves the ground alone.
struct Ground {
    origin: Origin,
    source: Arc<dyn ChunkSource>,
    layout: Option<Arc<Layout>>,
    /// How many levels of fine ground the source has.
    fine_levels: usize,
    images: Images,
    /// The ground that this was made from by repainting images, and the area where they differ.
    repainted: (Weak<Ground>, Rect),
    complaints: Complaints,
    /// Whether a thread is loading a chunk for a query that did not wait.
    is_fetching: AtomicBool,
    /// The most recently used first.
    cache: Mutex<VecDeque<(ChunkKey, Option<Arc<Chunk>>)>>,
}

/// What the scene's keys are applied to.
#[derive(Clone)]
enum Origin {
    /// A level plain.
    Plain,
    /// `terrain.file`.
    File(Arc<HeightFile>, FileStamp),
    /// The caller's heights.
    Heights(Arc<dyn HeightSource>),
    /// Finished chunks, on which the keys have no effect.
    Chunks(Arc<dyn ChunkSource>),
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
        Self::new(scene, origin, &Images::default(), Weak::new(), &eroding)
    }

    /// A world on the caller's own heights, which take the place of `terrain.file`.
    ///
    /// # Errors
    /// As for [`Self::open`].
    pub fn with_heights(scene: Scene, heights: Arc<dyn HeightSource>) -> Result<Self, Error> {
        scene.validate()?;
        Self::new(
            scene,
            Origin::Heights(heights),
            &Images::default(),
            Weak::new(),
            &|_| {},
        )
    }

    /// A world of finished chunks, whose weights follow the order of the scene's species and
    /// materials. The scene's terrain, rules and maps have no effect on them. A chunk from
    /// [`Chunk::new`] has weights for the first eight species and materials only.
    ///
    /// # Errors
    /// When a key is out of its range.
    pub fn with_source(scene: Scene, source: Arc<dyn ChunkSource>) -> Result<Self, Error> {
        scene.validate()?;
        Self::new(
            scene,
            Origin::Chunks(source),
            &Images::default(),
            Weak::new(),
            &|_| {},
        )
    }

    /// This world under a changed scene. Chunks are kept unless the change alters the ground, and
    /// only files that are new or changed are read. Where an image has been repainted on disk, a
    /// renderer remakes just the chunks under the changed pixels.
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
            Origin::Heights(_) | Origin::Chunks(_) => true,
        };
        let same_keys = same_origin && same_ground(&scene, &self.scene);
        if matches!(origin, Origin::Chunks(_)) || same_keys && images.are_fresh() {
            return Ok(Self::on(self.ground.clone(), scene));
        }
        let origin = if same_origin {
            origin.clone()
        } else {
            Origin::open(&scene, &|_| {})?
        };
        let alike = if same_keys {
            Arc::downgrade(&self.ground)
        } else {
            Weak::new()
        };
        Self::new(scene, origin, images, alike, &|_| {})
    }

    /// The scene has been validated. `alike` is a ground with the same keys, if there is one.
    fn new(
        scene: Scene,
        origin: Origin,
        earlier: &Images,
        alike: Weak<Ground>,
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
            Origin::Heights(heights) => generator(Some(heights))?,
            Origin::Chunks(source) => source,
        };
        let (images, repainted) = (maps.opened, (alike, maps.repainted));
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
        Self {
            drawn: drawn.unwrap_or_else(|| scene.clone()),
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

    /// The chunk of `level` that holds a point, or the finest above it that the source has.
    pub(super) fn chunk_at(
        &self,
        level: usize,
        point_m: DVec2,
    ) -> Result<(ChunkKey, Arc<Chunk>), Error> {
        let DVec2 { x, y: z } = point_m;
        if !point_m.abs().cmple(DVec2::splat(REACH_M)).all() {
            return Err(Error::Invalid(format!(
                "{x},{z} is not in the world; give X and Z within {REACH_M} m of its centre"
            )));
        }
        for key in (level..LEVELS).map(|level| ChunkKey::containing(level, point_m)) {
            if let Some(chunk) = self.cached(key)? {
                return Ok((key, chunk));
            }
        }
        Err(Error::Invalid(format!(
            "this world has no ground at {x},{z}; choose a point nearer its centre"
        )))
    }

    /// The keys of the fine chunks at a point, coarse ones first, given the chunk of level 0 there.
    fn fine_keys(&self, base: &Chunk, point_m: DVec2) -> impl Iterator<Item = ChunkKey> + use<> {
        let listed = base.fine;
        (LEVELS..LEVELS + self.fine_levels())
            .map(move |level| ChunkKey::containing(level, point_m))
            .take_while(move |&key| listed.has(key))
    }

    /// The chunk that [`Self::chunk_at`] gives for level 0, then any fine ones over it.
    pub(super) fn chunks_at(&self, point_m: DVec2) -> Result<Vec<(ChunkKey, Arc<Chunk>)>, Error> {
        let mut chunks = vec![self.chunk_at(0, point_m)?];
        for key in self.fine_keys(&chunks[0].1, point_m) {
            chunks.extend(self.cached(key)?.map(|chunk| (key, chunk)));
        }
        Ok(chunks)
    }

    /// Whether a query at a point would not wait for a network. If it would, a thread starts on it.
    pub(super) fn is_at_hand(&self, point_m: DVec2) -> bool {
        if self.ground.source.patience().is_zero() {
            return true;
        }
        let cache = self
            .ground
            .cache
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let find = |key: ChunkKey| cache.iter().find(|entry| entry.0 == key);
        let is_cached = (0..LEVELS)
            .map_while(|level| find(ChunkKey::containing(level, point_m)))
            .find_map(|entry| entry.1.as_deref())
            .is_some_and(|base| self.fine_keys(base, point_m).all(|key| find(key).is_some()));
        if !is_cached && !self.ground.is_fetching.swap(true, Ordering::Relaxed) {
            let world = self.clone();
            let spawned = std::thread::Builder::new().spawn(move || {
                // A failure has been told already.
                let _ = world.chunks_at(point_m);
                world.ground.is_fetching.store(false, Ordering::Relaxed);
            });
            self.ground
                .is_fetching
                .fetch_and(spawned.is_ok(), Ordering::Relaxed);
        }
        is_cached
    }

    /// Loads a chunk, trying for as long as the source says is worth while.
    pub(crate) fn load(&self, key: ChunkKey) -> Result<Option<Chunk>, Error> {
        let mut retries = Retries::new();
        loop {
            match load_checked(&*self.ground.source, key) {
                Err(cause) => self.wait_to_retry(cause, &mut retries)?,
                loaded => return loaded,
            }
        }
    }

    /// Sleeps after a failed load, or gives its cause back if the source's patience has run out.
    pub(super) fn wait_to_retry(&self, cause: Error, retries: &mut Retries) -> Result<(), Error> {
        let patience = self.ground.source.patience();
        if !patience.is_zero() {
            self.complain(&cause);
        }
        if retries.wait(patience) {
            Ok(())
        } else {
            Err(cause)
        }
    }

    /// Tells the user of a failed load that will be tried again, unless they know already.
    pub(super) fn complain(&self, cause: &Error) {
        self.ground.complaints.tell(cause);
    }

    fn cached(&self, key: ChunkKey) -> Result<Option<Arc<Chunk>>, Error> {
        let lock = || {
            self.ground
                .cache
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        let mut cache = lock();
        if let Some(index) = cache.iter().position(|entry| entry.0 == key) {
            cache.make_contiguous()[..=index].rotate_right(1);
            return Ok(cache[0].1.clone());
        }
        // Other threads' queries go on while this one loads.
        drop(cache);
        let chunk = self.load(key)?.map(Arc::new);
        let mut cache = lock();
        cache.truncate(CACHED_CHUNKS - 1);
        cache.push_front((key, chunk.clone()));
        Ok(chunk)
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
