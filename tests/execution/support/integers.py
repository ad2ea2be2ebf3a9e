"""Arithmetic, bit ops, shifts, comparisons and selection on integers and bools."""

import itertools
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction

from host import run
from scalars import BOOL, INTEGERS, SCALARS, Integer, Number, Scalar
from tables import Operation, Table, check_tables, forms

References = dict[str, Callable[..., Number]]

LOGIC: References = {"and": operator.and_, "or": operator.or_, "xor": operator.xor}


def comparisons(names: Sequence[str] = ("eq", "ne", "lt", "le", "gt", "ge")) -> list[Operation]:
    def comparison(name: str) -> Operation:
        return Operation(name, BOOL, lambda a, b: int(getattr(operator, name)(a, b)))

    return [comparison(name) for name in names]


def wrapping(kind: Scalar, references: References) -> list[Operation]:
    def operation(name: str, exact: Callable[..., Number]) -> Operation:
        return Operation(name, kind, lambda *operands: kind.cast(exact(*operands)),
                         refuses_literal_zero=name in ("div", "rem"))

    return [operation(name, exact) for name, exact in references.items()]


def digits(kind: Integer, value: int) -> str:
    return f"{kind.encode(value):0{kind.bits}b}"


def unary(kind: Integer) -> list[Operation]:
    return wrapping(kind, {
        "neg": operator.neg, "abs": abs, "not": operator.invert,
        "popcount": lambda a: digits(kind, a).count("1"),
        "clz": lambda a: kind.bits - len(digits(kind, a).lstrip("0")),
        "ctz": lambda a: kind.bits - len(digits(kind, a).rstrip("0")),
        "bit_reverse": lambda a: int(digits(kind, a)[::-1], 2),
    })


def binary(kind: Integer) -> list[Operation]:
    return comparisons() + wrapping(kind, LOGIC) + wrapping(kind, {
        "add": operator.add, "sub": operator.sub, "mul": operator.mul, "min": min, "max": max,
        "div": lambda a, b: int(Fraction(a, b)) if b else -1,
        "rem": lambda a, b: a - int(Fraction(a, b)) * b if b else a,
        "mul_hi": lambda a, b: a * b >> kind.bits,
    })


def shifts(kind: Integer, count_type: Integer) -> list[Operation]:
    def clamped(count: int) -> int:
        return min(count_type.encode(count), kind.bits)

    def rotated(value: int, left: int) -> int:
        text = digits(kind, value)
        return int(text[left % kind.bits:] + text[:left % kind.bits], 2)

    signed = Integer(f"i{kind.bits}", kind.bits)
    return wrapping(kind, {
        "shl": lambda a, count: a << clamped(count),
        "shr": lambda a, count: kind.encode(a) >> clamped(count),
        "sar": lambda a, count: signed.cast(a) >> clamped(count),
        "rotl": lambda a, count: rotated(a, count_type.encode(count)),
        "rotr": lambda a, count: rotated(a, -count_type.encode(count)),
    })


def promised(kind: Integer) -> list[Table]:
    """`nowrap` wherever it is true. LLVM acts on a wrong flag only if one operand is a literal."""
    tables = []
    for name, last in itertools.product(("add", "sub", "mul"), (2, kind.cast(-1), kind.least)):
        exact = getattr(operator, name)
        firsts = [(first,) for first in kind.edges if kind.least <= exact(first, last) <= kind.most]
        tables.append(Table([kind] * 2, [Operation(name, kind, exact, "<nowrap>")], firsts,
                            [(last,)]))
    return tables


def arithmetic() -> None:
    tables = forms([BOOL], wrapping(BOOL, {"not": lambda a: 1 - a}))
    tables += forms([BOOL] * 2, wrapping(BOOL, LOGIC) + comparisons(["eq", "ne"]), lanes=(3, 4))
    for kind in INTEGERS:
        tables += forms([kind], unary(kind)) + forms([kind] * 2, binary(kind)) + promised(kind)
        tables += forms([kind] * 3, wrapping(kind, {"fma": lambda a, b, c: a * b + c}),
                        [kind.edges[::2]] * 3)
    check_tables(tables)


def shifting() -> None:
    tables = []
    for kind in INTEGERS:
        values = [1, kind.cast(-2), kind.cast(0x6A09E667F3BCC934), kind.cast(1 << kind.bits - 1)]
        for count_type in INTEGERS:
            # The large ones would be small if they were cut down to a narrower type first.
            counts = [0, 3, kind.bits - 1, kind.bits, kind.bits + 1, -1, 257, 65537, (1 << 32) + 1]
            columns = [values, sorted({count_type.cast(count) for count in counts})]
            tables += forms([kind, count_type], shifts(kind, count_type), columns)
    check_tables(tables)


def selection() -> None:
    check_tables([table for kind in SCALARS for table in forms(
        [BOOL, kind, kind], [Operation("select", kind, lambda holds, a, b: a if holds else b)],
        lanes=(3, 4))])


if __name__ == "__main__":
    run(arithmetic, shifting, selection)
