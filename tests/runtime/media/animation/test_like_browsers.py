"""GIF, PNG and WebP animations are read as Chromium plays them, frame for frame."""

from io import BytesIO

import numpy as np
import pytest
from PIL import Image

import browsing
from animated_files import BLUE, GREEN, RED, WHITE, apng, control, gif, image
from fxloom._base.errors import FxloomError
from fxloom._media.read import read_picture

_DECODE = """async ([bytes, type]) => {
    const decoder = new ImageDecoder({data: new Uint8Array(bytes), type}), frames = [];
    await decoder.tracks.ready;
    await decoder.completed;
    for (let frameIndex = 0; frameIndex < decoder.tracks.selectedTrack.frameCount; frameIndex++) {
        const {image} = await decoder.decode({frameIndex}).catch(() => ({}));
        if (!image) break;
        const width = image.displayWidth, height = image.displayHeight;
        const context = new OffscreenCanvas(width, height).getContext("2d");
        context.drawImage(image, 0, 0);
        frames.push([image.duration / 1e6, width, [...context.getImageData(0, 0, width, height).data]]);
        image.close();
    }
    return frames;
}"""


def flat(index, width=4, height=4):
    return np.full((height, width), index)


def disposing(first, second):
    """Three overlapping squares, the first two with these disposal methods."""
    blocks = control(5, first), image(flat(0, 3, 3)), control(5, second), image(flat(1, 2, 2), (1, 1))
    return gif((4, 4), *blocks, control(), image(flat(2, 2, 2), (2, 2)))


CHECKS = np.indices((4, 4)).sum(0) % 2
FIRST, SECOND, THIRD = (control() + image(flat(index)) for index in range(3))
GIFS = {
    **{f"disposal {a} then {b}": disposing(a, b) for a in (0, 2, 3) for b in range(8)},
    "short delays": gif((4, 4), *(control(delay) + image(flat(delay)) for delay in range(4))),
    "no control block": gif((4, 4), control(30, 2, 1), image(CHECKS), image(flat(1, 2, 2)), image(flat(2))),
    "two control blocks": gif((4, 4), FIRST, control(30, 2, 0), control(7), image(CHECKS), THIRD),
    "comment after control": gif((4, 4), FIRST, control(30, 0, 0), b"!\xfe\x02hi\0", image(CHECKS + 1)),
    "small first frame": gif((4, 4), control(), image(flat(0, 2, 2), (1, 1)), SECOND),
    "transparency only later": gif((4, 4), control(5, 2), image(flat(0)), control(5, 0, 0), image(CHECKS)),
    "transparent index changes": gif(
        (4, 4), control(5, 1, 0), image(CHECKS), control(5, 1, 1), image(CHECKS)
    ),
    "local palette": gif((4, 4), FIRST, control(), image(CHECKS, palette=(WHITE, BLUE)), SECOND),
    "no global palette": gif((4, 4), control(), image(CHECKS, palette=(GREEN, RED)), SECOND, palette=None),
    "grey palette": gif((4, 4), FIRST, control(5, 0, 0), image(CHECKS), palette=((0, 0, 0), (1, 1, 1))),
    "index past the palette": gif((4, 4), FIRST, control(), image(CHECKS * 9)),
    "transparent index past the palette": gif((4, 4), FIRST, control(5, 0, 9), image(CHECKS * 8 + 1)),
    "first frame past the screen": gif((3, 2), control(), image(CHECKS, (1, 1)), SECOND),
    "later frame past the screen": gif((4, 4), FIRST, control(5, 2), image(CHECKS + 1, (2, 1)), image([[3]])),
    "frame outside the screen": gif((4, 4), FIRST, control(), image(CHECKS, (9, 9)), THIRD),
    "screen of no size": gif((0, 0), FIRST, SECOND),
    "frame of no size": gif((4, 4), FIRST, control(), image(flat(1, 0, 0)), THIRD),
    "interlaced": gif((2, 11), *(image(np.arange(22).reshape(11, 2) % n, interlaced=True) for n in (3, 4))),
    "pixel aspect": gif((4, 4), FIRST, SECOND, aspect=113),
    "too many pixels": gif((4, 4), FIRST, control(), image(CHECKS, pixels=30), THIRD),
    "no trailer": gif((4, 4), FIRST, SECOND, end=b""),
    "bytes after the trailer": gif((4, 4), FIRST, SECOND, end=b";" + THIRD),
    "zero between frames": gif((4, 4), FIRST, SECOND, b"\0", THIRD),
    "stray byte between frames": gif((4, 4), FIRST, SECOND, b"x", THIRD),
    **{f"cut {n} bytes short": gif((4, 4), FIRST, SECOND, THIRD)[:-n] for n in (2, 3, 20, 42, 50)},
}


def square(samples, side=4, dtype=np.uint8):
    return np.full((side, side, len(samples)), samples, dtype)


def layered(first, second, dtype=np.uint8, **options):
    """A frame, a smaller one blended over it, and one more pixel."""
    frames = (
        {"samples": square(first, 4, dtype)},
        {"samples": square(second, 2, dtype), "at": (1, 1), "blend": 1},
    )
    return apng(*frames, {"samples": square(first, 1, dtype)}, **options)


def disposing_png(first, second, blend):
    return apng(
        {"samples": square((*RED, 200)), "dispose": first, "blend": blend},
        {"samples": square((*GREEN, 128), 2), "at": (1, 1), "dispose": second, "blend": blend},
        {"samples": square((*BLUE, 128), 2), "at": (2, 2), "blend": blend},
    )


PNGS = {
    **{f"disposal {a} then {b}, blend {c}": disposing_png(a, b, c) for a, b, c in np.ndindex(3, 3, 2)},
    "short delays": apng(
        *(
            {"samples": square((40 * n, 0, 0, 255)), "delay": delay}
            for n, delay in enumerate([(0, 0), (1, 0), (5, 1000), (1, 92), (11, 1000), (3, 0)])
        )
    ),
    "cover": layered((*RED, 255), (*GREEN, 128), cover=square((*WHITE, 255))),
    "cover and one frame": apng({"samples": square((*RED, 255))}, cover=square((*WHITE, 255))),
    "cover and a small first frame": apng(
        {"samples": square((*RED, 255), 2), "at": (1, 1)},
        {"samples": square((*GREEN, 255), 1)},
        cover=square((*WHITE, 255)),
    ),
    "16 bits": layered((50000, 0, 0, 65535), (0, 50000, 0, 30000), np.uint16),
    "grey and alpha": layered((40, 200), (240, 100), color_type=4),
    "grey, 16 bits": layered((10000,), (60000,), np.uint16, color_type=0),
    "palette": layered(
        (0,), (1,), color_type=3, chunks=[(b"PLTE", bytes(RED + GREEN)), (b"tRNS", b"\xff\x80")]
    ),
    "colour key": layered(RED, GREEN, color_type=2, chunks=[(b"tRNS", np.array(GREEN, ">u2").tobytes())]),
    "no alpha, cleared": apng(
        {"samples": square(RED), "dispose": 1}, {"samples": square(GREEN, 2)}, color_type=2
    ),
    "pixel aspect": layered((*RED, 255), (*GREEN, 255), chunks=[(b"pHYs", b"\0\0\0\2\0\0\0\1\0")]),
}


def webp(durations, **options):
    frames = np.zeros((len(durations), 8, 8, 4), np.uint8)
    for index, frame in enumerate(frames):
        frame[index : index + 3, 2:5] = 60 * index, 200, 0, 255 - 40 * index
    first, *rest = map(Image.fromarray, frames)
    first.save(file := BytesIO(), "WEBP", append_images=rest, duration=durations, lossless=True, **options)
    return file.getvalue()


WEBPS = {
    "short delays": webp([1, 10, 11, 0, 40], save_all=True),
    "background": webp([50, 50, 50], save_all=True, background=(255, 0, 255, 255), minimize_size=True),
}
FILES = {
    f"{kind}: {name}": content
    for kind, files in {"gif": GIFS, "png": PNGS, "webp": WEBPS}.items()
    for name, content in files.items()
}


@pytest.fixture(scope="module")
def page(browser, tmp_path_factory):
    """ImageDecoder is there only for a secure page, which one from this machine is."""
    with browsing.serving(tmp_path_factory.mktemp("site")) as address:
        opened = browser.new_page()
        opened.goto(address)
        yield opened


def premultiplied(pixels):
    values = pixels / np.iinfo(pixels.dtype).max
    return np.dstack([values[..., :3] * values[..., 3:], values[..., 3:]]) * 255


@pytest.mark.parametrize("name", FILES)
def test_frames_and_delays_are_chromium_s(name, page, tmp_path):
    shown = page.evaluate(_DECODE, [list(FILES[name]), f"image/{name.partition(':')[0]}"])
    (path := tmp_path / "file").write_bytes(FILES[name])
    picture = read_picture(path, "auto")
    times = picture.clip.times if picture.clip else [0, 1]
    assert len(times) - 1 == len(shown)
    for index, (seconds, width, pixels) in enumerate(shown):
        expected = premultiplied(np.array(pixels, np.uint8).reshape(-1, width, 4))
        assert premultiplied(picture.at(times[index]).pixels) == pytest.approx(expected, abs=2.5), index
        if picture.clip:
            # ImageDecoder gives the stored delay. An <img> shows 10 ms or less, rounded down, for 100 ms.
            delay = seconds if seconds >= 0.011 else 0.1
            assert times[index + 1] - times[index] == pytest.approx(delay), index


def test_a_gif_frame_with_too_few_pixels_paints_those_and_the_rest_plays(tmp_path):
    """An <img> plays on too, though ImageDecoder gives up."""
    (path := tmp_path / "a.gif").write_bytes(gif((4, 4), THIRD, control(), image(CHECKS, pixels=6), FIRST))
    clip = read_picture(path, "auto").clip
    expected = [RED, GREEN, RED, GREEN, GREEN, RED] + [BLUE] * 10
    assert np.array_equal(clip.frame(1).pixels[..., :3].reshape(16, 3), expected)
    assert (clip.frame(2).pixels == (*RED, 255)).all()


@pytest.mark.parametrize("content", [gif((4, 4), FIRST, SECOND, THIRD), layered((*RED, 255), (*GREEN, 255))])
def test_a_file_that_is_cut_short_plays_its_whole_frames_and_one_without_any_is_refused(content, tmp_path):
    (path := tmp_path / "file").write_bytes(content[:-20])
    picture = read_picture(path, "auto")
    assert picture.notices == (f"{path}: it is cut short, so it ends after frame 1, counted from 0",)
    assert picture.clip.seconds == pytest.approx(0.1)
    path.write_bytes(content[:95])
    with pytest.raises(FxloomError, match="damaged or cut short"):
        read_picture(path, "auto")
