"""gk.cast and gk.bitcast between all scalar types, and the values of literals."""

import math
from decimal import Decimal, localcontext
from fractions import Fraction

from host import devices, run
from scalars import BF16, FLOATS, INTEGERS, NUMBERS, SCALARS, Float, Integer, Number, Scalar
from tables import Operation, Table, check_tables, forms


def near_ties(target: Float, exponent: int, nudge: Number) -> list[Number]:
    """Values that come out wrong if they are rounded twice, or with ties away from zero."""
    ties = [Fraction(2) ** exponent * (1 + odd * Fraction(target.epsilon) / 2) for odd in (1, 3)]
    return [ties[0], ties[0] + nudge, ties[1], ties[1] - nudge, -ties[0] - nudge]


def hard_values(source: Scalar, target: Scalar) -> list[Number]:
    if isinstance(source, Integer) and isinstance(target, Float):
        return [*map(int, near_ties(target, source.bits - 2, 1)), 65519, 65520]
    if isinstance(source, Float) and isinstance(target, Float):
        half_quantum = Fraction(target.least_normal * target.epsilon) / 2
        overflow = (Fraction(target.most) + 2 ** (target.top_exponent + 1)) / 2
        step = Fraction(source.epsilon)
        return [*near_ties(target, 0, step), half_quantum, half_quantum * (1 + step), overflow,
                overflow * (1 - step)]
    if isinstance(source, Float) and isinstance(target, Integer):
        return [bound * factor for bound in (target.least - 1, target.most + 1)
                for factor in (1, 1 - source.epsilon / 2, 1 + source.epsilon)]
    return [256]


def cast_tables(source: Scalar, target: Scalar) -> list[Table]:
    values = source.edges + [source.cast(value) for value in hard_values(source, target)]
    return forms([source], [Operation("cast", target, target.cast)], [values])


def bitcast(source: Scalar, target: Scalar) -> Operation:
    return Operation("bitcast", target, lambda a: target.decode(source.encode(a)))


def casts() -> None:
    check_tables([table for source in SCALARS for target in SCALARS
                  for table in cast_tables(source, target)])


def casts_without_bf16_instructions() -> None:
    check_tables([table for other in SCALARS
                  for table in cast_tables(other, BF16) + cast_tables(BF16, other)], capability=75)


def bitcasts() -> None:
    # Which NaN the literal `nan` is, is not specified.
    check_tables([table for source in NUMBERS for table in forms(
        [source], [bitcast(source, target) for target in NUMBERS if target.bits == source.bits],
        [[value for value in source.edges if not math.isnan(value)]], lanes=[2])])


def decimal(value: Fraction) -> str:
    """All the digits of a fraction whose denominator is a power of two."""
    with localcontext(prec=2000):
        return f"{Decimal(value.numerator) / value.denominator:e}"


def hexadecimal(value: Fraction) -> str:
    return f"{value.numerator:#x}.0p{1 - value.denominator.bit_length()}"


def float_literals(kind: Float) -> dict[str, int]:
    """Spellings, and their bits. The nudges are lost if a literal is first read as an f64."""
    quantum = Fraction(kind.least_normal * kind.epsilon)
    nudge = Fraction(1, 1 << 80)
    overflow = (Fraction(kind.most) + 2 ** (kind.top_exponent + 1)) / 2
    exact = [*near_ties(kind, 0, nudge), quantum, quantum / 2 * (1 + nudge), quantum * 3 / 2,
             quantum * 3 / 2 * (1 - nudge), overflow * (1 - nudge)]
    values: dict[str, Number] = {"inf": math.inf, "-inf": -math.inf, "-0.0": -0.0, "0x1.8p1": 3}
    values |= {spell(value): value for value in exact for spell in (decimal, hexadecimal)}
    values |= {text: Fraction(text) for text in ("0.1", "1e-3", "-3.14159", "6.5E4", "7", "-2048")}
    patterns = [1, (1 << kind.bits) - 1, kind.encode(math.inf) + 1, kind.encode(-2.5)]
    return ({text: kind.encode(kind.cast(value)) for text, value in values.items()}
            | {hex(pattern): pattern for pattern in patterns})


def integer_literals(kind: Integer) -> dict[str, int]:
    return {text: kind.encode(value) for value in kind.edges
            for text in (str(value), hex(kind.encode(value)), f"{kind.encode(value):#x}{kind}")}


def literal_kernel(kind: Scalar, spellings: list[str]) -> str:
    """Writes the literals as operands, and then as copied from a global's initial value."""
    array = f"array<{kind}, {len(spellings)}>"
    stores = "".join(f"gk.store out[0, {i}], {text};\n" for i, text in enumerate(spellings))
    return f"""
        gk.global @initial_{kind} <init = [{", ".join(spellings)}]> : {array};
        gk.kernel @literals_{kind} {{ ^entry(out: ptr<{array}>): {stores}
          global = gk.address_of @initial_{kind};
          initial = gk.load global;
          gk.store out[1], initial
        }};"""


def literals() -> None:
    patterns: dict[Scalar, dict[str, int]] = {kind: float_literals(kind) for kind in FLOATS}
    patterns |= {kind: integer_literals(kind) for kind in INTEGERS}
    for device in devices("".join(literal_kernel(kind, [*patterns[kind]]) for kind in patterns)):
        for kind, expected in patterns.items():
            out = device.output(Integer(f"u{kind.bits}", kind.bits), 2 * len(expected))
            device.launch(f"literals_{kind}", out)
            for text, actual in zip([*expected] * 2, out.read()):
                device.expect(f"{text} as {kind}", hex(actual), hex(expected[text]))


if __name__ == "__main__":
    run(casts, casts_without_bf16_instructions, bitcasts, literals)
