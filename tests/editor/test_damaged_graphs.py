"""Whatever opens can be looked at, edited and undone, however little sense it makes."""

import random

import pytest
from PySide6.QtWidgets import QApplication

import fuzzing
from fxloom._base.errors import FxloomError
from fxloom._document.model import serialize
from fxloom_editor.model.project import Project
from fxloom_editor.ui import commands, groups
from graphing import write

EDITS = (commands.duplicate, commands.mute, commands.delete, groups.make, groups.dissolve, commands.copy)


def explore(user, folder, seed):
    dice, graph, window = random.Random(seed), user.graph, user.window
    sound = dice.choice([fuzzing.SOUND_GRAPH, fuzzing.with_wrong_values(dice, fuzzing.SOUND_GRAPH)])
    write(folder / "inner.json", fuzzing.INNER_GRAPH)
    try:
        graph.load(Project.open(write(folder / "graph.json", fuzzing.with_wrong_values(dice, sound))))
    except FxloomError:
        return
    before = serialize(graph.document)
    window.timeline.curves.click()
    window.grab()
    changed = [id for id, each in graph.document.nodes.items() if each.inputs != inputs_of(id)]
    for id in changed or list(graph.document.nodes)[:1]:
        graph.select([id])
        QApplication.processEvents()
        window.grab()
        dice.choice(EDITS)(graph)
        graph.history.setIndex(0)
    window.canvas.arrange()
    graph.history.setIndex(0)
    assert serialize(graph.document) == before


def inputs_of(id):
    return fuzzing.SOUND_GRAPH["nodes"].get(id, {}).get("inputs")


@pytest.mark.parametrize("seed", range(8))
def test_a_damaged_graph_can_be_explored(user, no_previews, tmp_path, seed):
    explore(user, tmp_path, seed)
