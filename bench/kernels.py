"""The benchmark's kernels, each with its twins in the peers' languages."""

from dataclasses import dataclass
from pathlib import Path

BENCH = Path(__file__).resolve().parent
ROOT = BENCH.parent

# Each set's GIR folder and CUDA folder. gkc is never tuned to `unseen`, so that it shows what a
# new kernel can expect.
SETS = {
    "samples": (ROOT / "samples", BENCH / "twins"),
    "everyday": (BENCH / "everyday", BENCH / "everyday"),
    "unseen": (BENCH / "unseen", BENCH / "unseen"),
}


@dataclass(frozen=True)
class Kernel:
    name: str
    gir: Path
    cuda: Path
    mlir: Path | None


def kernels_of(set_name: str) -> list[Kernel]:
    """The CUDA twins define a set, since a sample may show something that CUDA cannot say."""
    gir_folder, cuda_folder = SETS[set_name]
    kernels = []
    for cuda in sorted(cuda_folder.glob("*.cu")):
        mlir = BENCH / "mlir" / f"{cuda.stem}.mlir"
        gir = gir_folder / f"{cuda.stem}.gir"
        kernels.append(Kernel(cuda.stem, gir, cuda, mlir if mlir.exists() else None))
    return kernels
