"""The `number_text` node, which spells a number in the shader."""

from pathlib import Path
from typing import Literal, NamedTuple

from fxloom import node as fx
from fxloom.node import Bool, Expr, Float, FxloomError, Vec2, node, port, select, vector
from fxloom_nodes.common.gpu_arrays import divide_whole
from fxloom_nodes.text.animation import Animation, LetterInfo, Pose
from fxloom_nodes.text.fonts import load_font
from fxloom_nodes.text.glyph_field import FAR
from fxloom_nodes.text.layout import Style, lay_out, require_within
from fxloom_nodes.text.letter_table import Table
from fxloom_nodes.text.text_space import ALIGNMENTS, POSITION_HANDLE, TextSpace, fitted_size

_HALF = 6
"""The number is split into two halves of this many digits, which 32-bit floats hold exactly."""
_DIGITS = 2 * _HALF
_MAX_AFFIXES = 48
_SIGN = -1


class _Slot(NamedTuple):
    """A place for one letter in the longest number, as a row of the table."""

    symbol: int
    """The index of the letter's placement. A digit or a sign adds to it."""
    center: float
    divisor: float
    """For a digit, its power of ten within its half. It is `_SIGN` for the sign, and otherwise 0."""
    is_high: bool


class _Template:
    """The slots of a number with a sign and all its digits, from left to right."""

    def __init__(self, table: Table, style: Style) -> None:
        self._table, self._style = table, style
        self.placements: list[tuple[float, ...]] = []
        self.slots: list[_Slot] = []
        self.width = 0.0

    def _add_symbols(self, text: str) -> list[tuple[int, float]]:
        """Add the letters of a text, and return the symbol and the centre of each."""
        added = []
        for letter in sorted(lay_out(text, self._style).letters, key=lambda each: each.x):
            half = (letter.advance - self._style.letter_spacing) / 2
            added.append((len(self.placements), letter.x + half))
            self.placements.append(
                self._table.placement(letter.outline, -half, -self._style.font.cap_height / 2)
            )
        return added

    def _advance(self, text: str) -> float:
        kept = text + "\N{ZERO WIDTH SPACE}"  # Spaces at the end of a text would not count.
        return lay_out(kept, self._style).widths[0] + self._style.letter_spacing

    def add_text(self, text: str) -> None:
        self.slots += [
            _Slot(symbol, self.width + center, 0, False) for symbol, center in self._add_symbols(text)
        ]
        self.width += self._advance(text)

    def alternatives(self, characters: str) -> tuple[int, float]:
        """Add characters that share a slot, and return the first symbol and the widest advance."""
        first = len(self.placements)
        for character in characters:
            if len(self._add_symbols(character)) != 1:
                raise FxloomError(f"{self._style.font.name} draws nothing for {character}")
        return first, max(map(self._advance, characters))

    def add_slot(self, symbol: int, advance: float, divisor: float, is_high: bool = False) -> None:
        center = self.width + (advance - self._style.letter_spacing) / 2
        self.slots.append(_Slot(symbol, center, divisor, is_high))
        self.width += advance


@node(
    "Shape",
    synonyms=("damage number", "counter", "score", "digits", "timer", "live text", "value to text", "sdf"),
    hints=[POSITION_HANDLE],
)
def number_text(
    value: Float = port(123, 0, 1000),
    font: Path | None = None,
    size: Float = port(0.25, 0, 1),
    position: Vec2 = port((0, 0), -1, 1),
    angle: Float = port(0, -180, 180),
    align: Literal["left", "center", "right"] = "center",
    decimals: int = port(0, 0, 6),
    digits: int = port(1, 1, 6),
    plus: Bool = port(False),
    prefix: str = "",
    suffix: str = "",
    thousands: str = "",
    point: str = ".",
    fit_width: Float = port(0, 0, 2),
    letter_spacing: float = port(0, -0.2, 1),
    weight: float = port(0, 0, 1000),
    face: int = port(0, 0, 8),
    letter_offset: Vec2 = port((0, 0), -2, 2),
    letter_angle: Float = port(0, -180, 180),
    letter_scale: Float = port(1, 0, 2),
) -> Float:
    """The signed distance to a number that stays live, in exports too, and may differ for each particle.

    `value` is rounded to `decimals` places after the `point`, and padded with zeros to `digits` before it.
    `thousands` goes between groups of three digits, and `plus` gives a positive number a sign. It shows up to
    12 digits, all of one width. The other inputs are as on `text`.
    """
    require_within("decimals", decimals, 0, 6)
    require_within("digits", digits, 0, _DIGITS - decimals)
    affixes = prefix + suffix + thousands + point
    if len(affixes) > _MAX_AFFIXES or len(f"[{affixes}]".splitlines()) > 1:
        raise FxloomError(
            f"the texts around the digits must be on one line, and have at most {_MAX_AFFIXES} characters"
        )
    style = Style(load_font(font, face, weight), letter_spacing=letter_spacing, features={"tnum": True})

    table = Table()
    template = _Template(table, style)
    template.add_text(prefix)
    before_sign = len(template.slots), template.width
    template.add_slot(*template.alternatives("+-"), _SIGN)
    after_sign = len(template.slots), template.width
    zero, starts = template.alternatives("0123456789"), {}
    for place in reversed(range(_DIGITS)):
        starts[place] = len(template.slots), template.width
        template.add_slot(*zero, 10 ** (place % _HALF), place >= _HALF)
        if place == decimals > 0:
            template.add_text(point)
        elif place > decimals and (place - decimals) % 3 == 0:
            template.add_text(thousands)
    template.add_text(suffix)
    placements, slots = table.add(template.placements), table.add(template.slots)
    lookup = table.upload()

    # The slots between the sign and the first digit are left out, and so may the sign be.
    scaled = fx.minimum(abs(value) * 10.0**decimals, 10.0**_DIGITS - 1)
    whole = fx.floor(scaled) + fx.step(0.5, fx.fract(scaled))  # Adding a half would round a large float.
    high, low = divide_whole(whole, 10.0**_HALF)
    high = fx.minimum(high, 10.0**_HALF - 1)
    first_place = decimals + max(digits, 1) - 1
    gap_end = vector(*starts[first_place])
    for place in range(first_place + 1, _DIGITS):
        gap_end = select(whole >= 10.0**place, vector(*starts[place]), gap_end)
    gap_start = select((whole > 0) & (plus | (value < 0)), vector(*after_sign), vector(*before_sign))
    skipped, removed = fx.split(gap_end - gap_start)
    count, width = len(template.slots) - skipped, template.width - letter_spacing - removed

    size = fitted_size(size, width, fit_width)
    space = TextSpace.of(position, angle, size, vector(width * ALIGNMENTS[align], 0))
    here = space.current(vector(width / 2, 0))
    animation = Animation(letter_offset, letter_angle, letter_scale, fx.lift(1))

    def measure(index: Expr, nearest: Expr) -> list[Expr]:
        is_past_gap = index >= gap_start.x
        slot = lookup(slots + index + select(is_past_gap, skipped, 0))
        digit = fx.floor((select(slot.w > 0, high, low) + 0.5) / fx.maximum(slot.z, 1))
        digit -= 10 * fx.floor((digit + 0.5) / 10)
        symbol = slot.x + select(slot.z > 0, fx.clamp(digit, 0, 9), select((slot.z < 0) & (value < 0), 1, 0))
        center = vector(slot.y - select(is_past_gap, removed, 0), 0)
        info = LetterInfo(index, space.to_canvas(center), fx.lift(0), fx.lift(0), count)
        pose = animation.pose(info, Pose(center, vector(1, 0)))
        return [fx.minimum(nearest, pose.distance(lookup, lookup(placements + symbol), here, nearest))]

    (distance,) = fx.loop(fx.clamp(count, 0, len(template.slots)), [FAR], measure)
    return space.shape(distance)
