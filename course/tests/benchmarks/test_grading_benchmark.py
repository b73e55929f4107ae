import importlib
import subprocess
import sys
from pathlib import Path

import pytest

BENCHMARK = Path(__file__).parents[2] / "benchmarks" / "grading"


@pytest.mark.skipif(sys.platform != "linux", reason="the benchmark needs Linux")
def test_the_benchmark_agrees_with_stock_nbgrader_and_stops_when_a_score_differs(tmp_path, monkeypatch):
    options = ["--work", "summarize-memory", "--mix", "fifth-wrong", "--submissions", "2", "--keep", tmp_path / "kept"]
    done = subprocess.run([sys.executable, BENCHMARK, "compare", *options], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "2 scores agree" in done.stdout

    monkeypatch.syspath_prepend(BENCHMARK)
    synthetic, agreement = map(importlib.import_module, ("synthetic", "agreement"))
    place, everyone = tmp_path / "kept/summarize-memory/fifth-wrong", synthetic.students(2, "fifth-wrong")
    ours, theirs = (synthetic.read_scores(place / grader / "grades.csv") for grader in ("memcourse", "nbgrader"))
    assert 0 < theirs["s00001"] < theirs["s00000"] == 20
    assert list(place.glob("nbgrader/feedback/s00001/*/*.html"))
    for altered in (theirs | {"s00001": theirs["s00001"] + 0.1}, {"s00000": 20}):
        with pytest.raises(SystemExit, match="disagree: s00001"):
            agreement.check_agreement(everyone, ours, altered)
    with pytest.raises(SystemExit, match="s00001, whose answers are wrong"):
        agreement.check_deserved(everyone, ours | {"s00001": 20}, 20)
