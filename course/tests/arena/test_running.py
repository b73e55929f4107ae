"""Whole runs, on the real LangChain classes."""

import itertools
import warnings

import nbformat
import pytest
from langchain_classic import memory as classic
from langchain_core.language_models import FakeListChatModel
from nbclient import NotebookClient

from memcourse import MemoryModel, run_arena
from memcourse.arena import ArenaResult, Standing, standard_strategies
from memcourse.arena.conversations import conversation
from memgrader.errors import InputError


class Nothing:
    def load_memory_variables(self, inputs):
        return {}

    def save_context(self, inputs, outputs):
        pass


@pytest.fixture(scope="module")
def result():
    with warnings.catch_warnings(record=True) as noise:
        warnings.simplefilter("always")
        found = run_arena({**standard_strategies(), "nothing": Nothing})
    assert not noise
    return found


def test_a_buffer_recalls_everything_at_the_highest_price(result):
    assert result["buffer"].score == 1 and not result["buffer"].missed
    assert all(one.tokens * 3 < result["buffer"].tokens for one in result if one.name != "buffer")
    assert all(0 < result[name].recall < 1 for name in ("window", "summary", "summary buffer", "retrieval"))


def test_no_memory_earns_only_abstentions(result):
    nothing = result["nothing"]
    assert [ability for ability, share in nothing.by_ability.items() if share] == ["abstention"]
    assert (nothing.recall, nothing.score, len(nothing.missed)) == (0, 0, 20)


def test_a_memorys_own_model_calls_are_counted(result):
    assert (result["buffer"].calls, result["summary"].calls) == (0, 100)
    assert result["entity"].calls > 125 and result["summary"].upkeep_tokens > 10_000


@pytest.mark.parametrize(("turns", "seed"), [(15, 1), (60, 2), (100, 3), (100, 4), (160, 5), (160, 6)])
def test_the_offline_model_can_answer_every_question_from_the_whole_conversation(turns, seed):
    assert run_arena({"buffer": classic.ConversationBufferMemory}, turns, seed)["buffer"].missed == ()


def test_messages_other_keys_and_classes_that_need_a_model_are_accepted():
    model = MemoryModel()
    strategies = {
        "messages": lambda: classic.ConversationBufferMemory(return_messages=True, input_key="q", output_key="a"),
        "class": classic.ConversationSummaryMemory,
    }
    result = run_arena(strategies, turns=20, model=model)
    assert result["messages"].recall == 1 and len(model.prompts) == 20 + 2 * 5


def test_a_budget_cuts_the_context():
    cut = run_arena({"buffer": classic.ConversationBufferMemory}, turns=40, budget=100)["buffer"]
    assert cut.tokens < 150 and 0 < cut.recall < 1


def test_another_model_answers_and_is_named():
    replies = [" ".join(question.answers) or "That is not mentioned." for question in conversation(20).questions]
    result = run_arena({"nothing": Nothing}, turns=20, model=FakeListChatModel(responses=replies))
    assert result["nothing"].score == 1
    assert "FakeListChatModel" in result.to_html() and "FakeListChatModel" in str(result)


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        ({"strategies": [Nothing]}, "a dict"),
        ({"strategies": {"a": Nothing()}}, "Pass the class"),
        ({"strategies": {"a": lambda: None}}, "must return a memory"),
        ({"strategies": {"a": lambda k, size: None}}, "needs k, size"),
        ({"strategies": {"a": type("Text", (Nothing,), {"load_memory_variables": lambda *_: ""})}}, "Return a dict"),
        ({"budget": 0}, "from 1 up"),
    ],
)
def test_misuse_names_the_remedy(arguments, remedy):
    with pytest.raises(InputError, match=remedy):
        run_arena(**arguments)


def test_a_memorys_error_names_its_strategy():
    with pytest.raises(ZeroDivisionError, match='strategy "mine"'):
        run_arena({"mine": type("Broken", (Nothing,), {"save_context": lambda *_: 1 / 0})})


def test_the_bar_shows_only_on_a_terminal(capsys, monkeypatch):
    for name in ("FORCE_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)
    run_arena({"[/mine]": Nothing}, turns=15)
    assert capsys.readouterr() == ("", "")
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    run_arena({"[/mine]": Nothing}, turns=15)
    drawn = capsys.readouterr().err
    assert "Arena: [/mine]" in drawn and drawn.endswith("\x1b[2K")


def test_a_notebook_keeps_the_result_and_no_trace_of_the_bar():
    cell = nbformat.v4.new_code_cell("from memcourse import run_arena\nrun_arena(turns=15)")
    NotebookClient(nbformat.v4.new_notebook(cells=[cell]), kernel_name="python3").execute()
    bar, shown = cell.outputs
    assert bar.data == {"text/html": ""} and "<svg" in shown.data["text/html"]


def test_the_plot_is_described_and_its_labels_stay_apart_on_a_phone(page, result):
    twins = [Standing(result["window"].attempts, f"<i>twin {n}</i>", result["window"].tokens, 0, 0) for n in range(3)]
    page.set_viewport_size({"width": 340, "height": 700})
    page.set_content(ArenaResult((*result, *twins), result.model, 100, 0, None).to_html())
    assert f"buffer: 100% at {result['buffer'].tokens:,} tokens" in page.get_by_role("img").get_attribute("aria-label")
    assert page.locator("i").count() == 0 and page.evaluate("document.documentElement.scrollWidth") <= 340
    boxes = page.locator(".mca-name").evaluate_all("all => all.map(one => one.getBBox()).map(b => [b.x, b.y, b.width])")
    assert len(boxes) == 10
    for (x, y, width), (other_x, other_y, other_width) in itertools.combinations(boxes, 2):
        assert abs(y - other_y) >= 12 or x + width <= other_x or other_x + other_width <= x
