"""Figures as a Markdown table, and speed-ups as a chart."""

import math
from dataclasses import dataclass, field
from html import escape


def ms(value):
    if math.isinf(value):
        return "stopped"
    return f"{value:,.0f}" if value >= 10 else f"{value:.3g}"


def ratio(value):
    return f"{value:.2f}"


@dataclass(frozen=True)
class Report:
    title: str
    headings: list
    lines: list
    note: str = ""
    speed_ups: dict = field(default_factory=dict)

    def markdown(self):
        rule = ["---", *["---:"] * (len(self.headings) - 1)]
        table = "\n".join(f"| {' | '.join(cells)} |" for cells in (self.headings, rule, *self.lines))
        return "\n\n".join(filter(None, (f"## {self.title}", table, self.note))) + "\n"


def chart(title, series, groups):
    """An SVG of speed-ups by group and workload, on a logarithmic axis, so that a loss is as long as a like gain.

    The first series is a bar from 1, where Mullion would equal the peer. A second is a mark on the same line.
    """
    gain, loss, mark, width, left, right, top, pitch = "#5b9bd5", "#d9534f", "#222", 760, 170, 660, 62, 17
    every = [value for speed_ups in groups.values() for ratios in speed_ups.values() for value in ratios]
    low, high = min(-1, math.floor(math.log2(min(every)))), max(1, math.ceil(math.log2(max(every))))
    bottom = top + pitch * sum(len(speed_ups) + 1.5 for speed_ups in groups.values())

    def x(value):
        return left + (math.log2(value) - low) / (high - low) * (right - left)

    def text(at, y, words, anchor="end", style=""):
        return f'<text x="{at:.1f}" y="{y:.1f}" text-anchor="{anchor}"{style}>{escape(words)}</text>'

    def dot(at, y):
        return f'<circle cx="{at:.1f}" cy="{y:.1f}" r="2.5" fill="{mark}"/>'

    bold = ' font-weight="bold"'
    parts = ['<rect width="100%" height="100%" fill="#fff"/>', text(12, 24, title, "start", f' font-size="15"{bold}'),
             f'<rect x="{left}" y="38" width="12" height="12" fill="{gain}"/>', text(left + 17, 48, series[0], "start")]
    if len(series) > 1:
        parts += [dot(left + 96, 44), text(left + 105, 48, series[1], "start")]
    parts += [text(right + 45 * (i + 1), top + 12, name, style=bold) for i, name in enumerate(series)]
    for tick in (2.0 ** power for power in range(low, high + 1)):
        parts += [f'<path d="M{x(tick):.1f} {top + pitch}V{bottom}" stroke="{"#555" if tick == 1 else "#e4e4e4"}"/>',
                  text(x(tick), bottom + 15, f"{tick:g}×", "middle")]
    y = top
    for group, speed_ups in groups.items():
        parts.append(text(left - 8, y + 12, group, style=bold))
        for name, (first, *others) in sorted(speed_ups.items(), key=lambda item: -item[1][0]):
            y += pitch
            parts += [text(left - 8, y + 12, name),
                      f'<rect x="{min(x(1), x(first)):.1f}" y="{y + 2}" width="{abs(x(first) - x(1)):.1f}" '
                      f'height="{pitch - 4}" fill="{gain if first >= 1 else loss}"/>',
                      *(dot(x(value), y + pitch / 2) for value in others),
                      *(text(right + 45 * (i + 1), y + 12, ratio(value), style=f' fill="{loss}"' if value < 1 else "")
                        for i, value in enumerate((first, *others)))]
        y += 1.5 * pitch
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom + 26:.0f}" '
                      'font-family="sans-serif" font-size="12" fill="#222">', *parts, "</svg>\n"])
