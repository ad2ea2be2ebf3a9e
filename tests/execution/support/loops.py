"""The indices that gk.for visits, and their order, at the ends of every counter type."""

import itertools
from collections.abc import Sequence

from host import Device, devices, run
from scalars import I32, INTEGERS, U32, Integer

MOST_VISITS = 300

# The largest tile for 8 bits, rounded up to whole steps, must still fit the counter's type.
LOOP_ATTRIBUTES = {"plain": "", "unrolled": "<unroll = 3>", "tiled": "<tile = 6>",
                   "in_large_tiles": "<tile = 64>"}


def recorder(name: str, kind: Integer, step: str, attributes: str) -> str:
    """A thread takes one range, and writes how many indices it visited, and which."""
    return f"""
    gk.kernel @{name} {{
    ^entry(ranges: ptr<array<{kind}, 3>>, counts: ptr<u32>,
           visits: ptr<array<{kind}, {MOST_VISITS}>>):
      row = gk.block_id <x>;
      from = gk.load ranges[row, 0];
      below = gk.load ranges[row, 1];
      step = gk.load ranges[row, 2];
      gk.store counts[row], 0;
      gk.for from, below, {step} {attributes} {{
      ^body(i: {kind}):
        count = gk.load counts[row];
        full = gk.eq count, {MOST_VISITS};
        gk.if full {{ gk.return }};
        gk.store visits[row, count], i;
        next = gk.add count, 1;
        gk.store counts[row], next
      }}
    }};"""


def indices(start: int, below: int, step: int) -> list[int]:
    return list(range(start, below, step)[:MOST_VISITS]) if step > 0 else []


def edge_ranges(kind: Integer, steps: Sequence[int]) -> list[tuple[int, int, int]]:
    ends = {kind.least, kind.least + 1, kind.least + 14, kind.cast(-3), 0, 5, kind.most // 2 + 1,
            kind.most - 13, kind.most - 1, kind.most}
    return list(itertools.product(sorted(ends), sorted(ends), steps))


def check_ranges(device: Device, name: str, kind: Integer, steps: Sequence[int]) -> None:
    ranges = edge_ranges(kind, steps)
    counts = device.output(U32, len(ranges))
    visits = device.output(kind, len(ranges) * MOST_VISITS)
    device.launch(name, device.array(kind, [*itertools.chain(*ranges)]), counts, visits,
                  grid=[len(ranges)])
    data = visits.data
    for row, (bounds, count) in enumerate(zip(ranges, counts.read())):
        start = row * MOST_VISITS * kind.size
        expected = indices(*bounds)
        device.check(data[start:start + count * kind.size] == kind.pack(expected),
                     f"{name} {bounds} made {count} visits, which are not the {len(expected)} due")


def counters() -> None:
    source = ""
    cases = []
    for kind, (style, attributes) in itertools.product(INTEGERS, LOOP_ATTRIBUTES.items()):
        steps = [1, 4, kind.most, 0, kind.cast(-2), kind.most // 2 + 1, 7, kind.least, 63]
        for step, covered in [("step", steps), *((str(step), [step]) for step in steps[:3])]:
            name = f"{style}_{kind}_by_{step}"
            source += recorder(name, kind, step, attributes)
            cases.append((name, kind, covered))
    for device in devices(source):
        for case in cases:
            check_ranges(device, *case)


def nest(name: str, tiles: Sequence[int], inner_bound: str = "below") -> str:
    """Records each visit as the decimal digits of its indices. A tile of 0 means none."""
    body = f"old = gk.atomic_add count, 1; gk.store visits[old], digits{len(tiles)}"
    for depth, tile in reversed(list(enumerate(tiles))):
        attributes = f"<tile = {tile}>" if tile else ""
        body = f"""gk.for 1, {inner_bound if depth else "below"}, step {attributes} {{
            ^body(index{depth}: i32):
              digits{depth + 1} = gk.fma digits{depth}, 10, index{depth};
              {body} }}"""
    return f"""gk.kernel @{name} {{
        ^entry(count: ptr<u32>, visits: ptr<i32>, below: i32, step: i32):
          digits0 = gk.const 0 : i32; {body} }};"""


def visited(device: Device, name: str, below: int, step: int) -> list[str]:
    count, visits = device.array(U32, [0]), device.output(I32, 1000)
    device.launch(name, count, visits, below, step)
    return [str(digits) for digits in visits.read()[:count.read()[0]]]


def tiled_order(tiles: Sequence[int], below: int, step: int) -> list[str]:
    def tile_of(point: tuple[int, ...]) -> list[int]:
        return [(index - 1) // tile for index, tile in zip(point, tiles)]

    points = itertools.product(indices(1, below, step), repeat=len(tiles))
    return ["".join(map(str, point)) for point in sorted(points, key=tile_of)]


def nests() -> None:
    ordered = {"square": [4, 2], "cube": [2, 4, 6]}
    source = "".join(nest(name, tiles) for name, tiles in ordered.items())
    for device in devices(source + nest("triangle", [4, 2], "index0") + nest("gap", [2, 0, 2])):
        for below, step in itertools.product((0, 2, 5, 10), (-1, 0, 1, 2, 3, 5)):
            for name, tiles in ordered.items():
                actual, due = visited(device, name, below, step), tiled_order(tiles, below, step)
                # Where a step does not divide the tile, only the set of indices is specified.
                if step > 2:
                    actual, due = sorted(actual), sorted(due)
                device.expect(f"{name} {below} {step}", actual, due)
            rows = indices(1, below, step)
            device.expect(f"triangle {below} {step}",
                          sorted(visited(device, "triangle", below, step)),
                          [f"{i}{j}" for i in rows for j in indices(1, i, step)])
            device.expect(f"gap {below} {step}", visited(device, "gap", below, step),
                          tiled_order([below + 1] * 3, below, step))


if __name__ == "__main__":
    run(counters, nests)
