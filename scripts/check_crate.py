"""Checks a picture of the integrations' examples: a red crate that stands in grass and shades it.

    check_crate.py PICTURE [--split]

With `--split` there are two views side by side, and the second is orthographic.
"""

import math
import sys
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Pixels = NDArray[np.float64]
# From points of the world to halves of the picture's height, right and up.
Projection = Callable[[Pixels], Pixels]


def in_view(points: Pixels, eye: tuple[float, float, float], pitch_deg: float) -> Pixels:
    """Right, up and ahead."""
    cosine, sine = math.cos(math.radians(pitch_deg)), math.sin(math.radians(pitch_deg))
    axes = np.array([[1, 0, 0], [0, cosine, sine], [0, sine, -cosine]], dtype=np.float64)
    return (points - np.array(eye, dtype=np.float64)) @ axes.T


def perspective(points: Pixels) -> Pixels:
    seen = in_view(points, (0, 2.6, 5), -20)
    return np.asarray(seen[:, :2] / seen[:, 2:] / math.tan(math.radians(25)))


def orthographic(points: Pixels) -> Pixels:
    return in_view(points, (0, 5, 5), -45)[:, :2] / 2.5


def problems(picture: Pixels, project: Projection) -> list[str]:
    height, width = picture.shape[:2]

    def within(low: tuple[float, float, float], high: tuple[float, float, float]) -> Pixels:
        """The colours where a box of the world lies in the picture."""
        at = project(np.random.default_rng(1).uniform(low, high, (2000, 3))) * height / 2
        return np.asarray(picture[(height / 2 - at[:, 1]).astype(int), (width / 2 + at[:, 0]).astype(int)])

    def red_share(colours: Pixels) -> float:
        return float(np.mean(colours[:, 0] > 1.5 * colours[:, 1]))

    def green_share(colours: Pixels) -> float:
        return float(np.mean((colours[:, 1] > 0.9 * colours[:, 0]) & (colours[:, 1] > colours[:, 2])))

    shaded, sunlit = within((1.1, 0.2, -0.8), (1.6, 0.2, -0.4)), within((-1.6, 0.2, -0.8), (-1.1, 0.2, -0.4))
    measures = {
        "grass beside the crate's top": (green_share(within((-1.6, 1.3, 0.6), (-0.8, 1.6, 0.6))), 0.8, 1.0),
        "the crate, in front of that grass": (red_share(within((-0.5, 1.3, 0.6), (0.5, 1.6, 0.6))), 0.97, 1.0),
        "the crate's foot, behind grass": (red_share(within((-0.5, 0.03, 0.6), (0.5, 0.15, 0.6))), 0.0, 0.75),
        "grass in the crate's shadow": (green_share(shaded), 0.8, 1.0),
        "its light, over that in the sun": (float(np.mean(shaded[:, 1] ** 2.2) / np.mean(sunlit[:, 1] ** 2.2)), 0.03, 0.55),
    }
    for name, (value, _, _) in measures.items():
        print(f"{name}: {value:.2f}")
    return [f"{name} is {value:.2f}, not from {low} to {high}" for name, (value, low, high) in measures.items() if not low <= value <= high]


def main(path: str, *flags: str) -> None:
    picture = np.asarray(Image.open(path).convert("RGB"), dtype=np.float64) / 255
    projections = [perspective, orthographic] if flags == ("--split",) else [perspective]
    views = zip(np.hsplit(picture, len(projections)), projections, strict=True)
    if found := [problem for view, project in views for problem in problems(view, project)]:
        sys.exit(f"{path}: " + "; ".join(found))


if __name__ == "__main__":
    main(*sys.argv[1:])
