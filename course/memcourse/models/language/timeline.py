"""Questions about time: when something happened, what came first, and what was true before."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta

from memcourse.models.language.facts import RELATIONS, say
from memcourse.models.language.knowledge import Entry, Knowledge
from memcourse.models.language.lexicon import MONTHS
from memcourse.models.language.search import read_query, search
from memcourse.models.language.words import TIME, as_sentence, is_past, stem, stems

_ORDER = re.compile(
    r"(?:which|what)\b(.*?)\b(first|earlier|last|later|more recently|most recently)\b[,:]? (.+?),? or (.+)", re.I
)
_BEFORE_OR_AFTER = re.compile(r"did (.+?) before or after (.+)", re.I)
_BETWEEN = re.compile(r"how (?:many days|long) (?:\w+ ){0,3}between (.+?) and (.+)", re.I)
_BEFORE = re.compile(r"((?:where|what|which|who)\b.+?) (before|after|previously|originally|at first)\b ?(.*)", re.I)
_USED_TO = re.compile(r" used? to\b| (?:previous|old|former)\b")
_WHEN = re.compile(r"(?:when|(?:on |in )?wh\w+ (?:date|day|month|year)) (did|was|were) (.+)", re.I)
_LIGHT = frozenset(stems("tell say mention start first get go happen trip move"))


def about_time(question: str, known: Knowledge) -> str | None:
    """The answer; empty if it is not known; None if this is no question about time."""
    if match := _ORDER.fullmatch(question):
        return _order(match[3], match[4], known, first=match[2].lower() in ("first", "earlier"))
    if match := _BEFORE_OR_AFTER.fullmatch(question):
        a, b = _event(match[1], known), _event(match[2], known)
        if not a or not b or a is b:
            return ""
        return f"{'Before' if _earlier(a, b, known) else 'After'}, from what you told me: {say(a.fact)}."
    if match := _BETWEEN.fullmatch(question):
        with suppress(ValueError):
            start, end = (
                date.fromisoformat(_day(e) if e else "") for e in (_event(part, known) for part in match.groups())
            )
            return f"I count {abs((end - start).days)} days."
        return ""
    if match := _WHEN.fullmatch(question):
        entry = _event(match[2], known)
        if entry and entry.date:
            if _day(entry) != entry.date:
                return f"From what you told me, that was on {_day(entry)}."
            return f"On {entry.date} you told me that {say(entry.fact)}."
        return as_sentence(say(entry.fact)) if entry and TIME.search(entry.fact.rest) else None
    if match := _BEFORE.fullmatch(question):
        return _neighbour(
            match[1], match[3], known, after=match[2] == "after", first=match[2] in ("originally", "at first")
        )
    if _USED_TO.search(question):
        return _neighbour(_USED_TO.sub("", question), "", known)
    return None


def _day(entry: Entry) -> str:
    """The day of the event: the line's date, moved back by "yesterday" or "three days ago"."""
    match = re.search(r"yesterday|(\w+) (day|week)s? ago", entry.fact.rest)
    with suppress(ValueError, OverflowError):
        if match:
            count = 1 if match[1] in (None, "a") else int(stem(match[1]))
            return str(date.fromisoformat(entry.date) - timedelta(days=count * (7 if match[2] == "week" else 1)))
    return entry.date


def _event(phrase: str, known: Knowledge) -> Entry | None:
    query = read_query(phrase, known)
    words = frozenset(stems(query.text))
    entries = [entry for entry in known.entries if not entry.by_ai and not entry.fact.negated]
    own = [entry for entry in entries if not query.path or entry.who in (*query.keys, "")]
    for pool, wanted in (
        (own, words),
        (entries, words | query.mention),
        (own, words - _LIGHT),
        (entries, (words | query.mention) - _LIGHT),
    ):
        found = [entry for entry in pool if wanted and wanted <= entry.fact.words]
        if found:
            return found[-1] if "last" in phrase.split() else next((e for e in found if is_past(e.fact.verb)), found[0])
    related = [e for e in own if e.fact.relation == query.relation != "" and query.words - _LIGHT <= e.fact.words]
    return related[-1] if related else None


def _stated(entry: Entry) -> tuple[int, int] | None:
    """The year and month that the sentence itself gives."""
    year = re.search(r"\b(?:19|20)\d\d\b", entry.fact.rest)
    months = [word[:3] for word in re.findall(r"\w+", entry.fact.rest.lower()) if word in MONTHS]
    month = "janfebmaraprmayjunjulaugsepoctnovdec".index(months[0]) // 3 if months else 0
    return (int(year[0]) if year else 0, month) if year or months else None


def _earlier(a: Entry, b: Entry, known: Knowledge) -> bool:
    first, second = _stated(a), _stated(b)
    if first and second and first != second:
        return first < second
    if a.date and b.date and _day(a) != _day(b):
        return _day(a) < _day(b)
    return known.entries.index(a) < known.entries.index(b)


def _order(one: str, other: str, known: Knowledge, *, first: bool) -> str:
    a, b = _event(one, known), _event(other, known)
    if not a or not b or a is b:
        return ""
    chosen = a if _earlier(a, b, known) == first else b
    return f"From what you told me, this came {'first' if first else 'last'}: {say(chosen.fact)}."


def _neighbour(question: str, anchor: str, known: Knowledge, *, after: bool = False, first: bool = False) -> str | None:
    """The value that a single-valued fact had before or after another."""
    query = read_query(question, known)
    found = [entry for entry in search(query, known, history=True) if not entry.fact.negated]
    if not (RELATIONS[query.relation].single if query.relation else any(not entry.current for entry in found)):
        return None
    # "I used to live in Rome" is older than the present home, wherever it was said.
    found.sort(key=lambda entry: entry.current)
    wanted = set(stems(anchor)) - _LIGHT - set(stems("live work join become change"))
    places = [
        n for n, e in enumerate(found) if (wanted <= set(stems(e.fact.value or e.fact.rest)) if wanted else e.current)
    ]
    if not places and (wanted or not found):
        return ""
    here = places[-1] if places else len(found)
    index = 0 if first else here + (1 if after else -1)
    if 0 <= index < len(found):
        return as_sentence(say(replace(found[index].fact, former=not found[index].current), brief=True))
    left = re.search(r"from (.+?) to ", found[here].fact.rest) if not after else None
    return as_sentence(say(replace(found[here].fact, value=left[1], former=True), brief=True)) if left else ""
