"""A GLSL preprocessor, which lets fxloom see what a shader declares and uses without a driver.

Every token keeps the line that it was written on. A macro's tokens take the line where it is used.

Wrapper code can replace a built-in function, as in `#define pow fxloom_pow`. That changes only calls, so the
name stays free for a variable.
"""

import operator
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from fxloom._glsl.tokens import Token, is_illegal, token_lines

MAX_TOKENS = 500_000
_MAX_DEPTH = 64
_WRAPPER_PREFIX = "fxloom_"
_IGNORED = ("version", "extension", "pragma", "line")
_LEVELS: tuple[dict[str, Callable[[int, int], int]], ...] = (
    {"||": lambda a, b: bool(a or b)},
    {"&&": lambda a, b: bool(a and b)},
    {"|": operator.or_},
    {"^": operator.xor},
    {"&": operator.and_},
    {"==": operator.eq, "!=": operator.ne},
    {"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge},
    {"<<": lambda a, b: a << b % 32, ">>": lambda a, b: a >> b % 32},
    {"+": operator.add, "-": operator.sub},
    {"*": operator.mul, "/": lambda a, b: int(a / b), "%": lambda a, b: a - b * int(a / b)},
)
_UNARY: dict[str, Callable[[int], int]] = {
    "!": operator.not_,
    "~": lambda a: -1 - a,
    "-": operator.neg,
    "+": operator.pos,
}


class _Macro(NamedTuple):
    parameters: tuple[str, ...] | None
    body: Sequence[Token]

    @property
    def is_called(self) -> bool:
        replaces_builtin = len(self.body) == 1 and self.body[0].text.startswith(_WRAPPER_PREFIX)
        return replaces_builtin or self.parameters is not None


def preprocessed(before: str, source: str, after: str) -> list[Token]:
    """Preprocess a user's `source` between two texts of wrapper code, as desktop GLSL 3.30 does."""
    macros = _Macros()
    own = [[token._replace(line=0) for token in line] for line in token_lines(before)], token_lines(source)
    ending = [[token._replace(line=0) for token in line] for line in token_lines(after)]
    tokens = [token for lines in (*own, ending) for token in macros.run(lines)]
    for token in tokens:
        if is_illegal(token.text) or token.text in ("#", "##", "\\"):
            raise token.error(f"GLSL has no character {token.text[0]!r}")
    return list(_with_constant_powers(tokens))


def _with_constant_powers(tokens: Sequence[Token]) -> Iterator[Token]:
    """Restore the built-in `pow` in constant initialisers, which cannot call other functions."""
    in_constant = False
    for token in tokens:
        in_constant = token.text == "const" or (in_constant and token.text not in (";", "{"))
        yield token._replace(text="pow") if in_constant and token.text == f"{_WRAPPER_PREFIX}pow" else token


class _Branch(NamedTuple):
    start: Token
    open: bool
    finished: bool
    """Whether all later branches of this #if are skipped."""


class _Macros:
    def __init__(self) -> None:
        self._known = {"__VERSION__": _Macro(None, [Token("330", 0)])}
        self._made = 0

    def run(self, lines: Sequence[list[Token]]) -> Iterator[Token]:
        branches, waiting = list[_Branch](), list[Token]()
        for line in lines:
            wanted = not branches or branches[-1].open
            if line[0].text != "#":
                waiting += line if wanted else ()
                continue
            yield from self._expanded(waiting)
            waiting = []
            if len(line) == 1:
                continue
            _, word, *rest = line
            if word.text in ("if", "ifdef", "ifndef"):
                taken = wanted and self._is_true(word, rest)
                branches.append(_Branch(word, taken, taken or not wanted))
            elif word.text in ("elif", "else", "endif"):
                if not branches:
                    raise word.error(f"this #{word.text} has no #if")
                start, _, finished = branches.pop()
                if word.text != "endif":
                    taken = not finished and (word.text == "else" or self._is_true(word, rest))
                    branches.append(_Branch(start, taken, taken or finished))
            elif wanted:
                self._run_directive(word, rest)
        if branches:
            raise branches[-1].start.error("this #if is never closed")
        yield from self._expanded(waiting)

    def _run_directive(self, word: Token, rest: list[Token]) -> None:
        if word.text == "error":
            raise word.error("".join(token.gap + token.text for token in rest).strip() or "#error")
        if word.text == "undef":
            self._known.pop(_name(word, rest), None)
        elif word.text == "define":
            name, body, parameters = _name(word, rest), rest[1:], None
            if body and body[0].text == "(" and not body[0].gap:
                ahead = body[:0:-1]
                parameters = tuple(_name(word, each) for each in _arguments(word, ahead))
                body = ahead[::-1]
            self._known[name] = _Macro(parameters, body)
        elif word.text not in _IGNORED:
            raise word.error(f"GLSL has no #{word.text[:40]}")

    def _expanded(self, tokens: Sequence[Token], depth: int = 0) -> list[Token]:
        ahead, done = list(reversed(tokens)), list[Token]()
        while ahead:
            token = ahead.pop()
            macro = None if token.text in token.hidden else self._known.get(token.text)
            if not macro or (macro.is_called and not (ahead and ahead[-1].text == "(")):
                done.append(token._replace(text=str(token.line)) if token.text == "__LINE__" else token)
                continue
            given: dict[str, list[Token]] = {}
            if macro.parameters is not None:
                ahead.pop()
                arguments, wanted = _arguments(token, ahead), len(macro.parameters)
                arguments = [[]] if wanted == 1 and not arguments else arguments
                if len(arguments) != wanted:
                    plural = "s" * (wanted != 1)
                    raise token.error(f"{token.text} takes {wanted} argument{plural}, not {len(arguments)}")
                given = dict(zip(macro.parameters, arguments, strict=True))
            if depth > _MAX_DEPTH:
                raise token.error(f"macros nest deeper than the limit of {_MAX_DEPTH}")
            ahead += reversed(self._substituted(token, macro.body, given, depth))
        return done

    def _substituted(
        self, use: Token, body: Sequence[Token], given: dict[str, list[Token]], depth: int
    ) -> list[Token]:
        """Return a macro's body with the arguments of one use substituted."""
        hidden, made = use.hidden | {use.text}, list[Token]()
        expanded = {name: self._expanded(tokens, depth + 1) for name, tokens in given.items()}
        texts = ["", *(token.text for token in body), ""]
        for before, token, after in zip(texts, body, texts[2:], strict=False):
            if token.text == "##":
                continue
            tokens = (given if "##" in (before, after) else expanded).get(token.text, [token])
            self._made += len(tokens)
            if self._made > MAX_TOKENS:
                raise use.error(f"macros expand to more than the limit of {MAX_TOKENS:,} tokens")
            tokens = [Token(each.text, use.line, each.gap, each.hidden | hidden) for each in tokens]
            if before == "##" and made and tokens:
                made[-1] = made[-1]._replace(text=made[-1].text + tokens.pop(0).text)
            made += tokens
        return [made[0]._replace(gap=use.gap), *made[1:]] if made else []

    def _is_true(self, word: Token, rest: list[Token]) -> bool:
        if word.text in ("ifdef", "ifndef"):
            return (_name(word, rest) in self._known) == (word.text == "ifdef")
        ahead, tokens = rest[::-1], []
        while ahead:
            token = ahead.pop()
            if token.text == "defined" and ahead:
                operand = [ahead.pop()]
                operand = next(iter(_arguments(word, ahead)), []) if operand[0].text == "(" else operand
                token = token._replace(text=str(int(_name(word, operand) in self._known)))
            tokens.append(token)
        words = ["", *(token.text for token in reversed(self._expanded(tokens)))]
        try:
            value = _value(words, 0)
            if words == [""]:
                return bool(value)
        except (ValueError, ArithmeticError, IndexError, RecursionError):
            pass
        raise word.error(f"this #{word.text} needs an expression of whole numbers")


def _name(word: Token, tokens: Sequence[Token]) -> str:
    if not (tokens and tokens[0].text.isidentifier()):
        raise word.error(f"this #{word.text} needs a name")
    return tokens[0].text


def _arguments(use: Token, ahead: list[Token]) -> list[list[Token]]:
    """Pop an argument list, whose bracket is already open, from the end of `ahead`."""
    arguments, depth = [list[Token]()], 0
    while ahead:
        token = ahead.pop()
        if token.text == ")" and not depth:
            return [] if arguments == [[]] else arguments
        depth += (token.text == "(") - (token.text == ")")
        if token.text == "," and not depth:
            arguments.append([])
        else:
            arguments[-1].append(token)
    raise use.error(f"the ( after {use.text} is never closed")


def _value(ahead: list[str], level: int) -> int:
    """Pop and evaluate an expression from the end of `ahead`. An undefined name is 0."""
    if level < len(_LEVELS):
        value = _value(ahead, level + 1)
        while ahead[-1] in _LEVELS[level]:
            value = int(_LEVELS[level][ahead.pop()](value, _value(ahead, level + 1)))
        return value
    word = ahead.pop()
    if word in _UNARY:
        return int(_UNARY[word](_value(ahead, level)))
    if word == "(":
        value = _value(ahead, 0)
        if ahead.pop() != ")":
            raise ValueError(word)
        return value
    return 0 if word.isidentifier() else int(re.sub(r"^0(?=\d)", "0o", word.rstrip("uU")), 0)
