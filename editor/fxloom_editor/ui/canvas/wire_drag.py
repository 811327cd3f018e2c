"""Dragging a wire: where it may land, why not elsewhere, and what dropping it does."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QGraphicsPathItem, QGraphicsScene

from fxloom._document.edits.slots import Slot, Source, displayed_type
from fxloom._registry.ports import Port
from fxloom_editor.model import wiring
from fxloom_editor.model.catalog import words
from fxloom_editor.ui import commands, theme
from fxloom_editor.ui.canvas.board import Board
from fxloom_editor.ui.canvas.wire_item import curve, pen


class WireDrag:
    """A wire that is taken off an input stays attached at its output."""

    def __init__(self, board: Board, scene: QGraphicsScene, grabbed: Slot | Source) -> None:
        self._board, self._graph, self._scene = board, board.graph, scene
        self._taken = board.wires.get(grabbed) if isinstance(grabbed, Slot) else None
        self.anchor = self._taken.source if self._taken else grabbed
        self.refusal: str | None = None
        """Why the wire cannot go where it points."""
        self._over: Slot | Source | None = None
        self._line = QGraphicsPathItem()
        self._line.setZValue(5)
        scene.addItem(self._line)
        if self._taken:
            self._taken.hide()
        for item in board.nodes.values():
            item.offer({self.anchor, *filter(self._may_fit, item.look.sockets)})

    def _pair(self, other: Slot | Source) -> tuple[Source, Slot] | None:
        source, slot = (self.anchor, other) if isinstance(self.anchor, Source) else (other, self.anchor)
        return (source, slot) if isinstance(source, Source) and isinstance(slot, Slot) else None

    def _may_fit(self, other: Slot | Source) -> bool:
        """A first guess by type, quick enough for every socket on the canvas."""
        if not (pair := self._pair(other)) or other.node == self.anchor.node:
            return False
        return wiring.fits(self._board.type_at(pair[0]), Port("", self._board.type_at(pair[1])))

    def _why_not(self, other: Slot | Source) -> str | None:
        graph, pair = self._graph, self._pair(other)
        assert pair
        return wiring.why_not(graph.document, *pair, graph.library, graph.types)

    def move(self, point: QPointF, reach: float) -> None:
        board, outward = self._board, isinstance(self.anchor, Source)
        over = board.socket_near(point, reach, Slot if outward else Source)
        if over != self._over:
            self._over, self.refusal = over, self._why_not(over) if over else None
        start, end = board.socket_at(self.anchor), board.socket_at(over) if over else point
        assert start is not None and end is not None
        self._line.setPath(curve(start, end) if outward else curve(end, start))
        self._line.setPen(
            pen(theme.ERROR if self.refusal else theme.type_color(board.type_at(self.anchor)), 2.5)
        )

    def end(self) -> None:
        self._scene.removeItem(self._line)
        if self._taken:
            self._taken.show()
        for item in self._board.nodes.values():
            item.offer(None)

    def drop(self, point: QPointF) -> dict[str, Callable[[], None]] | commands.LooseEnd | None:
        """Connect or disconnect. Otherwise it gives the choices on a node, or the end to search from."""
        taken = self._taken.slot if self._taken else None
        if self._over and (pair := self._pair(self._over)):
            commands.connect(self._graph, *pair, taken)
            if self.refusal == wiring.LOOP:
                return {
                    "Connect through a delay": partial(commands.connect_through_delay, self._graph, *pair),
                    "Cancel": lambda: None,
                }
        elif (id := self._board.node_at(point)) and id != self.anchor.node:
            return self._choices(id, taken)
        elif taken:
            commands.disconnect(self._graph, [taken])
        elif id is None:
            anchor = self.anchor
            return (
                commands.LooseEnd(source=anchor)
                if isinstance(anchor, Source)
                else commands.LooseEnd(slot=anchor)
            )
        return None

    def _choices(self, id: str, taken: Slot | None) -> dict[str, Callable[[], None]]:
        """Every port of a node that can take the wire, also those that show no socket."""
        graph = self._graph
        ports = displayed_type(graph.document, id, graph.library).inputs.values()
        hidden = [Slot(id, port.name) for port in ports if not port.many]
        ends = [
            end for end in dict.fromkeys([*self._board.nodes[id].look.sockets, *hidden]) if self._pair(end)
        ]
        reasons = {end: self._why_not(end) for end in ends}
        if ends and all(reasons.values()):
            graph.status_message.emit(reasons[ends[0]])
        return {
            f"{words(end.port)} {getattr(end, 'item', None) or ''}".strip(): partial(
                commands.connect, graph, *pair, taken
            )
            for end in ends
            if not reasons[end] and (pair := self._pair(end))
        }
