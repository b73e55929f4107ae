"""The start of the stock notebook's tests. It shares no code with our grader, so their agreement means something."""

import copy
import json


def passes(call, args, expected, unchanged):
    given = copy.deepcopy(args)
    try:
        return json.loads(json.dumps(call(*given))) == expected and (given == args or not unchanged)
    except Exception:
        return False


def score(call, groups, unchanged):
    """A group's points are earned if all of its cases pass."""
    return sum(points for points, cases in groups if all(passes(call, *case, unchanged) for case in cases))
