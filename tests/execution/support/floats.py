"""Floating-point arithmetic against exact fractions, and the wiring of the math ops."""

import itertools
import math
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction

from host import run
from integers import comparisons
from scalars import BF16, F16, FLOATS, Float, Number
from tables import Operation, Row, Table, check_tables, forms, sample

SAME_IN_PYTHON = "sqrt exp exp2 log log2 log10 sin cos tan asin acos atan sinh cosh tanh erf"


def divide(a: Number, b: Number) -> Number:
    return a / b if b else a * math.copysign(math.inf, b)


def fused(a: Number, b: Number, c: Number) -> Number:
    # The product of finite floats may overflow or vanish in Python, but not in an fma.
    if isinstance(a, float) and a and b and math.isfinite(a) and math.isfinite(b):
        return c if not math.isfinite(c) else Fraction(a) * Fraction(b) + Fraction(c)
    return a * b + c


def rounded_once(name: str, kind: Float, function: Callable[..., Number]) -> Operation:
    def reference(*operands: float) -> Number:
        if all(value and math.isfinite(value) for value in operands):
            return kind.cast(function(*map(Fraction, operands)))
        return kind.cast(function(*operands))

    return Operation(name, kind, reference)


def extreme(name: str, kind: Float, choose: Callable[..., float]) -> Operation:
    return Operation(name, kind, lambda *operands: choose(
        (value for value in operands if not math.isnan(value)), default=math.nan,
        key=lambda value: (value, math.copysign(1, value))))


def whole(name: str, kind: Float, function: Callable[[float], int]) -> Operation:
    return Operation(name, kind, lambda a: math.copysign(function(a), a) if math.isfinite(a) else a)


def unary(kind: Float) -> list[Operation]:
    return [Operation("neg", kind, operator.neg), Operation("abs", kind, abs),
            Operation("sqrt", kind, lambda a: math.nan if a < 0 else kind.cast(math.sqrt(a))),
            whole("floor", kind, math.floor), whole("ceil", kind, math.ceil),
            whole("trunc", kind, math.trunc), whole("rint", kind, round),
            whole("round", kind, lambda a: int(abs(Fraction(a)) + Fraction(1, 2)))]


def binary(kind: Float) -> list[Operation]:
    return [rounded_once("add", kind, operator.add), rounded_once("sub", kind, operator.sub),
            rounded_once("mul", kind, operator.mul), rounded_once("div", kind, divide),
            Operation("rem", kind, lambda a, b: math.fmod(a, b) if b and not math.isinf(a)
                      else math.nan),
            extreme("min", kind, min), extreme("max", kind, max),
            Operation("copysign", kind, math.copysign), *comparisons()]


def fma_rows(kind: Float) -> list[Row]:
    """Products that are ties, with an addend too small to survive a first rounding to f32."""
    tiny = kind.least_normal * kind.epsilon
    ties = [(sign * 1.5, 64 * (1 + odd * kind.epsilon), addend)
            for sign in (1, -1) for odd in (1, 3) for addend in (tiny, -tiny, 0.0)]
    cancelling = [(2.5, 1.0, -2.5), (-2.5, 1.0, 2.5), (0.0, 1.0, -0.0), (-0.0, 1.0, -0.0)]
    return [*ties, *cancelling, (1 + kind.epsilon, 1 - kind.epsilon, -1.0),
            (kind.most, 2.0, -kind.most), (tiny, -tiny, 0.0), (tiny, tiny, -0.0)]


def fma_tables(kind: Float) -> list[Table]:
    operations = [rounded_once("fma", kind, fused)]
    rows = fma_rows(kind) + sample(list(itertools.product(kind.edges, repeat=3)), 600)
    return [Table([kind] * 3, operations, rows), Table([kind] * 3, operations, rows, lanes=3),
            Table([kind] * 3, operations, [()], fma_rows(kind))]


def exact_tables(kind: Float) -> list[Table]:
    zero_on_the_left = Table([kind] * 2, comparisons(), [(value,) for value in kind.edges],
                             [(0.0,), (-0.0,)], is_mirrored=True)
    return (forms([kind], unary(kind)) + forms([kind] * 2, binary(kind), lanes=(2, 3))
            + fma_tables(kind) + [zero_on_the_left])


def math_tables(kind: Float, attributes: str) -> list[Table]:
    ones = {name: getattr(math, name) for name in SAME_IN_PYTHON.split()}
    ones["rsqrt"] = lambda a: a ** -0.5
    twos = {"pow": math.pow, "atan2": math.atan2, "div": operator.truediv}

    def tables(functions: Mapping[str, Callable[..., float]], rows: list[Row]) -> list[Table]:
        operations = [Operation(name, kind, function, attributes, tolerance=2)
                      for name, function in functions.items()]
        return [Table([kind] * len(rows[0]), operations, rows, lanes=lanes) for lanes in (1, 2)]

    return tables(ones, [(0.375,), (0.875,)]) + tables(twos, [(0.375, 3.0), (2.5, -1.5)])


def arithmetic() -> None:
    check_tables([table for kind in FLOATS for table in exact_tables(kind)])


def without_bf16_instructions() -> None:
    check_tables(exact_tables(BF16) + fma_tables(F16), capability=75)


def math_ops() -> None:
    check_tables([table for kind in FLOATS for attributes in ("", "<approx>")
                  for table in math_tables(kind, attributes)])


if __name__ == "__main__":
    run(arithmetic, without_bf16_instructions, math_ops)
