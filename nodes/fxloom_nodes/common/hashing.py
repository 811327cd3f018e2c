"""Randomness: integer hashes of a seed and a place, which are the same on every GPU."""

from fxloom.node import Expr, Value, convert, shared


def _lowbias32(bits: Expr) -> Expr:
    """Chris Wellons's lowbias32."""
    bits = (bits ^ bits >> 16) * 0x7FEB352D
    bits = (bits ^ bits >> 15) * 0x846CA68B
    return bits ^ bits >> 16


@shared
def scramble(bits: Expr) -> Expr:
    return _lowbias32(bits)


def whole(number: Value) -> Expr:
    """A whole number as the 32 bits that hashes work on."""
    return convert(convert(number, "int"), "uint")


def stream(seed: Value, salt: Value = 0) -> Expr:
    """The start of a run of random numbers. Nearby seeds and salts give unrelated runs."""
    return scramble(scramble(whole(seed) + 0x9E3779B9) + whole(salt))


def hash_cell(key: Expr, x: Expr, y: Expr, inline: bool = False) -> Expr:
    """Random bits for a cell of a grid. All three are uints. `inline`, several can be worked out abreast."""
    return (_lowbias32 if inline else scramble)(key + x * 0x8DA6B343 ^ y * 0xD8163841)


def unit(bits: Expr) -> Expr:
    """Random bits as a float from 0 up to 1."""
    return convert(convert(bits >> 8, "int"), "float") * 2.0**-24


def _whole_halves(bits: Expr) -> list[Expr]:
    return [convert(convert(half, "int"), "float") for half in (bits >> 16, bits & 0xFFFF)]


def halves(bits: Expr) -> tuple[Expr, Expr]:
    """Random bits as two floats between 0 and 1, of 16 bits each."""
    high, low = _whole_halves(bits)
    return (high + 0.5) * 2.0**-16, (low + 0.5) * 2.0**-16


def signed_halves(bits: Expr) -> list[Expr]:
    """The same between −2¹⁵ and 2¹⁵, for whoever can scale a sum of many in one go."""
    return [half - 32767.5 for half in _whole_halves(bits)]


def hash_at(key: Expr, cell: Expr) -> Expr:
    """Random bits for a vec2 of whole numbers."""
    return hash_cell(key, whole(cell.x), whole(cell.y))
