"""fxloom, from the ordinary graphs in `graphs/`."""

from fxloom._backends.gl import shared_device
from fxloom._document import model
from fxloom._render.overrides import with_size, with_values
from fxloom._render.renderer import Renderer
from work import FPS, HERE, Contender, Job, Pixels


class Graph(Contender):
    def __init__(self, job: Job) -> None:
        values = (
            {}
            if job.kind == "clouds"
            else {"source": job.load("start" if job.kind == "reaction" else "photo")}
        )
        values |= {"halo.sigma": job.sigma} if job.sigma else {}
        renderer, document = Renderer(), model.read(HERE / "graphs" / f"{job.kind}.json")
        document = with_values(document, renderer.library, values.items(), lambda value, _: value)
        prepared = renderer.prepare(with_size(document, job.size) if job.kind == "clouds" else document)
        self._steps = job.kind == "reaction"
        self._request = prepared.request(prepared.output(), depths=() if self._steps else (8,))

    def draw(self, frame: int) -> None:
        self._time = frame / FPS
        if self._steps:
            self._request.advance(self._time, seconds=float("inf"))
        else:
            self._request.paint(self._time)
        shared_device().finish()

    def frame(self, frame: int) -> None:
        if self._steps:
            self.draw(frame)
        else:
            self._request.draw(frame / FPS)

    def read(self) -> Pixels:
        pixels, _ = self._request.draw(self._time)
        return pixels[..., :2] if self._steps else pixels


def open_driver() -> None:
    shared_device().finish()


CONTENDERS = {"fxloom": dict.fromkeys(("grade", "clouds", "bloom", "reaction"), Graph)}
