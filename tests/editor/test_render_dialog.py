import dataclasses
import json

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

from driving import wait_until
from fxloom._render.options import RenderOptions
from fxloom_editor.ui.render_dialog import ANIMATION, NUMBERED, PACKED, SHEET, RenderDialog
from graphing import graph, node, wire

MOVING = graph(
    {"size": [24, 16], "fps": 10, "duration": 0.6},
    now=node("time"),
    clouds=node("fbm", evolve=wire("now")),
    cut=node("set_alpha", color="#ff8800", alpha=wire("clouds")),
    image=node("output", value=wire("cut")),
)
ROWS = graph(
    MOVING["canvas"],
    size=node("parameter", kind="int", value=1, min=1, max=2),
    radius=node("expression", formula="size * 0.1 + time * 0.3", size=wire("size")),
    disc=node("circle", radius=wire("radius")),
    filled=node("fill", shape=wire("disc")),
)
DYED = graph(
    MOVING["canvas"],
    paint=node("parameter", kind="color", value="#ff0000"),
    mask=node("output", value=0.5),
    image=node("output", value=wire("paint")),
) | {"palettes": {"ice": {"paint": "#0000ff"}, "moss": {"paint": "#00ff00"}}}


@pytest.fixture
def asked(opened):
    """Opens the dialog, and types values into it."""

    def ask(kind=None, content=MOVING, **values):
        user = opened(content)
        wait_until(lambda: user.live.frame)
        user.press("Ctrl+R")
        dialog = user._top()
        assert isinstance(dialog, RenderDialog)
        if kind:
            dialog.kind.setCurrentText(kind)
        for key, value in values.items():
            dialog.fields[key].edited.emit(value, None)
        return user, dialog

    return ask


def finish(user, dialog):
    user.click(dialog.start)
    wait_until(dialog.start.isEnabled)
    return dialog.status.text()


def test_a_picture_has_the_size_format_and_depth_that_were_chosen(asked, cli, tmp_path):
    user, dialog = asked(size=[30, 20], scale=2, time=0.3)
    dialog.format.textActivated.emit("TIFF")
    dialog.bits.setCurrentText("16 bits")
    assert finish(user, dialog).startswith("Wrote")
    assert (
        cli(
            "render",
            "effect.json",
            "--size",
            "30x20",
            "--scale",
            2,
            "--time",
            0.3,
            "--depth",
            16,
            "-o",
            "b.tif",
        )[0]
        == 0
    )
    assert (tmp_path / "effect.tif").read_bytes() == (tmp_path / "b.tif").read_bytes()


def test_a_sheet_is_that_of_the_command_line(asked, cli, tmp_path):
    user, dialog = asked(SHEET, sheet=3, gutter=2, preroll=0.5, loop_blend=2)
    dialog.alpha.setCurrentText("Premultiplied")
    dialog.path.setText(str(tmp_path / "a.png"))
    finish(user, dialog)
    options = "--sheet", 3, "--gutter", 2, "--preroll", 0.5, "--loop-blend", 2, "--premultiply"
    assert cli("render", "effect.json", *options, "-o", "b.png")[0] == 0
    assert np.array_equal(Image.open("a.png"), Image.open("b.png"))
    assert len(json.loads((tmp_path / "a.json").read_text())["frames"]) == 6


def test_rows_blur_packing_and_motion_vectors_are_those_of_the_command_line(asked, cli, tmp_path):
    user, dialog = asked(SHEET, ROWS, motion_blur=0.5, blur_samples=3, motion_vectors=True)
    choose(dialog.rows, "size")
    assert "2 rows of 6 frames of 24×16 pixels, in a sheet of 144×32" in dialog.status.text()
    assert not dialog.fields["sheet"].isVisible()
    choose(dialog.arrangement, PACKED)
    dialog.path.setText(str(tmp_path / "a.png"))
    finish(user, dialog)
    options = "--rows", "size", "--pack", "--motion-blur", 0.5, "--blur-samples", 3, "--motion-vectors"
    assert cli("render", "effect.json", *options, "-o", "b.png")[0] == 0
    for suffix in (".png", ".motion.png"):
        assert np.array_equal(Image.open(f"a{suffix}"), Image.open(f"b{suffix}"))
    dialog.rows.setCurrentText("sise")
    assert "did you mean 'size'" in dialog.status.text()


def test_another_frame_rate_keeps_the_length(asked, tmp_path):
    finish(*asked(NUMBERED, fps=20))
    assert len(list(tmp_path.glob("effect_00*.png"))) == 12


def test_a_cancelled_animation_leaves_the_old_file_and_nothing_else(asked, tmp_path):
    (tmp_path / "effect.gif").write_text("old")
    user, dialog = asked(ANIMATION, frames=[0, 900_000])
    before = sorted(tmp_path.iterdir())
    user.will_answer("Replace")
    user.click(dialog.start)
    wait_until(lambda: dialog.progress.value() > 0)
    user.click(dialog.stop)
    wait_until(dialog.start.isEnabled)
    assert dialog.status.text().startswith("Cancelled")
    assert (sorted(tmp_path.iterdir()), (tmp_path / "effect.gif").read_text()) == (before, "old")


@pytest.mark.parametrize(
    ("kind", "values", "message"),
    [(None, {"scale": 1e5}, "limit"), (ANIMATION, {"frames": [5, 2]}, "backwards")],
)
def test_what_cannot_be_rendered_says_why(asked, kind, values, message):
    assert message in finish(*asked(kind, **values))


def test_every_option_of_render_can_be_set(asked):
    values = {"size": [9, 9], "padding": 3, "scale": 2, "time": 1, "fps": 5, "preroll": 1, "loop_blend": 1}
    _, dialog = asked(content=DYED, gutter=1, **values)
    dialog.palettes.setCurrentText("ice")
    dialog._take = dialog._take.moved(0, 0.5, 0.5)
    dialog.bits.setCurrentText("8 bits")
    seen = [dialog.options()]
    dialog.kind.setCurrentText(SHEET)
    for index in range(dialog.alpha.count()):
        dialog.alpha.setCurrentIndex(index)
        dialog.arrangement.setCurrentIndex(index)
        seen.append(dialog.options())
    dialog.rows.setCurrentText("tint")
    for name, value in {"motion_blur": 0.5, "blur_samples": 4, "motion_vectors": True}.items():
        dialog.fields[name].edited.emit(value, None)
    seen.append(dialog.options())
    unset = {
        f.name
        for f in dataclasses.fields(RenderOptions)
        if all(getattr(each, f.name) == f.default for each in seen)
    }
    # One frame is asked for by its time, only a batch names files, and `force` is the answer to a question.
    # `all_outputs` follows from the path.
    assert unset == {"frame", "frame_files", "force", "all_outputs"}


def choose(box, text):
    """Picks an entry with the arrow keys."""
    box.setFocus()
    for _ in range(abs(steps := box.findText(text) - box.currentIndex())):
        QTest.keyClick(box, Qt.Key.Key_Down if steps > 0 else Qt.Key.Key_Up)
    assert box.currentText() == text


def test_every_output_and_every_palette_are_written_in_one_go(asked, tmp_path):
    user, dialog = asked(content=DYED)
    choose(dialog.output, "Every output")
    choose(dialog.palettes, "Every palette")
    assert "4 pictures of 24×16" in dialog.status.text()
    stem = dialog.options().path.name.partition("_{")[0]
    assert finish(user, dialog).endswith("and 3 more")
    names = {f"{stem}_{output}_{palette}.png" for output in ("image", "mask") for palette in ("ice", "moss")}
    assert {file.name for file in tmp_path.glob(f"{stem}*.png")} == names
    with Image.open(tmp_path / f"{stem}_image_ice.png") as picture:
        assert picture.getpixel((5, 5))[:3] == (0, 0, 255)


def test_the_path_and_the_lists_follow_each_other(asked, tmp_path):
    _, dialog = asked(NUMBERED, content=DYED)
    dialog.path.setText(str(tmp_path / "{palette}" / "a_####.png"))
    assert dialog.palettes.currentText() == "Every palette"
    choose(dialog.output, "Every output")
    assert dialog.options().path == tmp_path / "{palette}" / "a_{output}_####.png"
    choose(dialog.output, "mask")
    choose(dialog.palettes, "moss")
    options = dialog.options()
    assert (options.path.name, options.output, options.palette) == ("a_####.png", "mask", "moss")


def test_the_sheet_is_previewed_as_it_will_be_written(asked, tmp_path):
    user, dialog = asked()
    assert not dialog.sheet.isVisible()
    choose(dialog.kind, SHEET)
    wait_until(lambda: dialog.sheet.image)
    dialog.fields["sheet"].edited.emit(2, None)
    wait_until(lambda: dialog.sheet.image)
    assert "a sheet of 48×48" in dialog.status.text()
    finish(user, dialog)
    assert dialog.sheet.image == QImage(str(dialog.options().path))


def test_the_sheet_s_preview_says_what_is_wrong(asked):
    _, dialog = asked(SHEET, loop_blend=7)
    wait_until(lambda: "needs a loop of that many frames" in dialog.sheet.message)


def test_a_dialog_that_is_opened_before_the_first_frame_gets_the_size_with_it(opened, tmp_path):
    Image.new("RGB", (30, 20)).save(tmp_path / "small.png")
    user = opened(graph(source=node("parameter", kind="image", value="small.png")))
    # The frame is held back by hand, since the real one may arrive before or after the dialog opens.
    user.picture()
    user.settle()
    frame, user.live.frame = user.live.frame, None
    user.press("Ctrl+R")
    dialog = user._top()
    user.live.frame = frame
    user.live.drawn.emit()
    wait_until(lambda: dialog.status.text() == "30×20 pixels")
    assert dialog.options().size is None
