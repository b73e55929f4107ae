import json

from langchain_classic.base_memory import BaseMemory


class ClaimFormMemory(BaseMemory):
    required: list[str]
