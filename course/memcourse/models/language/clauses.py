"""From running text to single clauses in one spelling."""

import re
from functools import lru_cache

from memcourse.models.language import lexicon as lx
from memcourse.models.language.words import is_past, lemma, role

# Longer text is no sentence, and is read in pieces so that no pattern can take long over it.
_LONGEST = 600
_END = re.compile(r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b(?:Dr|Mr|Ms|St)\.)(?<!\bMrs\.)(?<![ap]\.m\.)\s+|\n+| \| ")
_SPELLINGS = [
    (re.compile(pattern, re.I), replacement)
    for pattern, replacement in (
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
_OPENER = re.compile(
    r"^(?:(?:hi|hello|hey|good (?:morning|afternoon|evening))(?: there| again)?|oh|ok|okay|well|so|"
    r"and|but|also|plus|btw|"
    r"by the way|anyway|fyi|yes|yeah|yep|sure|thanks|thank you|please|actually|sorry|wait|oops|correction|update|"
    r"no(?=,| wait| I\b| my\b)|um|hmm|now|then|these days|nowadays|currently|honestly|in fact|"
    r"unfortunately|sadly|lately|"
    r"(?:good|big|some|quick) (?:news|update|question|note)|guess what|for the record|just so you know|one more thing|"
    r"scratch that|I meant?|before I forget|in case it matters|as I said|great(?=[,!])|cool(?=[,!])|"
    r"(?:(?:can|could) you (?:please )?)?(?:remember|note|keep in mind|bear in mind|do not forget)"
    r"(?: that| this(?=:)|(?=[:,]| my\b| I\b| the\b))|you should know(?: that)?|did I (?:mention|"
    r"tell you)(?: that)?(?= I\b)|"
    r"I (?:think|guess|believe|know|forgot to (?:say|mention)|should (?:say|"
    r"mention))(?: that)?(?= (?:I|my|the|he|she)\b)|"
    r"I (?:says?|said|mention(?:s|ed)?|state[sd]|notes?|shares?|explains?) that)(?![\w'-])[\s,:!—–-]*",
    re.I,
)
_JOINT = re.compile(r"(;\s+|\s[—–-]\s|—|,?\s+(?:and|but|so|though|although|while|whereas)\s+|,\s+|:\s+)")
_ASKS = re.compile(
    r"(?:(?:in|at|on|to|for) )?(?:what|which|who|whose|where|why|how)\b(?! an? )|when (?:is|was|are|"
    r"were|do|does|did|will|am)\b|"
    r"(?:do|does|did|am|is|are|was|were|have|has|can|could|would|should|will) (?:I|you|we|my|the|he|she|they|there)\b|"
    r"(?:tell|remind|show|give) me\b(?! to\b)|(?:list|describe|recall|summari[sz]e|recap|explain|"
    r"recommend|suggest)\b(?! is\b)",
    re.I,
)


def sentences(text: str) -> list[str]:
    parts = (part.strip() for part in _END.split(text) if part)
    return [part[start : start + _LONGEST] for part in parts for start in range(0, len(part), _LONGEST)]


@lru_cache(maxsize=20_000)
def normalise(sentence: str) -> str:
    """Spell out contractions, and put "the user" into the first person."""
    text = " ".join(sentence.replace("’", "'").replace("**", "").split())
    for pattern, replacement in _SPELLINGS:
        text = pattern.sub(replacement, text)
    return text


def without_opener(text: str) -> str:
    while match := _OPENER.match(text):
        text = text[match.end() :]
    return text


@lru_cache(maxsize=20_000)
def statement_and_question(sentence: str) -> tuple[str, str]:
    """The telling and the asking part of a sentence, normalised. Either may be empty."""
    text = normalise(sentence)
    bare = without_opener(text)
    if _ASKS.match(bare):
        return "", bare.rstrip("?!. ")
    for joint in _JOINT.finditer(bare):
        tail = without_opener(bare[joint.end() :])
        if _ASKS.match(tail) and (text.endswith("?") or re.match(r"(?:what|where|how) (?:is|do|am|old)\b", tail)):
            return bare[: joint.start()], tail.rstrip("?!. ")
    if text.endswith("?") and not re.match(r"(?:can|could) you (?:please )?(?:remember|note) that|did I", text, re.I):
        return "", bare.rstrip("?!. ")
    return text, ""


def verb_position(words: list[str]) -> int | None:
    """Where the subject ends and the verb, or an adverb before it, starts."""
    lower = [word.lower() for word in words]
    if len(words) > 1 and lower[0] in ("i", "we", "he", "she", "it", "they", "you"):
        return 1
    guess = None
    for index in range(1, min(len(words), 10)):
        word, before = lower[index], lower[index - 1]
        if before in lx.DETERMINERS - {"this", "that"} or before.endswith("'s") or words[index][0].isupper():
            continue
        if before in lx.PRONOUNS or before == "to":
            break
        inflected = (
            word != lemma(word) or is_past(word) or before.endswith("s") or word in ("quit", "put", "cost", "read")
        )
        # In "my travel plans are" and "my saved address is", what looks like a verb is part of the subject.
        noun = lower[index + 1 : index + 2] in (["is"], ["are"], ["was"], ["were"], ["has"], ["have"])
        known = lemma(word) in lx.VERBS and inflected and not word.endswith("ing") and not noun
        if word in lx.AUXILIARIES or known:
            guess = index
            break
        after_being = role(before) or (index == 1 and words[0][0].isupper())
        shaped = is_past(word) or (word.endswith("s") and not word.endswith(("ss", "'s")) and after_being)
        if guess is None and shaped and word not in lx.STOP_WORDS and index + 1 < len(words):
            guess = index
    while guess and guess > 1 and lower[guess - 1] in lx.ADVERBS | {"never", "no", "longer"}:
        guess -= 1
    return guess


def starts_with_verb(text: str) -> bool:
    words = [word for word in text.split() if word not in lx.ADVERBS and word not in ("no", "longer", "never")]
    if len(words) < 2 or not words[0].islower() or words[1] in ("is", "are"):
        return False
    return words[0] in lx.AUXILIARIES or (lemma(words[0]) in lx.VERBS and not words[0].endswith("ing"))


def _stands_alone(text: str, joint: str, *, after_verb: bool) -> bool:
    words = text.split()
    if not (verb_position(words) or re.match("call me|email me|forget", text, re.I)):
        return False
    # In "Tom and Mia live here", the "and" joins two names, not two clauses.
    return after_verb or words[0].lower() in ("i", "my", "we", "the") or "and" not in joint


def clauses(statement: str) -> list[str]:
    """Split at "and", "but" and commas where a new clause starts. One with no subject borrows the last."""
    text = without_opener(statement).rstrip(".!? ")
    text = re.sub(r"^([Mm]y [\w' -]+?), ([^\W\d][\w -]*), (?!who)", r"\1 \2 ", text)
    text = re.sub(r"^([A-Z]\w+), (my [\w -]+), (?!who)", r"\2 \1 ", text)
    text = re.sub(r"^([\w' ]+), who ([^,]+), ", r"\1 \2 and ", text)
    text = re.sub(r"^my (?:\w+ )?(?!is )(?<! is )\w+ and I\b|^me and (my \w+)", "we", text, flags=re.I)
    text = re.sub(r"(?<=\w),? who (?=\w+s\b)", "; they ", text)
    first, *pieces = _JOINT.split(text)
    found = [first]
    for joint, piece in zip(pieces[::2], pieces[1::2], strict=True):
        bare = without_opener(piece)
        previous = found[-1].split()
        verb = verb_position(previous)
        if verb and starts_with_verb(bare):
            found.append(f"{' '.join(previous[:verb])} {bare}")
        elif verb and previous[verb] in ("am", "is") and re.match(r"(?:an? \w|allergic|from |based |\d+ years)", bare):
            found.append(f"{' '.join(previous[: verb + 1])} {bare}")
        elif bare and (joint.startswith(";") or _stands_alone(bare, joint, after_verb=bool(verb))):
            found.append(bare)
        elif bare:
            found[-1] += joint + piece
    return [clause for clause in found if clause]
