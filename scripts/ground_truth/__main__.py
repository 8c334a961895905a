"""Holds Sward's light against a path tracer's. docs/lighting.md has the method.

Needs: pip install mitsuba==3.9.1 numpy pillow. Arguments after -- go to each `sward export` or `sward render`.
"""

import argparse
import sys
from pathlib import Path

from compare import Truth, compare
from shot import LIGHTS, RefusedError, Shot, check_lights, evening_settings, field_settings
from tracer import trace

# Above any count of misses.
FAILED: int = 125


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def size(text: str) -> tuple[int, int]:
    width, length = text.split("x")
    return positive(width), positive(length)


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="ground_truth", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    tracing = commands.add_parser("trace", help="path-trace the field into FOLDER/truth.npz")
    comparing = commands.add_parser("compare", help="measure Sward against that; the exit status is the count of misses")
    for command in (tracing, comparing):
        command.add_argument("sward", type=Path, help="the program")
        command.add_argument("folder", type=Path)
        command.add_argument("--lights", type=lambda text: text.split(","), help=f"some of {','.join(LIGHTS)}")
    tracing.add_argument("--size", type=size, default="1280x720", help="Sward's picture (%(default)s)")
    tracing.add_argument("--strip", type=positive, default=128, help="the pixels of its width that are traced (%(default)s)")
    tracing.add_argument("--samples", type=positive, default=80, help="for each near pixel, in both halves together (%(default)s)")
    tracing.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="changes the scene, for `compare` too")
    comparing.add_argument("-o", "--output", type=Path, help="the side-by-side picture (FOLDER/side-by-side.png)")
    options = parser.parse_args(arguments)
    if options.command == "trace" and (options.samples < 2 or options.strip > options.size[0]):
        parser.error("give at least 2 samples, and a strip no wider than the picture")
    return options


def main(arguments: list[str]) -> int:
    split = arguments.index("--") if "--" in arguments else len(arguments)
    options, extra = parse(arguments[:split]), arguments[split + 1 :]
    if options.command == "compare":
        truth = Truth(options.folder)
        lights = options.lights or list(truth.halves)
        check_lights(lights, list(truth.halves))
        return compare(options.sward, truth, lights, options.output or options.folder / "side-by-side.png", extra)
    lights = options.lights or list(LIGHTS)
    check_lights(lights, list(LIGHTS))
    width, height = options.size
    shot = Shot(field_settings() + options.set, evening_settings(options.sward), width, height, options.strip)
    trace(options.sward, options.folder, shot, lights, options.samples, extra)
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except (RefusedError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(FAILED)
