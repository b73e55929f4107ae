"""Run as a program, prints a fingerprint of what a challenge's generator draws for one seed."""

import hashlib
import json
import os
import random
import subprocess
import sys
from pathlib import Path

from memgrader.judge import author_function
from memgrader.loading import load_challenge
from memgrader.plain import to_plain


def is_repeatable(folder: Path) -> bool:
    """In two processes, as a class is graded: within one, the order of a set would not change."""
    command = [sys.executable, "-P", "-m", "memcourse.authoring.drawing", str(folder)]
    runs = (
        subprocess.run(command, env={**os.environ, "PYTHONHASHSEED": seed}, capture_output=True, check=False)
        for seed in ("1", "2")
    )
    first, second = (run.stdout.split()[-1:] for run in runs)
    return first == second


def _fingerprint(folder: Path) -> str:
    challenge = load_challenge(folder)
    generate, rng = author_function(challenge, "generate.py", challenge.generator or "", "generate"), random.Random(0)
    drawn = [to_plain(generate(rng)) for _ in range(challenge.generated_count)]
    return hashlib.sha256(json.dumps(drawn).encode()).hexdigest()


if __name__ == "__main__":
    print(f"\n{_fingerprint(Path(sys.argv[1]))}")
