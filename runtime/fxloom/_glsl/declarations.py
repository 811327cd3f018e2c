"""Splits GLSL into declarations and functions, and finds those that a call can reach."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise

from fxloom._glsl.tokens import BRACKETS, Token

STORAGES = ("uniform", "in", "out")
Statement = Sequence[Token]


def statements_of(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    """Yield the top-level declarations and function definitions."""
    opened, statement, is_function = list[Token](), list[Token](), False
    for token in tokens:
        if token.text in BRACKETS:
            if token.text == "{" and not opened:
                is_function = bool(statement) and statement[-1].text == ")"
            opened.append(token)
        elif token.text in BRACKETS.values() and not (opened and BRACKETS[opened.pop().text] == token.text):
            raise token.error(f"this {token.text} does not match the bracket before it")
        if statement and statement[-1].line and not token.line and len(opened) <= (token.text in BRACKETS):
            break
        statement.append(token)
        if not opened and (token.text == ";" or (token.text == "}" and is_function)):
            yield statement
            statement = []
    if own := [token for token in opened if token.line]:
        raise own[-1].error(f"this {own[-1].text} is never closed")
    if statement:
        raise statement[-1].error(f"expected a ; after {statement[-1].text[:40]}")


def outermost(tokens: Sequence[Token]) -> Iterator[tuple[int, str]]:
    """Yield the index and text of each token that is outside all brackets."""
    depth = 0
    for at, token in enumerate(tokens):
        depth -= token.text in BRACKETS.values()
        if not depth:
            yield at, token.text
        depth += token.text in BRACKETS


def function_name(statement: Sequence[Token]) -> int | None:
    """Return the index of the function's name, or None if the statement is not a function."""
    for at, text in outermost(statement):
        if text in ("=", "{", *STORAGES):
            break
        if text == "(" and at > 1:
            return at - 1
    return None


def reachable(statements: Sequence[Statement], known: Mapping[str, int]) -> list[Statement]:
    """Remove the branches that the `known` values rule out, and the functions that only those call.

    A driver compiles everything it is given, and a multipass shader is compiled once for each pass. A user's
    function that is never called stays, so that errors in it are still reported.
    """
    functions = [each for each in statements if function_name(each) is not None]
    shadowed = {b.text for each in functions for a, b in pairwise(each) if a.text in ("int", "float")}
    known = {name: value for name, value in known.items() if name not in shadowed}
    pruned = [list(_without_dead_branches(each, known)) if known else each for each in statements]
    ever = _mentioned(statements, {"main"})
    names = [None if (at := function_name(each)) is None else each[at].text for each in statements]
    unused = {name for name, each in zip(names, statements, strict=True) if name and each[0].line} - ever
    wanted = _mentioned(pruned, {"main", *unused})
    return [each for name, each in zip(names, pruned, strict=True) if name is None or name in wanted]


def _mentioned(statements: Sequence[Statement], roots: set[str]) -> set[str]:
    """Return the tokens of the `roots` functions, of all declarations, and of every function they call."""
    bodies, found = defaultdict[str, list[Statement]](list), {"", *roots}
    for each in statements:
        bodies["" if (at := function_name(each)) is None else each[at].text].append(each)
    while called := [each for name in found & bodies.keys() for each in bodies.pop(name)]:
        found.update(token.text for each in called for token in each)
    return found


def _without_dead_branches(tokens: Statement, known: Mapping[str, int]) -> Iterator[Token]:
    """Yield the tokens, emptying each branch that an `if (name == number)` does not take."""
    texts, dead = [*(token.text for token in tokens), *[""] * 6], dict[int, int]()
    at = 0
    while at < len(tokens):
        if at in dead:
            yield from (Token(brace, tokens[at].line) for brace in "{}")
            at = dead[at]
            continue
        if texts[at] == "if" and texts[at + 2] in known:
            opening, name, sign, number, closing = texts[at + 1 : at + 6]
            if (opening, sign, closing) == ("(", "==", ")") and re.fullmatch(r"0|[1-9]\d{0,8}", number):
                with suppress(
                    ValueError, IndexError, RecursionError
                ):  # Then the driver will say what is wrong.
                    end = after_statement(texts, at + 6)
                    if known[name] != int(number):
                        dead[at + 6] = end
                    elif texts[end] == "else":
                        dead[end + 1] = after_statement(texts, end + 1)
        yield tokens[at]
        at += 1


def after_statement(texts: Sequence[str], at: int) -> int:
    """Return the index just past the statement that starts at `at`."""
    while texts[at] in ("if", "for", "while", "switch"):
        chooses, at = texts[at] == "if", after_brackets(texts, at + 1)
        if chooses:
            if texts[at := after_statement(texts, at)] != "else":
                return at
            at += 1
    if texts[at] == "{":
        return after_brackets(texts, at)
    at = after_statement(texts, at + 1) if texts[at] == "do" else at
    while texts[at] != ";":
        if texts[at] in ("{", "}"):
            raise ValueError("the statement has no end")
        at += 1
    return at + 1


def after_brackets(texts: Sequence[str], at: int) -> int:
    """Return the index just past the bracket that closes the one at `at`."""
    depth = 0
    for index in range(at, len(texts)):
        depth += (texts[index] in BRACKETS) - (texts[index] in BRACKETS.values())
        if depth <= 0:
            return index + 1
    raise ValueError("the bracket is not closed")
