"""What the path tracer and Sward both draw: the field, the camera and the lights."""

import json
import math
import subprocess
import tempfile
import tomllib
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float32]

# It holds the shot as JSON, and for each light two independent pictures of the strip.
TRUTH_FILE: str = "truth.npz"

# The eye is over the origin and looks north. The picture's lower edge meets the ground 2 m away.
EYE_M: float = 1.7
PITCH_DEG: float = -11.0
FOV_DEG: float = 58.7
# The strip starts this far above the horizon, so that the skies can be compared too.
SKY_DEG: float = 3.0
# Out to here the tracer has the very plants that Sward draws. Farther off it has copies of them, so
# those rows of both pictures show a field that has been made even.
PATCH_M: float = 20.0

LIGHTS: dict[str, list[str]] = {
    f"{side}-{height}": [f"sun.azimuth={azimuth}", f"sun.elevation={elevation}"]
    for height, elevation in (("low", 14), ("high", 55))
    for side, azimuth in (("ahead", 0), ("beside", 90), ("behind", 180))
} | {"overcast": ["sun.azimuth=90", "sun.elevation=55", "sky.overcast=1"]}


class RefusedError(Exception):
    """The work cannot go on, for a reason that the user can mend."""


def run(sward: Path, *arguments: str | Path) -> None:
    done = subprocess.run([sward.absolute(), *arguments], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise RefusedError(f"sward {arguments[0]} failed:\n{done.stderr.strip()}")


def field_settings() -> list[str]:
    """The keys that make `pasture` a level, still, open field."""
    settings = ["terrain.noise=[]", "terrain.edits=[]", "terrain.modulation=0", "scatter={}", "trees={}", "sky.clouds=0", "wind.speed=0"]
    return [*settings, "camera.position=0,0", f"camera.height={EYE_M}", "camera.bearing=0", f"camera.pitch={PITCH_DEG}", f"camera.fov={FOV_DEG}"]


def evening_settings(sward: Path) -> list[str]:
    """The keys that make every part of it like the traced patch."""
    with tempfile.TemporaryDirectory() as folder:
        run(sward, "new", Path(folder) / "pasture.toml", "--from", "pasture")
        community = tomllib.loads((Path(folder) / "pasture.toml").read_text(encoding="utf-8"))["species"]
    # Each of these follows noise with features of 8 m and more.
    drifts = ("stand.uneven", "stand.matted", "stand.worn", "clump.color")
    return [f"species.{name}.{key}=0" for name in community for key in drifts]


@dataclass(frozen=True)
class Shot:
    """The scene and the picture. Only an upright strip in the picture's middle is traced."""

    settings: list[str]
    # Added to them past `PATCH_M`.
    evening: list[str]
    width: int
    height: int
    strip_width: int

    @staticmethod
    def from_json(text: str) -> "Shot":
        return Shot(**json.loads(text))

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    def scene(self, light: str | None = None, *, is_even: bool = False) -> list[str]:
        """Sward's arguments for the scene."""
        return ["pasture", *(f"--set={setting}" for setting in self.settings + (self.evening if is_even else []) + (LIGHTS[light] if light else []))]

    @property
    def focal_px(self) -> float:
        return 0.5 * self.height / math.tan(math.radians(FOV_DEG / 2))

    @property
    def strip(self) -> tuple[slice, slice]:
        """Its rows and columns."""
        top = int(0.5 * self.height - self.focal_px * math.tan(math.radians(SKY_DEG - PITCH_DEG)))
        left = (self.width - self.strip_width) // 2
        return slice(top, self.height), slice(left, left + self.strip_width)

    def rises(self) -> Array:
        """For each of the strip's rows, the metres that its middle ray climbs for each that it goes forward."""
        below_axis_px = np.arange(self.height)[self.strip[0]] + 0.5 - 0.5 * self.height
        return np.asarray(np.tan(math.radians(PITCH_DEG) - np.arctan(below_axis_px / self.focal_px)), np.float32)

    def rows_beyond(self, distance_m: float) -> int:
        """How many of the strip's rows, from the top, meet the ground past a distance or not at all."""
        return int(np.count_nonzero(self.rises() * distance_m > -EYE_M))

    def distances_m(self) -> Array:
        """How far ahead each of the strip's rows meets the ground; 0 for the sky."""
        rises = self.rises()
        return np.asarray(np.where(rises < 0, -EYE_M / np.minimum(rises, -1e-9), 0), np.float32)


def check_lights(names: Sequence[str], known: Sequence[str]) -> None:
    if unknown := [name for name in names if name not in known]:
        raise RefusedError(f"there is no light {unknown[0]}; choose from {', '.join(known)}")
