"""The typed record, on the real LangChain classes."""

from collections import deque

import networkx
import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import SummarizationMiddleware, dynamic_prompt
from langchain_classic import memory as classic
from langchain_classic.base_memory import BaseMemory
from langchain_classic.chains import ConversationChain, LLMChain
from langchain_community.memory.kg import ConversationKGMemory
from langchain_core.language_models import FakeListChatModel, FakeListLLM
from langchain_core.prompts import PromptTemplate
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.store.memory import InMemoryStore
from langgraph.store.sqlite import SqliteStore

from memcourse import MemoryModel, inspect_memory
from memgrader.errors import InputError

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")
SAY = ["My name is Ada.", "I live in Oslo.", "What is my name?"]


def said(messages):
    return [text for role, text in messages if role == "human"]


def test_a_buffer_records_the_prompt_that_the_model_got():
    model = MemoryModel()
    turns = inspect_memory(classic.ConversationBufferMemory(), SAY, model).turns
    assert [(turn.prompt, turn.tokens, turn.reply) for turn in turns] == [
        (p.text, p.tokens, p.reply) for p in model.prompts
    ]
    assert "Ada" in turns[-1].reply
    assert [(len(turn.stored.messages), turn.dropped, turn.calls) for turn in turns] == [(n, (), 1) for n in (2, 4, 6)]


@pytest.mark.parametrize("as_messages", [False, True])
def test_a_window_stores_what_it_leaves_out(as_messages):
    last = inspect_memory(classic.ConversationBufferWindowMemory(k=1, return_messages=as_messages), SAY).turns[-1]
    assert "Ada" in last.stored and "Ada" not in last.prompt
    assert said(last.dropped) == SAY[:1] and len(last.dropped) == 2
    assert len(last.messages) == (4 if as_messages else 1)


def test_a_token_buffer_forgets_what_it_leaves_out():
    memory = classic.ConversationTokenBufferMemory(llm=MemoryModel(), max_token_limit=12)
    last = inspect_memory(memory, [*SAY[:2], "Thanks."]).turns[-1]
    assert SAY[0] in said(last.dropped) and "Ada" not in last.stored


def test_repeated_and_short_messages_are_counted_one_by_one():
    model = FakeListChatModel(responses=["OK"])
    last = inspect_memory(classic.ConversationBufferWindowMemory(k=1), ["hi", "hi", "this", "bye"], model).turns[-1]
    assert [text for _, text in last.dropped] == ["hi", "OK", "hi", "OK"]


def test_messages_from_before_the_inspection_can_be_dropped():
    memory = classic.ConversationBufferWindowMemory(k=1)
    for text in SAY[:2]:
        memory.save_context({"input": text}, {"output": "Noted."})
    assert said(inspect_memory(memory, "Hello").turns[0].dropped) == SAY[:1]


def test_the_context_window_drops_what_the_memory_kept():
    model = MemoryModel(context_window=28)
    last = inspect_memory(classic.ConversationBufferMemory(return_messages=True), SAY, model).turns[-1]
    assert last.prompt == model.prompts[-1].text
    assert SAY[0] in said(last.dropped) and SAY[0] in said(last.reply_call.overflow)


@pytest.mark.parametrize("in_a_chain", [False, True])
def test_the_memorys_own_calls_are_told_from_the_reply_even_when_they_say_the_same(in_a_chain):
    model = FakeListLLM(responses=["Same."])
    memory = classic.ConversationSummaryMemory(llm=model)
    last = inspect_memory(ConversationChain(llm=model, memory=memory) if in_a_chain else memory, SAY).turns[-1]
    assert last.calls == 2 and last.reply_call is last.model_calls[0]
    assert "Progressively summarize" in last.model_calls[1].prompt
    assert last.stored.summary == "Same." and last.total_tokens > last.tokens > 0


def test_entities_are_copied_each_turn_and_looking_costs_no_call():
    model = FakeListChatModel(responses=["Mara", "Hello.", "A sister.", "Mara", "Hello.", "A sister in Oslo."])
    first, second = inspect_memory(classic.ConversationEntityMemory(llm=model), ["One.", "Two."]).turns
    assert (first.stored.entities, second.stored.entities) == ({"Mara": "A sister."}, {"Mara": "A sister in Oslo."})
    assert second.calls == 3 and "Mara: A sister." in second.prompt and not second.stored.fields


def test_triples_read_subject_relation_object():
    model = FakeListChatModel(responses=["Mara", "Hello.", "(Mara, lives in, Oslo)"])
    stored = inspect_memory(ConversationKGMemory(llm=model), "Mara lives in Oslo.").turns[0].stored
    assert stored.triples == (("Mara", "lives in", "Oslo"),)


def test_a_combined_memory_shows_each_part_once():
    parts = [
        classic.ConversationBufferWindowMemory(k=1, memory_key="recent", input_key="question"),
        classic.ConversationSummaryMemory(llm=MemoryModel(), input_key="question"),
    ]
    stored = inspect_memory(classic.CombinedMemory(memories=parts), SAY).turns[-1].stored
    assert said(stored.messages) == SAY and "Ada" in stored.summary


def test_a_base_memory_subclass_shows_its_fields():
    class Notes(BaseMemory):
        notes: dict = {}  # noqa: RUF012
        memory_key: str = "facts"

        @property
        def memory_variables(self):
            return [self.memory_key]

        def load_memory_variables(self, inputs):
            return {self.memory_key: " ".join(self.notes.values())}

        def save_context(self, inputs, outputs):
            self.notes[len(self.notes)] = inputs["input"]

        def clear(self):
            self.notes.clear()

    turns = inspect_memory(Notes(), SAY).turns
    assert turns[0].stored.fields == {"notes": {"0": SAY[0]}} and "Ada" in turns[-1].reply


def test_a_duck_typed_memory_may_use_any_keys_and_containers():
    class Mine:
        __slots__ = ("_lines", "graph", "me")
        input_key, output_key = "question", "answer"

        def __init__(self):
            self._lines, self.graph, self.me = deque(maxlen=1), networkx.MultiDiGraph(), self
            self.graph.add_edge("Ada", "Oslo", relation="lives in")

        def load_memory_variables(self, inputs):
            return {"lines": list(self._lines), "nothing": None}

        def save_context(self, inputs, outputs):
            self._lines.append(f"{inputs['question']} / {outputs['answer']}")

    last = inspect_memory(Mine(), SAY, FakeListChatModel(responses=["OK"])).turns[-1]
    assert last.stored.fields == {"_lines": ["What is my name? / OK"]} and said(last.dropped) == SAY[:1]
    assert last.stored.triples == (("Ada", "lives in", "Oslo"),)


def test_a_chain_takes_its_other_inputs():
    prompt = PromptTemplate.from_template("Be {tone}.\n{history}\nHuman: {question}\nAI:")
    chain = LLMChain(llm=MemoryModel(), prompt=prompt, memory=classic.ConversationBufferMemory(input_key="question"))
    with pytest.raises(InputError, match=r"question.*tone.*inputs="):
        inspect_memory(chain)
    last = inspect_memory(chain, SAY, inputs={"tone": "brief"}).turns[-1]
    assert last.prompt.startswith("Be brief.") and "Ada" in last.reply


def test_an_agent_remembers_within_a_thread_and_each_inspection_has_its_own():
    agent = create_agent(MemoryModel(), checkpointer=InMemorySaver())
    seen = inspect_memory(agent, SAY)
    assert "Ada" in seen.turns[-1].reply and said(seen.turns[-1].stored.messages) == SAY
    elsewhere = seen.say(SAY[-1], thread="other")
    assert "Ada" not in elsewhere.prompt and not elsewhere.dropped
    assert len(seen.say("Hello").stored.messages) == 4
    assert "Ada" not in inspect_memory(agent, SAY[-1]).turns[0].prompt
    assert "Hello" in inspect_memory(agent, "Hi", config={"configurable": {"thread_id": "other"}}).turns[0].prompt


def test_an_agent_without_a_checkpointer_drops_everything():
    last = inspect_memory(create_agent(MemoryModel()), SAY).turns[-1]
    assert said(last.dropped) == SAY[:2] and not last.stored.text


def test_summarising_middleware_counts_as_a_call_and_drops_messages():
    middleware = SummarizationMiddleware(MemoryModel(), trigger=("messages", 4), keep=("messages", 1))
    agent = create_agent(MemoryModel(), middleware=[middleware], checkpointer=InMemorySaver())
    last = inspect_memory(agent, SAY).turns[-1]
    assert last.calls == 2 and last.reply_call is last.model_calls[1] and last.dropped


def test_an_agents_store_and_context_are_seen():
    @dynamic_prompt
    def profile(request):
        user = request.runtime.context["user"]
        request.runtime.store.put(("users", user), "profile", {"said": request.messages[-1].text})
        return f"You talk to {user}."

    agent = create_agent(MemoryModel(), middleware=[profile], store=InMemoryStore())
    first, second = inspect_memory(agent, SAY[:2], context={"user": "u1"}).turns
    assert first.messages[0] == ("system", "You talk to u1.")
    assert [turn.stored.items for turn in (first, second)] == [{"users/u1/profile": {"said": text}} for text in SAY[:2]]


def test_every_item_of_a_large_sqlite_store_is_seen():
    with SqliteStore.from_conn_string(":memory:") as store:
        for number in range(130):
            store.put(("notes",), str(number), {"n": number})
        assert len(inspect_memory(create_agent(MemoryModel(), store=store), "Hi").turns[0].stored.items) == 130


def test_a_graph_of_ones_own_is_inspected():
    graph = StateGraph(MessagesState).add_edge(START, "chat")
    graph.add_node("chat", lambda state: {"messages": [MemoryModel().invoke(state["messages"][-1:])]})
    with pytest.raises(InputError, match="compile"):
        inspect_memory(graph)
    assert said(inspect_memory(graph.compile(InMemorySaver()), SAY).turns[-1].dropped) == SAY[:2]


@pytest.mark.parametrize(
    ("call", "remedy"),
    [
        (lambda: inspect_memory(classic.ConversationBufferMemory), r"ConversationBufferMemory\(\.\.\.\)"),
        (lambda: inspect_memory("memory"), "load_memory_variables"),
        (lambda: inspect_memory(classic.ConversationBufferMemory(), [" "]), "some text"),
        (lambda: inspect_memory(classic.ConversationBufferMemory()).say("Hi", thread="a"), "has threads"),
        (lambda: inspect_memory(classic.ConversationBufferMemory(), context={}), "for LangGraph agents"),
        (lambda: inspect_memory(create_agent(MemoryModel()), model=MemoryModel()), "already has its model"),
    ],
)
def test_misuse_names_the_remedy(call, remedy):
    with pytest.raises(InputError, match=remedy):
        call()
