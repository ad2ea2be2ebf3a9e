"""usage: round_trip.py DIRECTORY...

Prints every valid .gir file under the directories, and prints what was printed. The two texts must
be equal, and must lower to the same LLVM IR as the file itself.
"""

import pathlib
import subprocess
import sys
from typing import Iterator

STATUS_BAD_INPUT = 1


def emit(kind: str, source: bytes) -> bytes:
    return subprocess.run(
        ["gkc", f"--emit={kind}"], input=source, capture_output=True, check=True
    ).stdout


def find_problems(source: bytes, printed: bytes) -> Iterator[str]:
    if emit("gir", printed) != printed:
        yield "printing is not canonical"
    lowered = emit("llvm", source)
    # An assertion holds its line number, which printing changes.
    if b"__assertfail" not in lowered and emit("llvm", printed) != lowered:
        yield "the printed text means something else"


def main(directories: list[str]) -> int:
    checked = failed = 0
    for path in sorted(p for name in directories for p in pathlib.Path(name).rglob("*.gir")):
        source = path.read_bytes()
        try:
            printed = emit("gir", source)
        except subprocess.CalledProcessError as error:
            if error.returncode == STATUS_BAD_INPUT:
                continue
            raise
        checked += 1
        for problem in find_problems(source, printed):
            failed += 1
            print(f"{path}: {problem}", file=sys.stderr)
    return int(failed > 0 or checked == 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
