"""Turns of phrase, put into the plain subject, verb and rest that the parser reads."""

import re

_REWRITES = [
    (re.compile(pattern, re.I), replacement)
    for pattern, replacement in (
        (
            r"^(?:(?:you can|just|people|everyone|friends|my friends|they) )?calls? me (?!at|on|back|"
            r"when|if|later|tom+or)",
            "my name is ",
        ),
        (r"^(?:the )?name is ", "my name is "),
        (r"^(?:change|update|set|correct) (my [\w ']+?) to ", r"\1 is "),
        (r"^(?=not (?:really )?an? (?:\w+ )?fan of )", "I am "),
        (r"^remind me to ", "I need to "),
        (r"^(?=(?:originally )?from (?-i:[A-Z])[\w ]+$)(?!.* (?:I|is|to) )", "I am "),
        (r"^I (?:am majoring|major) in ", "I study "),
        (r"^my major is ", "I study "),
        (r"^(\w+) is the best (\w+)$", r"my favourite \2 is \1"),
        (r"^(?:this|it) is ((?-i:[A-Z])\w+)(?: here| speaking| again)$|^this is ((?-i:[A-Z])\w+)$", r"my name is \1\2"),
        (r"^((?-i:[A-Z])\w+) here\b", r"I am \1"),
        (r"^(email|text|phone|call|message) me(?: instead| please| from now on)*$", r"my preferred contact is \1"),
        (r"^(?:you can )?(?:contact|reach) me (?:by|via|through|on|at) ", "my preferred contact is "),
        (r"^I prefers? (?:to be contacted (?:by|via) |(?=(?:e-?mail|phone|text|sms)\b))", "my preferred contact is "),
        (r"^(?:you can )?email me at ", "my email is "),
        (r"^I (?:have )?(?:changed|updated|switched|moved|rescheduled) ((?:my|the) (?!jobs?\b)[\w ]+?) to ", r"\1 is "),
        (
            r"^((?:my|the) [\w ]+?) (?:has |was |got |is )?(?:been )?(?:changed|rescheduled|postponed|updated) to ",
            r"\1 is ",
        ),
        (r"^((?:my|the) [\w ]+?) (?:got moved|(?:has been|was|got) pushed)(?: back)? to ", r"\1 was moved to "),
        (r"^(?=(?:just|recently|currently|originally) (?:got|moved|started|turned|bought|adopted) )", "I "),
        (r"^(?=(?:just |currently |now )?(?:living in|working (?:at|as|for)|studying) (?!.* (?:is|was) ))", "I am "),
        (
            r"^(?!my |the |I |he |she |it |that |this )([\w ]+) (is|are) (my (?:fav\w+ [\w ]+|home ?town|home|name))$",
            r"\3 \2 \1",
        ),
        (r"^I introduces? (?:themselves|themself|himself|herself|myself) as ", "my name is "),
    )
]
# These need the whole sentence, for one clause says what the next one means.
_ACROSS_CLAUSES = [
    (re.compile(pattern, re.I), replacement)
    for pattern, replacement in (
        (r"(\bnot work (?:there|at|for)\b.*\bI) am (?:now )?(?:at|with) ", r"\1 work at "),
        (r"(\bnot live (?:there|in)\b.*\bI) am (?:now )?in ", r"\1 live in "),
        (r"(\bfrom [\w ]+),? (?:but )?(?:now|currently) (?:living )?in ", r"\1, I live in "),
    )
]


def joined_up(statement: str) -> str:
    for pattern, replacement in _ACROSS_CLAUSES:
        statement = pattern.sub(replacement, statement)
    return statement


def plainly(clause: str) -> str:
    for pattern, replacement in _REWRITES:
        clause = pattern.sub(replacement, clause)
    return clause
