"""Code is compiled outside the sandbox to find its syntax errors. That must find the same ones, in little memory."""

import tracemalloc

import pytest

from memgrader.answer.compile_cost import cheap_likeness, is_cheap_to_compile
from memgrader.answer.parsing import parse

GROWING = {
    "products": "x = " + "'a' * 4096 + " * 200 + "''",
    "a long string": f"x = '{'a' * 150_000}'" + " + 'b'" * 400,
    "tuples": ("x = " + "(0,) * 256 + " * 200 + "()\n") * 2,
    "a long number": "x = " + "~" * 600 + "0x" + "f" * 190_000,
    "many products": "x = [" + ", ".join(f"'{number:04}' * 1024" for number in range(9000)) + "]",
}


@pytest.mark.parametrize("source", GROWING.values(), ids=GROWING)
def test_arithmetic_on_constants_is_not_worked_out(source):
    tracemalloc.start()
    try:
        assert parse(source).tree
        assert tracemalloc.get_traced_memory()[1] < 45_000_000
    finally:
        tracemalloc.stop()


def complaint(code):
    try:
        compile(code, "cell", "exec")
    except SyntaxError as error:
        return error.msg, error.lineno
    return None


@pytest.mark.parametrize(
    ("source", "is_valid"),
    [
        ("match x:\n    case -1 + 2j | {-3: _} | [-4.5] if -x + 1: pass", True),
        ("for x in y:\n    try: pass\n    except E: pass\n    finally: continue", True),
        ("def f(a=-1): return f'{a % 2}' % (not a,)", True),
        ("match x:\n    case {-1: a, -1: b}: pass", False),
        ("try: pass\nfinally:\n    return -1", False),
        ("x = 1\ny = -(1 + (yield))", False),
    ],
)
def test_the_likeness_has_the_codes_own_errors(source, is_valid):
    assert complaint(cheap_likeness(source)) == complaint(source)
    assert (complaint(source) is None) == is_valid


def test_an_everyday_answer_is_compiled_as_it_is():
    assert is_cheap_to_compile("def f(a, *, b) -> int:\n    return a * 2 + b - 1\n" * 10)
