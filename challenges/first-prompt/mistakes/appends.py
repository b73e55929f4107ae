# case: no-history
# advice: `append` changes the caller's list. Build a new one: `[first] + history + [last]`.
def prompt_for(instructions: str, history: list[dict], question: str) -> list[dict]:
    first = {"role": "system", "content": instructions}
    last = {"role": "user", "content": question}
    history.append(last)
    return [first, *history]
