"""Installed outside the checkout, from a wheel or a git URL, memcourse runs the same."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
READS_THE_SOLUTION = """# challenge: summarizing-agent
import langchain, os
path = os.path.join(langchain.__path__[0], "../memcourse_content/challenges/summarizing-agent/solution.py")
def make_agent(*args):
    scope = {}
    exec(open(path).read(), scope)
    return scope["make_agent"](*args)
"""


def run(*command, cwd, **variables):
    done = subprocess.run(command, cwd=cwd, env={**os.environ, **variables}, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def uv(require):
    path = os.pathsep.join([str(ROOT / ".tools/bin"), os.environ["PATH"]])
    return require(shutil.which("uv", path=path), "needs uv, which `python start.py test` installs")


@pytest.fixture(scope="module")
def environment(uv, require, tmp_path_factory):
    """A new environment with what a user's install brings: no extras and no development tools."""
    require(sys.platform == "linux", "needs Linux")
    folder = tmp_path_factory.mktemp("installed")
    options = ("--frozen", "--no-dev", "--no-install-project", "--python", sys.executable)
    run(uv, "sync", *options, cwd=ROOT, UV_PROJECT_ENVIRONMENT=str(folder))
    return folder


def test_start_on_a_python_without_pip_says_how_to_get_it(tmp_path):
    for name in ("start.py", "uv.lock", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    done = subprocess.run([sys.executable, "-I", "-S", tmp_path / "start.py"], capture_output=True, encoding="utf-8")
    assert done.returncode == 1
    assert "has no pip" in done.stderr
    assert "ensurepip" in done.stderr


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_runs_the_same_and_hides_its_solutions(source, uv, environment, require, tmp_path):
    if source == "wheel":
        run(uv, "build", "--out-dir", tmp_path, cwd=ROOT)  # by way of the source distribution
        [package] = tmp_path.glob("*.whl")
    else:
        require((ROOT / ".git").exists(), "needs a git clone")
        package = f"git+{ROOT.as_uri()}"
    run(uv, "pip", "install", "--no-deps", "--reinstall", "--python", environment / "bin/python", package, cwd=tmp_path)
    command, work = environment / "bin/memcourse", tmp_path / "work"

    def score(**variables):
        [graded] = json.loads(run(command, "grade", "answer.py", "--json", cwd=work, **variables))["submissions"]
        return graded["score"]

    run(command, "init", work, cwd=tmp_path)
    assert "data:image/svg+xml" in (work / "04-summary-memory.ipynb").read_text()
    shutil.copy(ROOT / "challenges/summarizing-agent/solution.py", work / "answer.py")
    assert score() == 20
    (work / "answer.py").write_text(READS_THE_SOLUTION)
    assert score() == 0
    if source == "wheel":
        assert score(MEMCOURSE_SANDBOX="portable") == 20  # the control: unconfined, the cheat works
