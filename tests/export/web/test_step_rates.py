"""Groups with step rates of their own, in the web player."""

from browsing import pixels
from graphing import graph, node, wire, write
from step_rates import counts_at, three_counters


def test_each_group_steps_at_its_own_rate(exported, tmp_path):
    page = exported(three_counters(tmp_path))
    for time in (0, 0.145, 1, 2.37, 0.5):
        page.evaluate("time => { fxloom.pause(); fxloom.seek(time); }", time)
        assert pixels(page)[0, 0, :3].tolist() == counts_at(time)


def test_a_slow_group_counts_a_brief_press_once(exported, tmp_path):
    presses = graph(
        {"step_rate": 3},
        pointer=node("pointer", idle_down=False),
        more=node("expression", a=wire("sum"), b=wire("pointer.pressed"), formula="a + (b ? 1 : 0)"),
        sum=node("delay", value=wire("more")),
    )
    content = graph(
        {"size": [5, 5]},
        more=node("add", a=wire("own"), b=1),
        own=node("delay", value=wire("more")),
        group=node("group", graph=str(write(tmp_path / "presses.json", presses))),
        it=node("expression", a=wire("group"), b=wire("own"), formula="a / 255 + min(b, 0)"),
    )
    page = exported(content)
    page.evaluate("fxloom.play()")
    page.locator("canvas").click()
    page.wait_for_function("end => fxloom.time > end", arg=page.evaluate("fxloom.time") + 1.2)
    assert pixels(page)[0, 0, 0] == 1
