"""Measuring compile times."""

import random
from statistics import median

from contestants import NVCC, Job

# nvcc takes longer than all the others together and is never close, so it sits out most rounds.
NVCC_PERIOD = 4


def median_times(jobs: dict[str, Job], runs: int) -> dict[str, float]:
    """Each contestant's median time in milliseconds."""
    # An untimed round brings every program into the page cache.
    for job in jobs.values():
        job.run()

    # Taking turns spreads the machine's changing load evenly, and shuffling keeps one contestant
    # from always inheriting the processor's caches from the same other.
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for round_number in range(runs):
        for name in random.sample(list(jobs), len(jobs)):
            if name != NVCC or round_number % NVCC_PERIOD == 0:
                times[name].append(jobs[name].run())
    return {name: median(measured) for name, measured in times.items()}
