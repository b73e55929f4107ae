# case: one-exchange
# advice: The model sees only this list, so the earlier messages must be in it, between the instructions and the question.
def prompt_for(instructions: str, history: list[dict], question: str) -> list[dict]:
    first = {"role": "system", "content": instructions}
    last = {"role": "user", "content": question}
    return [first, last]
