TITLES = {"mr", "mrs", "ms", "dr"}


def words(name: str) -> set[str]:
    return {word.removesuffix(".") for word in name.lower().split()} - TITLES


def resolve_name(mention: str, cards: list[str]) -> str | None:
    said = words(mention)
    if not said:
        return None
    exact = [card for card in cards if words(card) == said]
    fitting = exact or [card for card in cards if said.issubset(words(card)) or said.issuperset(words(card))]
    return fitting[0] if len(fitting) == 1 else None
