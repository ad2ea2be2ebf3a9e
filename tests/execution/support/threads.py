"""Positions, shuffles, votes and matches."""

import itertools
import math

from host import Device, devices, run
from scalars import BOOL, F16, F32, F64, I16, SCALARS, U8, U32, U64, Number, Scalar, shaped

MODES = ["idx", "up", "down", "xor"]
WIDTHS = [1, 2, 4, 8, 16, 32]
THREADS = 64
# The lanes that take part where a mask is given.
MEMBERS = 0xFFFF00FF


def source_lane(mode: str, width: int, lane: int, operand: int) -> int:
    """As CUDA's guide has it: only xor can leave the group, and only for an earlier one."""
    first = lane - lane % width
    source = {"idx": first + operand % width, "up": lane - operand, "down": lane + operand,
              "xor": lane ^ operand}[mode]
    return source if (0 if mode == "xor" else first) <= source < first + width else lane


def shuffler(name: str, spelling: str, widths: list[int]) -> str:
    body = "".join(f"""shuffled{i} = gk.shuffle value, operand <{mode}, width = {width}>;
                       gk.store out[{i}, thread], shuffled{i};"""
                   for i, (mode, width) in enumerate(itertools.product(MODES, widths)))
    return f"""gk.kernel @{name} {{
        ^entry(out: ptr<array<{spelling}, {THREADS}>>, in: ptr<{spelling}>, operands: ptr<u32>):
          thread = gk.thread_id <x>;
          value = gk.load in[thread];
          operand = gk.load operands[thread];
          {body} }};"""


def varied(kind: Scalar, count: int) -> list[Number]:
    """Bits that differ in every byte."""
    values = [kind.decode((i + 1) * 0x9E3779B97F4A7C15 % (1 << 64) >> 64 - kind.bits)
              for i in range(count)]
    return [kind.cast(0) if math.isnan(value) else value for value in values]


def check_shuffles(device: Device, name: str, kind: Scalar, lanes: int, widths: list[int]) -> None:
    values = varied(kind, THREADS * lanes)
    forms = list(itertools.product(MODES, widths))
    operands = [3] * 32 + [thread * 7 % 32 for thread in range(32)]
    out = device.output(kind, len(forms) * len(values))
    device.launch(name, out, device.array(kind, values), device.array(U32, operands),
                  block=[THREADS])
    results = out.read()
    for i, (mode, width) in enumerate(forms):
        sources = [thread - thread % 32 + source_lane(mode, width, thread % 32, operand)
                   for thread, operand in enumerate(operands)]
        device.expect(f"{name} {mode} of width {width}", results[i * len(values):][:len(values)],
                      [values[source * lanes + lane] for source in sources
                       for lane in range(lanes)])


def shuffles() -> None:
    shapes = [(kind, 1) for kind in SCALARS]
    shapes += [(F32, 3), (F16, 2), (I16, 3), (U8, 4), (U8, 2), (BOOL, 4), (F64, 2)]
    cases = {f"shuffle_{kind}_{lanes}": (kind, lanes, WIDTHS if lanes == 1 else [16])
             for kind, lanes in shapes}
    source = "".join(shuffler(name, shaped(kind, lanes), widths)
                     for name, (kind, lanes, widths) in cases.items())
    for device in devices(source + shuffler("shuffle_pointer", "ptr<u8>", [8])):
        for name, case in cases.items():
            check_shuffles(device, name, *case)
        check_shuffles(device, "shuffle_pointer", U64, 1, [8])


def voter(kind: Scalar, members: int) -> str:
    mask = f", {members:#x}" if members == MEMBERS else ""
    return f"""gk.kernel @vote_{kind}_{members} {{
        ^entry(out: ptr<vec<u32, 4>>, in: ptr<{kind}>):
          lane = gk.lane_id;
          shifted = gk.shr {members}u32, lane;
          bit = gk.and shifted, 1;
          absent = gk.eq bit, 0;
          gk.if absent {{ gk.return }};
          gk.warp_sync {mask[1:]};
          value = gk.load in[lane];
          holds = gk.cast value : bool;
          all = gk.vote holds{mask} <all>;
          any = gk.vote holds{mask} <any>;
          ballot = gk.ballot holds{mask};
          same = gk.match value{mask};
          all_number = gk.cast all : u32;
          any_number = gk.cast any : u32;
          answers = gk.pack all_number, any_number, ballot, same : vec<u32, 4>;
          gk.store out[lane], answers }};"""


def check_votes(device: Device, kind: Scalar, members: int, values: list[Number]) -> None:
    lanes = [lane for lane in range(32) if members >> lane & 1]
    ballot = sum(1 << lane for lane in lanes if values[lane] != 0)
    out = device.output(U32, 4 * 32)
    device.launch(f"vote_{kind}_{members}", out, device.array(kind, values), block=[32])
    answers = out.read()
    for lane in lanes:
        same = sum(1 << other for other in lanes if repr(values[other]) == repr(values[lane]))
        device.expect(f"votes on {kind} in lane {lane}", answers[4 * lane:][:4],
                      [int(ballot == members), int(ballot != 0), ballot, same])


def votes() -> None:
    cases = list(itertools.product(SCALARS, (U32.most, MEMBERS)))
    for device in devices("".join(itertools.starmap(voter, cases))):
        for kind, members in cases:
            for values in (kind.edges, kind.edges[:1], kind.edges[1:2]):
                check_votes(device, kind, members, (values * 32)[:32])


def locator(name: str, attributes: str) -> str:
    ops = [f"{op} <{axis}>" for op in ("thread_id", "block_id", "block_dim", "grid_dim",
                                       "global_thread_id") for axis in "xyz"]
    ops += ["lane_id", "warp_id"]
    body = "".join(f"value{i} = gk.{op}; gk.store out[row, {i}], value{i};"
                   for i, op in enumerate(ops))
    return f"""gk.kernel @{name} {attributes} {{
        ^entry(out: ptr<array<u32, {len(ops)}>>, count: ptr<u32>):
          row = gk.atomic_add count, 1; {body} }};"""


def points(extent: list[int]) -> list[tuple[int, ...]]:
    return [point[::-1] for point in itertools.product(*map(range, reversed(extent)))]


def positions() -> None:
    grid = [2, 3, 4]
    blocks = {"unbounded": [5, 7, 2], "fixed": [3, 4, 6], "flat": [20, 1, 3]}
    source = "".join(locator(name, "" if name == "unbounded" else f"<block_size = {block}>")
                     for name, block in blocks.items())
    for device in devices(source):
        for name, block in blocks.items():
            expected = [[*thread, *place, *block, *grid,
                         *(place[i] * block[i] + thread[i] for i in range(3)),
                         flat % 32, flat // 32]
                        for place in points(grid) for flat, thread in enumerate(points(block))]
            width = len(expected[0])
            out = device.output(U32, len(expected) * width)
            device.launch(name, out, device.array(U32, [0]), grid=grid, block=block)
            values = out.read()
            rows = [values[i:i + width] for i in range(0, len(values), width)]
            for actual, due in zip(sorted(rows), sorted(expected)):
                device.expect(f"positions in {name}", actual, due)


if __name__ == "__main__":
    run(shuffles, votes, positions)
