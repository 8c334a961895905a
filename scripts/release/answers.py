"""What the stored scenes and the baked world hold, and what `sward query` says of them."""

import tomllib
from collections.abc import Iterator

from binary import Json, Sward, losses

# Both chunks of the baked world that have full detail, its rock and its coarse ground; the shapes of
# version1.toml; and places far enough apart for other species and materials.
POINTS: list[str] = ["1,0.1", "-40.25,-9.5", "30,30", "7,6", "48,168", "-410.5,333", "900,-700"]
# These two are benchmarks. The other built-in scenes may change, and keep only the names of their entries.
FIXED: list[str] = ["cards", "field"]
# A bare height file may be covered anew, and keeps only its shape. A scene that names it keeps all its answers.
HEIGHT_FILE: str = "release/hill.asc"
SHAPE_FIELDS: list[str] = ["ground", "normal"]
NAMED_ENTRIES: list[str] = ["materials", "scatter", "species"]


def query(sward: Sward, scene: str) -> Json:
    points = sward.json(f"query {scene} --time 2.5 --json {' '.join(f'--at {point}' for point in POINTS)}")
    return dict(zip(POINTS, points, strict=True))


def query_height_file(sward: Sward) -> Json:
    (sward.folder / "named.toml").write_text(f'terrain.file = "{HEIGHT_FILE}"\n', encoding="utf-8")
    named, bare = query(sward, "named.toml"), query(sward, HEIGHT_FILE)
    for point in POINTS:
        for field in SHAPE_FIELDS:
            if bare[point][field] != named[point][field]:
                named[point][field] = {"bare": bare[point][field], "in a scene": named[point][field]}
    return named


def contents(sward: Sward, scene: str) -> Json:
    """The scene as the binary understood it."""
    sward.run(f"new copy.toml --force --from {scene}")
    return tomllib.loads((sward.folder / "copy.toml").read_text(encoding="utf-8"))


def entries(sward: Sward, scene: str) -> Json:
    tables = contents(sward, scene)
    return {kind: dict.fromkeys(tables.get(kind, {}), True) for kind in NAMED_ENTRIES}


def record(sward: Sward) -> Json:
    built_in = sorted(path.stem for path in (sward.folder / "release/scenes").iterdir())
    stored = [*(f"release/scenes/{name}.toml" for name in built_in), "version1.toml", "world-v1"]
    return {
        **{f"query {scene}": query(sward, scene) for scene in [*stored, *FIXED]},
        f"query {HEIGHT_FILE}": query_height_file(sward),
        **{f"contents of {scene}": contents(sward, scene) for scene in stored},
        **{f"entries of {scene}": entries(sward, scene) for scene in built_in},
    }


def check(sward: Sward, recorded: Json) -> Iterator[str]:
    return losses(recorded, record(sward), "scenes")
