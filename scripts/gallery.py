#!/usr/bin/env python3
"""Redraws the pictures of docs/gallery.md from the commands under them, the sheets of species and
the loops of the README and docs/play.md.

Usage: scripts/gallery.py [SWARD] [FOLDER]      Needs a GPU, and: pip install pillow
"""

import math
import re
import subprocess
import sys
import tempfile
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

DOCS: Path = Path(__file__).parent.parent / "docs"
SWARD: str = sys.argv[1] if len(sys.argv) > 1 else "target/release/sward"
FOLDER: Path = Path(sys.argv[2]) if len(sys.argv) > 2 else DOCS / "images"

# Each species of blades, with the height of the eye that shows it best.
BLADES: dict[str, float] = {"lawn": 0.35, "meadow": 1.3, "steppe": 1.1, "wheat": 1.5, "pampas": 2.6, "poppy": 1.2, "daisy": 1.1}
SHEET_LIGHT: str = "sun.elevation = 35\nsun.azimuth = 175\nsky.clouds = 0\n[materials.soil]\ngrass = 1\n"

AHEAD: str = "--camera 48,2.3,168,120,-30"
ABOVE: str = "--camera 47.5,4,167.6,120,-38"
SWATH: str = "{shape='path',points=[[49.3,168.7],[51.6,170.1]],width=1.9}"
DISC: str = "{shape='circle',center=[52,170.2],radius=2}"
# The loops of docs/play.md, and the seconds that each lasts.
EFFECTS: dict[str, tuple[str, float]] = {
    "cut": (f"wheat {AHEAD} --set events=[{{kind='cut',time=0.5,height=0.15,inside=[{SWATH}]}}]", 2.4),
    "fire": ("battle --time 6 --camera 3,2.4,-9,22,-9", 2.4),
    "wheels": ("battle --time 4 --camera=-3.4,3.4,-2,0,-24 --set events=[]", 2.4),
    "blast": (f"wheat {ABOVE} --set events=[{{kind='blast',time=0.4,inside=[{DISC}]}}]", 2.4),
    "downwash": (f"wheat {ABOVE} --time 3 --set events=[{{kind='downwash',speed=35,inside=[{DISC}]}}]", 1.6),
    "waves": ("wheat --camera 48,3,168,160,-22 --set wind.speed=7 --set wind.seeds=60", 1.6),
}


def render(args: str) -> Image.Image:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "picture.png")
        subprocess.run([SWARD, "render", *args.split(), "-o", path], check=True)
        return Image.open(path).convert("RGB")


def gallery_picture(found: tuple[str, str]) -> None:
    args, name = found
    render(args).save(FOLDER / f"{name}.jpg", quality=84, optimize=True)


def save_sheet(name: str, cells: dict[str, str], columns: int, width: int, height: int) -> None:
    """`cells` has the arguments of each label's picture."""
    sheet = Image.new("RGB", (width * columns, height * math.ceil(len(cells) / columns)))
    with ThreadPoolExecutor(4) as pool:
        pictures = pool.map(render, [f"{args} --size {2 * width}x{2 * height} --samples 8" for args in cells.values()])
        for index, (label, picture) in enumerate(zip(cells, pictures, strict=True)):
            cell = picture.reduce(2)
            ImageDraw.Draw(cell).text((12, 8), label, font=ImageFont.load_default(24), stroke_width=2, stroke_fill="black")
            sheet.paste(cell, (index % columns * width, index // columns * height))
    sheet.save(FOLDER / f"{name}.jpg", quality=86, optimize=True)


def blade_sheet(folder: Path) -> None:
    cells = {}
    for name, eye_m in BLADES.items():
        scene = folder / f"blades-{name}.toml"
        scene.write_text(f"{SHEET_LIGHT}[species.{name}.grows]\nnoise_cover = 1\n")
        cells[name] = f"{scene} --set camera.fov=45 --camera 48,{eye_m},168,120,-16"
    cells["--grass cards"] = f"{folder / 'blades-meadow.toml'} --grass cards --set camera.fov=45 --camera 48,1.6,168,120,-16"
    save_sheet("species", cells, 4, 480, 400)


def plant_sheet(folder: Path) -> None:
    """A close stand of each plant in a lawn, from just above its top."""
    cells = {}
    for file in sorted((DOCS.parent / "assets/plants").glob("*.toml")):
        keys = tomllib.loads(file.read_text(encoding="utf-8"))
        # One with no height of its own is another's second name.
        if "height" not in keys:
            continue
        top_m, density = keys["height"][1], keys.get("density")
        scene = folder / f"plant-{file.stem}.toml"
        scene.write_text(
            f"version = 2\nterrain.noise = []\nwind.speed = 1\nrender.exposure = 0.3\ngrass.distance = 30\n{SHEET_LIGHT}"
            f"[species.turf]\nbase = \"{'moss' if file.stem == 'moss' else 'lawn'}\"\n"
            f'[species.{file.stem}]\namong = "turf"\nstand = {{ patch_cover = 1, uneven = 0.1, matted = 0.1, worn = 0 }}\n'
            + (f"density = {max(density, (14 if density > 2.8 else 2.5) / top_m**2)}\n" if density else "")
        )
        eye_m, pitch = (1.02 * top_m, -20) if top_m > 0.3 else (top_m + 0.12, -35)
        cells[file.stem] = f"{scene} --set camera.fov=36 --camera 3,{eye_m},3,120,{pitch}"
    save_sheet("plants", cells, 4, 480, 400)


def film(view: str, count: int, folder: Path) -> list[Image.Image]:
    """Every fourth frame of a real-time run, at half its size."""
    with tempfile.TemporaryDirectory(dir=folder) as own:
        subprocess.run([SWARD, "render", *view.split(), "--frames", str(4 * count + 6), "-o", Path(own, "%04d.png")], check=True)
        return [Image.open(Path(own, f"{4 * index + 6:04}.png")).reduce(2) for index in range(count)]


def save_loop(name: str, frames: list[Image.Image], fps: int) -> None:
    frames[0].save(FOLDER / f"{name}.webp", save_all=True, append_images=frames[1:], duration=round(1000 / fps), loop=0, quality=30)


def wind_loop(folder: Path) -> None:
    shot = DOCS.parent / "examples/pampas-shot.toml"
    flags = "--size 1280x576 --fps 15 --samples 8 --shutter 90"
    subprocess.run([SWARD, "render", shot, *flags.split(), "-o", folder / "shot-%04d.png"], check=True)
    save_loop("wind", [Image.open(file).reduce(2) for file in sorted(folder.glob("shot-*.png"))], 15)


def effect_loops(folder: Path) -> None:
    for name, (view, seconds) in EFFECTS.items():
        save_loop(name, film(f"{view} --size 864x486", round(15 * seconds), folder), 15)


def main() -> None:
    commands = re.findall(r"`sward render (.+) -o ([\w-]+)\.png`", (DOCS / "gallery.md").read_text(encoding="utf-8"))
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(5) as pool:
        others = [pool.submit(draw, Path(folder)) for draw in (blade_sheet, plant_sheet, wind_loop, effect_loops)]
        list(pool.map(gallery_picture, commands))
        for job in others:
            job.result()


if __name__ == "__main__":
    main()
