# case: topic
# advice: Notes on other topics used up the `k` places before you dropped them. Pass `filter=` to `search`, so that it narrows first.
from langgraph.store.memory import InMemoryStore


class SearchableNotes:
    def __init__(self, embeddings, dims: int, floor: float):
        self.store = InMemoryStore(index={"embed": embeddings, "dims": dims, "fields": ["text"]})
        self.floor = floor

    def add(self, user_id: str, key: str, text: str, topic: str) -> None:
        self.store.put((user_id,), key, {"text": text, "topic": topic})

    def recall(self, user_id: str, query: str, k: int, topic: str | None = None) -> list[str]:
        hits = self.store.search((user_id,), query=query, limit=k)
        return [hit.value["text"] for hit in hits if hit.score >= self.floor and topic in (None, hit.value["topic"])]
