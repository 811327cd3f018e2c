"""Measures the nesting depth of a JSON text and the length of its main list, without parsing it.

Parsing 64 MB of small values takes seconds and gigabytes, so limits must be checked first. The results are
meaningless for a text that is not JSON.
"""

import numpy as np

_KEY = b"\1"
"""Replaces the key during the scan. Valid JSON has no such control character."""
_OTHER = bytes(set(range(256)) - set(b'"[]{},' + _KEY))
_STEPS = bytes({**dict.fromkeys(b"[{", 1), **dict.fromkeys(b"]}", 255)}.get(code, 0) for code in range(256))


class JsonOutline:
    """The outline of a JSON text. `key` names the list or object, in the top-level object, to measure."""

    def __init__(self, text: bytes, key: str) -> None:
        unescaped = text.replace(b"\\\\", b"_").replace(b'\\"', b"_") if b"\\" in text else text
        marks = unescaped.replace(f'"{key}"'.encode(), _KEY).translate(None, _OTHER)
        marks = marks.replace(b'""', b"")  # Most strings are empty by now.
        codes = np.frombuffer(marks, np.uint8)
        outside = ~np.logical_xor.accumulate(codes == ord('"'))
        self._marks = codes * outside
        self._depths = (np.frombuffer(marks.translate(_STEPS), np.int8) * outside).cumsum(dtype=np.int8)

    @property
    def depth(self) -> int:
        """The greatest nesting depth, up to 127."""
        return int(self._depths.max(initial=0))

    @property
    def length(self) -> int:
        """The number of items under the key: 1 if the list is empty, and 0 if there is no list."""
        depths = self._depths
        starts = np.flatnonzero((self._marks[:-1] == ord(_KEY)) & (depths[:-1] == 1) & (depths[1:] == 2))
        if not starts.size:
            return 0
        marks, depths = self._marks[starts[0] + 1 :], depths[starts[0] + 1 :]
        end = int((depths < 2).argmax()) or len(depths)
        return 1 + int(np.count_nonzero((marks[:end] == ord(",")) & (depths[:end] == 2)))
