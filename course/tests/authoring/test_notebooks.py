import socket

from memcourse.authoring import running
from memcourse.authoring.running import check_notebook


def cell(source):
    return f"```python\n{source}\n```"


def claim(source):
    return f'```python tags=["claim"]\n{source}\n```'


def test_every_fault_of_a_solved_notebook_is_reported_at_its_line(draft, monkeypatch):
    monkeypatch.setattr(running, "CPU_LIMIT_S", 0)
    (draft.root / "lessons" / "02-half-written").mkdir()
    draft.append(cell("output = 'mine'\nprint('four')"))
    false = draft.append(claim("assert output == 'four\\n'\nassert 'five' in output"))
    draft.append(cell("assert output == 'mine'"))
    raises = draft.append(cell("def half(number):\n    return number / 0\n\nhalf(1)"))
    warns = draft.append(cell("import warnings\nwarnings.warn('old')"))
    ungraded = draft.append(cell("# challenge: unknown"))
    draft.replace(draft.challenge / "solution.py", ">=", "<")
    draft.replace(draft.quiz, "to  be", "to be or")
    with draft.quiz.open("a") as quiz:
        quiz.write('[[questions]]\nid = "leaky"\nkind = "prints"\ntext = "?"\ncode = "print(words)"\n')
        quiz.write('options = [{text = "a", why = "?", right = true}, {text = "b", why = "?"}]\n')

    found = [one.text for one in check_notebook(draft.course, "first-steps", solved=True).complaints]

    wanted = [
        (f"{draft.challenge / 'solution.py'}: ", "20 of 20 points"),
        (f"{draft.lesson}, line {false + 2}: the claim does not hold", "output = 'four'"),
        (f"{draft.lesson}, line {raises + 4}: the cell raises", "ZeroDivisionError"),
        (f"{draft.lesson}, line {warns + 1}: the cell warns", "UserWarning: old"),
        (f"{draft.lesson}, line {ungraded + 1}: the cell is not graded", '"unknown"'),
        (f'{draft.quiz}, question "split": its code does not print', "\n  3"),
        (f'{draft.quiz}, question "leaky": its code raises', "NameError"),
        (f"{draft.lesson}: takes", "of CPU time"),
    ]
    assert len(found) == len(wanted), found
    for text, (start, detail) in zip(found, wanted, strict=True):
        assert text.startswith(start) and detail in text


def test_the_network_is_refused_and_a_dead_kernel_is_reported(draft):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        connect = f"with socket.socket() as one:\n    print('reached', one.connect({listener.getsockname()}))"
        draft.append(cell(f"import socket\n{connect}"))
        # From here on the test's own listener stands in for a distant host, and the lesson hides the refusal.
        draft.append(cell("from memcourse.authoring import probe\nreal, probe.is_local = probe.is_local, lambda _: 0"))
        hidden = f"try:\n    socket.socket().connect({listener.getsockname()})\nexcept OSError:\n    print('refused')"
        reaches = draft.append(cell(f"{hidden}\nprobe.is_local = real"))
        dies = draft.append(cell("import os\nos._exit(1)"))
        checked = check_notebook(draft.course, "first-steps", solved=False)
    network, death = (one.text for one in checked.complaints)
    assert network.startswith(f"{draft.lesson}, line {reaches + 1}: the cell tries to reach 127.0.0.1")
    assert death.startswith(f"{draft.lesson}, line {dies + 1}: ") and "the kernel stopped" in death
    assert "│ reached None" in checked.transcript and "│ refused" in checked.transcript


def test_only_this_machine_counts_as_local():
    assert all(map(running.probe.is_local, ["127.0.0.1", "::1", "localhost"]))
    assert not any(map(running.probe.is_local, ["192.0.2.1", "2001:db8::1", "example.org"]))
