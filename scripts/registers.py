"""Compiles kernels on RADV's null device for scripts/registers. Each line of stdin is a shader's name and its constants.

Usage: registers.py FOLDER_OF_SPIRV
"""

import ctypes
import json
import os
import re
import struct
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

MOST_REGISTERS: int = 96
DECK: dict[str, str] = {
    "RADV_FORCE_FAMILY": "vangogh",
    "RADV_DEBUG": "shaderstats,nocache",
    "VK_DRIVER_FILES": str(next(Path("/usr/share/vulkan/icd.d").glob("radeon_icd*.json"))),
}
COMPUTE_STAGE: int = 0x20
kept: list[ctypes.Array[ctypes.c_char]] = []


def place(data: bytes) -> int:
    """The address of a copy that is never freed."""
    kept.append(ctypes.create_string_buffer(data))
    return ctypes.addressof(kept[-1])


def info(kind: int, layout: str, *fields: int) -> int:
    """A Vulkan struct with no chain and no flags."""
    return place(struct.pack(f"IPI{layout}", kind, 0, 0, *fields) + bytes(64))


def bindings(code: bytes) -> list[tuple[int, int]]:
    """The number and the VkDescriptorType of each resource in some SPIR-V."""
    words, at = struct.unpack(f"{len(code) // 4}I", code), 5
    numbers: dict[int, int] = {}
    types: dict[int, int] = {}
    found = []
    while at < len(words):
        opcode, operands = words[at] & 0xFFFF, words[at + 1 : at + (words[at] >> 16)]
        at += words[at] >> 16
        match opcode, operands:
            case 71, (variable, 33, number):  # OpDecorate Binding
                numbers[variable] = number
            case 25, (image, _, _, _, _, _, sampled, *_):  # OpTypeImage
                types[image] = 2 if sampled == 1 else 3
            case 27, (image, _):  # OpTypeSampledImage
                types[image] = 1
            case 32, (pointer, storage, pointee):  # OpTypePointer
                types[pointer] = {2: 6, 12: 7}.get(storage, types.get(pointee, 0))
            case 59, (pointer, variable, *_) if variable in numbers:  # OpVariable
                found.append((numbers[variable], types[pointer]))
    return found


def compile_kernel(file: Path, constants: list[int]) -> None:
    """The driver prints its statistics."""
    vulkan, code = ctypes.CDLL("libvulkan.so.1"), file.read_bytes()

    def make(function: str, *arguments: int) -> int:
        handle = ctypes.c_uint64()
        if getattr(vulkan, function)(*map(ctypes.c_uint64, arguments), ctypes.byref(handle)) < 0:
            sys.exit(f"{function} failed")
        return handle.value

    application = place(struct.pack("IPPIPII", 0, 0, 0, 0, 0, 0, 1 << 22 | 3 << 12))
    gpu = make("vkEnumeratePhysicalDevices", make("vkCreateInstance", info(1, "P", application), 0), place(struct.pack("I", 1)))
    device = make("vkCreateDevice", gpu, info(3, "IP", 1, info(2, "IIP", 0, 1, place(struct.pack("f", 1)))), 0)
    entries = [struct.pack("IIIIP", number, kind, 1, COMPUTE_STAGE, 0) for number, kind in bindings(code)]
    set_layout = make("vkCreateDescriptorSetLayout", device, info(32, "IP", len(entries), place(b"".join(entries))), 0)
    push = place(struct.pack("III", COMPUTE_STAGE, 0, 64))
    layout = make("vkCreatePipelineLayout", device, info(30, "IPIP", 1, place(struct.pack("Q", set_layout)), 1, push), 0)
    module = make("vkCreateShaderModule", device, info(16, "NP", len(code), place(code)), 0)
    count = len(constants)
    places = place(b"".join(struct.pack("IIN", index, 4 * index, 4) for index in range(count)))
    values = place(struct.pack("IPNP", count, places, 4 * count, place(struct.pack(f"{count}I", *constants))))
    stage = (18, 0, 0, COMPUTE_STAGE, module, place(b"main"), values)
    make("vkCreateComputePipelines", device, 0, 1, info(29, "0PIPIIQPPQ", *stage, layout), 0)


def measure(line: str) -> tuple[int, int, str]:
    name, constants = line.strip().split(" ", 1)
    file = Path(sys.argv[1], re.sub("[/.]", "_", name).upper() + ".spv")
    said = subprocess.run([sys.executable, __file__, file, constants], env=os.environ | DECK, capture_output=True, text=True, check=True)
    figures = dict(re.findall(r"^([\w ]+): (\d+)$", said.stderr + said.stdout, re.MULTILINE))
    return int(figures["VGPRs"]), int(figures["Spilled VGPRs"]) + int(figures["Scratch size"]), line.strip()


def main() -> None:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        rows = sorted(pool.map(measure, sys.stdin), reverse=True)
    print("Registers Spills Kernel")
    for registers, spills, kernel in rows:
        print(f"{registers:9} {spills:6} {kernel}")
    sys.exit(any(registers > MOST_REGISTERS or spills for registers, spills, _ in rows))


if __name__ == "__main__":
    if len(sys.argv) == 3:
        compile_kernel(Path(sys.argv[1]), json.loads(sys.argv[2]))
    else:
        main()
