"""Figures as a Markdown table, and speed-ups as a chart."""

import math
from dataclasses import dataclass, field
from html import escape


def ms(value):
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


def chart(title, series, speed_ups):
    """An SVG with a bar for each workload and series, and a line at 1, where Mullion would equal the peer."""
    colours, width, left, top, bar = ("#7fb2dd", "#1f5f99"), 760, 170, 64, 11
    pitch = bar * len(series) + 8
    bottom = top + pitch * len(speed_ups)
    longest = math.ceil(max(max(ratios) for ratios in speed_ups.values()))
    unit = (width - left - 50) / longest
    parts = ['<rect width="100%" height="100%" fill="#fff"/>',
             f'<text x="12" y="24" font-size="15" font-weight="bold">{escape(title)}</text>']
    for i, name in enumerate(series):
        parts += [f'<rect x="{left + 90 * i}" y="38" width="12" height="12" fill="{colours[i]}"/>',
                  f'<text x="{left + 90 * i + 17}" y="48">{escape(name)}</text>']
    for tick in range(1, longest + 1, math.ceil(longest / 12)):
        x = left + tick * unit
        parts += [f'<path d="M{x:.1f} {top - 4}V{bottom}" stroke="{"#555" if tick == 1 else "#e4e4e4"}"/>',
                  f'<text x="{x:.1f}" y="{bottom + 15}" text-anchor="middle">{tick}×</text>']
    for row, (name, ratios) in enumerate(speed_ups.items()):
        y = top + row * pitch
        parts.append(f'<text x="{left - 8}" y="{y + pitch / 2:.0f}" text-anchor="end">{escape(name)}</text>')
        for i, value in enumerate(ratios):
            parts += [
                f'<rect x="{left}" y="{y + i * bar}" width="{value * unit:.1f}" height="{bar - 1}" fill="{colours[i]}"/>',
                f'<text x="{left + value * unit + 4:.1f}" y="{y + i * bar + 9}" font-size="10">{value:.1f}</text>']
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom + 26}" '
                      'font-family="sans-serif" font-size="12" fill="#222">', *parts, "</svg>\n"])
