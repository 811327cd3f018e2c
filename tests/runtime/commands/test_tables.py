"""A batch's table, as people and spreadsheets write it."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from folders import contents, paint, pixels
from fxloom import FxloomError
from fxloom._batch.variants import read_variants
from fxloom._document.library import Library
from graphing import document, graph, node, wire, write

CLEAN = "name,gain,dye_color\ndim,0.25,#ff0000\nbright,1.5,#00ff00\n"
KINDS = {
    "gain": "float",
    "count": "int",
    "dye_color": "color",
    "shift": "vec2",
    "source": "image",
    "on": "bool",
}
GRAPH = graph(
    {"size": [1, 1]},
    **{name: node("parameter", kind=kind) for name, kind in KINDS.items()},
    mode=node("parameter", kind="choice", options=["soft", "hard"]),
    it=node("multiply", a=wire("dye_color"), b=wire("gain")),
)


def values(folder, text):
    (folder / "t.csv").write_bytes(text.encode())
    return [each.values for each in read_variants(folder / "t.csv", document(GRAPH), Library(), ["name"])]


def run(cli, content, *more):
    Path("t.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return cli("batch", write(Path("g.json"), GRAPH), "--table", "t.csv", "-o", "out/{name}.png", *more)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ";").replace(".", ","),
        'name,gain,dye_color\ndim,"0,25",#ff0000\nbright,"1,5",#00ff00',
        "sep=;\n" + CLEAN.replace(",", ";"),
        "\n,,\n" + CLEAN.replace("\n", "\n,,\n\n"),
        CLEAN.replace("name,gain,dye_color", "Name, GAIN , Dye Color"),
        "Gain\nTeam colours, third draft; gain and dye,,\n\n" + CLEAN,
        ",name,gain,dye_color,\n,dim,0.25,ff0000,\n,bright,1.50E+00,#00FF00,\n",
    ],
)
def test_a_table_as_a_spreadsheet_saves_it_gives_the_same_pictures(text, cli):
    assert run(cli, text) == (0, "2 files written\n", "")
    found = {name: pixels(f"out/{name}")[0, 0].tolist() for name in contents("out")}
    assert found == {"dim.png": [137, 0, 0, 255], "bright.png": [0, 255, 0, 255]}  # A quarter, in sRGB.


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("gain\n0,5\n", {"gain": "0.5"}),
        ("shift\n1,5\n", {"shift": "1,5"}),
        ("name;shift\na;1,5 −2,25\n", {"shift": "1.5,-2.25"}),
        ("name;shift\na;1, 5\n", {"shift": "1,5"}),
        ("gain;shift\n0.5;1,5\n", {"gain": "0.5", "shift": "1,5"}),
        ("name;gain\na;1,250\n", {"gain": "1.250"}),
        ("name,gain\na,1.250\n", {"gain": "1.250"}),
        ("name;dye_color\na;1,0.5,0\n", {"dye_color": "1,0.5,0"}),
        ("mode,on,it.b\nHard,TRUE,2\n", {"mode": "hard", "on": "TRUE", "it.b": "2"}),
        ("name,gain\na,\n", {}),
        ('name,gain\na,"1,250.5"\n', {"gain": "1250.5"}),
        ("name;gain\na;1.250,5\n", {"gain": "1250.5"}),
        ("name;gain\na;1\xa0250,5\n", {"gain": "1250.5"}),
    ],
)
def test_what_a_cell_means(text, expected, tmp_path):
    assert values(tmp_path, text) == [expected]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,gian\na,1\n", "the column 'gian' is not a parameter of the graph; did you mean 'gain'?"),
        ("Title\nnaem;gian\na;1\n", "did you mean 'name'?"),
        ("name,notes\na,1\n", "use it in the output as {notes}, or remove it"),
        ("name,gain,Gain\na,1,2\n", "the column 'Gain' is given twice"),
        ("gain\n1\n", "{name} in the output needs a column"),
        ("name,gain\na,1\nb,lots\n", "line 3, column 'gain': expected a number"),
        ("name,gain\na,(0.5)\n", "brackets could make (0.5) negative"),
        ("name,mode\na,sof\n", "did you mean 'soft'?"),
        ("name,gain\na,0,5\n", "line 2 has '5' in column 3, which has no name; put quotes"),
        ("name,gain\na,1\nMade on Monday\n", "line 3 has 1 of the header's 2 cells"),
        ('name,gain\n"a,1\nb,2\n', "line 2 has a quote that is not closed"),
        ('name,count\na,"1,000"\n', "1,000 could have decimals or thousands"),
        ("name;count\na;1.000\n", "1.000 could have decimals or thousands"),
        ("name;shift\na;1,5\n", "could be one number or two; write 1.5 or 1 5"),
        ("name,dye_color\na,1100\n", "a spreadsheet took for a number"),
        ("name,gain\na,1\na,2\n", "line 2 of t.csv and line 3 of t.csv would both be written to out/a.png"),
        ("name,gain\na,1\n,2\n", "line 3, column 'name': the cell is empty"),
        ("name\nok\n../up\n", "'../up' would lead outside the output folder"),
        ("name\n..\\up\n", "would lead outside"),
        ("name\n/root\n", "would lead outside"),
        ("name\nC:up\n", "would lead outside"),
        ('name\n"a\nb"\n', "cannot be part of a file's name"),
        ("name,source\na,out/a.png\n", "would overwrite an input"),
        ("name,gain\n", "no row below the header"),
        ("", "the table is empty"),
        (CLEAN.encode("utf-16"), 'save the table as "CSV UTF-8"'),
        ("name\ncafé\n".encode("cp1252"), 'save the table as "CSV UTF-8"'),
    ],
)
def test_a_table_that_cannot_be_read_for_sure_is_refused_before_any_work(content, message, cli):
    code, _, errors = run(cli, content)
    assert message in errors
    assert (code in (1, 2), len(errors.splitlines()), Path("out").exists()) == (True, 1, False)


def test_an_empty_cell_keeps_the_setting_and_a_path_starts_at_the_table(cli, tint):
    paint("data/art/a.png", "white")
    paint("data/art/b.png", "white")
    Path("data/t.csv").write_text("source,color\nart\\a.png,\nart/b.png,#0000ff\n")
    assert cli("batch", tint, "--table", "data/t.csv", "--set", "color=#ff0000", "-o", "{stem}.png")[0] == 0
    assert [pixels(name)[0, 0].tolist() for name in ("a.png", "b.png")] == [
        [255, 0, 0, 255],
        [0, 0, 255, 255],
    ]


def test_a_column_can_set_any_input_of_a_node(cli):
    assert run(cli, "name,it.a,it.b\na,#ffffff,1\nb,#ffffff,0\n")[0] == 0
    assert [pixels(f"out/{name}.png")[0, 0, 0] for name in "ab"] == [255, 0]


WORDS = [
    *KINDS,
    "name",
    "mode",
    "it.b",
    *',;\t"\n\n\n',
    "1",
    "0,5",
    ".",
    "#",
    "e999",
    "nan",
    "lib:",
    "\0",
    " ",
    "é",
]


@settings(max_examples=80)
@given(text=st.lists(st.sampled_from(WORDS), max_size=14).map("".join), head=st.sampled_from(["", *KINDS]))
def test_any_text_is_read_or_refused_with_the_file_named(text, head, tmp_path):
    try:
        assert values(tmp_path, f"{head}\n{text}")
    except FxloomError as error:
        assert "t.csv" in str(error)
