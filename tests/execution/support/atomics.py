"""What each atomic op gives and leaves in memory. Other orders and scopes are inline PTX."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass

import floats
import integers
from host import Device, devices, run
from scalars import BF16, BOOL, SCALARS, Float, Integer, Number, Scalar

Update = Callable[[Number, Number], Number]


@dataclass(frozen=True)
class Pointer(Scalar):
    space: str

    @property
    def edges(self) -> list[Number]:
        return [0, 1, 0x1234 if self.space == "shared" else 1 << 40]


POINTERS = [Pointer(f"{space}_pointer", 64, space) for space in ("global", "shared", "generic")]


def updates(kind: Scalar) -> dict[str, Update]:
    """From the old value and the operand to the new value."""
    plain = (floats.binary(kind) if isinstance(kind, Float)
             else integers.binary(kind) if isinstance(kind, Integer)
             else integers.wrapping(BOOL, integers.LOGIC) if kind == BOOL else [])
    combining = {operation.name: operation.reference for operation in plain
                 if operation.name in ("add", "sub", "min", "max", "and", "or", "xor")}
    return combining | {
        "exchange": lambda old, operand: operand,
        "store": lambda old, operand: operand,
        "load": lambda old, operand: old,
        "cas": lambda old, operand: kind.cast(1) if repr(old) == repr(operand) else old,
    }


def kernel(kind: Scalar, name: str) -> str:
    spelling = f"ptr<u8, {kind.space}>" if isinstance(kind, Pointer) else kind.name
    atomic = {
        "load": "old = gk.atomic_load cells[i]",
        "store": "old = gk.load cells[i]; gk.atomic_store cells[i], operand",
        "cas": "desired = gk.load one; old = gk.atomic_cas cells[i], operand, desired",
    }.get(name, f"old = gk.atomic_{name} cells[i], operand")
    return f"""gk.kernel @{name}_{kind} {{
        ^entry(cells: ptr<{spelling}>, operands: ptr<{spelling}>, one: ptr<{spelling}>):
          i = gk.block_id <x>;
          operand = gk.load operands[i];
          {atomic};
          gk.store operands[i], old }};"""


def check(device: Device, kind: Scalar, name: str, update: Update) -> None:
    rows = list(itertools.product(kind.edges, repeat=2))
    cells, operands = (device.array(kind, column) for column in zip(*rows))
    device.launch(f"{name}_{kind}", cells, operands, device.array(kind, [1]), grid=[len(rows)])
    for row, old, new in zip(rows, operands.read(), cells.read()):
        device.expect(f"gk.atomic_{name} {row} of {kind}", (old, new), (row[0], update(*row)))


def values() -> None:
    targets: dict[int, list[Scalar]] = {90: [*SCALARS, *POINTERS], 75: [BF16]}
    for capability, kinds in targets.items():
        cases = [(kind, name, update) for kind in kinds for name, update in updates(kind).items()]
        for device in devices("".join(kernel(kind, name) for kind, name, _ in cases), capability):
            for case in cases:
                check(device, *case)


if __name__ == "__main__":
    run(values)
