import math
import os

import pytest

from memcourse.models import ModelError, embedder


def closeness(embeddings, query, texts):
    wanted = embeddings.embed_query(query)
    return [sum(a * b for a, b in zip(wanted, vector, strict=True)) for vector in embeddings.embed_documents(texts)]


def test_the_default_matches_words_and_not_meaning(monkeypatch):
    monkeypatch.delenv("MEMCOURSE_EMBEDDINGS", raising=False)
    words, meaning = closeness(embedder(), "hiking trips", ["I hike on Sundays", "I walk up mountains"])
    assert words > 0.4 > 0.15 > meaning
    assert math.hypot(*embedder().embed_query("")) == pytest.approx(1)


def test_an_unknown_embedder_is_refused(monkeypatch):
    monkeypatch.setenv("MEMCOURSE_EMBEDDINGS", "bert")
    with pytest.raises(ModelError, match="write minilm"):
        embedder()


@pytest.mark.skipif(os.environ.get("CI") != "true", reason="downloads MiniLM; set CI=true to run it")
def test_minilm_matches_meaning(monkeypatch):
    monkeypatch.setenv("MEMCOURSE_EMBEDDINGS", "minilm")
    minilm = embedder()
    near, far = closeness(minilm, "hiking trips", ["I walk up mountains", "My invoice is overdue"])
    assert near > far + 0.2
    assert len(minilm.embed_query("word " * 900)) == minilm.dims
