"""Colours Python as HTML, with the class names of Pygments, which JupyterLab's themes know.

Pygments itself takes longer to colour an answer than the answer takes to run, and every feedback page shows one.
Any text is accepted, in time proportional to its length.
"""

import builtins
import keyword
import re
from html import escape

from markupsafe import Markup

_WORDS = {
    **{name: "nb" for name in vars(builtins) if name.islower() and not name.startswith("_")},
    **dict.fromkeys(keyword.kwlist, "k"),
    **dict.fromkeys(("import", "from"), "kn"),
    **dict.fromkeys(("and", "or", "not", "in", "is"), "ow"),
    **dict.fromkeys(("True", "False", "None"), "kc"),
    **dict.fromkeys(("self", "cls"), "bp"),
}
_DEFINED_BY = {"def": "nf", "class": "nc"}
# This reads text that is already escaped. An unclosed string ends with its line, or with the text if it is a long one.
_TOKEN = re.compile(
    r"""
      (?P<c1> \#.*+ )
    | (?P<s2> [rRbBfFuU]{0,2}+ (?:
          \"\"\" (?: [^"\\]++ | \\[\s\S]? | "(?!"") )*+ (?:\"\"\")?
        | '''    (?: [^'\\]++ | \\[\s\S]? | '(?!'') )*+ (?:''')?
        | " (?: [^"\\\n]++ | \\[\s\S]? )*+ "?
        | ' (?: [^'\\\n]++ | \\[\s\S]? )*+ '?
      ))
    | (?P<mi> \.?\d (?: [eE][+-]\d | \w | \.(?![a-df-ik-z_]) )*+ )
    | (?P<nd> ^[ \t]*+ @[\w.]++ )
    | (?P<defines> def | class ) (?P<gap> [ \t]++ ) (?P<defined> \w++ )
    | (?P<word> \w++ )
    | \.[^\W\d]\w*+  # an attribute, even one that has a built-in's name
    """,
    re.VERBOSE | re.MULTILINE,
)


def python_html(code: str) -> Markup:
    text = escape(code.replace("\r\n", "\n").replace("\r", "\n").strip("\n"), quote=False)
    return Markup(f'<div class="highlight"><pre>{_TOKEN.sub(_coloured, text)}\n</pre></div>\n')


def _coloured(token: re.Match[str]) -> str:
    text, kind = token[0], token.lastgroup
    if kind == "word":
        kind = _WORDS.get(text)
    elif kind == "defined":
        word, gap, name = token.group("defines", "gap", "defined")
        return f'<span class="k">{word}</span>{gap}<span class="{_DEFINED_BY[word]}">{name}</span>'
    return f'<span class="{kind}">{text}</span>' if kind else text
