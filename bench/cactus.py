"""Draws a cactus plot as SVG: for each solver, the time that its n-th fastest file took."""

import math
from collections.abc import Mapping, Sequence
from html import escape
from itertools import cycle

WIDTH, HEIGHT = 760, 420
LEFT, RIGHT, TOP, BOTTOM = 72, 736, 20, 368
# The time axis is logarithmic, and starts here.
FASTEST = 1e-4
# These stay apart under the common kinds of colour blindness.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#000000")


def text(x: float, y: float, label: str, anchor: str, more: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"{more}>{escape(label)}</text>'


def line(points: Sequence[tuple[float, float]], colour: str, width: float) -> str:
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="{width}"/>'


def plot(times: Mapping[str, Sequence[float]], files: int, limit: float) -> str:
    def x_of(count: float) -> float:
        return LEFT + (RIGHT - LEFT) * count / files

    def y_of(seconds: float) -> float:
        return BOTTOM - (BOTTOM - TOP) * math.log(max(seconds, FASTEST) / FASTEST) / math.log(limit / FASTEST)

    parts = [f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>']
    for exponent in range(round(math.log10(FASTEST)), math.floor(math.log10(limit)) + 1):
        seconds = 10.0**exponent
        label = f"{seconds:g} s" if exponent >= 0 else f"{seconds * 1000:g} ms"
        parts += [line([(LEFT, y_of(seconds)), (RIGHT, y_of(seconds))], "#ddd", 1)]
        parts += [text(LEFT - 6, y_of(seconds) + 4, label, "end")]
    magnitude = 10 ** (len(str(files)) - 1)
    step = max(1, magnitude if files > 4 * magnitude else magnitude // 2)
    parts += [text(x_of(count), BOTTOM + 18, str(count), "middle") for count in range(0, files + 1, step)]
    parts += [
        line([(LEFT, TOP), (LEFT, BOTTOM), (RIGHT, BOTTOM)], "#444", 1),
        text((LEFT + RIGHT) / 2, HEIGHT - 12, f"Files solved, of {files}", "middle"),
        text(-(TOP + BOTTOM) / 2, 16, "CPU time for one file", "middle", ' transform="rotate(-90)"'),
    ]
    # The legend covers the grid lines behind it.
    parts += [f'<rect x="{LEFT + 8}" y="{TOP}" width="220" height="{18 * len(times) + 10}" fill="white"/>']
    for index, ((name, solved), colour) in enumerate(zip(times.items(), cycle(COLOURS), strict=False)):
        # One point for each pixel column is enough.
        points = {round(x_of(count)): y_of(seconds) for count, seconds in enumerate(sorted(solved), 1)}
        y = TOP + 14 + 18 * index
        parts += [line(list(points.items()), colour, 2), line([(LEFT + 16, y), (LEFT + 40, y)], colour, 2)]
        parts += [text(LEFT + 46, y + 4, f"{name}: {len(solved)} solved", "start")]
    size = f'viewBox="0 0 {WIDTH} {HEIGHT}" width="{WIDTH}" height="{HEIGHT}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    return "\n".join([opening, *parts, "</svg>\n"])
