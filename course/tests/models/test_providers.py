"""The real providers' clients against a loopback server that speaks their protocols."""

import json
import os
import socket
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from langchain_core.messages import HumanMessage, trim_messages
from pydantic import BaseModel

from memcourse.models import MemoryModel, ModelError, chat_model, count_tokens, model_label

PROVIDERS = ["ollama", "openai", "anthropic"]
MESSAGE = {"role": "assistant", "content": "Hello there"}
REPLIES = {
    "/api/chat": {"model": "m", "message": MESSAGE, "done": True, "done_reason": "stop"},
    "/chat/completions": {
        "id": "1",
        "model": "m",
        "choices": [{"index": 0, "message": MESSAGE, "finish_reason": "stop"}],
    },
    "/v1/messages": {
        "id": "1",
        "type": "message",
        "role": "assistant",
        "model": "m",
        "content": [{"type": "text", "text": "Hello there"}],
        "usage": {"input_tokens": 1, "output_tokens": 2},
    },
}


class City(BaseModel):
    """A city."""

    name: str


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        body = json.dumps(REPLIES[self.path] if self.server.status == 200 else {"error": "refused"}).encode()
        self.send_response(self.server.status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


@pytest.fixture
def use(monkeypatch):
    def point(provider, port):
        if os.environ.get("CI") != "true":
            pytest.importorskip(f"langchain_{provider}")
        for name in ("OLLAMA_HOST", "OPENAI_BASE_URL", "OPENAI_API_BASE", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_URL"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{port}")
        for name in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY"):
            monkeypatch.setenv(name, "test")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("MEMCOURSE_MODEL", f"{provider}:m:1b")

    return point


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        running.requests, running.status = [], 200
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


def shown(call):
    with pytest.raises(ModelError) as caught:
        call()
    (line,) = caught.value._render_traceback_()
    assert "\n" not in line
    return line


def test_the_default_is_offline(monkeypatch):
    monkeypatch.delenv("MEMCOURSE_MODEL", raising=False)
    assert isinstance(chat_model(context_window=120), MemoryModel)


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_provider_gets_the_cut_prompt_and_it_is_recorded(provider, use, server):
    use(provider, server.server_port)
    model = chat_model(context_window=10)
    history = [HumanMessage("My name is Asha."), HumanMessage("Who am I?")]
    assert model.bind_tools([City]).invoke(history).text == model.last_prompt.reply == "Hello there"
    (request,) = server.requests
    assert (request["model"], request["messages"][0]["content"]) == ("m:1b", "Who am I?")
    assert "City" in json.dumps(request["tools"])
    assert request.get("options", {}).get("num_ctx") == (10 if provider == "ollama" else None)
    assert model.last_prompt.dropped == (history[0],)
    assert trim_messages(history, token_counter=model, max_tokens=count_tokens(history) - 1) == history[1:]
    assert model_label(model) == f"{provider}:m:1b"


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_missing_server_is_one_line(provider, use):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        use(provider, deaf.getsockname()[1])
        assert "Cannot reach" in shown(lambda: chat_model(max_retries=0).invoke("Hi"))
        assert "Cannot reach" in shown(lambda: list(chat_model(max_retries=0).stream("Hi")))


@pytest.mark.parametrize(
    ("provider", "status", "remedy"),
    [("ollama", 404, "ollama pull m:1b"), ("openai", 401, "OPENAI_API_KEY"), ("anthropic", 401, "ANTHROPIC_API_KEY")],
)
def test_a_refusal_is_one_line(provider, status, remedy, use, server):
    use(provider, server.server_port)
    server.status = status
    assert remedy in shown(lambda: chat_model().invoke("Hi"))


def test_a_missing_key_package_or_name_is_one_line(use, server, monkeypatch):
    use("openai", server.server_port)
    monkeypatch.delenv("OPENAI_API_KEY")
    assert "set OPENAI_API_KEY" in shown(chat_model)
    monkeypatch.setitem(sys.modules, "langchain_openai", None)
    assert "pip install langchain-openai" in shown(chat_model)
    monkeypatch.setenv("MEMCOURSE_MODEL", "llama3")
    assert "ollama:NAME" in shown(chat_model)


@pytest.mark.skipif(not os.environ.get("MEMCOURSE_TEST_OLLAMA"), reason="set MEMCOURSE_TEST_OLLAMA to a pulled model")
def test_real_ollama_reads_the_history_unless_it_overflows(monkeypatch):
    # A small model's wording is unreliable, so the proof is the server's own count of what it read.
    monkeypatch.setenv("MEMCOURSE_MODEL", f"ollama:{os.environ['MEMCOURSE_TEST_OLLAMA']}")
    model = chat_model(temperature=0, num_predict=40, context_window=256)
    question = ("user", "What is my name?")
    greeting = [("user", "Hi, my name is Asha."), ("assistant", "Hello Asha! How can I help?")]
    prompts = [[question], [*greeting, question], [("user", "word " * 300), question]]
    alone, with_history, overflowed = (model.invoke(prompt).usage_metadata["input_tokens"] for prompt in prompts)
    assert with_history > alone == overflowed
    assert "".join(chunk.text for chunk in model.stream([question])) == model.last_prompt.reply != ""
    print(alone, with_history, overflowed, [prompt.reply for prompt in model.prompts])
