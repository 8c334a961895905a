"""The checks of scripts/check-exports. Usage: check_exports.py SWARD FOLDER"""

import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import jsonschema
import OpenEXR
import trimesh

ROOT: Path = Path(__file__).resolve().parent.parent
VALIDATE: str = "require('gltf-validator').validateBytes(new Uint8Array(fs.readFileSync(process.argv[1]))).then(it => console.log(JSON.stringify(it)))"


def run(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def sward(arguments: str) -> str:
    return run(sys.argv[1], *arguments.split())


def check(holds: bool, finding: str) -> None:
    print("ok  " if holds else "FAIL", finding)
    if not holds:
        sys.exit(1)


def heights() -> None:
    points = [(-100, -50), (0, 0), (37, 21), (100, 50)]
    true_m = [point["ground"] for point in json.loads(sward("query highlands --json " + " ".join(f"--at={x},{z}" for x, z in points)))]
    for name in ["heights.tif", "heights.png", "heights.r16"]:
        sward(f"export highlands --what heights --area=-100,-50,100,50 -o {name}")
        band = json.loads(run("gdalinfo", "-json", name))["bands"][0]
        values = [float(run("gdallocationinfo", "-valonly", "-geoloc", name, str(x), str(-z))) for x, z in points]
        error_m = max(abs(value * band.get("scale", 1) + band.get("offset", 0) - it) for value, it in zip(values, true_m, strict=True))
        check(error_m < 0.01, f"GDAL reads {name} within {1000 * error_m:.2f} mm of sward query")

    run("gdal_translate", "-q", "-a_srs", "EPSG:32631", "-a_ullr", "500000", "4000101", "500201", "4000000", "heights.tif", "placed.tif")
    sward("export placed.tif --what heights -o again.tif")
    source, again = (json.loads(run("gdalinfo", "-json", name)) for name in ["placed.tif", "again.tif"])
    check(source["wgs84Extent"] == again["wgs84Extent"], "GDAL puts an exported GeoTIFF where its source was")


def models() -> None:
    for name, arguments in [
        ("plants.glb", "pasture --what plants --area=-0.5,-0.5,0.5,0.5"),
        ("flowers.gltf", "flowers --what plants --area 48,168,49,169"),
        ("copies.glb", "farm --what instances --area=-150,-150,150,150"),
    ]:
        sward(f"export {arguments} -o {name}")
        issues = json.loads(run("node", "-e", VALIDATE, name))["issues"]
        errors = [it for it in issues["messages"] if it["severity"] == 0]
        found = f"{issues['numErrors']} errors and {issues['numWarnings']} warnings"
        check(issues["numErrors"] == 0, f"Khronos's validator finds {found} in {name} {errors[:3] or ''}")
        triangles = sum(len(mesh.faces) for mesh in trimesh.load_scene(name).geometry.values())
        check(triangles > 1000, f"trimesh reads {triangles} triangles from it")


def passes() -> None:
    sward("render pasture --size 160x90 --samples 2 --transparent --aov depth,normal,albedo,motion,id -o passes.exr")
    file = OpenEXR.File("passes.exr", separate_channels=True)
    names = set(file.channels())
    check({"R", "A", "Z", "normal.Y", "albedo.G", "motion.X", "id"} <= names, f"OpenEXR reads the channels {sorted(names)}")
    check({"worldToCamera", "worldToNDC"} <= set(file.header()) and file.channels()["id"].pixels.max() >= 100, "it has the camera and the species")


def schema() -> None:
    validator = jsonschema.Draft7Validator(json.loads(sward("schema")))
    validator.check_schema(validator.schema)
    files = [*ROOT.glob("assets/scenes/*.toml"), *ROOT.glob("examples/*.toml")]
    errors = [(file.name, it.json_path) for file in files for it in validator.iter_errors(tomllib.loads(file.read_text(encoding="utf-8")))]
    check(not errors and not validator.is_valid({"wind": {"sped": 1}}), f"the schema accepts {len(files)} scenes and refuses a misspelt key {errors or ''}")


if __name__ == "__main__":
    os.chdir(sys.argv[2])
    for part in (heights, passes, schema, models):
        part()
