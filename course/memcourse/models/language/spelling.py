"""One spelling for what people type: no contractions, chat shorthand or trailing asides."""

import re
from functools import lru_cache

_SPELLINGS = [
    (re.compile(pattern, re.I), replacement)
    for pattern, replacement in (
        (r" ?[\u2600-\u27bf\ufe0f\U0001f300-\U0001faff]+| [:;]-?[()DP](?!\S)", ""),
        (r"(?<=\w),? (?:btw|lol|lmao|haha+|tbh|fyi|pls|plz)(?=[.!?]*$)", ""),
        (r"(?<=\w),? (?:(?:can|could|will) you |please )+remember (?:that|this|it)(?: for me| please)?[.!?]*$", ""),
        (r"(?<!\S)(?-i:u)(?![\w.@-])", "you"),
        (r"(?<!\S)(?-i:ur) ", "your "),
        (r"(?<!\S)(?:pls|plz) ", "please "),
        (r"(?<!\S)(?:wat|wht|waht)(?=(?:'?s)? )", "what"),
        (r"\b(part|full) time\b", r"\1-time"),
        (r"(?<=\w),? (?:and )?(?:nice|pleased|good) to meet (?:you|u)\W*$", ""),
        (r"\b(twenty|thirty|forty|fifty) (one|two|three|four|five|six|seven|eight|nine)\b", r"\1-\2"),
        (r"\bb-?day\b", "birthday"),
        (r"\bmy names (?!are\b)", "my name is "),
        (r"(?<=my )gf\b", "girlfriend"),
        (r"(?<=my )bf\b", "boyfriend"),
        (r"(?<=my )(?:real|actual) (?=name\b)", ""),
        (r"\bits (?=(?:an?|the|my|on|in|at|called|not|actually) |\d)", "it is "),
        (r"(^no|^nope|\bactually|\bsorry|\bwait|,) its (?=\w+[.!]*$)", r"\1 it is "),
        (r"\b(he|she|that)s\b", r"\1 is"),
        (r"\b(my fav\w* \w+)'s (?=(?-i:[A-Z]))", r"\1 is "),
        (r"\bi'?m\b", "I am"),
        (r"\bive\b", "I have"),
        (r"\b(?:can'?t|cannot)\b", "can not"),
        (r"\bwon't\b", "will not"),
        (r"\b(do|does|did|is|are|was|were|has|have|had|would|could|should)n'?t\b", r"\1 not"),
        (r"'re\b", " are"),
        (r"'ve\b", " have"),
        (r"'ll\b", " will"),
        (r"\b(i|he|she|we|they|you)'d\b", r"\1 would"),
        (r"'s (?=got\b|been\b)", " has "),
        (r"\b(he|she|it|that|there|here|what|who|where|when|how|name)'s\b", r"\1 is"),
        (r"\b(what|where|who|when)s\b", r"\1 is"),
        (r"'s (?=(?:an?|the|my|called|named|from|in|at|on|not|allergic)\s)", " is "),
        (r"^(?:hi|hey+|hello|hiya|yo)(?: there)?[,!]? (?:its|it is|this is) (?=\w+[.!]*$)", "hi, I am "),
        (r"(?<=\w)s' ", "s's "),
        (r"\b(have|has) got\b", r"\1"),
        (r"(?<![\w.@-])i(?![\w.@-])", "I"),
        (r"\b(?:the (?:user|human|customer)|^user|^human)'s\b", "my"),
        (
            r"^(?:the )?(?:user|human)\b(?! (?:id|name|research|resources)\b)|"
            r"^the customer\b(?! (?:id|number|service))",
            "I",
        ),
        (r"\bthe (?:user|human)\b(?! (?:id|name|manual|guide|body)\b)|(?<=\bof )user$", "me"),
    )
]


@lru_cache(maxsize=20_000)
def normalise(sentence: str) -> str:
    """Spell out contractions, and put "the user" into the first person."""
    text = " ".join(sentence.replace("’", "'").replace("**", "").split())
    if text.isupper() and re.search(r"\b(?:I|MY|I'?M|YOU)\b.* ", text + " ") and text.count(" ") > 1:
        text = text.lower()
    for pattern, replacement in _SPELLINGS:
        text = pattern.sub(replacement, text)
    return text
