"""Every kernel of the benchmark against its CUDA twin, both run on the host."""

import itertools
import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from host import PIPELINES, ROOT, SCRATCH, Argument, Array, Device, devices, lower, run, tool
from scalars import F16, F32, F64, I8, I32, I64, U8, U32, U64, Number, Scalar

# Their twins hold inline PTX, which the host cannot run.
WITHOUT_TWIN = {"half_axpy", "inline_ptx"}
# The two may fuse and group their arithmetic differently.
TOLERANCE = 2e-5

generator = random.Random(0)


@dataclass(frozen=True)
class Data:
    element: Scalar
    values: Sequence[Number]


@dataclass(frozen=True)
class Launch:
    grid: list[int]
    block: list[int]
    arguments: list[Data | Argument]


def reals(count: int, low: float = -1, high: float = 1, element: Scalar = F32) -> Data:
    return Data(element, [generator.uniform(low, high) for _ in range(count)])


def wholes(count: int, below: int, element: Scalar = I32, low: int = 0) -> Data:
    return Data(element, [generator.randrange(low, below) for _ in range(count)])


def blank(count: int, element: Scalar = F32) -> Data:
    return Data(element, [77] * count)


def rising(count: int, below: int, element: Scalar = I32) -> Data:
    return Data(element, sorted(wholes(count, below).values))


def lattice(side: int, spacing: float) -> Data:
    """Points (x, y, z, 0) near those of a cubic lattice, so that no two are close."""
    return Data(F32, [coordinate for cell in itertools.product(range(side), repeat=3)
                      for coordinate in [*(spacing * i + generator.uniform(-0.1, 0.1)
                                           for i in cell), 0]])


def others(count: int, slots: int) -> Data:
    """Rows of `count` indices, none of which is its own column."""
    return Data(I32, [(i + generator.randrange(1, count)) % count
                      for _ in range(slots) for i in range(count)])


# Sizes are ragged wherever a kernel allows it, so that its guards matter.
LAUNCHES = {
    "bitonic_sort": Launch([2], [512], [wholes(2048, 1 << 32, U32)]),
    "block_scan": Launch([2], [256], [wholes(512, 1 << 32, U32), blank(512, U32), blank(2, U32),
                                      400]),
    "gelu": Launch([2], [256], [reals(2048, -4, 4), blank(2048), 300]),
    "gemm": Launch([2, 2], [256], [reals(256 * 16), reals(16 * 256), blank(256 * 256), 256, 16]),
    "histogram": Launch([2], [256], [wholes(1500, 256, U8), blank(256, U32), 1400]),
    "layer_norm": Launch([3], [256], [reals(900), reals(300), reals(300), blank(900), 300, 0.01]),
    "mandelbrot": Launch([3, 2], [16, 16], [blank(1536, U32), 40, 30, -2.0, -1.0, 0.0625, 20]),
    "nbody": Launch([2], [256], [reals(2048, 0, 1), blank(2048), 512, 4.0]),
    "reduce": Launch([2], [256], [reals(1500), blank(1), 1400]),
    "saxpy": Launch([2], [256], [2.5, reals(512), reals(512), 300]),
    "softmax": Launch([2], [128], [reals(8 * 70, -3, 3), blank(8 * 70), 7, 70]),
    "spmv": Launch([2], [256], [rising(51, 600), wholes(600, 40), reals(600), reals(40), blank(64),
                                50]),
    "stencil": Launch([2, 2], [32, 8], [reals(2400), blank(2400), 40, 12, 5, 0.4, 0.1]),
    "transpose": Launch([2, 3], [32, 8], [reals(70 * 45), blank(70 * 45), 70, 45]),
    "adam_step": Launch([2], [256], [reals(512), reals(512), reals(512), reals(512, 0, 1), 0.1,
                                     0.9, 0.99, 0.01, 3.0, 300]),
    "argmax": Launch([3], [128], [wholes(900, 50, F32), blank(3, U32), 300]),
    "bfs_step": Launch([2], [16], [rising(101, 400), wholes(400, 100), wholes(100, 1, low=-1),
                                   wholes(32, 100), blank(100, I32), Data(I32, [0]), 4, 25]),
    "binary_search": Launch([2], [64], [rising(90, 200, I64), wholes(128, 210, I64, -10),
                                        blank(128, I32), 90, 100]),
    "black_scholes": Launch([2], [64], [reals(128, 1, 2), reals(128, 1, 2), reals(128, 0.5, 3),
                                        blank(128), blank(128), 0.02, 0.3, 100]),
    "conv2d": Launch([2, 2], [32, 8], [reals(1024), blank(1024), 40, 11]),
    "embedding_gather": Launch([2], [32], [reals(140), wholes(30, 23, I64, -3), blank(220), 20, 7,
                                           210]),
    "jacobi": Launch([2, 3], [8, 4], [reals(121, element=F64), reals(121, element=F64),
                                      blank(130, F64), F64.pack([0.3]), 11]),
    "kmeans_assign": Launch([2], [64], [reals(640), reals(35), blank(128, I32), 100, 7, 5]),
    "max_pool": Launch([2], [32], [reals(3 * 9 * 11), blank(64), 9, 11, 4, 5, 60]),
    "philox": Launch([2], [256], [blank(2048), 0x123456789ABCDEF0, 7, 300]),
    "rms_norm": Launch([3], [32], [reals(3 * 280), reals(280), blank(3 * 280), 70, 0.01]),
    "rotary": Launch([3], [64], [reals(3 * 2 * 128), wholes(3, 20), 2, 13.3]),
    "tiled_matmul": Launch([2, 2], [16, 16], [reals(20 * 37), reals(37 * 25), blank(600), 20, 25,
                                              37]),
    "batch_norm_stats": Launch([3], [256], [reals(2 * 3 * 300, 0, 3), blank(4), blank(4), 2, 3,
                                            300]),
    "bilinear_resize": Launch([2, 2, 2], [16, 4], [reals(2 * 9 * 11), blank(400), 11, 9, 25, 7,
                                                   11 / 25, 9 / 7]),
    "crc32": Launch([2], [256], [wholes(2000, 256, U8), rising(301, 2000, U32), blank(512, U32),
                                 300]),
    "cross_entropy": Launch([4], [128], [reals(4 * 300, -5, 5), Data(I64, [299, -100, 0, 131]),
                                         blank(5), 300]),
    "fft_stage": Launch([1], [256], [reals(512), blank(600), 16, 128]),
    "gemv": Launch([2], [32, 4], [reals(7 * 70), reals(70), reals(8), 1.5, -0.25, 7, 70]),
    "im2col": Launch([2], [32], [reals(2 * 7 * 9), blank(400), 7, 9, 3, 1, 2, 4, 5, 40]),
    "lennard_jones": Launch([2], [128], [lattice(6, 1.2), others(216, 30), wholes(216, 31),
                                         blank(1024), 7.2, 6.25, 216]),
    "monte_carlo": Launch([2], [128], [wholes(256, 1 << 64, U64, 1), blank(256, F64),
                                       *(F64.pack([value]) for value in (100, 98, 0.001, 0.05)),
                                       12, 200]),
    "pagerank_push": Launch([2], [16], [rising(101, 300), wholes(300, 100), reals(100, 0, 1),
                                        reals(100, 0, 1), Data(F32, [0]), 0.85, 100]),
    "quantise_int8": Launch([2], [256], [reals(2048, -4, 4), blank(2048, I8), 0.025, -5, 300]),
    "rgb_to_grey": Launch([2, 2], [16, 4], [wholes(7 * 80, 256, U8), blank(8 * 32, U8), 25, 7, 80,
                                            32]),
    "top_k": Launch([2], [128], [wholes(150 * 21, 30, F32), blank(2048), blank(2048, I32), 150,
                                 21]),
    "tridiagonal": Launch([2], [16], [reals(225, element=F64), reals(225, 3, 4, F64),
                                      reals(225, element=F64), reals(225, element=F64), 9, 25]),
}
WEIGHTS = F32.pack(reals(25).values)


def linked(modules: list[str]) -> str:
    for i, module in enumerate(modules):
        (SCRATCH / f"{i}.ll").write_text(module)
    return tool("llvm-link", "-S", *(f"{i}.ll" for i in range(len(modules))))


def twins_module(paths: list[Path]) -> str:
    """Namespaces keep the twins' helpers apart, so that one run of clang does for them all."""
    source = "".join(f'namespace of_{path.stem} {{\n#include "{path}"\n}}\n'
                     for path in paths)
    module = tool("clang", "-x", "cuda", "--cuda-device-only", "-nocudainc", "-nocudalib", "-w",
                  "--cuda-gpu-arch=sm_75", "-Xclang", "-target-feature", "-Xclang", "+ptx70",
                  "-include", ROOT / "bench/clang_prelude.h", "-S", "-emit-llvm", "-O1", "-o", "-",
                  "-", given=source)
    return module.replace("@_ZN9of_conv2d7weightsE", "@weights")


def outcome(device: Device, name: str) -> list[Number]:
    launch = LAUNCHES[name]
    arguments = [device.array(argument.element, argument.values) if isinstance(argument, Data)
                 else argument for argument in launch.arguments]
    arrays = [argument for argument in arguments if isinstance(argument, Array)]
    before = [array.data for array in arrays]
    device.fill("weights", WEIGHTS)
    device.launch(name, *arguments, grid=launch.grid, block=launch.block)
    device.check(before != [array.data for array in arrays], f"{name} wrote nothing")
    return [value for array in arrays for value in array.read()]


def is_close(actual: Number, expected: Number) -> bool:
    if isinstance(expected, int):
        return bool(actual == expected)
    return math.isclose(actual, expected, rel_tol=TOLERANCE, abs_tol=TOLERANCE)


def twins() -> None:
    cuda = [path for path in sorted(ROOT.glob("bench/*/*.cu")) if path.stem not in WITHOUT_TWIN]
    assert {path.stem for path in cuda} == set(LAUNCHES), "every twin needs a launch"
    reference = Device(twins_module(cuda), "unoptimised")
    expected = {name: outcome(reference, name) for name in LAUNCHES}
    sources = [*ROOT.glob("samples/*.gir"), *ROOT.glob("bench/*/*.gir")]
    module = linked([lower(path.read_text()) for path in sources if path.stem in LAUNCHES])
    for pipeline in PIPELINES:
        device = Device(module, pipeline)
        for name in LAUNCHES:
            wrong = [pair for pair in zip(outcome(device, name), expected[name])
                     if not is_close(*pair)]
            device.check(not wrong, f"{name} and its twin differ in {len(wrong)}: {wrong[:3]}")


def half_axpy() -> None:
    xs, ys = ([F16.cast(value) for value in reals(80).values] for _ in range(2))
    factor = Fraction(F16.cast(F32.cast(0.3)))
    expected = [F16.cast(factor * Fraction(x) + Fraction(y)) for x, y in zip(xs[:72], ys)]
    for device in devices((ROOT / "samples/half_axpy.gir").read_text()):
        out = device.array(F16, ys)
        device.launch("half_axpy", 0.3, device.array(F16, xs), out, 9, block=[256])
        device.expect("half_axpy", out.read(), expected + ys[72:])


if __name__ == "__main__":
    run(twins, half_axpy)
