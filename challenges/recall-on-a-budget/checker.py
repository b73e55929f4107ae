from memcourse.arena.challenge import check_contexts


def check(args, expected, actual):
    # One miss in 25 questions scores 0.95 or 0.96, and two score 0.92 at most.
    return check_contexts(args, expected, actual, full_marks_at=0.94)
