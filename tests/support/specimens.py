"""Small picture files, put together byte by byte from each format's specification."""

import struct
import zlib
from io import BytesIO

import numpy as np
from PIL import Image

# Colorants adapted to D50, as the published profiles of these names list them.
SRGB = [(0.43607, 0.22249, 0.01392), (0.38515, 0.71687, 0.09708), (0.14307, 0.06061, 0.71410)]
ADOBE_RGB = [(0.60974, 0.31111, 0.01947), (0.20528, 0.62567, 0.06087), (0.14919, 0.06322, 0.74457)]
_D50 = (0.9642, 1.0, 0.8249)
_ADAM7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)]


def noise(channels=4, dtype=np.uint8, size=(5, 7)):
    """Random samples. The first pixel's last channel is 0, so that there is colour under transparency."""
    random = np.random.default_rng(1)
    shape = (*size, channels)
    if np.dtype(dtype).kind == "f":
        samples = random.uniform(0.1, 1, shape).astype(dtype)
    else:
        samples = random.integers(1, np.iinfo(dtype).max, shape, dtype, endpoint=True)
    samples[0, 0, -1] = 0
    return samples


def rgba(samples):
    full = 1 if samples.dtype.kind == "f" else np.iinfo(samples.dtype).max
    channels = samples.shape[2]
    color = samples[..., :3] if channels >= 3 else samples[..., [0, 0, 0]]
    alpha = samples[..., -1:] if channels % 2 == 0 else np.full_like(samples[..., :1], full)
    return np.concatenate([color, alpha], axis=2)


def saved(samples, format, mode=None, **options):
    """A file that Pillow wrote."""
    file = BytesIO()
    size = samples.shape[1::-1]
    image = Image.frombytes(mode, size, samples.tobytes()) if mode else Image.fromarray(samples)
    image.save(file, format, **options)
    return file.getvalue()


def _packed(row, bits):
    if bits >= 8:
        return row.astype(f">u{bits // 8}").tobytes()
    return np.packbits(np.unpackbits(row.astype(np.uint8).reshape(-1, 1), axis=1)[:, 8 - bits :]).tobytes()


def png(samples, bits=8, *, interlaced=False, claim=None, **chunks):
    height, width, channels = samples.shape
    kind = 3 if "PLTE" in chunks else {1: 0, 2: 4, 3: 2, 4: 6}[channels]
    passes = [samples[y::dy, x::dx] for x, y, dx, dy in _ADAM7] if interlaced else [samples]
    rows = b"".join(b"\0" + _packed(row, bits) for part in passes if part.size for row in part)
    header = struct.pack(">IIBBBBB", *(claim or (width, height)), bits, kind, 0, 0, interlaced)
    data = b"\x89PNG\r\n\x1a\n"
    for name, body in {"IHDR": header, **chunks, "IDAT": zlib.compress(rows), "IEND": b""}.items():
        chunk = name.encode() + body
        data += struct.pack(">I", len(body)) + chunk + struct.pack(">I", zlib.crc32(chunk))
    return data


def tga(body, size, kind=2, bits=32, descriptor=0x28, palette=b""):
    colors = (1, kind, 0, len(palette) // 3, 24) if palette else (0, kind, 0, 0, 0)
    return struct.pack("<xBBHHB4xHHBB", *colors, *size, bits, descriptor) + palette + body + bytes(26)


def bmp(body, size, bits=32):
    return struct.pack("<2sI4xIIiiHH24x", b"BM", 54 + len(body), 54, 40, *size, 1, bits) + body


def hdr(body, size="-Y 1 +X 1"):
    return b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n" + size.encode() + b"\n" + body


def tiff(samples, photometric, order="<", tags=None):
    """One uncompressed strip. `tags` adds or replaces lists of 16-bit values."""
    height, width, channels = samples.shape
    body = samples.astype(samples.dtype.newbyteorder(order)).tobytes()
    body += bytes(len(body) % 2)
    fields = {256: [width], 257: [height], 258: [8 * samples.itemsize] * channels, 259: [1]}
    fields |= {262: [photometric], 273: [8], 277: [channels], 279: [samples.nbytes]}
    fields |= {339: [3 if samples.dtype.kind == "f" else 1] * channels, **(tags or {})}
    entries = b""
    for tag, values in sorted(fields.items()):
        value = struct.pack(f"{order}{len(values)}H", *values)
        if len(value) > 4:
            value, body = struct.pack(order + "I", 8 + len(body)), body + value
        entries += struct.pack(order + "HHI4s", tag, 3, len(values), value)
    start = struct.pack(order + "2sHI", b"II" if order == "<" else b"MM", 42, 8 + len(body))
    return start + body + struct.pack(order + "H", len(fields)) + entries + bytes(4)


def exr(planes, *, at=(0, 0), display=None, chromaticities=None, claim=None):
    """Uncompressed scan lines of half or float planes by name. Smaller planes are subsampled."""
    planes = {name: np.asarray(planes[name]) for name in sorted(planes)}
    height, width = max(plane.shape for plane in planes.values())
    steps = {name: height // len(plane) for name, plane in planes.items()}
    types = {name: "<f2" if plane.dtype == np.float16 else "<f4" for name, plane in planes.items()}
    channels = b"".join(
        name.encode() + struct.pack("<xi4xii", 1 if types[name] == "<f2" else 2, step, step)
        for name, step in steps.items()
    )
    window = (*at, *np.add(at, claim or (width, height)) - 1)
    attributes = [
        ("channels", "chlist", channels + b"\0"),
        ("compression", "compression", b"\0"),
        ("dataWindow", "box2i", struct.pack("<4i", *window)),
        ("displayWindow", "box2i", struct.pack("<4i", *(display or window))),
        ("lineOrder", "lineOrder", b"\0"),
        ("pixelAspectRatio", "float", struct.pack("<f", 1)),
        ("screenWindowCenter", "v2f", bytes(8)),
        ("screenWindowWidth", "float", struct.pack("<f", 1)),
    ]
    if chromaticities:
        attributes.append(("chromaticities", "chromaticities", struct.pack("<8f", *chromaticities)))
    data = b"v/1\x01\x02\0\0\0"
    for name, kind, value in attributes:
        data += f"{name}\0{kind}\0".encode() + struct.pack("<i", len(value)) + value
    data += b"\0"
    start, lines = len(data) + 8 * height, b""
    for y in range(height):
        rows = [planes[name][y // step].astype(types[name]) for name, step in steps.items() if y % step == 0]
        line = b"".join(row.tobytes() for row in rows)
        data += struct.pack("<Q", start + len(lines))
        lines += struct.pack("<ii", at[1] + y, len(line)) + line
    return data + lines


def psd(samples, mode=3, *, layers=0, packed=False, large=False, bits=0, palette=b"", resources=None):
    """The merged picture, after a layer section that holds only its count."""
    height, width, channels = samples.shape
    bits, length = bits or 8 * samples.itemsize, ">Q" if large else ">I"
    data = struct.pack(">4sH6xHIIHH", b"8BPS", 1 + large, channels, height, width, bits, mode)
    blocks = b"".join(
        struct.pack(">4sH2xI", b"8BIM", key, len(value)) + value + bytes(len(value) % 2)
        for key, value in (resources or {}).items()
    )
    data += struct.pack(">I", len(palette)) + palette + struct.pack(">I", len(blocks)) + blocks
    info = struct.pack(length, 4) + struct.pack(">h2x", layers)
    section = struct.pack(length, 0) + bytes(4) + b"8BIMLr16" + info if bits == 16 else info + bytes(4)
    data += struct.pack(length, len(section)) + section if layers else struct.pack(length, 0)
    rows = samples.transpose(2, 0, 1).reshape(-1, width)
    rows = [row.astype(">f4").tobytes() if bits == 32 else _packed(row, bits) for row in rows]
    if not packed:
        return data + b"\0\0" + b"".join(rows)
    sizes = struct.pack(">I" if large else ">H", len(rows[0]) + 1) * len(rows)
    return data + b"\0\1" + sizes + b"".join(bytes([len(row) - 1]) + row for row in rows)


def _fixed(*numbers):
    return struct.pack(f">{len(numbers)}i", *(round(number * 65536) for number in numbers))


def _profile(device, space, connection, tags):
    tags = {b"wtpt": b"XYZ \0\0\0\0" + _fixed(*_D50), **tags}
    start, table, body = 132 + 12 * len(tags), b"", b""
    for name, value in tags.items():
        table += struct.pack(">4sII", name, start + len(body), len(value))
        body += value + bytes(-len(value) % 4)
    header = struct.pack(
        ">I4xI4s4s4s12x4s28x", start + len(body), 2 << 24, device, space, connection, b"acsp"
    )
    return (header + _fixed(*_D50)).ljust(128, b"\0") + struct.pack(">I", len(tags)) + table + body


def gamma_profile(gamma, primaries=None):
    """An ICC profile of RGB with these primaries, or else of grey."""
    curve = struct.pack(">4s4xIH", b"curv", 1, round(gamma * 256))
    if primaries is None:
        return _profile(b"mntr", b"GRAY", b"XYZ ", {b"kTRC": curve})
    tags = {}
    for letter, xyz in zip((b"r", b"g", b"b"), primaries, strict=True):
        tags |= {letter + b"XYZ": b"XYZ \0\0\0\0" + _fixed(*xyz), letter + b"TRC": curve}
    return _profile(b"mntr", b"RGB ", b"XYZ ", tags)


def press_profile():
    """An ICC profile of CMYK, as a table: cyan prints a grey of L* 50.2, black prints black."""
    corners = np.full((2, 2, 2, 2, 3), (255, 128, 128), np.uint8)
    corners[1, ..., 0] = 128
    corners[..., 1, 0] = 0
    ramp = bytes(range(256))
    table = b"mft1\0\0\0\0\4\3\2\0" + _fixed(*np.eye(3).flat) + 4 * ramp + corners.tobytes() + 3 * ramp
    return _profile(b"prtr", b"CMYK", b"Lab ", {b"A2B0": table})
