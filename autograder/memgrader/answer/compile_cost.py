"""Keeps the compiling of a student's code cheap where there is no limit on memory, which is outside the sandbox.

A few thousand characters can take gigabytes to compile, in two ways. Python compiles a `finally` once for each way
into it, so nested ones multiply. It also works out arithmetic on constants, and keeps every step's value.
"""

import ast

_OPERATORS = "+-*/%&|^~<>"
_LONGEST_PRODUCT = 4096
"""Python leaves a product alone that would have more characters than this."""
_MOST_KEPT = 10_000_000


def is_cheap_to_compile(text: str) -> bool:
    """Whether the code is sure to take little memory to compile. This is true of most answers."""
    longest_value = len(text) + _LONGEST_PRODUCT * text.count("*")
    return "finally" not in text and sum(map(text.count, _OPERATORS)) * longest_value <= _MOST_KEPT


def cheap_likeness(text: str) -> ast.Module:
    """A tree that is cheap to compile, and has the same syntax errors as the code. It does not do the same."""
    tree = ast.parse(text)
    nodes: list[ast.AST] = [tree]
    for node in nodes:  # which grows as the tree is walked
        if isinstance(node, ast.Try | ast.TryStar) and node.finalbody:
            (node.orelse if node.handlers else node.body).extend(node.finalbody)
            node.finalbody = [ast.copy_location(ast.Pass(), node)]
        elif isinstance(node, ast.BinOp):
            node.op = ast.MatMult()  # no constant has this operator
        elif isinstance(node, ast.UnaryOp):
            node.op = ast.Not()
        if not isinstance(node, ast.pattern):  # `case -1 + 2j` must stay as it is, and can be no longer
            nodes += ast.iter_child_nodes(node)
    return tree
