# case: too-long
# advice: When a remark does not fit, go on to the next. A shorter one may still fit.
def choose_remarks(remarks: list[dict], names: list[str], max_words: int) -> list[str]:
    scores = [(len(set(remark["names"]) & set(names)), position) for position, remark in enumerate(remarks)]
    chosen, left = [], max_words
    for score, position in sorted(scores, reverse=True):
        size = len(remarks[position]["text"].split())
        if size > left:
            break
        if score:
            chosen.append(position)
            left -= size
    return [remarks[position]["text"] for position in sorted(chosen)]
