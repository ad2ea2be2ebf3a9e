"""Where the members of vectors, arrays and structs lie, against the C compiler's opinion."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from host import SCRATCH, Device, devices, run, tool
from scalars import BF16, BOOL, F16, F32, F64, I8, I16, I32, I64, U8, U16, Number, Scalar


@dataclass(frozen=True)
class Compound:
    kind: str
    members: Sequence["Scalar | Compound"]

    def __str__(self) -> str:
        if self.kind == "struct":
            return f"struct<{', '.join(map(str, self.members))}>"
        return f"{self.kind}<{self.members[0]}, {len(self.members)}>"


Member = Scalar | Compound
Path = tuple[int, ...]


def vector(lane: Scalar, count: int) -> Compound:
    return Compound("vec", [lane] * count)


def array(element: Member, count: int) -> Compound:
    return Compound("array", [element] * count)


def struct(*fields: Member) -> Compound:
    return Compound("struct", fields)


TYPES = [
    vector(F32, 3), vector(BOOL, 4), vector(BOOL, 3), vector(F16, 2), vector(U8, 2),
    array(BOOL, 5), array(vector(I16, 3), 2), array(struct(F64, BOOL), 2),
    struct(I8), struct(I8, I64, I16), struct(BOOL, BF16, BOOL, F32, U8),
    struct(U8, vector(F32, 4), U8), struct(U8, vector(F32, 3), U8, vector(F64, 3)),
    struct(U8, vector(U8, 2), U8, vector(BOOL, 8), U8, vector(F16, 8), U8, vector(U16, 2)),
    struct(U8, vector(F64, 4), I32), struct(U8, vector(I32, 16)),
    struct(I16, struct(I8, array(struct(I32, I8), 2), BOOL), array(array(U8, 3), 2), F64),
]


def leaves(whole: Member, path: Path = ()) -> Iterator[tuple[Path, Scalar]]:
    if isinstance(whole, Scalar):
        yield path, whole
        return
    for i, member in enumerate(whole.members):
        yield from leaves(member, (*path, i))


def in_c(whole: Member) -> str:
    """As CUDA declares them: float4 is aligned to its size, and float3 as a float."""
    if isinstance(whole, Scalar):
        return f"uint{whole.size * 8}_t"
    count, first = len(whole.members), whole.members[0]
    is_aligned = whole.kind == "vec" and count.bit_count() == 1
    alignment = f"_Alignas(sizeof({in_c(first)}) * {count}) " if is_aligned else ""
    fields = "".join(f"{in_c(member)} member{i};" for i, member in enumerate(whole.members))
    return f"struct {{ {alignment}{fields} }}"


def c_layouts() -> list[list[int]]:
    """For each type its size, and then the offsets of its scalars."""
    body = ""
    for whole in TYPES:
        body += f'{{ typedef {in_c(whole)} Whole; printf("%zu", sizeof(Whole));'
        for path, _ in leaves(whole):
            body += f'printf(" %zu", offsetof(Whole, {".".join(f"member{i}" for i in path)}));'
        body += 'puts(""); }'
    headers = "".join(f"#include <{name}.h>\n" for name in ("stddef", "stdint", "stdio"))
    tool("clang", "-x", "c", "-", "-o", "layouts", given=f"{headers} int main(void) {{ {body} }}")
    return [list(map(int, line.split())) for line in tool(SCRATCH / "layouts").splitlines()]


def values_of(whole: Member) -> dict[Path, Number]:
    return {path: kind.cast(i % 2 if kind == BOOL else i + 3)
            for i, (path, kind) in enumerate(leaves(whole))}


def name_of(path: Path) -> str:
    return "_".join(["packed", *map(str, path)])


def packing(whole: Member, values: dict[Path, Number], path: Path = ()) -> str:
    if isinstance(whole, Scalar):
        return f"{name_of(path)} = gk.const {whole.literal(values[path])} : {whole};"
    parts = [packing(member, values, (*path, i)) for i, member in enumerate(whole.members)]
    names = ", ".join(name_of((*path, i)) for i in range(len(parts)))
    return f"{''.join(parts)} {name_of(path)} = gk.pack {names} : {whole};"


def unpacking(whole: Member, value: str, indices: str) -> str:
    if isinstance(whole, Scalar):
        return f"gk.store out[{indices}], {value};"
    return "".join(f"{value}_member{i} = gk.extract {value}, {i};"
                   + unpacking(member, f"{value}_member{i}", f"{indices}, {i}")
                   for i, member in enumerate(whole.members))


ROUTES = ["parameter", "constant", "loaded", "initial", "packed"]


def copier(number: int, whole: Compound) -> str:
    """Gets the value by each route, and stores it both whole and scalar by scalar."""
    values = values_of(whole)
    literals = ", ".join(kind.literal(values[path]) for path, kind in leaves(whole))
    stores = "".join(f"gk.store out[{2 * i}], {route}; {unpacking(whole, route, str(2 * i + 1))}"
                     for i, route in enumerate(ROUTES))
    return f"""
        gk.global @global{number} <space = constant, init = [{literals}]> : {whole};
        gk.kernel @copy{number} {{
        ^entry(out: ptr<{whole}>, parameter: {whole},
               by_address: ptr<{whole}, generic> [grid_constant], in: ptr<{whole}>):
          constant = gk.load by_address;
          loaded = gk.load in;
          global = gk.address_of @global{number};
          initial = gk.load global;
          {packing(whole, values)}
          {stores}
        }};"""


def check_copies(device: Device, number: int, size: int, offsets: list[int]) -> None:
    whole = TYPES[number]
    values = values_of(whole)
    image = bytearray(b"\xee" * size)
    fields = []
    for (path, kind), offset in zip(leaves(whole), offsets):
        fields.append(slice(offset, offset + kind.size))
        image[fields[-1]] = kind.pack([values[path]])
    out = device.output(U8, 2 * len(ROUTES) * size)
    device.launch(f"copy{number}", out, bytes(image), bytes(image),
                  device.holding(U8, bytes(image)))
    for i, (route, way) in enumerate(itertools.product(ROUTES, ("whole", "in pieces"))):
        copy = out.data[i * size:]
        device.expect(f"{whole} {route}, stored {way}", [copy[field].hex() for field in fields],
                      [image[field].hex() for field in fields])


def layouts() -> None:
    expected = c_layouts()
    for device in devices("".join(itertools.starmap(copier, enumerate(TYPES)))):
        for number, (size, *offsets) in enumerate(expected):
            check_copies(device, number, size, offsets)


if __name__ == "__main__":
    run(layouts)
