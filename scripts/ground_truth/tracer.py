"""Path-traces the shot under each light, from Sward's own plants and sky."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import mitsuba as mi
import numpy as np

from leaves import read_mesh
from shot import EYE_M, FOV_DEG, PITCH_DEG, TRUTH_FILE, Array, Shot, run

# As FILTER_PX in post/temporal.comp, and HAZE_DISTANCE_M in export/shared.glsl.
FILTER_PX: float = 0.45
HAZE_DISTANCE_M: float = 100.0
# Copies of the patch reach this far ahead, and this far past the strip's sides and behind the eye.
REACH_M: float = 400.0
MARGIN_M: float = 6.0
# A leaf scatters about a third of the light, so next to none is left after this many bounces.
BOUNCES: int = 12
# The sun is sampled this many times as often as the sky.
SUN_WEIGHT: float = 2.0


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


def camera(shot: Shot) -> dict[str, Any]:
    rows, columns = shot.strip
    film = {"type": "hdrfilm", "width": shot.width, "height": shot.height, "rfilter": {"type": "gaussian", "stddev": FILTER_PX}, "sample_border": True}
    film |= {"crop_offset_x": columns.start, "crop_offset_y": rows.start, "crop_width": shot.strip_width, "crop_height": rows.stop - rows.start}
    to_world = mi.ScalarTransform4f().look_at([0, EYE_M, 0], [0, EYE_M + math.tan(math.radians(PITCH_DEG)), -1], [0, 1, 0])
    return {"type": "perspective", "fov": FOV_DEG, "fov_axis": "y", "to_world": to_world, "film": film}


def rgb(value: Array) -> dict[str, Any]:
    return {"type": "rgb", "value": value.tolist()}


def trace_light(shot: Shot, field: dict[str, Any], panorama: Path, samples: int) -> Array:
    """Two pictures of the strip, whose noise is independent."""
    sky = mi.Bitmap(str(panorama))
    names = ("sunDirection", "sunIrradiance", "hazeRadiance", "hazeTransmittance", "groundAlbedo")
    header = {name: np.array(sky.metadata()[name], np.float32) for name in names}
    level = mi.ScalarTransform4f().rotate([1, 0, 0], -90).scale(2 * REACH_M)
    scene = field | {
        "type": "scene",
        # Small blocks keep every core busy on a narrow picture.
        "integrator": {"type": "path", "max_depth": BOUNCES + 1, "rr_depth": 3, "block_size": 8},
        "camera": camera(shot),
        "sky": {"type": "envmap", "bitmap": sky},
        "ground": {"type": "rectangle", "to_world": level, "bsdf": {"type": "diffuse", "reflectance": rgb(header["groundAlbedo"])}},
    }
    if header["sunIrradiance"].max() > 0:
        sun = {"direction": (-header["sunDirection"]).tolist(), "irradiance": rgb(header["sunIrradiance"])}
        scene["sun"] = {"type": "directional", "sampling_weight": SUN_WEIGHT} | sun
    loaded = mi.load_dict(scene)
    halves = np.array([np.array(mi.render(loaded, spp=samples // 2, seed=seed)) for seed in (1, 2)])

    # The air is not traced. Sward's own haze is laid over the result.
    passed = header["hazeTransmittance"] ** (shot.distances_m()[:, None, None] / HAZE_DISTANCE_M)
    airlight = header["hazeRadiance"] / np.maximum(1 - header["hazeTransmittance"], 1e-6)
    return np.asarray(halves * passed + airlight * (1 - passed), np.float32)


def trace(sward: Path, folder: Path, shot: Shot, patch: Patch, lights: Sequence[str], samples: int, extra: Sequence[str]) -> None:
    """Writes `TRUTH_FILE` in `folder` anew after each light."""
    started = time.monotonic()

    def report(done: str) -> None:
        print(f"{time.monotonic() - started:6.1f} s, {time.process_time():6.1f} s of CPU: {done}", flush=True)

    mi.set_variant("scalar_rgb")
    folder.mkdir(parents=True, exist_ok=True)
    for light in lights:
        run(sward, "export", *shot.scene(light), "--what=light", "-o", folder / f"{light}.exr", *extra)
    report("exported the lights")
    plants = folder / "plants.ply"
    run(sward, "export", *shot.scene(), "--what=plants", f"--area={patch.area()}", "-o", plants, *extra)
    report(f"exported {plants.stat().st_size >> 20} MiB of plants")
    mesh = read_mesh(plants)
    plants.unlink()
    group = mi.load_dict({"type": "shapegroup", "plants": mesh})
    placements = patch.placements(0.5 * shot.strip_width / shot.focal_px)
    field = {"patch": group} | {f"copy{index}": {"type": "instance", "patch": group, "to_world": place} for index, place in enumerate(placements)}
    report(f"loaded {mesh.face_count()} triangles, in {len(placements)} copies")

    results: dict[str, Any] = {"shot": shot.to_json()}
    for light in lights:
        results[light] = trace_light(shot, field, folder / f"{light}.exr", samples).astype(np.float16)
        partial = folder / f"partial-{TRUTH_FILE}"
        np.savez_compressed(partial, **results)
        partial.replace(folder / TRUTH_FILE)
        report(f"traced {light}")
