#!/usr/bin/env python3
"""Measures the picture checks of docs/performance.md at 1920x1080, and prints them as a table.

Usage: scripts/check_pictures.py [SWARD]      Needs: pip install numpy pillow flip-evaluator
The exit status is 1 if a check misses its bar. On a software device this takes about an hour.
"""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

import flip_evaluator
import numpy as np
from numpy.typing import NDArray
from PIL import Image

Picture = NDArray[np.float32]
Row = tuple[str, float, float]

SWARD: str = sys.argv[1] if len(sys.argv) > 1 else "target/release/sward"
BANDS_M: list[int] = [10, 20, 30, 40, 60, 100, 150, 220, 300, 500]
LEAST_BAND_PIXELS: int = 2000


def read(path: Path) -> Picture:
    """sRGB values from 0 to 1."""
    return (np.asarray(Image.open(path)) / 255).astype(np.float32)


def render(args: str) -> Picture:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "picture.png")
        subprocess.run([SWARD, "render", *args.split(), "-o", path], check=True)
        return read(path)


def render_all(*commands: str) -> list[Picture]:
    with ThreadPoolExecutor(4) as pool:
        return list(pool.map(render, commands))


def mean_lab(pixels: Picture) -> Picture:
    """The CIELAB colour of the pixels' mean light."""
    linear = np.where(pixels <= 0.04045, pixels / 12.92, ((pixels + 0.055) / 1.055) ** 2.4)
    xyz_from_rgb = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
    xyz = xyz_from_rgb @ linear.mean(axis=0, dtype=np.float64) / xyz_from_rgb.sum(axis=1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def difference(a: Picture, b: Picture) -> float:
    return float(np.abs(a - b).mean() * 255)


def agreement() -> Iterator[Row]:
    still = "meadow --samples 16"
    hybrid, again, hardware, serial = render_all(still, still, f"{still} --raster hardware", f"{still} --no-async")
    yield "Hybrid against hardware, mean difference in 255", difference(hybrid, hardware), 2
    yield "Two runs of one command", difference(hybrid, again), 0.1
    yield "Async against `--no-async`", difference(hybrid, serial), 0.1


def occlusion() -> Iterator[Row]:
    def turn(ease: str) -> str:
        return f"--set keyframes=[{{time=0,ease='{ease}',set=['camera.bearing=-40']}},{{time=0.19,set=['camera.bearing=120']}}]"

    views = [("the first frame", "--frames 1"), ("a flight at 60 m/s", "--frames 12 --fly 60")]
    views += [("a turn of 840 degrees a second", f"--frames 12 {turn('linear')}"), ("the first frame after a cut", f"--frames 13 {turn('hold')}")]
    for name, view in views:
        pairs = [render_all(f"{scene} {view}", f"{scene} {view} --no-occlusion") for scene in ("meadow", "cliffs")]
        yield f"Against `--no-occlusion`, in {name}", max(difference(*pair) for pair in pairs), 0.1


def upscaling() -> Iterator[Row]:
    walk = "meadow --camera 48,1.7,168,0,-10 --fly 1.4 --frames 91"
    still, upscaled, small = render_all(
        "meadow --camera 48,1.7,165.9,0,-10 --time 1.5 --samples 64 --size 3840x2160", f"{walk} --size 3840x2160 --set render.scale=0.5", walk
    )
    enlarged = np.asarray(Image.fromarray((small * 255).round().astype(np.uint8)).resize((3840, 2160), Image.Resampling.BICUBIC)) / np.float32(255)
    errors = [flip_evaluator.evaluate(still, picture, "LDR")[1] for picture in (upscaled, enlarged)]
    yield "`meadow` walking, upscaled to 3840x2160, against a still: mean FLIP. The bar is an enlarged 1080p frame's", errors[0], round(errors[1], 3)


def edges() -> Iterator[Row]:
    for height, pitch in [(10, -20), (60, -32)]:
        view = f"meadow --set render.local_exposure=0 --samples 8 --camera 48,{height},168,120,{pitch}"
        distance = 2 ** (14 * (1 - render(f"{view} --grass off --overlay depth")[..., 1])) - 1
        bands = [(distance >= near) & (distance < far) for near, far in pairwise(BANDS_M)]
        bands = [band for band in bands if band.sum() >= LEAST_BAND_PIXELS]
        for elevation in [60, 10]:
            worst = 0.0
            for azimuth in [130, 210, 300]:
                lit = f"{view} --set sun.elevation={elevation} --set sun.azimuth={azimuth}"
                short, long = render_all(f"{lit} --set grass.distance=40", f"{lit} --set grass.distance=300")
                worst = max(worst, *(float(np.linalg.norm(mean_lab(short[band]) - mean_lab(long[band]))) for band in bands))
            yield f"Edge of the grass from {height} m, sun at {elevation}°: worst band and bearing, CIE76", worst, 3


def approach_scene() -> str:
    """A flight over level `forest` from 2 km to under a lone oak in a clearing, at a speed that follows its height."""
    text = (
        'extends = "forest"\nterrain = { noise = [], erosion = "none" }\nwater.drainage = "none"\ncamera = { bearing = 0, pitch = -15 }\n'
        'trees.spruce.grows.outside = [{ shape = "circle", center = [0, 0], radius = 200 }]\n'
        'meshes = [{ model = "oak", position = [2, 0, 0] }]\n'
    )
    distance_m, time_s = 2000.0, 0.0
    while distance_m > 3:
        height_m = 1.7 + 0.45 * distance_m**2 / (distance_m + 45)
        text += f'[[keyframes]]\ntime = {time_s}\nease = "linear"\nset = ["camera.position=[0,{distance_m}]", "camera.height={height_m}"]\n'
        distance_m, time_s = distance_m - 0.45 * height_m, time_s + 0.125
    return text


def popping() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        scene = Path(folder, "approach.toml")
        scene.write_text(approach_scene())
        subprocess.run([SWARD, "render", scene, "--size", "1280x720", "-o", Path(folder, "%04d.png")], check=True)
        frames = map(read, sorted(Path(folder).glob("*.png")))
        steps = np.array([difference(*pair) for pair in pairwise(frames)])
    yield "`forest` from 2 km to under a tree: greatest step between frames, over the median", float(steps.max() / np.median(steps)), 1.5
    local = max(step / np.median(steps[max(index - 10, 0) : index + 11]) for index, step in enumerate(steps))
    yield "The same, over the median of the 21 steps round each", float(local), 1.5


def shimmer() -> Iterator[Row]:
    calm = "meadow --set wind.speed=0 --frames"
    yield "Still camera, no wind: frame 60 against 61", difference(*render_all(f"{calm} 60", f"{calm} 61")), 0.5


def smear() -> Iterator[Row]:
    for scene in ["meadow", "field", "sunset"]:
        # 90 steps of 1/60 s at 1.4 m/s end 2.1 m further north.
        moving, still = render_all(
            f"{scene} --camera 48,1.7,168,0,-10 --fly 1.4 --frames 91",
            f"{scene} --camera 48,1.7,165.9,0,-10 --time 1.5 --samples 64",
        )
        yield f"`{scene}` walking in wind, against a 64-sample still: mean FLIP", flip_evaluator.evaluate(still, moving, "LDR")[1], 0.10


def accumulation() -> Iterator[Row]:
    few, many = (np.mean(still.astype(np.float64) ** 2.2) for still in render_all("meadow --samples 8", "meadow --samples 600"))
    yield "A still of 600 samples against one of 8: change of brightness, %", float(100 * abs(many / few - 1)), 0.5


def main() -> int:
    print("| Check | Measured | Under |\n|---|---|---|")
    missed = False
    for check in (agreement, occlusion, upscaling, edges, popping, shimmer, smear, accumulation):
        for name, value, bar in check():
            print(f"| {name} | {value:.3f} | {bar} |", flush=True)
            missed |= value >= bar
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
