"""Repeats in Godot and Unity."""

import numpy as np

from graphing import render
from repeat_cases import everything, repeated
from unity_project import Project


def assert_rounds(shots, content):
    for rounds in (2, 3):
        expected = render(content, rounds=rounds)[..., :3].astype(int)
        assert np.abs(shots[str(rounds)][..., :3] - expected).max() <= 2


def test_godot_draws_a_live_number_of_rounds_as_a_render_does(export, godot, tmp_path):
    content = repeated(tmp_path, everything(tmp_path), 2)
    export("godot", content, folder="scene")
    shots = godot("""
    clear(24, 16)
    var effect = scene("scene/effect.tscn", view, {"position": Vector2(12, 8)})
    await shot("2", 3)
    effect.parameters.rounds = 3
    await shot("3", 3)
    """)
    assert_rounds(shots, content)


def test_unity_draws_a_live_number_of_rounds_as_a_render_does(second_tier, tmp_path):
    content, project = repeated(tmp_path, everything(tmp_path), 2), Project(tmp_path)
    project.export(content, name="looped")
    scene = """
    Clear(24, 16);
    var sprite = AddSprite(SpriteOf(Picture("blank"), new Rect(0, 0, 24, 16)));
    var effect = sprite.gameObject.AddComponent<LoopedEffect>();
    Shot("2");
    effect.rounds = 3;
    Shot("3");
    """
    project.picture("blank", np.zeros((16, 24, 4), np.uint8))
    results = project.build({"looped": scene}).run("looped")["looped"]
    assert results.errors == []
    assert_rounds(results.shots, content)
