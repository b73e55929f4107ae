def prompt_sizes(system: int, exchanges: list[list[int]]) -> list[int]:
    sizes, total = [], system
    for question, reply in exchanges:
        total += question
        sizes.append(total)
        total += reply
    return sizes
