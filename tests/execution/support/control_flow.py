"""The functions of inputs/control_flow.gir, each against its namesake here, and gk.switch."""

from host import INPUTS, devices, run
from scalars import I32, INTEGERS, Integer


def fibonacci(n: int) -> int:
    a, b = 0, 1
    for _ in range(n):
        a, b = b, a + b
    return b if n > 0 and n % 2 else a


def rotate(n: int) -> int:
    return [123, 231, 312][len(range(0, n, 2)) % 3]


def break_inner(n: int) -> int:
    total = 0
    for i in range(5):
        found = next((i * j for j in range(i, 9) if i * j > n), 8)
        if found == 12:
            break
        total = total * 3 + found
    return total


def return_from_depth(n: int) -> int:
    return next((i for i in range(2, 6) if n in range(i, 20 + i, i)), -1)


def collatz(n: int) -> int:
    if n < 0:
        return n - 5000
    for count in range(18):
        if n <= 1:
            return count * 1000 + n
        last, n = n, 3 * n + 1 if n % 2 else n // 2
    return 99000 + last


def same_target(n: int) -> int:
    a, b = {3: (2, 7), -2: (n, 3), 4: (2, 7), 5: (9, 9)}.get(n, (1, n))
    return a * 100 + b if a < b else b * 100


def tangled(n: int) -> int:
    score = 0 if n > 6 else (1 + n) * 2
    for rest in range(n - 3, 0, -3):
        score = (score + rest) * 2
    return score


def blocks_in_regions(n: int) -> int:
    return 14 if n > 14 else sum([0, i, 100, 100][i % 4] for i in range(n))


def never_joins(n: int) -> int:
    return 5 if n <= 0 else 1 if n < 4 else 2


def several_results(n: int) -> int:
    return ((((n <= 4) * 7 + n) * 7 + n) * 7 + (n > 4)) * 7 + n


def recursive(n: int) -> int:
    return 1 if n <= 0 else recursive(n - 2) * 2 + n - 2


def slot_in_loop(n: int) -> int:
    return 1000 * n


REFERENCES = [fibonacci, rotate, break_inner, return_from_depth, collatz, same_target, tangled,
              blocks_in_regions, never_joins, several_results, recursive, slot_in_loop]


def caller(name: str) -> str:
    return f"""gk.kernel @call_{name} {{ ^entry(out: ptr<i32>, n: i32):
        result = gk.call @{name}, n; gk.store out, result }};"""


def functions() -> None:
    callers = "".join(caller(reference.__name__) for reference in REFERENCES)
    for device in devices((INPUTS / "control_flow.gir").read_text() + callers):
        for reference in REFERENCES:
            for n in range(-3, 26):
                out = device.output(I32, 1)
                device.launch(f"call_{reference.__name__}", out, n)
                device.expect(f"{reference.__name__}({n})", out.read(), [reference(n)])


def switcher(kind: Integer) -> str:
    cases = "".join(f", {value}, ^end({i})" for i, value in enumerate(kind.edges))
    return f"""gk.kernel @switch_{kind} {{
        ^entry(out: ptr<i32>, key: {kind}): gk.switch key, ^end(-1){cases};
        ^end(taken: i32): gk.store out, taken }};"""


def switches() -> None:
    for device in devices("".join(map(switcher, INTEGERS))):
        for kind in INTEGERS:
            for taken, key in [*enumerate(kind.edges), (-1, 3), (-1, kind.most - 3)]:
                out = device.output(I32, 1)
                device.launch(f"switch_{kind}", out, key)
                device.expect(f"gk.switch on {key}{kind}", out.read(), [taken])


if __name__ == "__main__":
    run(functions, switches)
