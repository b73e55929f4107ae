import re
from zlib import crc32

from langchain_core.embeddings import Embeddings
from langchain_core.vectorstores import InMemoryVectorStore


class WordEmbeddings(Embeddings):
    """Near when words are shared. The last place differs from text to text, so that no two tie."""

    def embed_query(self, text):
        vector = [0.0] * 256
        for word in re.findall(r"[a-z]+", text.lower()):
            vector[crc32(word.encode()) % 256] += 1
        return [*vector, 0.1 + crc32(text.encode()) % 997 / 9970]

    def embed_documents(self, texts):
        return [self.embed_query(text) for text in texts]


def drive(entry, k, steps):
    """A dated step is saved with a reply. Any other is a question to load for."""
    store = InMemoryVectorStore(WordEmbeddings())
    memory = entry(store, k)
    histories = []
    for step in steps:
        if step.startswith("["):
            memory.save_context({"input": step}, {"output": "Noted."})
        else:
            histories.append(memory.load_memory_variables({"input": step})["history"])
    return {"histories": histories, "texts in the store": sorted(one["text"] for one in store.store.values())}
