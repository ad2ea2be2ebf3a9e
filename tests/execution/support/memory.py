"""Addresses, computed members, pointers in memory, gk.printf and gk.assert."""

import itertools

from host import INPUTS, Device, Fault, devices, run
from scalars import BF16, BOOL, F16, F32, I16, I32, I64, INTEGERS, U8, U32, U64, Integer, Scalar


def addresser(kind: Integer) -> str:
    return f"""gk.kernel @address_{kind} {{
        ^entry(out: ptr<u64>, base: ptr<struct<u8, array<i16, 5>>>, i: {kind}, j: {kind}):
          computed = gk.gep base, i, 1, j;
          literal = gk.gep base, {kind.literal(kind.cast(-2))}, 1, 3;
          next = gk.add i, 1;
          wrapped = gk.gep base, next, 1, 0;
          all = gk.pack computed, literal, wrapped : array<ptr<i16>, 3>;
          target = gk.bitcast out : ptr<array<ptr<i16>, 3>>;
          gk.store target, all
        }};"""


def addresses() -> None:
    base = 1 << 40
    for device in devices("".join(map(addresser, INTEGERS))):
        for kind in INTEGERS:
            for i, j in zip(kind.edges, reversed(kind.edges)):
                out = device.output(U64, 3)
                device.launch(f"address_{kind}", out, base, i, j)
                indices = [(i, j), (kind.cast(-2), 3), (kind.cast(i + 1), 0)]
                device.expect(f"gk.gep with {kind} {i}, {j}", out.read(),
                              [U64.cast(base + 12 * row + 2 + 2 * place) for row, place in indices])


def picker(name: str, whole: str, lane: Scalar, index: Integer) -> str:
    return f"""gk.kernel @{name} {{
        ^entry(picked: ptr<{lane}>, changed: ptr<{whole}>, given: {whole}, index: {index},
               member: {lane}):
          of_parameter = gk.extract given, index;
          gk.store picked[0], of_parameter;
          copy = gk.call @copy_{name}, given;
          of_value = gk.extract copy, index;
          gk.store picked[1], of_value;
          inserted = gk.insert given, index, member;
          gk.store changed[0], inserted;
          splat = gk.splat member : {whole};
          gk.store changed[1], splat
        }};
        gk.func @copy_{name} : {whole} {{ ^entry(value: {whole}): gk.return value }};"""


def check_members(device: Device, name: str, lane: Scalar, count: int, index_type: Integer) -> None:
    values = [lane.cast(i % 2 if lane == BOOL else i + 1) for i in range(count)]
    for index in map(index_type.cast, [0, 1, count - 2, count - 1, count, -1, 256, 1 << 32]):
        place = index if 0 <= index < count else count - 1
        member = lane.cast(not values[place] if lane == BOOL else 99)
        picked, changed = device.output(lane, 2), device.output(lane, 2 * count)
        device.launch(name, picked, changed, lane.pack(values), index, lane.pack([member]))
        device.expect(f"{name} extract {index}", picked.read(), [values[place]] * 2)
        device.expect(f"{name} insert {index}, and splat", changed.read(),
                      [*values[:place], member, *values[place + 1:], *[member] * count])


def members() -> None:
    shapes = [("vec", 3), ("vec", 4), ("vec", 16), ("vec", 17), ("vec", 32), ("array", 2),
              ("array", 16), ("array", 17)]
    index_types = itertools.cycle(INTEGERS[:-1] + [U64] * 4)
    cases = {f"{shape}{count}_{lane}": (f"{shape}<{lane}, {count}>", lane, count, next(index_types))
             for shape, count in shapes for lane in (BOOL, I16, F16, F32)}
    source = "".join(picker(name, whole, lane, index)
                     for name, (whole, lane, _, index) in cases.items())
    for device in devices(source):
        for name, (_, lane, count, index) in cases.items():
            check_members(device, name, lane, count, index)


def check_pointers(device: Device) -> None:
    out, given, box = device.output(I32, 6), device.array(I32, [0, 333]), device.output(U64, 6)
    device.launch("pointers", out, given, box)
    device.expect("reading through pointers", out.read(), [111, 20, 222, 333, 111, 40])
    device.expect("a stored pointer and the next field", (box.read()[4], box.data[40]),
                  (given.address, 77))


def check_variables(device: Device) -> None:
    out = device.output(U32, 2)
    for expected in (5, 10):
        device.launch("count", out)
        device.expect("a global without init", out.read()[0], expected)
    device.launch("views", out)
    device.expect("shared memory", out.read(), [0x1122FF44, 1])
    device.launch("restricted", out, device.array(U32, [4]), block=[2])
    device.expect("restrict across a barrier", out.read(), [49, 49])
    for byte in (0, 1, 2, 128):
        flags, stored = device.output(U8, 4), device.array(U8, [byte] * 2)
        device.launch("bools", flags, byte, stored, stored, stored.data)
        device.expect(f"the bool {byte}", flags.read(), [int(byte != 0)] * 4)


def check_promises(device: Device) -> None:
    for rounds, expected in enumerate([[1, 0], [1, 2], [3, 2], [3, 4]]):
        out, first, second = device.output(U32, 2), device.array(U32, [1]), device.array(U32, [0])
        device.launch("ping_pong", out, first, second, rounds)
        device.expect(f"restrict pointers swapped {rounds} times", out.read(), expected)
    for choice, expected in enumerate([[1, 7], [7, 2]]):
        device.launch("chosen", out, first, second, choice)
        device.expect(f"restrict pointers chosen by {choice}", out.read(), expected)
    device.launch("overlapping", out, first, first)
    device.expect("pointers that promise nothing", out.read()[0], 2)


def check_shapes(device: Device) -> None:
    given = device.holding(U8, bytes(range(1, 17)))
    out = device.output(U8, 16)
    device.launch("reshape", out, given)
    device.expect("gk.bitcast between shapes", out.read(), [*range(9, 17), 5, 6, 3, 4, 1, 2, 7, 8])
    for flag, count, expected in ((1, 1, [2, 4, 6, 5]), (0, 33, [0, 0, 0, 6]),
                                  (0, 2, [16, 20, 24, 6])):
        out = device.output(I32, 4)
        device.launch("scalar_for_vector", out, flag, count)
        device.expect(f"scalars for vectors, {flag} {count}", out.read(), expected)


def check_split_indices(device: Device) -> None:
    table, out = device.array(I32, list(range(-256, 256))), device.output(I32, 4 * 7)
    device.launch("split_indices", table, out, -11, -100, 200)
    device.expect("indices that are sums", out.read(),
                  [index for i in range(-11, 3, 2) for index in (-105 + i, -100 - i, 7 - i, 70)])


def check_messages(device: Device) -> None:
    device.expect("gk.printf",
                  device.launch("print", -3, 200, I64.least, F16.pack([1.25]), BF16.pack([-2.5]),
                                0.375, 1),
                  f"plain 100%\n-3 {I64.least} 200 1.25 1 -2.5 text 0.375 -2 fedcba9876543210 A\n"
                  "[  0][  1]")
    device.expect("a true gk.assert", device.launch("insist", 1), "passed")
    try:
        printed = device.launch("insist", 0)
    except Fault as fault:
        printed = str(fault)
    before, _, _ = (INPUTS / "memory.gir").read_text().partition("gk.assert holds")
    device.expect("a false gk.assert", printed,
                  f"assertion 'it must hold' at <stdin>:{len(before.splitlines())} in insist, 1\n")


def kernels() -> None:
    for device in devices((INPUTS / "memory.gir").read_text()):
        check_pointers(device)
        check_variables(device)
        check_promises(device)
        check_shapes(device)
        check_split_indices(device)
        check_messages(device)


if __name__ == "__main__":
    run(addresses, members, kernels)
