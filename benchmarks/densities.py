"""Sample densities with known answers, and count the runs that are wrong without saying so."""

import argparse
import statistics
import sys
import time
from collections import Counter
from contextlib import suppress

from common import HERE, table

from mcmc_anim import Settings
from mcmc_anim.errors import AnimationError
from mcmc_anim.options.tables import SAMPLERS
from mcmc_anim.targets.density import density_of
from mcmc_anim.targets.discrete import spread
from mcmc_anim.targets.search import survey
from mcmc_anim.targets.search.region import Region

sys.path.append(str(HERE.parent / "tests" / "targets"))
from known_densities import FAILED, KNOWN, REFUSED, RIGHT, WRONG, Known, outcome

OUTCOMES = RIGHT, REFUSED, FAILED, WRONG


def search_time(known: Known) -> float:
    """Milliseconds of CPU time to find the mass, or to refuse: the least of three tries."""
    settings = Settings(**known.options)
    density = density_of(settings.formula, settings.log_density, settings.discrete, settings.range)
    ranges = settings.range
    if density.discrete:
        density, ranges = spread(density, ranges)
    times = []
    for _ in range(3):
        started = time.process_time()
        with suppress(AnimationError):
            survey(Region.of(density, ranges))
        times.append(1000 * (time.process_time() - started))
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samplers", nargs="*", default=list(SAMPLERS), choices=list(SAMPLERS))
    parser.add_argument("--only", nargs="+", default=[""], help="parts of the densities' names")
    parser.add_argument("--samples", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    chosen = {name: KNOWN[name] for name in KNOWN if any(part in name for part in arguments.only)}

    rows = []
    for sampler in arguments.samplers:
        counts = Counter[str]()
        for name, known in chosen.items():
            result, words = outcome(
                known, sampler=sampler, samples=arguments.samples, seed=arguments.seed
            )
            counts[result] += 1
            if result != RIGHT:
                print(f"{sampler}, {name}: {result}: {words}", flush=True)
        rows.append([sampler, *(counts[each] for each in OUTCOMES)])
    print()
    table(["Sampler", *OUTCOMES], rows)

    rows = []
    for dimensions in (1, 2):
        times = {
            name: search_time(known)
            for name, known in chosen.items()
            if len(known.marginals) == dimensions
        }
        if times:
            slowest = max(times, key=times.__getitem__)
            rows.append([dimensions, statistics.median(times.values()), times[slowest], slowest])
    table(["Dimensions", "Median ms to find the mass", "Most ms", "Slowest"], rows)


if __name__ == "__main__":
    main()
