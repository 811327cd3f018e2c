"""The tokenizer that the `glsl` node, shader files and the loop check share."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fxloom import FxloomError
from fxloom._glsl.tokens import scan, token_lines, would_merge
from graphing import value_of


def texts(source):
    return [[token.text for token in line] for line in token_lines(source)]


@given(st.text("/*\\\n #=<+.1ea_é", max_size=20), st.booleans())
def test_spans_cover_the_text_and_know_their_lines(source, continue_comments):
    before = ""
    for _, text, line in scan(source, continue_comments=continue_comments):
        assert line == before.count("\n") + 1
        before += text
    assert before == source


def test_operators_and_numbers_are_whole_tokens():
    assert texts("a<<=1.5e-3f+++.5&&b.x") == [["a", "<<=", "1.5e-3f", "++", "+", ".5", "&&", "b", ".", "x"]]


def test_continuations_and_comments_join_lines():
    assert texts("a \\\r\nb /* \n */ c // \\\n d\re") == [["a", "b", "c"], ["e"]]


@pytest.mark.parametrize(
    ("left", "right", "merges"),
    [
        ("a", "b", True),
        ("-", "-", True),
        ("/", "/", True),
        ("/", "*", True),
        ("a", "(", False),
        ("", "a", False),
    ],
)
def test_tokens_that_would_merge_are_recognised(left, right, merges):
    assert would_merge(left, right) == merges


def test_in_the_glsl_node_a_backslash_continues_a_directive_but_not_a_comment():
    code = "#define SUM 1.0 + \\\n 2.0\nfloat f() { float x = SUM; // \\\n x *= 2.0;\n return x; }"
    assert value_of("glsl", code=code)[0] == 6


def test_the_glsl_node_refuses_token_pasting_outside_a_macro():
    with pytest.raises(FxloomError, match="line 2: GLSL has no character '#'"):
        value_of("glsl", code="float f() { return 1.0; }\n##version 100")
