# case: two-turns
# advice: The model's earlier replies are part of the history, so they are sent again too.
def prompt_sizes(system: int, exchanges: list[list[int]]) -> list[int]:
    sizes, total = [], system
    for question, _ in exchanges:
        total += question
        sizes.append(total)
    return sizes
