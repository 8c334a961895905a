use std::fs;
use std::time::Duration;

use sward::world::World;

use super::*;

const FLAT: &str = "# Mine.\nterrain.noise = []\nwind.speed = 3 # gentle\n";

/// A document on disk, and the world that shows it.
struct Bench {
    _folder: tempfile::TempDir,
    file: PathBuf,
    document: Document,
    world: World,
}

impl Bench {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("my.toml");
        fs::write(&file, FLAT).unwrap();
        let mut scene = Scene::open(&file).unwrap();
        scene.set("render.quality=low").unwrap();
        let document = Document::new(&file, Scene::open(&file).unwrap(), scene.clone());
        Self {
            _folder: folder,
            file,
            document,
            world: World::open(scene).unwrap(),
        }
    }

    fn show(&mut self) {
        if let Some(scene) = self.document.take_change().unwrap() {
            self.world = self.world.with_scene(scene).unwrap();
        }
    }

    fn stroke(&mut self, tool: Tool, x_m: f64) {
        self.drag(&mut brush(tool), &[[x_m, 0.0]; 4]);
    }

    fn drag(&mut self, brush: &mut Brush, points_m: &[[f64; 2]]) {
        for (index, &point_m) in points_m.iter().enumerate() {
            let ends_m = [points_m[index.saturating_sub(1)], point_m].map(DVec2::from);
            let dab = Dab {
                ends_m,
                dt_s: 0.25,
                is_first: index == 0,
            };
            brush.dab(&mut self.document, &self.world, dab).unwrap();
            self.show();
        }
        self.document.end_gesture();
    }

    fn set(&mut self, assignment: &str) {
        let mut scene = self.document.scene().clone();
        scene.set(assignment).unwrap();
        self.document.set_scene(scene).unwrap();
        self.document.end_gesture();
    }

    fn save_and_reopen(&mut self) -> World {
        self.document.save(&self.file).unwrap();
        assert!(!self.document.is_unsaved());
        World::open(Scene::open(&self.file).unwrap()).unwrap()
    }

    fn rewrite(&mut self, text: &str) -> Result<bool> {
        sward::file::write(&self.file, text).unwrap();
        std::thread::sleep(Duration::from_millis(150));
        self.document.reload()
    }
}

fn brush(tool: Tool) -> Brush {
    let mut brush = Brush::default();
    (brush.tool, brush.strength, brush.radius_m) = (tool, 1.0, 6.0);
    [brush.species, brush.material, brush.scatter] =
        ["meadow", "sand", "shrub"].map(|it| Some(it.into()));
    brush
}

fn open(file: &Path) -> Document {
    let scene = Scene::open(file).unwrap();
    Document::new(file, scene.clone(), scene)
}

#[test]
fn a_document_is_not_named_after_the_secrets_in_its_url() {
    let url = Path::new("https://me:s3 cret@example.com/hills?token=a/s3cret.toml");
    let document = Document::new(url, Scene::default(), Scene::default());
    assert_eq!(document.name(), "hills");
    assert_eq!(document.save_path(), Path::new("hills.toml"));
}

fn ground(world: &World, x_m: f64) -> f32 {
    world.ground(x_m, 0.0).unwrap()
}

/// What a tool changes, at the origin.
fn measure(tool: Tool, world: &World) -> String {
    let (point, scene) = (world.query(0.0, 0.0, 0.0).unwrap(), world.scene());
    match tool {
        Tool::Species | Tool::Density => format!("{:?}", point.species),
        Tool::Height | Tool::Comb | Tool::Mow => format!("{:.1}", point.grass_height_m),
        Tool::Material | Tool::Path => point.material,
        Tool::Scatter => {
            let paint = scene
                .scatter
                .get("shrub")
                .and_then(|it| it.lies.paint.as_ref());
            let pixels = paint.map(|it| sward::world::MapPixels::read(it, None).unwrap().rgba);
            format!(
                "{}",
                pixels.is_some_and(|it| it.chunks(4).any(|it| it[0] > 60_000))
            )
        }
        Tool::Raise | Tool::Lower | Tool::Smooth | Tool::Level => format!("{:.1}", point.ground_m),
        Tool::Stream => format!("{}", point.water_m.is_some()),
        _ => format!(
            "{:?}",
            Vec::from_iter(scene.meshes.iter().map(|it| (it.position, it.rotation[0])))
        ),
    }
}

#[test]
fn every_tool_paints_undoes_redoes_saves_reopens_and_erases() {
    const SCENE: &str = "terrain = { noise = [], edits = [{ inside = [{ shape = 'circle', center = [0, 0], radius = 1 }], fade = 1, raise = 2 }] }
        species = { meadow = {}, steppe = {} }
        meshes = [{ position = [-4, 0, 0] }]";
    for tool in Tool::ALL {
        let mut bench = Bench::new();
        bench.rewrite(SCENE).unwrap();
        bench.show();
        let before = measure(tool, &bench.world);
        let mut brush = brush(tool);
        let apply = |bench: &mut Bench, brush: &mut Brush| match tool {
            Tool::Path | Tool::Stream => [-9.0, -4.0, 9.0]
                .iter()
                .for_each(|&x_m| bench.drag(brush, &[[x_m, 0.0]])),
            _ => bench.drag(
                brush,
                &[[-4.0, 0.0], [0.0, 0.0], [0.0, 0.0], [0.0, 0.0], [4.0, 0.0]],
            ),
        };
        brush.radius_m = if matches!(tool, Tool::Path | Tool::Stream) {
            1.5
        } else {
            6.0
        };
        apply(&mut bench, &mut brush);
        let after = measure(tool, &bench.world);
        let wanted = match tool {
            Tool::Species => "Some(\"meadow\")",
            Tool::Density => "None",
            Tool::Mow => "0.1",
            Tool::Material => "sand",
            Tool::Path => "path",
            Tool::Level => "0.0",
            Tool::Place => "[([-4.0, 0.0, 0.0], 0.0), ([-4.0, 0.0, 0.0], 90.0)]",
            Tool::Move => "[([4.0, 0.0, 0.0], 0.0)]",
            Tool::Turn => "[([-4.0, 0.0, 0.0], 90.0)]",
            _ => &after,
        };
        assert!(
            after == wanted && after != before,
            "{tool:?} made {after} of {before}"
        );

        bench.document.undo();
        bench.show();
        assert_eq!(measure(tool, &bench.world), before, "{tool:?} undone");
        bench.document.redo();
        bench.show();
        assert_eq!(measure(tool, &bench.world), after, "{tool:?} redone");
        bench.world = bench.save_and_reopen();
        assert_eq!(measure(tool, &bench.world), after, "{tool:?} reopened");

        if !matches!(tool, Tool::Move | Tool::Turn) {
            bench.document = open(&bench.file);
            brush.erases = true;
            apply(&mut bench, &mut brush);
            let erased = measure(tool, &bench.save_and_reopen());
            assert!(
                erased == before || tool == Tool::Place && erased.matches('(').count() == 1,
                "{tool:?} erased: {erased}"
            );
        }
    }
}

#[test]
fn a_hard_brush_works_to_its_rim_and_fresh_paint_covers_old() {
    let mut bench = Bench::new();
    let mut hard = brush(Tool::Raise);
    hard.falloff = 0.0;
    bench.drag(&mut hard, &[[0.0; 2]]);
    assert_eq!(ground(&bench.world, 5.0), ground(&bench.world, 0.0));
    for name in ["sand", "moss", "sand", "turf"] {
        let mut brush = brush(Tool::Material);
        brush.material = Some(name.into());
        bench.drag(&mut brush, &[[40.0, 0.0]; 3]);
        assert_eq!(bench.world.query(40.0, 0.0, 0.0).unwrap().material, name);
    }
}

#[test]
fn a_scene_follows_the_file_that_it_extends() {
    let mut bench = Bench::new();
    let variant = bench.file.with_file_name("variant.toml");
    fs::write(&variant, "extends = 'my.toml'").unwrap();
    bench.document = open(&variant);
    assert!(bench.rewrite(&FLAT.replace('3', "7")).unwrap());
    assert_eq!(bench.document.scene().wind.speed, 7.0);
    let elsewhere = bench.file.with_file_name("down/copy.toml");
    bench.document.save(&elsewhere).unwrap();
    assert_eq!(
        fs::read_to_string(elsewhere).unwrap().trim(),
        "extends = \"../my.toml\""
    );
}

#[test]
fn sculpting_is_shown_saved_and_undone() {
    let mut bench = Bench::new();
    bench.stroke(Tool::Raise, 0.0);
    // Beyond the first canvas, which has to grow.
    bench.stroke(Tool::Raise, -300.0);
    bench.stroke(Tool::Lower, 20.0);
    let heights =
        |world: &World| [0.0, -300.0, 20.0, 10.0].map(|x_m| (ground(world, x_m) * 10.0).round());
    assert_eq!(heights(&bench.world), [36.0, 36.0, -36.0, 0.0]);
    assert_eq!(heights(&bench.save_and_reopen()), heights(&bench.world));

    bench.stroke(Tool::Smooth, 0.0);
    assert!((0.5..3.0).contains(&ground(&bench.world, 0.0)));
    for _ in 0..3 {
        bench.document.undo();
    }
    assert_eq!(heights(&bench.save_and_reopen()), [36.0, 0.0, 0.0, 0.0]);
    bench.document.redo();
    bench.show();
    assert_eq!(heights(&bench.world), [36.0, 36.0, 0.0, 0.0]);
}

#[test]
fn undo_reaches_past_a_save_that_overwrote_the_image() {
    let mut bench = Bench::new();
    bench.stroke(Tool::Density, 0.0);
    bench.world = bench.save_and_reopen();
    bench.document = open(&bench.file);
    bench.stroke(Tool::Density, 20.0);
    let bare = |world: &World| {
        [0.0, 20.0].map(|x_m| world.query(x_m, 0.0, 0.0).unwrap().species.is_none())
    };
    assert_eq!(bare(&bench.save_and_reopen()), [true, true]);
    bench.document.undo();
    assert_eq!(bare(&bench.save_and_reopen()), [true, false]);
    assert_eq!(
        fs::read_dir(bench.file.parent().unwrap()).unwrap().count(),
        2
    );
}

#[test]
fn only_the_scenes_own_image_is_overwritten() {
    let mut bench = Bench::new();
    fs::write(bench.file.with_file_name("my-2.toml"), "").unwrap();
    for name in ["my-survey.density.png", "my-2.density.png"] {
        let theirs = bench.file.with_file_name(name);
        let white = image::GrayImage::from_pixel(32, 32, [255].into());
        white.save(&theirs).unwrap();
        let before = fs::read(&theirs).unwrap();
        let text = format!("{FLAT}grass.density_map.file = '{name}'");
        fs::write(&bench.file, text).unwrap();
        bench.document = open(&bench.file);
        bench.stroke(Tool::Density, 0.0);
        bench.save_and_reopen();
        assert!(fs::read(&theirs).unwrap() == before, "{name}");
    }
}

#[test]
fn a_painted_map_can_be_unset() {
    let mut bench = Bench::new();
    bench.stroke(Tool::Density, 0.0);
    bench.save_and_reopen();
    bench.set("grass.density_map=none");
    assert_eq!(bench.save_and_reopen().scene().grass.density_map, None);
}

#[test]
fn a_painted_species_grows_only_there() {
    let mut bench = Bench::new();
    bench.set("species.reed={}");
    bench.stroke(Tool::Species, 0.0);
    let world = bench.save_and_reopen();
    let species = [0.0, 10.0].map(|x_m| world.query(x_m, 0.0, 0.0).unwrap().species.unwrap());
    assert_eq!(species, ["meadow", "reed"]);
}

#[test]
fn the_last_of_32_painted_species_has_a_colour_of_its_own() {
    let mut bench = Bench::new();
    bench.set("species.under={}");
    bench.set("species.meadow=none");
    let first = [
        "00ff00", "ffff00", "ff0000", "00ffff", "ff00ff", "0000ff", "ffffff", "ff8000",
    ];
    let later = (1..=22).map(|index| format!("{index:02x}4040"));
    for color in first.map(String::from).into_iter().chain(later) {
        bench.set(&format!(
            "species.{color}={{ map_color = '#{color}', grows.share = 0 }}"
        ));
    }
    bench.stroke(Tool::Species, 0.0);
    let world = bench.save_and_reopen();
    assert_eq!(world.scene().species.get_index_of("meadow"), Some(31));
    let species = [0.0, 10.0].map(|x_m| world.query(x_m, 0.0, 0.0).unwrap().species.unwrap());
    assert_eq!(species, ["meadow", "under"]);
}

#[test]
fn file_overrides_and_edits_do_not_undo_each_other() {
    let mut bench = Bench::new();
    bench.set("sky.haze=2");
    bench.show();
    assert!(
        bench
            .rewrite("wind.sped = 5")
            .unwrap_err()
            .to_string()
            .contains("my.toml:1")
    );
    // Showing a scene would clear the error from the window.
    assert!(bench.document.take_change().unwrap().is_none());
    assert!(bench.document.save(&bench.file).is_err());
    assert_eq!(bench.document.scene().wind.speed, 3.0);

    assert!(bench.rewrite(&FLAT.replace('3', "9")).unwrap());
    let scene = bench.document.scene();
    assert_eq!((scene.wind.speed, scene.sky.haze), (9.0, 2.0));
    assert_eq!(scene.render.quality, sward::scene::Quality::Low);

    bench.save_and_reopen();
    assert_eq!(
        fs::read_to_string(&bench.file).unwrap(),
        FLAT.replace('3', "9") + "\n[sky]\nhaze = 2\n"
    );
    assert!(!bench.document.reload().unwrap());
}

#[test]
fn what_is_unsaved_can_be_recovered() {
    let mut bench = Bench::new();
    bench.stroke(Tool::Raise, 0.0);
    bench.set("wind.speed=8");
    let file = bench.document.abandon().unwrap().unwrap();
    let world = World::open(Scene::open(&file).unwrap()).unwrap();
    assert_eq!(
        (world.scene().wind.speed, ground(&world, 0.0)),
        (8.0, ground(&bench.world, 0.0))
    );
    assert!(leftovers().any(|it| it == file));

    let rescued = bench.file.with_file_name("rescued.toml");
    open(&file).save(&rescued).unwrap();
    fs::remove_dir_all(file.parent().unwrap()).unwrap();
    let world = World::open(Scene::open(&rescued).unwrap()).unwrap();
    assert_eq!(ground(&world, 0.0), ground(&bench.world, 0.0));
}
