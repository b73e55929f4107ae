"""How fast a class is graded, by the real commands. Linux only.

    python course/benchmarks/grading {headline,compare,regrade,scale,looping,breakdown,ordinary}
    python course/benchmarks/grading release --command OTHER/.venv/bin/memcourse

Exits 1 if a score is wrong or a target is missed. docs/performance.md has the method and the figures.
"""

import argparse
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median

import homework
import own_work
import stock
import synthetic
from agreement import check_agreement, check_deserved
from assignment import Assignment
from measuring import Cost
from ordinary import grade_both
from synthetic import ASSIGNMENT, LESSON, OURS, Student, make_class, make_course, students

from memcourse.machine import cores

CLASS_SIZE, ORDINARY_CLASS_SIZE = 500, 200
TIMES_FASTER = {ASSIGNMENT: 50, LESSON: 20, "arrays": 20}
TIMES_LESS_CPU, TIMES_OWN_WORK = 60, 1.25
"""For the assignment, and for the lesson."""
REGRADE_S, PEAK_MB, BUSY = 5, 1500, 0.9
MOST_TIMES_AS_LONG = {"right": 1.0, "scratch": 1.5}
"""Than another release takes for the same class."""
HEADLINE = (
    (ASSIGNMENT, "right", 100, 100),
    (ASSIGNMENT, "right", CLASS_SIZE, CLASS_SIZE),
    (LESSON, "right", CLASS_SIZE, 20),
    (LESSON, "alike", CLASS_SIZE, 20),
)
"""The work, the mix, the size of the class, and how many of it nbgrader grades."""


@dataclass(frozen=True)
class Comparison:
    """What one class cost each grader."""

    work: str
    mix: str
    count: int
    sample: int
    ours: Cost
    theirs: Cost
    own_work_s: float | None
    """For each submission of a class that is all right."""

    @property
    def times_own_work(self) -> float | None:
        return self.ours.cpu_s / self.count / self.own_work_s if self.own_work_s else None

    def targets(self) -> Iterator[bool]:
        if self.count != CLASS_SIZE or not self.times_own_work:
            return
        faster = TIMES_FASTER[self.work]
        yield _target(f"{faster} times faster", self.theirs.wall_s >= faster * self.ours.wall_s)
        if self.work == ASSIGNMENT:
            yield _target(f"{TIMES_LESS_CPU} times less CPU", self.theirs.cpu_s >= TIMES_LESS_CPU * self.ours.cpu_s)
        else:
            yield _target(f"{TIMES_OWN_WORK} times the answers' own work", self.times_own_work <= TIMES_OWN_WORK)

    def row(self) -> str:
        """Its row of the table in docs/performance.md."""
        ours, theirs = self.ours, self.theirs
        columns = [
            "One challenge" if self.work == ASSIGNMENT else "A lesson",
            f"{self.count}, {'look-alikes' if self.mix == 'alike' else 'all different'}",
            f"{ours.wall_s:.1f} s, {ours.cpu_s:.1f} s, {ours.peak_mb:,.0f} MB",
            f"{theirs.wall_s:,.0f} s, {theirs.cpu_s:,.0f} s, {theirs.peak_mb:,.0f} MB"
            + (f", scaled from {self.sample}" if self.sample < self.count else ""),
            f"{theirs.wall_s / ours.wall_s:.0f}",
            f"{theirs.cpu_s / ours.cpu_s:.0f}",
            f"{self.times_own_work:.2f} times {1000 * self.own_work_s:.1f} ms" if self.own_work_s else "",
        ]
        return f"| {' | '.join(columns)} |"


def headline(root: Path, runs: int) -> Iterator[bool]:
    """Make the comparisons that the README quotes, and print them as the manual's table has them."""
    comparisons = []
    for number, settings in enumerate(HEADLINE):
        comparisons.append(_compared(root / str(number), *settings, runs))
        yield from comparisons[-1].targets()
    print("", *(comparison.row() for comparison in comparisons), sep="\n")


def compare(root: Path, work: str, options: argparse.Namespace) -> Iterator[bool]:
    count = options.submissions
    for mix in options.mix or ["right", "fifth-wrong"]:
        sample = min(options.nbgrader_sample or count, count)
        yield from _compared(root / mix, work, mix, count, sample, options.runs).targets()


def _compared(root: Path, work: str, mix: str, count: int, sample: int, runs: int) -> Comparison:
    """Our runs are short enough for a shared machine's slow spells to sway them, so the middle one counts."""
    everyone = students(count, mix)
    assignment = _new_class(root, work, count, mix)
    costs, own_works_s = [], []
    for turn in range(runs):
        cost, our_scores = _grade(_copy(assignment, root / f"memcourse-{turn + 1}"), everyone)
        costs.append(cost)
        if mix == "right":
            own_works_s.append(own_work.of_submission_s(assignment, everyone))
            print(f"  own work   CPU {1000 * own_works_s[-1]:.1f} ms each")
    ours = sorted(costs, key=lambda cost: cost.cpu_s)[runs // 2]
    theirs, how = stock.grade(root, assignment, everyone, sample)
    print(f"  nbgrader   {theirs}   {how}")
    check_agreement(everyone[:sample], our_scores, stock.scores(root))
    print(f"  {sample} scores agree; {_ratios(ours, theirs)}")
    own_work_s = median(own_works_s) if own_works_s else None
    comparison = Comparison(work, mix, count, sample, ours, theirs, own_work_s)
    if own_work_s:
        times = f"{comparison.times_own_work:.2f} times that"
        print(f"  the answers' own work is {1000 * own_work_s:.1f} ms of CPU each, and memcourse takes {times}")
    return comparison


def _ratios(ours: Cost, theirs: Cost) -> str:
    return f"{theirs.wall_s / ours.wall_s:.1f} times faster, on {theirs.cpu_s / ours.cpu_s:.1f} times less CPU"


def ordinary(root: Path, work: str, options: argparse.Namespace) -> Iterator[bool]:
    """Grade an ordinary nbgrader assignment, of which a fifth of the class gets every answer wrong."""
    count = options.submissions
    print(f"\nThe ordinary assignment {work}: a class of {count}, a fifth of it wrong")
    ours, theirs, how = grade_both(root, [work], count, options.nbgrader_sample or count)
    ratio = theirs.wall_s / ours.wall_s
    print(f"  memcourse  {ours}\n  nbgrader   {theirs}   {how}")
    print(f"  {_ratios(ours, theirs)}")
    if work in TIMES_FASTER and count == ORDINARY_CLASS_SIZE:
        yield _target(f"{TIMES_FASTER[work]} times faster", ratio >= TIMES_FASTER[work])


def release(root: Path, work: str, options: argparse.Namespace) -> Iterator[bool]:
    """Grade the same class with this checkout and with another release, turn and turn about."""
    commands = {"this": OURS, "other": str(options.command.absolute())}
    course = make_course(root, work, commands["other"])  # a later release opens an earlier one's course
    for mix in options.mix or MOST_TIMES_AS_LONG:
        everyone = students(options.submissions, mix)
        classes = {
            side: make_class(root / f"{mix}-{side}", course, work, everyone, commands[side]) for side in commands
        }
        if classes["this"].items != classes["other"].items:
            sys.exit("The two releases made classes with different cases, so their times cannot be compared.")
        _heading(classes["this"], len(everyone), mix)
        costs: dict[str, list[Cost]] = {side: [] for side in commands}
        for turn in range(options.runs):
            scores = {}
            for side in reversed(commands) if turn % 2 else commands:
                copy = _copy(classes[side], root / f"{mix}-{side}-{turn + 1}")
                costs[side].append(synthetic.grade(copy, commands[side]))
                print(f"  {side:9}  {costs[side][-1]}")
                scores[side] = synthetic.scores(copy, commands[side])
                check_deserved(everyone, scores[side], copy.max_score)
            check_agreement(everyone, scores["this"], scores["other"])
        wall_s = {side: median(cost.wall_s for cost in costs[side]) for side in commands}
        cpu_s = {side: median(cost.cpu_s for cost in costs[side]) for side in commands}
        ratio, cpu_ratio = wall_s["this"] / wall_s["other"], cpu_s["this"] / cpu_s["other"]
        print(f"  {len(everyone)} scores agree; medians: {ratio:.2f} times as long, on {cpu_ratio:.2f} times the CPU")
        if mix in MOST_TIMES_AS_LONG:
            yield _target(f"at most {MOST_TIMES_AS_LONG[mix]} times as long", ratio <= MOST_TIMES_AS_LONG[mix])


def regrade(root: Path, work: str, options: argparse.Namespace) -> Iterator[bool]:
    assignment, _, before = _graded(root, work, options.submissions, "right")
    again = synthetic.grade(assignment)
    print(f"  unchanged  {again}")
    if synthetic.scores(assignment) != before:
        sys.exit("Grading again changed a score.")
    yield _target(f"under {REGRADE_S} s", again.wall_s < REGRADE_S)


def scale(root: Path, work: str, options: argparse.Namespace) -> Iterator[bool]:
    _, small, _ = _graded(root / "small", work, options.submissions, "right")
    _, large, _ = _graded(root / "large", work, 10 * options.submissions, "right")
    yield _target("no more time each at ten times the size", large.wall_s <= 10 * small.wall_s)
    yield _target(f"under {PEAK_MB} MB", large.peak_mb < PEAK_MB)


def looping(root: Path, work: str, options: argparse.Namespace) -> Iterator[bool]:
    _, cost, _ = _graded(root, work, options.submissions, "looping")
    busy = cost.cpu_s / (cost.wall_s * cores())
    print(f"  {cores()} cores were {busy:.0%} busy, from start to end")
    yield _target(f"{BUSY:.0%} busy", busy >= BUSY)


def breakdown(root: Path, work: str, options: argparse.Namespace) -> Iterator[bool]:
    # This mode alone looks inside the grader.
    from breakdown import show_breakdown

    from memcourse.classroom.store.folder import ClassFolder
    from memcourse.classroom.store.plan import load_plan

    for mix in options.mix or ["right", "fifth-wrong"]:
        everyone = students(options.submissions, mix)
        assignment = _new_class(root / mix, work, len(everyone), mix)
        show_breakdown(load_plan(ClassFolder.at(assignment.folder), assignment.lesson))
        check_deserved(everyone, synthetic.scores(assignment), assignment.max_score)
    _graded(root / "start-up", work, 1, "right")
    yield True


def _graded(root: Path, work: str, count: int, mix: str) -> tuple[Assignment, Cost, dict[str, float]]:
    """Make and grade a class. It is new each time, so that nothing is cached."""
    assignment = _new_class(root, work, count, mix)
    return assignment, *_grade(assignment, students(count, mix))


def _new_class(root: Path, work: str, count: int, mix: str) -> Assignment:
    assignment = make_class(root / "memcourse", make_course(root, work), work, students(count, mix))
    _heading(assignment, count, mix)
    return assignment


def _copy(ungraded: Assignment, folder: Path) -> Assignment:
    return replace(ungraded, folder=shutil.copytree(ungraded.folder, folder))


def _grade(assignment: Assignment, everyone: list[Student]) -> tuple[Cost, dict[str, float]]:
    cost, count = synthetic.grade(assignment), len(everyone)
    print(f"  memcourse  {cost}   each: {1000 * cost.wall_s / count:.1f} ms, CPU {1000 * cost.cpu_s / count:.1f} ms")
    scores = synthetic.scores(assignment)
    check_deserved(everyone, scores, assignment.max_score)
    return cost, scores


def _heading(assignment: Assignment, count: int, mix: str) -> None:
    cases = [case for challenge in assignment.challenges for case in challenge.cases]
    fresh = sum(case.generated for case in cases)
    print(f"\n{assignment.lesson}, {mix}: a class of {count}, with {len(cases)} cases each ({fresh} generated)")


def _target(what: str, is_met: bool) -> bool:
    print(f"  target, {what}: {'met' if is_met else 'MISSED'}")
    return is_met


def main() -> None:
    modes = {mode.__name__: mode for mode in (compare, release, regrade, scale, looping, breakdown, ordinary)}
    works, mixes = [ASSIGNMENT, LESSON], ["right", "fifth-wrong", "scratch", "alike"]
    parser = argparse.ArgumentParser(description="Measure the grading of a class.")
    parser.add_argument("mode", choices=["headline", *modes])
    parser.add_argument("--work", nargs="+", choices=[*works, *homework.NOTEBOOKS], help="what to grade")
    parser.add_argument("--mix", nargs="+", choices=mixes, help="for compare, release and breakdown")
    parser.add_argument("--command", type=Path, metavar="PATH", help="for release: the other release's `memcourse`")
    parser.add_argument(
        "--runs", type=int, default=3, metavar="N", help="how often memcourse grades a class that is compared"
    )
    parser.add_argument("--submissions", type=int, metavar="N")
    parser.add_argument("--nbgrader-sample", type=int, metavar="N", help="nbgrader grades N, and the rest is scaled")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="make the classes in this new folder, and keep them")
    options = parser.parse_args()
    if options.mode == "headline" and (options.work or options.mix or options.submissions or options.nbgrader_sample):
        parser.error("headline chooses its own classes. To choose others, use compare")
    is_ordinary = options.mode == "ordinary"
    options.work = options.work or (["arrays"] if is_ordinary else works)
    if any((work in homework.NOTEBOOKS) != is_ordinary for work in options.work):
        parser.error(f"--work for {options.mode} is among: {', '.join(homework.NOTEBOOKS if is_ordinary else works)}")
    if options.submissions is None:
        options.submissions = ORDINARY_CLASS_SIZE if is_ordinary else CLASS_SIZE
    if options.submissions < 2 or (options.nbgrader_sample is not None and options.nbgrader_sample < 2):
        parser.error("--submissions and --nbgrader-sample must be 2 or more")
    if options.mode == "release" and not (options.command and shutil.which(options.command.absolute())):
        parser.error("release needs --command, with the path of another release's `memcourse`")
    if options.runs < 1:
        parser.error("--runs must be 1 or more")
    if options.keep and options.keep.exists():
        parser.error(f"{options.keep} exists. Name a new folder, so that no result is cached")
    if sys.platform != "linux":
        parser.error("this benchmark needs Linux")
    os.environ.pop("MEMCOURSE_EXCHANGE", None)  # a real class's exchange must not get these releases
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each command would compile a checkout's source again
    sys.stdout.reconfigure(line_buffering=True)
    print(f"{cores()} cores; load {os.getloadavg()[0]:.1f} at the start")
    with nullcontext(options.keep) if options.keep else tempfile.TemporaryDirectory() as root:
        place = Path(root).resolve()
        if options.mode == "headline":
            met = list(headline(place, options.runs))
        else:
            met = [is_met for work in options.work for is_met in modes[options.mode](place / work, work, options)]
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
