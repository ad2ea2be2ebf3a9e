"""GIR's scalar types: their bits, their literals, exact rounding, and their edge values."""

import math
import struct
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

# An int for bool and the integer types, else a float; every value of every type fits exactly.
Number = Any


@dataclass(frozen=True)
class Scalar:
    name: str
    bits: int

    def __str__(self) -> str:
        return self.name

    @property
    def size(self) -> int:
        return (self.bits + 7) // 8

    @property
    def edges(self) -> list[Number]:
        return [0, 1]

    def cast(self, value: Number) -> Number:
        """What gk.cast gives."""
        return int(value != 0)

    def encode(self, value: Number) -> int:
        return int(value) % (1 << self.bits)

    def decode(self, pattern: int) -> Number:
        return pattern

    def literal(self, value: Number) -> str:
        return "true" if value else "false"

    def pack(self, values: Iterable[Number]) -> bytes:
        return b"".join(self.encode(value).to_bytes(self.size, "little") for value in values)

    def unpack(self, data: bytes) -> list[Number]:
        letter = {1: "B", 2: "H", 4: "I", 8: "Q"}[self.size]
        return [self.decode(pattern) for pattern, in struct.iter_unpack(letter, data)]


@dataclass(frozen=True)
class Integer(Scalar):
    @cached_property
    def least(self) -> int:
        return -(1 << self.bits - 1) if self.name.startswith("i") else 0

    @cached_property
    def most(self) -> int:
        return self.least + (1 << self.bits) - 1

    @property
    def edges(self) -> list[Number]:
        top = 1 << self.bits - 1
        patterns = [0, 1, 2, 7, -1, -2, -7, top - 1, top, top + 1, 0x6A09E667F3BCC934]
        return [self.cast(pattern) for pattern in patterns]

    def cast(self, value: Number) -> Number:
        if isinstance(value, float):
            return 0 if math.isnan(value) else int(min(max(value, self.least), self.most))
        return (value - self.least) % (1 << self.bits) + self.least

    def decode(self, pattern: int) -> Number:
        return self.cast(pattern)

    def literal(self, value: Number) -> str:
        return f"{value}{self}"


@dataclass(frozen=True)
class Float(Scalar):
    precision: int

    @cached_property
    def top_exponent(self) -> int:
        return (1 << self.bits - self.precision - 1) - 1

    @cached_property
    def epsilon(self) -> float:
        return math.ldexp(1, 1 - self.precision)

    @cached_property
    def most(self) -> float:
        return math.ldexp(2 - self.epsilon, self.top_exponent)

    @cached_property
    def least_normal(self) -> float:
        return math.ldexp(1, 1 - self.top_exponent)

    @property
    def edges(self) -> list[Number]:
        subnormal = self.least_normal * self.epsilon
        signed = [0.0, 1.0, 2.5, subnormal, self.most, math.inf]
        return [*signed, *(-value for value in signed), math.nan, 0.5, 3.0, 1 + self.epsilon,
                self.epsilon / 2, 0.5 - self.epsilon / 4, self.least_normal, self.cast(-0.7)]

    def cast(self, value: Number) -> Number:
        """Also takes a Fraction. Rounds to nearest, ties to even."""
        if value == 0 or isinstance(value, float) and not math.isfinite(value):
            return float(value)
        magnitude = abs(Fraction(value))
        exponent = magnitude.numerator.bit_length() - magnitude.denominator.bit_length()
        exponent -= magnitude < Fraction(2) ** exponent
        quantum = Fraction(2) ** (max(exponent, 1 - self.top_exponent) - self.precision + 1)
        rounded = round(magnitude / quantum) * quantum
        result = math.inf if rounded > self.most else float(rounded)
        return -result if value < 0 else result

    @cached_property
    def _container(self) -> struct.Struct:
        """The format whose upper bits are this one."""
        return struct.Struct({"f16": "e", "bf16": "f", "f32": "f", "f64": "d"}[self.name])

    def encode(self, value: Number) -> int:
        return int.from_bytes(self._container.pack(value)[-self.size:], "little")

    def decode(self, pattern: int) -> Number:
        data = pattern.to_bytes(self.size, "little").rjust(self._container.size, b"\0")
        return self._container.unpack(data)[0]

    def literal(self, value: Number) -> str:
        """Infinities and NaN take no suffix."""
        return f"{value!r}{self}" if math.isfinite(value) else repr(value)


BOOL = Scalar("bool", 1)
INTEGERS = [Integer(f"{sign}{bits}", bits) for bits in (8, 16, 32, 64) for sign in "iu"]
FLOATS = [Float("f16", 16, 11), Float("bf16", 16, 8), Float("f32", 32, 24), Float("f64", 64, 53)]
NUMBERS: list[Scalar] = [*INTEGERS, *FLOATS]
SCALARS = [BOOL, *NUMBERS]
I8, U8, I16, U16, I32, U32, I64, U64 = INTEGERS
F16, BF16, F32, F64 = FLOATS


def shaped(lane: Scalar, lanes: int) -> str:
    return f"vec<{lane}, {lanes}>" if lanes > 1 else lane.name
