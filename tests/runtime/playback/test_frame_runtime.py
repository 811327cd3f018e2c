"""The frame program's runtime, on a device that only records what it is asked to do."""

from itertools import count
from types import SimpleNamespace

import pytest

from fxloom._codegen.frame import runtime
from fxloom._codegen.frame.interface import DrawRun, Evaluation, ImageOutput, NumberOutput, PassRun


class RecordingDevice:
    empty_key = "empty"

    def __init__(self):
        self.cache, self.keys, self.drawn, self.refused = {}, count(), [], []
        self.textures = [SimpleNamespace(key="empty", holds=0)]
        self.most_held = 0

    @property
    def held(self):
        return sum(texture.holds for texture in self.textures)

    def pass_cache(self, _):
        return self.cache

    def fits(self, run):
        return run.width <= 100

    def refuse(self, run, _):
        self.refused += run.work.targets

    def content_keys(self, cached):
        return [next(self.keys) for _ in cached.run.work.targets]

    def keep(self, *_):
        pass

    def hold(self, key):
        texture = next((each for each in self.textures if each.key == key), None)
        if texture:
            texture.holds += 1
        return texture

    def release(self, texture):
        texture.holds -= 1
        assert texture.holds >= 0

    def create_target(self, *_):
        self.textures.append(SimpleNamespace(key=None, holds=1, passes=0))
        return self.textures[-1]

    def begin_pass(self, run, targets, _):
        self.drawn += run.work.targets
        self.target = targets[0]
        self.most_held = max(self.most_held, sum(each.holds > 0 for each in self.textures[1:]))

    def draw(self, _, textures, __):
        """A texture counts the passes in the longest chain that led to it."""
        assert all(each.holds and each is not self.target for each in textures)
        self.target.passes = 1 + max((getattr(each, "passes", 0) for each in textures), default=0)

    def end_pass(self, *_):
        pass

    def store(self, texture, key):
        texture.key = key


def drawing(name, *reads, value=0, width=4, instances=1, repeat=1, start=""):
    work = SimpleNamespace(targets=[name], textures=["rgba8"])
    draw = DrawRun(SimpleNamespace(triangles=1), instances, [value], reads)
    return PassRun(work, work.targets, width, 4, [0] * 4, repeat, start, "", [draw])


def show(device, *passes):
    """Draws the last of the passes, and returns its texture."""
    device.drawn.clear()
    evaluation = Evaluation([], [ImageOutput("shown", passes[-1].work.targets[0])], passes[::-1])
    results = runtime.execute(device, None, evaluation, runtime.no_state(), {})
    texture = results.textures["shown"]
    runtime.release(device, results)
    assert device.held == 0
    return texture


@pytest.fixture
def device():
    return RecordingDevice()


@pytest.mark.parametrize(
    ("middle", "drawn"),
    [
        (drawing("b", "a"), ["a", "b", "c"]),
        (drawing("b"), ["b", "c"]),
        (drawing("b", "a", instances=0), ["b", "c"]),
        (drawing("b", "a", width=0), ["c"]),
    ],
    ids=["read", "unread", "no instances", "no size"],
)
def test_only_passes_that_the_present_values_need_are_drawn(device, middle, drawn):
    show(device, drawing("a"), middle, drawing("c", "b"))
    assert device.drawn == drawn


def test_a_change_redraws_its_pass_and_the_readers_of_that(device):
    def drawn(value):
        show(device, drawing("a"), drawing("b", value=value), drawing("c", "a", "b"))
        return list(device.drawn)

    assert [drawn(1), drawn(1), drawn(2)] == [["a", "b", "c"], [], ["b", "c"]]


def test_a_result_that_the_pool_lost_is_drawn_again(device):
    passes = drawing("a"), drawing("b", "a")
    show(device, *passes).key = None
    show(device, *passes)
    assert device.drawn == ["b"]


def test_a_chain_holds_two_textures_at_a_time(device):
    last = show(device, drawing("0"), *(drawing(str(n + 1), str(n)) for n in range(9)))
    assert (last.passes, device.most_held) == (10, 2)


def test_each_repeat_reads_the_one_before(device):
    assert show(device, drawing("a"), drawing("b", "previous", repeat=5, start="a")).passes == 6


def test_a_pass_past_a_limit_is_refused_and_skipped(device):
    too_often = drawing("b", repeat=runtime.MAX_REPEAT + 1)
    show(device, drawing("a", width=101), too_often, drawing("c", "a", "b"))
    assert (sorted(device.refused), device.drawn) == (["a", "b"], ["c"])


def test_a_seek_steps_at_most_so_far_and_starts_again_to_go_back(device):
    def evaluate(function, state, time, _):
        total = 0 if function == "start" else state.numbers["total"][0] + time
        return Evaluation([NumberOutput("total", [total])], [], [])

    program = SimpleNamespace(starts=["start"], steps=["step"], step_rates=[2])
    host = SimpleNamespace(
        program=program, device=device, pictures=lambda *_: {}, evaluate=evaluate, latch_controls=lambda: None
    )
    state = runtime.no_state()
    found = [(runtime.seek(host, state, time, 3, True), *state.numbers["total"]) for time in (2.1, 2.1, 1)]
    assert found == [(1.5, 0 + 0.5 + 1), (2.1, 0 + 0.5 + 1 + 1.5), (1, 0 + 0.5)]
