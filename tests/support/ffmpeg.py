"""Making and reading animations with FFmpeg's own programs, which share no code with fxloom's."""

import json
import subprocess

import numpy as np


def probe(path):
    command = [
        "ffprobe",
        "-v",
        "error",
        "-of",
        "json",
        "-show_streams",
        "-show_format",
        "-show_packets",
        path,
    ]
    found = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    seconds = sum(float(packet.get("duration_time", 0)) for packet in found["packets"])
    return {**found["streams"][0], "seconds": float(found["format"].get("duration", seconds))}


def read(path, dtype=np.uint8):
    """As (frames, height, width, 4)."""
    stream = probe(path)
    decoder = ["-c:v", "libvpx-vp9"] if stream["codec_name"] == "vp9" else []  # The default drops alpha.
    layout = "rgba" if dtype == np.uint8 else "rgba64le"
    command = ["ffmpeg", "-v", "error", "-xerror", *decoder, "-i", path, "-fps_mode", "passthrough"]
    command += [
        "-sws_flags",
        "bilinear+accurate_rnd+full_chroma_int",
        "-f",
        "rawvideo",
        "-pix_fmt",
        layout,
        "-",
    ]
    data = subprocess.run(command, capture_output=True, check=True).stdout
    return np.frombuffer(data, dtype).reshape(-1, stream["height"], stream["width"], 4)


def write(path, frames, fps, options=""):
    _, height, width, _ = frames.shape
    layout = "rgba" if frames.dtype == np.uint8 else "rgba64le"
    command = f"ffmpeg -v error -y -f rawvideo -pix_fmt {layout} -s {width}x{height} -r {fps} -i - {options}"
    subprocess.run([*command.split(), path], input=frames.tobytes(), check=True)
    return path
