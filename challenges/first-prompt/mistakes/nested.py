# case: one-exchange
# advice: The history went in as one item, a list inside a list. Unpack it with `*history`, or join the lists with `+`.
def prompt_for(instructions: str, history: list[dict], question: str) -> list[dict]:
    first = {"role": "system", "content": instructions}
    last = {"role": "user", "content": question}
    return [first, history, last]
