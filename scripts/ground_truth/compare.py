"""Measures Sward's real-time picture against the traced one."""

import itertools
import math
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import mitsuba as mi
import numpy as np
from PIL import Image, ImageDraw

from shot import PATCH_M, TRUTH_FILE, Array, RefusedError, Shot, run

BAND_EDGES_M: tuple[float, ...] = (2, 5, 10, 20, 60, 150)
LUMINANCE_BAR: float = 0.1
COLOUR_BAR: float = 3.0
CONTRAST_BAR: float = 0.2
# Enough for the anti-aliasing to settle.
FRAMES: int = 24
# From linear sRGB (IEC 61966-2-1).
XYZ_FROM_RGB: Array = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]], np.float32)


@dataclass(frozen=True)
class Look:
    """What is measured of one band of one picture."""

    colour: Array
    luminance: float
    contrast: float

    @staticmethod
    def of(first: Array, second: Array) -> "Look":
        """From two pictures with independent noise, which their covariance leaves out; or from one picture twice."""
        a, b = (half.reshape(-1, 3).astype(np.float64) for half in (first, second))
        colour = (a + b).mean(axis=0) / 2
        luminance = float(colour @ XYZ_FROM_RGB[1])
        covariance = np.cov(a @ XYZ_FROM_RGB[1], b @ XYZ_FROM_RGB[1])[0, 1]
        return Look(colour.astype(np.float32), luminance, math.sqrt(max(covariance, 1e-12)) / luminance)

    @property
    def lab(self) -> Array:
        """CIELAB, with a radiance of 1 as white."""
        knee = 6 / 29
        relative = XYZ_FROM_RGB @ self.colour / XYZ_FROM_RGB.sum(axis=1)
        x, y, z = np.where(relative > knee**3, np.cbrt(relative), relative / (3 * knee**2) + 4 / 29)
        return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)], np.float32)


@dataclass(frozen=True)
class Band:
    """One band of distance in both pictures. The ratios are Sward's figure over the tracer's."""

    near_m: float
    far_m: float
    drawn: Look
    traced: Look

    @property
    def luminance_ratio(self) -> float:
        return self.drawn.luminance / self.traced.luminance

    @property
    def colour_difference(self) -> float:
        return float(np.linalg.norm(self.drawn.lab - self.traced.lab))

    @property
    def contrast_ratio(self) -> float:
        return self.drawn.contrast / self.traced.contrast

    @property
    def misses(self) -> list[bool]:
        """Of luminance, colour and contrast. A figure that is no number misses."""
        holds = (abs(self.luminance_ratio - 1) <= LUMINANCE_BAR, self.colour_difference <= COLOUR_BAR, abs(self.contrast_ratio - 1) <= CONTRAST_BAR)
        return [not it for it in holds]


class Truth:
    """What `trace` left in a folder."""

    def __init__(self, folder: Path) -> None:
        if not (folder / TRUTH_FILE).is_file():
            raise RefusedError(f"{folder} has no {TRUTH_FILE}; run `trace` first")
        with np.load(folder / TRUTH_FILE) as stored:
            self.shot = Shot.from_json(str(stored["shot"]))
            self.halves: dict[str, Array] = {light: stored[light].astype(np.float32) for light in stored.files if light != "shot"}

    def draw(self, sward: Path, light: str, extra: Sequence[str] = ()) -> Array:
        """Sward's strip, in linear light. The whole picture is drawn, since its size sets that of the shadow maps."""
        has_count = any(argument.startswith(("--frames", "--samples")) for argument in extra)
        arguments = [f"--size={self.shot.width}x{self.shot.height}", *([] if has_count else [f"--frames={FRAMES}"]), *extra]
        strips = []
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "drawn.exr"
            for is_even in (True, False):
                run(sward, "render", *self.shot.scene(light, is_even=is_even), *arguments, "-o", path)
                strips.append(np.array(mi.Bitmap(str(path)), np.float32)[self.shot.strip])
        far_rows = self.shot.rows_beyond(PATCH_M)
        return np.concatenate([strips[0][:far_rows], strips[1][far_rows:]])

    def measure(self, light: str, drawn: Array) -> list[Band]:
        """Bands that a small picture has no row in are left out."""
        distances_m = self.shot.distances_m()
        bands = []
        for near_m, far_m in itertools.pairwise(BAND_EDGES_M):
            rows = (distances_m >= near_m) & (distances_m < far_m)
            if rows.any():
                bands.append(Band(near_m, far_m, Look.of(drawn[rows], drawn[rows]), Look.of(*self.halves[light][:, rows])))
        return bands

    def sky_ratio(self, light: str, drawn: Array) -> float:
        """It is 1 unless the sky or the exposure has changed since the trace."""
        return float(drawn[0].mean() / self.halves[light][:, 0].mean())


def side_by_side(truth: Truth, drawn: dict[str, Array]) -> Image.Image:
    """Each light's traced strip, with Sward's on its right. Both get the same plain tone curve."""
    gap_px, label_px = 6, 28
    height, width = next(iter(drawn.values())).shape[:2]
    sheet = Image.new("RGB", (len(drawn) * (2 * width + gap_px + 1) - gap_px, height + label_px), "white")
    pen = ImageDraw.Draw(sheet)
    for index, (light, picture) in enumerate(drawn.items()):
        left = index * (2 * width + gap_px + 1)
        pen.text((left + 2, 1), light, "black")
        for offset, label, radiance in ((0, "traced", truth.halves[light].mean(axis=0)), (width + 1, "Sward", picture)):
            shown = (1 - np.exp(-1.2 * np.maximum(radiance, 0))) ** (1 / 2.2)
            sheet.paste(Image.fromarray(np.round(255 * shown).astype(np.uint8)), (left + offset, label_px))
            pen.text((left + offset + 2, label_px // 2), label, "gray")
    return sheet


def compare(sward: Path, truth: Truth, lights: Sequence[str], picture: Path, extra: Sequence[str]) -> int:
    """Prints the figures, with a star on each miss, and returns the count of those."""
    print(f"{'light':12}{'metres':>8}{'luminance':>11}{'CIE76':>8}{'contrast':>10}    dL*   da*   db*   traced: luminance, contrast")
    drawn, misses = {}, []
    for light in lights:
        drawn[light] = truth.draw(sward, light, extra)
        for band in truth.measure(light, drawn[light]):
            stars = ["*" if miss else " " for miss in band.misses]
            figures = f"{band.luminance_ratio:10.2f}{stars[0]}{band.colour_difference:7.1f}{stars[1]}{band.contrast_ratio:9.2f}{stars[2]}"
            shift = "".join(f"{step:+6.1f}" for step in band.drawn.lab - band.traced.lab)
            print(f"{light:12}{f'{band.near_m}-{band.far_m}':>8}{figures} {shift}{band.traced.luminance:20.3f}{band.traced.contrast:10.2f}")
            misses += band.misses
        print(f"{light:12}{'sky':>8}{truth.sky_ratio(light, drawn[light]):10.2f}", flush=True)
    side_by_side(truth, drawn).save(picture)
    print(f"{sum(misses)} of {len(misses)} miss; the pictures are in {picture}")
    return sum(misses)
