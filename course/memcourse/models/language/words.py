import re

STOP = set("a an the is are am was i my me you your what where who do does did to of in at on s user human".split())


def stems(text: str) -> list[str]:
    return [w.removesuffix("s") for w in re.findall(r"\w+", text.casefold()) if w not in STOP]
