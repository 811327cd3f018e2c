"""Compile Unity exports against URP's own shader library, which proves each name that they use and its types.

    python scripts/check_urp.py PROJECT

PROJECT holds `Packages/com.unity.render-pipelines.core` and `.universal`, as Unity's Graphics repository
does. It needs `cpp` and `glslangValidator`.
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

EXPORTS = [["recolor"], ["stars"], ["ocean", "--material", "sea"], ["halftone_shading", "--material", "hero"]]
_FUNCTION = re.compile(r"\s*[\w\s<>]+?\b(\w+)\s*\(([^{]*)\)[^{]*\{", re.DOTALL)


def variants(shader: str) -> Iterator[tuple[str, str, list[str]]]:
    """Each pass's stages and entry points, with no keyword and with each."""
    for program in re.findall(r"HLSLPROGRAM(.*?)ENDHLSL", shader, re.DOTALL):
        words = " ".join(re.findall(r"#pragma multi_compile\w* _ (.*)", program)).split()
        for keywords in ([], ["UNITY_COLORSPACE_GAMMA"], *([word] for word in words)):
            for stage, entry in re.findall(r"#pragma (vert|frag)\w+ (\w+)", program):
                yield stage, entry, [*keywords, *re.findall(r"#define (\w+)", program)]


def reached(source: str, entry: str) -> str:
    """Without the functions that the entry point never calls. glslang cannot read some of URP's."""
    items, depth, start = [], 0, 0
    for match in re.finditer(r"[{};]", source):
        depth += {"{": 1, "}": -1}.get(match[0], 0)
        if depth == 0:
            items.append(source[start : match.end()])
            start = match.end()
    functions = {item: found for item in items if (found := _FUNCTION.match(item))}
    names, kept = {entry}, set[str]()
    while new := {item for item, found in functions.items() if found[1] in names} - kept:
        kept |= new
        names |= {name for item in new for name in re.findall(r"(\w+)\s*\(", item)}
    written, parts = set[str](), []
    for item in items:
        # To glslang a half is a float, so two overloads can be one.
        signature = re.sub(r"\s", "", functions[item][0]) if item in kept else ""
        if item not in functions or (signature and signature not in written):
            parts.append(item)
            written.add(signature)
    return "".join(parts)


def main(project: Path) -> int:
    package = json.loads((project / "Packages/com.unity.render-pipelines.universal/package.json").read_text())
    year, minor = map(int, package["unity"].split("."))
    settings = [
        "SHADER_API_D3D11",
        "SHADER_TARGET=35",
        "half=float",
        *(f"half{n}=float{n}" for n in (2, 3, 4)),
    ]
    settings.append(f"UNITY_VERSION={year * 100 + minor * 10 if year < 6000 else year * 10000}")
    count = failures = 0
    for arguments in EXPORTS:
        with TemporaryDirectory() as name:
            folder = Path(name)
            export = [sys.executable, "-m", "fxloom", "export", *arguments, "--target", "unity", "-o", folder]
            subprocess.run(export, check=True, capture_output=True)
            (hlsl,) = folder.glob("*.hlsl")
            for shader in sorted(folder.glob("*.shader")):
                for stage, entry, keywords in variants(shader.read_text()):
                    defines = [f"-D{each}" for each in (*settings, *keywords)]
                    whole = subprocess.check_output(
                        ["cpp", "-P", "-undef", "-w", f"-I{project}", *defines, hlsl], text=True
                    )
                    (folder / "part").write_text(reached(re.sub(r"#pragma.*", "", whole), entry))
                    command = [
                        "glslangValidator",
                        "-D",
                        "-V",
                        "--amb",
                        "--aml",
                        "-S",
                        stage,
                        "-e",
                        entry,
                        "part",
                    ]
                    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
                    count += 1
                    if done.returncode:
                        failures += 1
                        print(shader.name, entry, *keywords, done.stdout)
    print(f"URP {package['version']}: {count - failures} of {count} variants compile")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
