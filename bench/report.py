"""The results as Markdown tables."""

from collections.abc import Collection
from statistics import geometric_mean

from contestants import GKC, PEERS, PTXAS
from sass import Code

ABSENT = "-"


def table(header: list[str], rows: list[list[str]]) -> str:
    """Columns are padded, so that the table reads well in a terminal too."""
    widths = [max(len(cell) for cell in column) for column in zip(header, *rows, strict=True)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    lines = []
    for label, *cells in [header, rule, *rows]:
        padded = [cell.rjust(width) for cell, width in zip(cells, widths[1:])]
        lines.append(f"| {' | '.join([label.ljust(widths[0]), *padded])} |")
    return "\n".join(lines)


def ratio(value: float | None) -> str:
    return ABSENT if value is None else f"{value:.2f}x"


def mean_ratio(values: list[float | None]) -> str:
    known = [value for value in values if value is not None]
    return ratio(geometric_mean(known) if known else None)


def speed_up(times: dict[str, float], peers: Collection[str]) -> float | None:
    """How many times faster gkc is than the fastest of `peers`, if any of them ran."""
    measured = [times[peer] for peer in peers if peer in times]
    return min(measured) / times[GKC] if measured else None


def over_ptxas(times: dict[str, float]) -> float | None:
    return times[GKC] / times[PTXAS] if PTXAS in times else None


def time_table(results: dict[str, dict[str, float]], skipped: Collection[str]) -> str:
    """A row for each kernel; below each peer's times is gkc's mean speed-up over that peer."""
    columns = [GKC, *PEERS, PTXAS]
    rows = []
    for kernel, times in results.items():
        cells = [f"{times[name]:.1f}" if name in times else "skipped" if name in skipped else ABSENT
                 for name in columns]
        rows.append([kernel, *cells, ratio(speed_up(times, PEERS)), ratio(over_ptxas(times))])

    def mean_speed_up(peers: Collection[str]) -> str:
        return mean_ratio([speed_up(times, peers) for times in results.values()])

    rows.append(["geometric mean", "", *(mean_speed_up([peer]) for peer in PEERS), "",
                 mean_speed_up(PEERS),
                 mean_ratio([over_ptxas(times) for times in results.values()])])
    return table(["kernel", *columns, "fastest peer / gkc", "gkc / ptxas"], rows)


def code_table(results: dict[str, tuple[Code, Code]]) -> str:
    """A row for each kernel, from gkc's code and nvcc's."""
    def cells(ours: Code, theirs: Code) -> list[str]:
        return [f"{left} / {right}" for left, right in zip(ours, theirs)]

    def total(side: int) -> Code:
        return Code(*map(sum, zip(*(pair[side] for pair in results.values()))))

    rows = [[kernel, *cells(*pair)] for kernel, pair in results.items()]
    # The other measures are often zero, so they have a total but no ratio.
    rows.append(["total", *cells(total(0), total(1))])
    pairs = results.values()
    rows.append(["geometric mean",
                 mean_ratio([ours.instructions / theirs.instructions for ours, theirs in pairs]),
                 mean_ratio([ours.registers / theirs.registers for ours, theirs in pairs]),
                 "", "", ""])
    return table(["kernel", "instructions", "registers", "local and spill bytes", "wide loads",
                  "read-only loads"], rows)
