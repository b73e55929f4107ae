"""Code is coloured as Python reads it, and no text is lost or becomes markup."""

import html
import io
import keyword
import random
import re
import tokenize

import pytest

from memcourse.notebooks.highlighting import python_html

PIECES = re.compile(r'<span class="(\w+)">([^<>]*)</span>|([^<>]+)')
JUNK = [*"\"'\\#@.&<>\n\t 1e_é", '"""', "'''", "def ", "class ", "rb", "if", "&lt;", "</pre><script>"]


def pieces(code):
    """Each run of text with its class. This fails on any markup but the wrapper and flat spans."""
    inner = str(python_html(code)).removeprefix('<div class="highlight"><pre>').removesuffix("\n</pre></div>\n")
    assert not PIECES.sub("", inner)
    return [(kind, html.unescape(inside or outside)) for kind, inside, outside in PIECES.findall(inner)]


def test_any_text_comes_through_as_text():
    rng = random.Random(0)
    for _ in range(3000):
        code = "".join(rng.choices(JUNK, k=rng.randrange(20)))
        assert "".join(text for _, text in pieces(code)) == code.strip("\n")


def test_the_course_is_coloured_as_python_reads_it(course):
    wanted = {tokenize.STRING: "s2", tokenize.COMMENT: "c1", tokenize.NUMBER: "mi"}
    sources = [path.read_text(encoding="utf-8") for path in sorted(course.root.glob("challenges/*/solution.py"))]
    assert len(sources) > 30
    for source in sources:
        kinds = [kind for kind, text in pieces(source) for _ in text]
        starts = [0, *(line.end() for line in re.finditer("\n", source))]
        inside_f_string = 0  # which later Pythons take apart
        for token in tokenize.generate_tokens(io.StringIO(source).readline):
            inside_f_string += {"FSTRING_START": 1, "FSTRING_END": -1}.get(tokenize.tok_name[token.type], 0)
            if inside_f_string or token.type not in (*wanted, tokenize.NAME):
                continue
            at = starts[token.start[0] - 1] + token.start[1]
            [kind] = set(kinds[at : at + len(token.string)])
            if token.type in wanted:
                assert kind == wanted[token.type], token
            elif keyword.iskeyword(token.string):
                assert kind in ("k", "kn", "kc", "ow"), token
            else:
                assert kind in ("", "nb", "bp", "nf", "nc", "nd"), token


@pytest.mark.parametrize(
    ("code", "coloured"),
    [
        ("@cache\ndef f(self): len(a.max @ b)", "nd:@cache k:def nf:f bp:self nb:len"),
        ("class A: define = 1.5e-3, 0xFF", "k:class nc:A mi:1.5e-3 mi:0xFF"),
        ("x = 'open\r\nif y", "s2:'open k:if"),
        ("rb'#' #'", "s2:rb'#' c1:#'"),
    ],
)
def test_what_is_coloured(code, coloured):
    assert " ".join(f"{kind}:{text}" for kind, text in pieces(code) if kind) == coloured
