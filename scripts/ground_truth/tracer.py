"""Path-traces the shot under each light, from Sward's own plants and sky."""

import itertools
import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import mitsuba as mi
import numpy as np

from leaves import read_mesh
from shot import EYE_M, FOV_DEG, PATCH_M, PITCH_DEG, TRUTH_FILE, Array, Shot, run

# As FILTER_PX in post/pixel_filter.glsl, and HAZE_DISTANCE_M in export/shared.glsl.
FILTER_PX: float = 0.36
HAZE_DISTANCE_M: float = 100.0
# Copies of the patch reach this far ahead, and this far past the strip's sides and behind the eye.
REACH_M: float = 1000.0
MARGIN_M: float = 6.0
# A leaf scatters about a third of the light, so next to none is left after this many bounces.
BOUNCES: int = 12
# The sun is sampled this many times as often as the sky, or less where cloud dims it.
SUN_WEIGHT: float = 2.0
STARTED_S: float = time.monotonic()


def report(done: str) -> None:
    print(f"{time.monotonic() - STARTED_S:6.1f} s, {time.process_time():6.1f} s of CPU: {done}", flush=True)


class Slice(NamedTuple):
    """Rows of the strip that are traced with the origin among their plants.

    Mitsuba starts each ray off its surface by 0.1 mm for every metre from the origin, which would let light leak through distant leaves.
    """

    near_m: float
    origin_m: float
    # Multiplies the samples. Far bands have few pixels, and little contrast to tell from the noise.
    effort: int


SLICES: tuple[Slice, ...] = (Slice(100, 110, 8), Slice(60, 68, 8), Slice(40, 43, 4), Slice(20, 25, 4), Slice(10, 12, 2), Slice(0, 3, 1))


@dataclass(frozen=True)
class Patch:
    """The ground whose plants are exported. It starts at the eye's feet, and runs along the strip."""

    width_m: float
    length_m: float

    def area(self) -> str:
        return f"{-self.width_m / 2},{-self.length_m},{self.width_m / 2},0"

    def placements(self, spread: float) -> list[Any]:
        """The patch where it grew, and copies over all that is seen. `spread` is the tangent of half the strip's width."""
        rng = np.random.default_rng(1)
        columns = math.ceil((spread * REACH_M + MARGIN_M) / self.width_m)
        placements = []
        for column in range(-columns, columns + 1):
            # Columns are staggered and copies turned round at random, so that no pattern lines up.
            stagger = rng.random() if column else 0.0
            for row in range(-math.ceil(MARGIN_M / self.length_m) - 1, math.ceil(REACH_M / self.length_m)):
                far_m = (row + stagger + 1) * self.length_m
                if (abs(column) - 0.5) * self.width_m > spread * max(far_m, 0) + MARGIN_M:
                    continue
                turn_deg = 180 * int(rng.integers(2)) if column or row else 0
                middle = mi.ScalarTransform4f().translate([column * self.width_m, 0, self.length_m / 2 - far_m])
                placements.append(middle.rotate([0, 1, 0], turn_deg).translate([0, 0, self.length_m / 2]))
        return placements


PATCH: Patch = Patch(4.0, PATCH_M)


def camera(shot: Shot, rows: range, origin_m: float) -> dict[str, Any]:
    """For some of the strip's rows."""
    top, left = (span.start for span in shot.strip)
    film = {"type": "hdrfilm", "width": shot.width, "height": shot.height, "rfilter": {"type": "gaussian", "stddev": FILTER_PX}, "sample_border": True}
    film |= {"crop_offset_x": left, "crop_offset_y": top + rows.start, "crop_width": shot.strip_width, "crop_height": len(rows)}
    to_world = mi.ScalarTransform4f().look_at([0, EYE_M, origin_m], [0, EYE_M + math.tan(math.radians(PITCH_DEG)), origin_m - 1], [0, 1, 0])
    return {"type": "perspective", "fov": FOV_DEG, "fov_axis": "y", "to_world": to_world, "film": film}


def rgb(value: Array) -> dict[str, Any]:
    return {"type": "rgb", "value": value.tolist()}


class Light:
    """What `sward export --what light` wrote."""

    def __init__(self, path: Path) -> None:
        self.sky = mi.Bitmap(str(path))
        names = ("sunDirection", "sunIrradiance", "hazeRadiance", "hazeTransmittance", "groundAlbedo")
        self.to_sun, self.sun, self.airlight, self.clarity, self.ground = (np.array(self.sky.metadata()[name], np.float32) for name in names)

    def emitters(self) -> dict[str, Any]:
        sun = {"type": "directional", "direction": (-self.to_sun).tolist(), "irradiance": rgb(self.sun)}
        return {"sky": {"type": "envmap", "bitmap": self.sky}, "sun": sun | {"sampling_weight": min(SUN_WEIGHT, float(self.sun.max()))}}

    def shine_on(self, scene: "mi.Scene") -> None:
        """Takes the place of its light. A new scene would build the plants' BVH again."""
        values, own = mi.traverse(scene), mi.traverse(mi.load_dict({"type": "scene"} | self.emitters()))
        for key in ("sky.data", "sun.to_world", "sun.irradiance.value", "sun.sampling_weight"):
            values[key] = own[key]
        values.update()

    def with_haze(self, radiance: Array, distances_m: Array) -> Array:
        """The air is not traced. Sward's own haze is laid over each row."""
        passed = self.clarity ** (distances_m[:, None, None] / HAZE_DISTANCE_M)
        return np.asarray(radiance * passed + self.airlight * (1 - passed) / np.maximum(1 - self.clarity, 1e-6), np.float32)


def slices(shot: Shot, plants: Callable[[bool], "mi.Mesh"], light: Light) -> Iterator[tuple[range, int, "mi.Scene"]]:
    """The rows, the effort and the scene of each slice, from the top of the strip down. `plants` is told whether to be even."""
    placements = PATCH.placements(0.5 * shot.strip_width / shot.focal_px)
    # The ground ends before the plants do, so that none of it is bare.
    level = mi.ScalarTransform4f().rotate([1, 0, 0], -90).scale(REACH_M - SLICES[0].origin_m - PATCH.length_m)
    scene = light.emitters() | {
        "type": "scene",
        # Small blocks keep every core busy on a few rows.
        "integrator": {"type": "path", "max_depth": BOUNCES + 1, "rr_depth": 3, "block_size": 4},
        "ground": {"type": "rectangle", "to_world": level, "bsdf": {"type": "diffuse", "reflectance": rgb(light.ground)}},
    }
    rows = range(0)
    for is_even, alike in itertools.groupby(SLICES, lambda it: it.near_m >= PATCH_M):
        group = mi.load_dict({"type": "shapegroup", "plants": plants(is_even)})
        for near_m, origin_m, effort in alike:
            rows = range(rows.stop, shot.rows_beyond(near_m))
            if rows:
                shift = mi.ScalarTransform4f().translate([0, 0, origin_m])
                copies = {f"copy{index}": {"type": "instance", "patch": group, "to_world": shift @ place} for index, place in enumerate(placements)}
                yield rows, effort, mi.load_dict(scene | {"patch": group} | copies | {"camera": camera(shot, rows, origin_m)})


def trace_strips(shot: Shot, plants: Callable[[bool], "mi.Mesh"], lights: Sequence[Light], samples: int) -> list[Array]:
    """For each light, two pictures whose noise is independent."""
    strips = np.zeros((len(lights), 2, len(shot.rises()), shot.strip_width, 3), np.float32)
    for rows, effort, scene in slices(shot, plants, lights[0]):
        report(f"built the scene of rows {rows.start} to {rows.stop} of {len(shot.rises())}")
        for light, halves in zip(lights, strips, strict=True):
            light.shine_on(scene)
            halves[:, rows] = [np.array(mi.render(scene, spp=effort * (samples // 2), seed=seed)) for seed in (1, 2)]
        report("traced them")
    return [light.with_haze(halves, shot.distances_m()) for light, halves in zip(lights, strips, strict=True)]


def trace(sward: Path, folder: Path, shot: Shot, lights: Sequence[str], samples: int, extra: Sequence[str]) -> None:
    """Writes `TRUTH_FILE` in `folder`."""
    mi.set_variant("scalar_rgb")
    folder.mkdir(parents=True, exist_ok=True)
    for light in lights:
        run(sward, "export", *shot.scene(light), "--what=light", "-o", folder / f"{light}.exr", *extra)
    report("exported the lights")

    def plants(is_even: bool) -> "mi.Mesh":
        path = folder / "plants.ply"
        run(sward, "export", *shot.scene(is_even=is_even), "--what=plants", f"--area={PATCH.area()}", "-o", path, *extra)
        mesh = read_mesh(path)
        path.unlink()
        report(f"exported and read {mesh.face_count()} triangles")
        return mesh

    strips = trace_strips(shot, plants, [Light(folder / f"{light}.exr") for light in lights], samples)
    results: dict[str, Any] = {light: strip.astype(np.float16) for light, strip in zip(lights, strips, strict=True)}
    partial = folder / f"partial-{TRUTH_FILE}"
    np.savez_compressed(partial, shot=shot.to_json(), **results)
    partial.replace(folder / TRUTH_FILE)
    report(f"wrote {folder / TRUTH_FILE}")
