"""Checks ops against a reference on every combination of given operands.

Each op is run with its operands loaded, with the last one a literal, with all of them literals,
and on vectors.
"""

import itertools
import math
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from host import Array, Device, devices
from scalars import Float, Number, Scalar, shaped

Row = tuple[Number, ...]

MOST_LITERAL_ROWS = 16


@dataclass(frozen=True)
class Operation:
    name: str
    result: Scalar
    reference: Callable[..., Number]
    attributes: str = ""
    # For math ops, in units of the result's epsilon.
    tolerance: int = 0
    refuses_literal_zero: bool = False

    def accepts(self, actual: Number, expected: Number) -> bool:
        if self.tolerance and isinstance(self.result, Float):
            return math.isclose(actual, expected, rel_tol=self.tolerance * self.result.epsilon)
        return repr(actual) == repr(expected)


@dataclass(frozen=True)
class Table:
    """One kernel. A thread loads a row, and completes it with each row of literals in turn."""

    operands: Sequence[Scalar]
    operations: Sequence[Operation]
    loaded: Sequence[Row]
    literals: Sequence[Row] = ((),)
    lanes: int = 1
    # The operands, which then have one type, are given in reverse: the literals come first.
    is_mirrored: bool = False

    @property
    def loaded_types(self) -> Sequence[Scalar]:
        return self.operands[:len(self.loaded[0])]

    def literals_for(self, operation: Operation) -> list[Row]:
        return [row for row in self.literals
                if not (operation.refuses_literal_zero and row[-1:] == (0,))]

    def uses(self, number: int, operation: Operation) -> Iterator[str]:
        names = [f"operand{i}" for i in range(len(self.loaded_types))]
        for place, row in enumerate(self.literals_for(operation)):
            literals = [kind.literal(value) for kind, value in zip(self.operands[len(names):], row)]
            result = f"result{number}_{place}"
            if not names and not math.isfinite(row[0]):
                # Nothing else would give this literal a type.
                yield f"typed_{result} = gk.const {literals[0]} : {self.operands[0]};"
                literals[0] = f"typed_{result}"
            operands = (names + literals)[::-1 if self.is_mirrored else 1]
            yield (f"{result} = gk.{operation.name} {', '.join(operands)} "
                   f"{operation.attributes} : {shaped(operation.result, self.lanes)};")
            yield f"gk.store out{number}[i, {place}], {result} <volatile>;"

    def kernel(self, name: str) -> str:
        parameters = [f"in{i}: ptr<{shaped(kind, self.lanes)}>"
                      for i, kind in enumerate(self.loaded_types)]
        lines = [f"operand{i} = gk.load in{i}[i];" for i in range(len(parameters))]
        for number, operation in enumerate(self.operations):
            parameters.append(f"out{number}: ptr<array<{shaped(operation.result, self.lanes)}, "
                              f"{len(self.literals_for(operation))}>>")
            lines += self.uses(number, operation)
        return "\n".join([f"gk.kernel @{name} {{ ^entry({', '.join(parameters)}):",
                          "i = gk.block_id <x>;", *lines, "};\n"])

    def compare(self, device: Device, operation: Operation, groups: list[list[Row]],
                output: Array) -> None:
        rows = [(row + literals)[::-1 if self.is_mirrored else 1] for group in groups
                for literals in self.literals_for(operation) for row in group]
        for row, actual in zip(rows, output.read(), strict=True):
            expected = evaluate(operation.reference, repr(row), row)
            holds = operation.accepts(actual, expected)
            device.check(holds, "" if holds else (
                f"gk.{operation.name} {row} of {list(map(str, self.operands))} to "
                f"{shaped(operation.result, self.lanes)} with {len(self.literals[0])} literals "
                f"gave {actual!r}, not {expected!r}"))

    def check(self, device: Device, name: str) -> None:
        source = itertools.cycle(self.loaded)
        groups = [list(itertools.islice(source, self.lanes))
                  for _ in range(0, len(self.loaded), self.lanes)]
        inputs = [device.array(kind, [row[i] for group in groups for row in group])
                  for i, kind in enumerate(self.loaded_types)]
        outputs = [device.output(operation.result,
                                 len(groups) * self.lanes * len(self.literals_for(operation)))
                   for operation in self.operations]
        device.launch(name, *inputs, *outputs, grid=[len(groups)])
        for operation, output in zip(self.operations, outputs):
            self.compare(device, operation, groups, output)


@cache
def evaluate(reference: Callable[..., Number], spelling: str, row: Row) -> Number:
    """The spelling keeps -0 and 0 apart in the cache."""
    return reference(*row)


def sample(rows: Sequence[Row], count: int) -> list[Row]:
    return random.Random(0).sample(rows, min(count, len(rows)))


def forms(operands: Sequence[Scalar], operations: Sequence[Operation],
          columns: Sequence[Sequence[Number]] = (), lanes: Sequence[int] = (3,)) -> list[Table]:
    """The columns are the values of each operand, by default the edge values of its type."""
    columns = columns or [kind.edges for kind in operands]
    rows = list(itertools.product(*columns))
    loaded = Table(operands, operations, rows)
    tables = [loaded, *(replace(loaded, lanes=count) for count in lanes)]
    if len(operands) == 2:
        firsts, lasts = ([(value,) for value in column] for column in columns)
        tables += [Table(operands, operations, firsts, lasts, count) for count in (1, 2)]
    literals = rows if len(operands) == 1 else sample(rows, MOST_LITERAL_ROWS)
    return [*tables, Table(operands, operations, [()], literals)]


def check_tables(tables: Sequence[Table], capability: int = 90) -> None:
    source = "".join(table.kernel(f"table{i}") for i, table in enumerate(tables))
    for device in devices(source, capability):
        for i, table in enumerate(tables):
            table.check(device, f"table{i}")
