def prompt_for(instructions: str, history: list[dict], question: str) -> list[dict]:
    first = {"role": "system", "content": instructions}
    last = {"role": "user", "content": question}
    return [first, *history, last]
