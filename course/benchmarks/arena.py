"""How long the arena takes offline, and what the six standard strategies score: python course/benchmarks/arena.py"""

import time
from statistics import mean

SEEDS = range(5)


def main() -> None:
    wall, cpu = time.perf_counter(), time.process_time()
    from memcourse import MemoryModel, run_arena

    results = []
    for seed in SEEDS:
        results.append(run_arena(turns=100, seed=seed, model=MemoryModel(), progress=False))
        note = "" if seed else ", imports included"
        print(f"seed {seed}: {time.perf_counter() - wall:.1f} s, {time.process_time() - cpu:.1f} s of CPU{note}")
        wall, cpu = time.perf_counter(), time.process_time()
    print(f"\nMeans over {len(SEEDS)} seeds. Model: {results[0].model}")
    for runs in zip(*results, strict=True):
        recall, tokens, calls = (mean(getattr(run, name) for run in runs) for name in ("recall", "tokens", "calls"))
        print(f"{runs[0].name:15} recall {recall:4.0%}  prompt tokens {tokens:5.0f}  model calls {calls:4.0f}")


if __name__ == "__main__":
    main()
