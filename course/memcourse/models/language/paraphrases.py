"""Other ways to put a question, to try when its own words find nothing."""

import re
from collections.abc import Iterator

_WHO = r"(I|my \w+|\w+)"
_DO = r"(?:do|does|did)"
# Each question is matched whole, and its rewordings are tried in order.
_REWORDINGS = [
    (re.compile(pattern, re.I), others)
    for pattern, *others in (
        (r"what is my (?:major|degree|subject|course)", "what do I study"),
        (r"wh\w+ (?:\w+ )?(?:team|club) do I (?:support|follow|root for)", "who do I support"),
        (
            r"where do I go to (?:school|college|uni\w*)|"
            r"wh\w+ (?:school|college|uni\w*) (?:do I (?:go to|attend)|am I (?:at|in))|what is my (?:school|"
            r"college|uni\w*)",
            "where do I study",
        ),
        (rf"where did {_WHO} (?:go|travel)(?: to)?( .+)?", r"what did \1 visit\2"),
        (r"when is (.+)'s wedding", r"when is \1 getting married"),
        (r"what is my nick ?name", "what is my name"),
        (rf"where {_DO} {_WHO} stay", r"where does \1 live"),
        (r"where do I live", "what is my address"),
        (r"wh\w+ (\w+) do I (?:like|love|enjoy) (?:the )?(?:best|most)", r"what is my favourite \1"),
        (r"(what is my (?:\w+ )?(?:id|pin|passport|account)) (?:number|code)", r"\1"),
        (
            r"what (?:\w+ )?(?:(?:can|do|should) (?:not I|I not) (?:eat|have)|should I avoid)",
            "what am I allergic to",
            "what am I intolerant to",
        ),
        (r"what (?:did I (?:ask|tell|want) you|were you (?:meant|supposed)) to remind me.*", "what do I need"),
        (r"(where did I (?:go|travel)) (?:on|for) (?:my )?(?:holiday|vacation)", r"\1"),
        (r"(when|what time) is (?:the|my) (dentist|doctor|vet)", r"\1 is \2 appointment"),
        (r"what is my nationality|what nationality am I", "where am I from"),
        (r"where am I a student", "where do I study"),
        (r"how much (\w+) do I pay|how much do I pay (?:in|for) (\w+)", r"how much is my \1\2"),
        (r"what (?:\w+ )?do I drive", "what is my car"),
        (r"what is my car|wh\w+ car do I (?:have|own)", "what do I drive"),
        (r"what is my (?:favourite |favorite |fave? )?(?:football )?team", "who do I support"),
        (r"what is my (?:surname|family name)", "what is my last name"),
        (r"what is my (?:last|family) name", "what is my surname"),
        (r"what (?:is|are) my fav\w* (food|drink|sport|music|colou?r)s", r"what \1 do I like"),
        (r"when is my wedding", "when am I getting married"),
        (
            r"(?:what|which) (\w+ )?(?:did|do) I (?:ask|tell|want) you to remember",
            r"what is the \1to remember",
        ),
    )
]


def rewordings(question: str) -> Iterator[str]:
    for pattern, others in _REWORDINGS:
        if match := pattern.fullmatch(question):
            yield from map(match.expand, others)
