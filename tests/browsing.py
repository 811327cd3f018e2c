"""Reading an exported page's picture, and holding it to a render."""

from base64 import b64decode

import numpy as np

_READ = """(time) => {
    if (time !== null) fxloom.seek(time);
    const {width, height, data} = fxloom.read();
    let text = "";
    for (let at = 0; at < data.length; at += 8192) {
        text += String.fromCharCode(...data.subarray(at, at + 8192));
    }
    return [width, height, btoa(text)];
}"""


def pixels(page, time=None):
    width, height, text = page.evaluate(_READ, time)
    return np.frombuffer(b64decode(text), np.uint8).reshape(height, width, 4)


def alike(shown, rendered):
    """A mean error of at most 1/255, and 99 % of pixels within 3/255."""
    assert shown.shape == rendered.shape
    error = np.abs(shown.astype(int) - rendered)
    return error.mean() <= 1 and (error.max(axis=2) <= 3).mean() >= 0.99
