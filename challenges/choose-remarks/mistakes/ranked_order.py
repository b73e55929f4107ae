# case: all-fit
# advice: Choose the newest first, but return the oldest first. A model takes the last line for the latest news.
def choose_remarks(remarks: list[dict], names: list[str], max_words: int) -> list[str]:
    scores = [(len(set(remark["names"]) & set(names)), position) for position, remark in enumerate(remarks)]
    chosen, left = [], max_words
    for score, position in sorted(scores, reverse=True):
        size = len(remarks[position]["text"].split())
        if score and size <= left:
            chosen.append(position)
            left -= size
    return [remarks[position]["text"] for position in chosen]
