"""How often the check fails right samplers, and how often it catches wrong ones."""

import sys
import time
from collections import defaultdict

import numpy as np
from common import HERE, logos, table

from mcmc_anim import Settings, picture
from mcmc_anim.diagnostics.check import check
from mcmc_anim.sampling.run import run_panel
from mcmc_anim.targets.from_picture import Reading, whole_picture

sys.path.append(str(HERE.parent / "tests" / "diagnostics"))
import made_samplers as made

# Each picture runs every quick case, and the next few of the slow ones.
TURNS = 7
QUICK = [
    *[{"sampler": made.exact, "samples": n} for n in (50, 300, 10_000)],
    *[{"sampler": made.centres, "samples": n} for n in (100, 3000)],
    {"sampler": made.even, "samples": 10_000},
    {"sampler": "rejection", "samples": 1000},
]
SLOW = [
    *[{"samples": n} for n in (50, 300, 2000, 10_000, 100_000)],
    *[{"thin": 1, "samples": n} for n in (50, 300, 2000, 10_000, 50_000)],
    *[{"chains": 1, "samples": n} for n in (50, 300)],
    *[{"chains": 1, "thin": 1, "samples": n} for n in (100, 2000)],
    *[{"sampler": s, "samples": n} for s in ("gibbs", "slice", "hmc") for n in (100, 10_000)],
    *[{"sampler": "annealed", "samples": n} for n in (300, 30_000)],
    *[{"sampler": "dmol", "raw": raw, "samples": 100_000} for raw in (False, True)],
    {"sampler": made.exact, "samples": 1_000_000},
]
WRONG = [
    {"sampler": made.blind, "samples": 300},
    {"sampler": made.one_point, "samples": 100},
    *[{"sampler": s, "samples": 10_000} for s in (made.junk, made.without_part, made.flat)],
]
SLOW_WRONG = [
    {"sampler": "dmol", "temperature": 4, "samples": 10_000},
    *[{"sampler": s, "samples": 300_000} for s in (made.without_part, made.flat)] * 2,
    *[{"sampler": made.no_repeats, "samples": 10_000}] * 3,
]


def main() -> None:
    pictures = logos(__doc__, 200)
    right, wrong, seconds = defaultdict(list), defaultdict(list), defaultdict(list)
    for index, path in enumerate(pictures):
        inputs = whole_picture(
            Reading.of(picture.load(path, 1024), path.name, Settings()), Settings()
        )
        slow = [SLOW[(TURNS * index + turn) % len(SLOW)] for turn in range(TURNS)]
        cases = [(right, case) for case in QUICK + slow]
        cases += [(wrong, case) for case in [*WRONG, SLOW_WRONG[index % len(SLOW_WRONG)]]]
        for seed, (results, case) in enumerate(cases, 100 * index):
            settings = Settings.choose(case | {"seed": seed}, 1)
            run = run_panel(settings.panels[0], [[inputs]], False)
            started = time.process_time()
            problem = check(run.target, run.trace).problem
            flags = [f"{k}={v}" for k, v in case.items() if k not in ("sampler", "samples")]
            name = " ".join([run.panel.label, *flags])
            results[name, case["samples"]].append(bool(problem))
            if results is right:
                seconds[case["samples"]].append(time.process_time() - started)
                if problem:
                    print(f"{path.name}, {case}, seed {seed}: {problem}", flush=True)
    for title, results in ("Right sampler", right), ("Wrong sampler", wrong):
        rows = [(*key, len(failed), sum(failed)) for key, failed in sorted(results.items())]
        if results is right:
            rows.append(("all", "", sum(row[2] for row in rows), sum(row[3] for row in rows)))
        table([title, "Samples", "Runs", "Failed"], rows)
    table(["Samples", "ms"], [(n, 1000 * np.median(seconds[n])) for n in sorted(seconds)])


if __name__ == "__main__":
    main()
