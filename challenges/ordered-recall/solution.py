from langchain_core.documents import Document
from langchain_core.vectorstores import VectorStore


class OrderedRecall:
    def __init__(self, store: VectorStore, k: int):
        self.store, self.k = store, k
        self.saved: list[str] = []

    def save_context(self, inputs: dict, outputs: dict) -> None:
        said = inputs["input"]
        if not said.endswith("?"):
            self.saved += self.store.add_documents([Document(said)])

    def load_memory_variables(self, inputs: dict) -> dict:
        nearest = self.store.similarity_search(inputs["input"], k=self.k)
        nearest.sort(key=lambda document: self.saved.index(document.id))
        return {"history": "\n".join(document.page_content for document in nearest)}
