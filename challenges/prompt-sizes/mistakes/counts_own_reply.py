# case: one-turn
# advice: A reply is not in its own prompt. Record the size first, and add the reply afterwards.
def prompt_sizes(system: int, exchanges: list[list[int]]) -> list[int]:
    sizes, total = [], system
    for question, reply in exchanges:
        total += question
        total += reply
        sizes.append(total)
    return sizes
