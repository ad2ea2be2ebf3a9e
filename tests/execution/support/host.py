"""Builds what gkc makes for the host, launches its kernels, and keeps count of the checks."""

import mmap
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from retarget import PARAMETER_BYTES, retarget
from scalars import F32, U64, Number, Scalar

SUPPORT = Path(__file__).resolve().parent
INPUTS = SUPPORT.parent / "inputs"
ROOT = SUPPORT.parents[2]
WARNINGS = ["-Wall", "-Wextra", "-Werror"]

MEMORY_ADDRESS = 0xC0000000
MEMORY_BYTES = 1 << 26
MOST_PARAMETERS = 256
UNWRITTEN = b"\xa5"

# Optimising for the GPU exposes whatever poison or undefined behaviour lowering lets through.
PIPELINES = {"unoptimised": "verify", "optimised": "default<O3>"}

_scratch = tempfile.TemporaryDirectory()
SCRATCH = Path(_scratch.name)
_outcomes: list[bool] = []


class Fault(Exception):
    """A kernel ended the launch. The argument is what it printed."""


def tool(*command: str | Path, given: str = "") -> str:
    return subprocess.run(command, input=given, stdout=subprocess.PIPE, text=True, check=True,
                          cwd=SCRATCH).stdout


def lower(source: str, capability: int = 90) -> str:
    return tool("gkc", "--emit=llvm", f"--arch=sm_{capability}", "-", given=source)


@cache
def runtime() -> list[str]:
    tool("clang", "-c", "-O1", "-D_GNU_SOURCE", *WARNINGS, SUPPORT / "runtime.c",
         SUPPORT / "library.c")
    return ["runtime.o", "library.o"]


@dataclass(frozen=True)
class Array:
    memory: mmap.mmap
    offset: int
    element: Scalar
    count: int

    @property
    def address(self) -> int:
        return MEMORY_ADDRESS + self.offset

    @property
    def data(self) -> bytes:
        return self.memory[self.offset:self.offset + self.count * self.element.size]

    def read(self) -> list[Number]:
        return self.element.unpack(self.data)


# An int suits every integer type and a float is an f32; the rest are given as their bytes.
Argument = Array | bytes | int | float


def parameter_bytes(argument: Argument) -> bytes:
    if isinstance(argument, Array):
        return U64.pack([argument.address])
    if isinstance(argument, bytes):
        return argument
    return (F32 if isinstance(argument, float) else U64).pack([argument])


class Device:
    """A process that runs the kernels of one module."""

    def __init__(self, module: str, pipeline: str, capability: int = 90) -> None:
        self.name = f"sm_{capability} {pipeline}"
        self._folder = Path(tempfile.mkdtemp(dir=SCRATCH))
        passes = f"-passes={PIPELINES[pipeline]},function(scalarizer)"
        scalar = tool("opt", "-S", f"-mcpu=sm_{capability}", passes, given=module)
        tool("clang", "-no-pie", "-fno-pic", "-rdynamic", "-Wno-override-module", *runtime(),
             "-lm", "-o", self._folder / "program", "-x", "ir", "-",
             given=retarget(scalar, capability))
        with open(self._folder / "memory", "w+b") as file:
            file.truncate(MEMORY_BYTES)
            self._memory = mmap.mmap(file.fileno(), MEMORY_BYTES)
        self._used = MOST_PARAMETERS * PARAMETER_BYTES
        self._process = self._start()

    def _start(self) -> subprocess.Popen[str]:
        return subprocess.Popen(["./program", "memory"], cwd=self._folder, text=True, bufsize=1,
                                stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def _command(self, *words: object) -> str:
        assert self._process.stdin and self._process.stdout
        print(*words, file=self._process.stdin)
        printed = ""
        for line in self._process.stdout:
            printed += line
            if line.endswith("\f\n"):
                return printed[:-2]
        fault = Fault(printed)
        fault.add_note(f"{self.name}: {words} ended with status {self._process.wait()}")
        self._process = self._start()
        raise fault

    def holding(self, element: Scalar, data: bytes) -> Array:
        offset = self._used
        self._memory[offset:offset + len(data)] = data
        self._used = (offset + len(data)) // 256 * 256 + 256
        return Array(self._memory, offset, element, len(data) // element.size)

    def array(self, element: Scalar, values: Sequence[Number]) -> Array:
        return self.holding(element, element.pack(values))

    def output(self, element: Scalar, count: int) -> Array:
        return self.holding(element, UNWRITTEN * element.size * count)

    def fill(self, symbol: str, data: bytes) -> None:
        self._memory[:len(data)] = data
        self._command("fill", symbol, len(data))

    def launch(self, kernel: str, *arguments: Argument, grid: Sequence[int] = (1,),
               block: Sequence[int] = (1,)) -> str:
        """Gives what the kernel printed."""
        assert len(arguments) <= MOST_PARAMETERS
        slots = b"".join(parameter_bytes(argument).ljust(PARAMETER_BYTES, UNWRITTEN)
                         for argument in arguments)
        self._memory[:len(slots)] = slots
        return self._command("launch", f"launch.{kernel}", *[*grid, 1, 1][:3], *[*block, 1, 1][:3])

    def check(self, holds: bool, complaint: str) -> None:
        _outcomes.append(holds)
        if not holds:
            print(f"{self.name}: {complaint}")

    def expect(self, label: str, actual: object, expected: object) -> None:
        """Compares spellings, so that a NaN equals a NaN and -0 differs from 0."""
        self.check(repr(actual) == repr(expected), f"{label} gave {actual!r}, not {expected!r}")


def devices(source: str, capability: int = 90) -> Iterator[Device]:
    module = lower(source, capability)
    return (Device(module, pipeline, capability) for pipeline in PIPELINES)


def run(*tests: Callable[[], None]) -> None:
    for test in tests:
        before = len(_outcomes)
        test()
        assert len(_outcomes) > before, f"{test.__name__} checked nothing"
    print(f"{sum(_outcomes)} of {len(_outcomes)} checks passed")
    sys.exit(not all(_outcomes))
