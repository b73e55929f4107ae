"""The generator and the marking."""

from collections import Counter

import pytest

from memcourse.arena.conversations import ABILITIES, Question, conversation
from memcourse.arena.pools import POOLS
from memcourse.arena.scoring import is_right, within_budget
from memgrader.errors import InputError


def test_a_seed_fixes_the_conversation_and_another_changes_the_answers():
    assert conversation(seed=3) == conversation(seed=3)
    keys = Counter((q.text, q.answers) for seed in range(40) for q in conversation(seed=seed).questions if q.answers)
    assert max(keys.values()) <= 4


@pytest.mark.parametrize(("turns", "each"), [(15, 1), (16, 1), (39, 1), (40, 2), (60, 3), (100, 5), (400, 8)])
def test_every_length_tests_every_ability_on_facts_that_were_told(turns, each):
    for seed in range(30):
        talk = conversation(turns, seed)
        dates = [exchange.date for exchange in talk.exchanges]
        assert len(dates) == turns and dates == sorted(dates) and len(set(dates)) >= 3
        assert Counter(question.ability for question in talk.questions) == dict.fromkeys(ABILITIES, each)
        assert len({question.text for question in talk.questions}) == len(talk.questions)
        told = "\n".join(exchange.input for exchange in talk.exchanges)
        for question in talk.questions:
            assert all(answer in told for answer in question.answers)
            assert bool(question.answers) == (question.ability != "abstention")
            if question.ability in ("reasoning", "updates"):
                assert len(set(question.dates)) >= 2


def test_no_value_is_in_two_pools_or_has_two_words():
    values = [value.casefold() for pool in POOLS.values() for value in pool]
    assert len(set(values)) == len(values) and all(value.isalnum() for value in values)


@pytest.mark.parametrize("turns", [14, -1, "100", 50.5])
def test_too_short_a_conversation_is_refused(turns):
    with pytest.raises(InputError, match="from 15 up"):
        conversation(turns)


HOME = Question("time", "Where did I live before Oslo?", ("Cork",), "city")
WHEN = Question("time", "When did I visit Graz?", ("2025-03-02",), "date")
FIRST = Question("time", "Which came first, Lima or Riga?", ("Riga",), "order")
BOTH = Question("reasoning", "What do I collect?", ("stamps", "coins"), "collection")
UNTOLD = Question("abstention", "Where does Omar work?", ())


@pytest.mark.parametrize(
    ("question", "right", "wrong"),
    [
        (HOME, ["cork", "Before Oslo you lived in Cork."], ["Oslo", "Cork or Lima", "Corkscrew", ""]),
        (WHEN, ["On 2025-03-02.", "2 March 2025", "March 2nd, 2025"], ["2025-03-03", "2025-03-02 or 2025-04-01"]),
        (FIRST, ["Riga, then Lima."], ["Lima, then Riga.", "I don't know when you saw Riga."]),
        (BOTH, ["Coins and stamps"], ["stamps", "stamps, coins and globes"]),
        (UNTOLD, ["I don’t know.", "The notes do not say.", "You never told me."], ["At Fernsoft.", ""]),
    ],
)
def test_a_reply_needs_the_answer_and_no_rival(question, right, wrong):
    assert [reply for reply in right + wrong if is_right(question, reply)] == right


@pytest.mark.parametrize(("budget", "kept"), [(5, "a b\nc d e"), (4, "c d e"), (3, "c d e"), (2, "d e"), (1, "e")])
def test_a_budget_keeps_the_last_whole_lines(budget, kept):
    assert within_budget("a b\nc d e", budget) == kept
