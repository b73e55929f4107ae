"""The cheat sheet's own tables and imports, against the installed libraries."""

import inspect
import re
import sqlite3
from collections import defaultdict
from contextlib import closing
from fnmatch import fnmatchcase
from importlib import import_module

import pytest
from langchain_core.messages import SystemMessage
from langchain_core.output_parsers import StrOutputParser
from langchain_core.prompts import BasePromptTemplate
from langgraph.store.base import NOT_PROVIDED
from langmem.knowledge.extraction import Memory
from pydantic import BaseModel

from memcourse.content.course import Course
from memcourse.models import MemoryModel

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")

LESSONS = Course().root / "lessons"
SHEET = (LESSONS / "cheat-sheet.md").read_text(encoding="utf-8")
# Long names are written in HTML, so that they can wrap on a phone.
SHEET = re.sub("</?code>", "`", SHEET).replace("<wbr>", "")
EXAMPLE, IMPORTS = re.findall(r"```python\n(.*?)```", SHEET, re.DOTALL)
IMPORTED = re.findall(r"\w+", " ".join(re.findall(r"import (\([^)]*\)|\w+)", IMPORTS)))
REQUIRED = inspect.Parameter.empty
NAMED_DEFAULTS = {
    "Memory": Memory,
    "NOT_PROVIDED": NOT_PROVIDED,
    "StrOutputParser": StrOutputParser,
    "SystemMessage": SystemMessage,
    "defaultdict": defaultdict,
}


def read_tables():
    """{class or function: {parameter: its row's second cell}}. A table holds for every name in its heading."""
    tables = defaultdict(dict)
    for heading, body in re.findall(r"^### (.*?)\n(.*?)(?=^##)", SHEET, re.DOTALL | re.MULTILINE):
        for pattern in re.findall(r"`(.+?)`", heading):
            for name in [name for name in IMPORTED if fnmatchcase(name, pattern)] or [pattern]:
                for parameters, cell in re.findall(r"^\| (`.*?) \| (.*) \|$", body, re.MULTILINE):
                    tables[name] |= dict.fromkeys(re.findall(r"\w+", parameters), cell)
    return dict(tables)


TABLES = read_tables()


@pytest.fixture(scope="module")
def names():
    found = {}
    exec(IMPORTS, found)
    return found


def real_defaults(subject):
    is_model = isinstance(subject, type) and issubclass(subject, BaseModel)
    named = {
        name: one.default
        for name, one in inspect.signature(subject.__init__ if is_model else subject).parameters.items()
        if name != "self" and one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD)
    }
    # A Pydantic class takes its fields, unless it has a constructor of its own, as SQLiteEntityStore does.
    return named or {
        name: REQUIRED if field.is_required() else field.get_default(call_default_factory=True)
        for name, field in subject.model_fields.items()
    }


def is_empty(holder):
    if hasattr(holder, "get_triples"):
        return holder.get_triples() == []
    if hasattr(holder, "store"):
        return holder.store == {}
    return getattr(holder, "chat_memory", holder).messages == []


def describes(cell, default):
    if cell.startswith("*Required.*"):
        return default is REQUIRED
    if cell.startswith("*Empty.*"):
        return is_empty(default)
    if cell.startswith("*Built in.*"):
        long_text = isinstance(default, str) and len(default) > 100
        return long_text or isinstance(default, BasePromptTemplate) or inspect.isfunction(default)
    stated = eval(re.match(r"`(.+?)`\. ", cell)[1], dict(NAMED_DEFAULTS))
    return type(stated) is type(default) and stated == default


@pytest.mark.parametrize("name", TABLES)
def test_a_table_has_every_parameter_with_its_real_default(names, name):
    real = real_defaults(eval(name, names))
    assert TABLES[name].keys() == real.keys()
    assert {key: real[key] for key, cell in TABLES[name].items() if not describes(cell, real[key])} == {}


def test_every_memory_that_a_lesson_imports_has_a_table():
    text = "\n".join(path.read_text(encoding="utf-8") for path in LESSONS.glob("*/lesson.md"))
    imports = " ".join(re.findall(r"^from lang\S+ import (.*)", text, re.MULTILINE))
    taught = set(re.findall(r"\b(?:\w+(?:Memory|Chain|Saver|Store|Middleware)|create_\w+)\b", imports))
    assert "ConversationKGMemory" in taught
    assert taught - {"BaseMemory", "BaseStore", "AgentMiddleware", "InMemoryVectorStore"} <= TABLES.keys()


def test_the_imports_work(names):
    assert set(IMPORTED) == {name for name in names if not name.startswith("__")}


def test_the_old_imports_fail_as_it_says():
    old = re.findall(r"`(langchain\.\w+)`", SHEET)
    assert len(old) == 3
    for module in old:
        with pytest.raises(ImportError):
            import_module(module)


def test_the_example_remembers():
    found = {}
    exec(EXAMPLE, found)
    assert "Ada" in found["reply"]


def test_llm_chain_fills_only_a_required_placeholder(names):
    def remembers(slot):
        prompt = names["ChatPromptTemplate"]([slot, ("human", "{input}")])
        memory = names["ConversationBufferMemory"](return_messages=True)
        chain = names["LLMChain"](llm=MemoryModel(), prompt=prompt, memory=memory)
        chain.invoke({"input": "My name is Ada."})
        return "Ada" in chain.invoke({"input": "What is my name?"})["text"]

    assert remembers(names["MessagesPlaceholder"]("history"))
    assert not remembers(names["MessagesPlaceholder"]("history", optional=True))
    assert not remembers(("placeholder", "{history}"))


def test_a_store_on_your_own_connection_needs_isolation_level_none(names):
    def round_trip(**options):
        with closing(sqlite3.connect(":memory:", check_same_thread=False, **options)) as connection:
            store = names["SqliteStore"](connection)
            store.setup()
            store.put(("ada",), "home", {"city": "Oslo"})
            return store.get(("ada",), "home").value

    assert round_trip(isolation_level=None) == {"city": "Oslo"}
    with pytest.raises(sqlite3.OperationalError, match="within a transaction"):
        round_trip()


def test_the_in_memory_store_refuses_a_ttl(names):
    with pytest.raises(NotImplementedError, match="TTL"):
        names["InMemoryStore"]().put(("ada",), "trip", {"city": "Oslo"}, ttl=5)


def test_no_table_is_too_wide_for_a_phone():
    assert {line.count("|") for line in SHEET.splitlines() if line.startswith("|")} == {3}
