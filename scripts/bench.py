#!/usr/bin/env python3
"""Measures the speed tables of docs/performance.md, and prints them as Markdown.

Usage: scripts/bench.py [SWARD] [--peer PROGRAM] [--plot FILE]      --plot needs matplotlib.
PROGRAM is a harness for bevy_procedural_grass that prints its `grass_cost` as JSON.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

Stats = dict[str, Any]

TEN_MILLION: str = "field --set grass.density=12"
PEER_SIZED: str = "field --set species.field.height=[1.5,2.25] --set species.field.width=[0.1,0.1]"
FLOWN: list[str] = ["meadow", "pasture", "pampas", "hilltop", "highlands", "cliffs", "forest", "farm"]
MATERIALS: list[str] = ["soil", "rock", "moss", "sand", "snow", "turf", "rock", "soil"]
DENSITIES: list[float] = [0.12, 0.4, 1, 4, 12, 60]


def bench(sward: str, args: str) -> Stats:
    return dict(json.loads(subprocess.check_output([sward, "bench", "--json", *args.split()])))


def in_view(stats: Stats) -> int:
    return int(stats["blades"]["drawn"] + stats["blades"]["occluded"])


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def table(*heads: str) -> None:
    print()
    row(*heads)
    print("|" + "---|" * len(heads))


def frames(sward: str) -> dict[str, Stats]:
    table("`sward bench`", "Drawn", "Occluded", "Dropped", "Frame", "99th pct", "Grass", "Overlap", "Wall", "CPU", "MiB")
    cases = ["field", "field --no-async", "field --raster hardware", "field --size 3840x2160"]
    cases += [TEN_MILLION, f"{TEN_MILLION} --no-async", "meadow", "pasture", *(f"{scene} --fly 10" for scene in FLOWN), "cliffs", "cards"]
    cases += ["meadow --raster hardware", "meadow --size 3840x2160", "meadow --size 3840x2160 --set render.scale=0.5"]
    cases += ["forest", "battle --time 20", "battle --time 20 --set movers=[] --set events=[]"]
    results = {}
    for case in cases:
        stats = results[case] = bench(sward, case)
        times = [stats["gpu_ms"][key] for key in ("frame", "frame_p99", "grass", "overlap")] + [stats["wall_ms"], stats["cpu_ms"]]
        blades = stats["blades"]
        row(f"`{case}`", f"{blades['drawn']:,}", f"{blades['occluded']:,}", blades["dropped"], *(f"{ms:.2f}" for ms in times), round(stats["memory_mib"]))
    return results


def passes(stats: Stats) -> None:
    table("Pass of `field --no-async`", "ms", "Share")
    for name, ms in stats["passes"].items():
        row(f"`{name}`", f"{ms:.3f}", f"{ms / stats['gpu_ms']['frame']:.0%}")


def flights(sward: str) -> None:
    table("600 frames at 10 m/s", "GPU: median", "99th pct", "Ratio", "Wall: median", "99th pct", "Ratio")
    for scene in ("meadow", "cliffs", "forest"):
        stats = bench(sward, f"{scene} --fly 10 --frames 600")
        pairs = [(stats["gpu_ms"]["frame"], stats["gpu_ms"]["frame_p99"]), (stats["wall_step_ms"]["median"], stats["wall_step_ms"]["p99"])]
        row(f"`{scene}`", *(f"{value:.2f}" for median, worst in pairs for value in (median, worst, worst / median)))


def materials_ms(sward: str, folder: Path, count: int) -> float:
    """Bare ground from 30 m up, in patches of `count` materials."""
    scene = folder / "materials.toml"
    tables = [
        f'[materials.m{index}]\nbase = "{base}"\n'
        f"lies = {{ slope = [0, 180], altitude = [-9000, 9000], noise_size = 20, noise_cover = {1 / (index + 1)} }}\n"
        for index, base in enumerate(MATERIALS[:count])
    ]
    scene.write_text("".join(tables))
    return float(bench(sward, f"{scene} --grass off --camera 48,30,168,120,-40")["gpu_ms"]["frame"])


def launch_s(sward: str, folder: Path) -> float:
    """From starting the process until its first frame is in a file."""
    picture = folder / "first.png"
    started = time.time()
    subprocess.run([sward, "render", "meadow", "--samples", "1", "-o", picture], check=True)
    return picture.stat().st_mtime - started


def others(sward: str, peer: str | None, field: Stats) -> None:
    table("Case", "Measured")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        two, eight = (materials_ms(sward, folder, count) for count in (2, 8))
        row("Eight materials against two", f"{eight:.2f} ms / {two:.2f} ms = {eight / two:.2f}")
        launch = statistics.median(launch_s(sward, folder) for _ in range(5))
        row("Launch to the first full frame of `meadow`, written as a PNG", f"{launch:.2f} s")
        if peer:
            result = json.loads(subprocess.check_output([peer, "--density", "25", "--range", "170", "--png", folder / "peer.png"]))
            peer_ms = result["grass_cost"]["gpu_ms"]
            row("`bevy_procedural_grass`, 810,000 blades: grass", f"{peer_ms:.2f} ms")
            for label, stats in [("`field`", field), ("`field` with blades of its size", bench(sward, PEER_SIZED))]:
                ms = stats["gpu_ms"]["grass"]
                row(f"{label}, {in_view(stats):,} blades: grass", f"{ms:.2f} ms, 1/{peer_ms / ms:.1f} of that")


def plot(sward: str, path: str) -> None:
    from matplotlib import pyplot

    figure, axes = pyplot.subplots(figsize=(6.4, 3.8), layout="constrained")
    for raster in ("hardware", "hybrid"):
        runs = [bench(sward, f"field --frames 40 --raster {raster} --set grass.density={density}") for density in DENSITIES]
        axes.loglog([in_view(run) for run in runs], [run["gpu_ms"]["frame"] for run in runs], "o-", label=f"--raster {raster}")
    axes.set(xlabel="blades in view", ylabel="whole frame, ms", title=f"field at 1920x1080, {runs[0]['device']}")
    axes.yaxis.set_major_formatter("{x:g}")
    axes.grid(which="both", alpha=0.3)
    axes.legend()
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sward", nargs="?", default="target/release/sward")
    parser.add_argument("--peer")
    parser.add_argument("--plot")
    args = parser.parse_args()
    bench(args.sward, "field")  # Wakes the GPU, whose first run after idling has a stall in it.
    results = frames(args.sward)
    passes(results["field --no-async"])
    flights(args.sward)
    others(args.sward, args.peer, results["field"])
    if args.plot:
        plot(args.sward, args.plot)
    print(f"\nDevice: {results['field']['device']}")


if __name__ == "__main__":
    main()
