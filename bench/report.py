"""The table and the plot."""

import statistics
from collections.abc import Callable, Mapping, Sequence

from bench.programs import Figures

Samples = Sequence[Figures]


def alternate(rounds: int, sides: Mapping[str, Callable[[str], Figures]]) -> dict[str, Samples]:
    """Runs the sides in turn, again and again. Each run is given a fresh name.

    The first round warms up, and is left out.
    """
    runs = [
        {name: run(f"r{n}s{i}-") for i, (name, run) in enumerate(sides.items())}
        for n in range(rounds + 1)
    ]
    return {name: [one[name] for one in runs[1:]] for name in sides}


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}".rstrip(".")


def spread(values: Sequence[float], unit: str) -> str:
    """The median, and in brackets the least and the most."""
    median = number(statistics.median(values)) + unit
    return f"{median} ({number(min(values))}–{number(max(values))})" if len(values) > 1 else median


def of(samples: Samples, key: str, unit: str = "") -> str:
    return spread([one[key] for one in samples], unit)


def ratio(top: Samples, bottom: Samples, key: str) -> str:
    """Taken within each round, so that the machine's moods cancel."""
    return spread([a[key] / b[key] for a, b in zip(top, bottom, strict=True)], "×")


def row(measure: str, result: str) -> None:
    print(f"| {measure} | {result} |", flush=True)


def plot(costs: Mapping[str, Samples]) -> str:
    """A bar for each side's median CPU time a move, as SVG."""
    medians = {name: statistics.median(one["us"] for one in runs) for name, runs in costs.items()}
    scale = 380 / max(medians.values())
    shapes = [
        '<text x="12" y="24" font-weight="bold">Server CPU a move, in µs (less is better)</text>'
    ]
    for index, (name, micros) in enumerate(sorted(medians.items(), key=lambda bar: bar[1])):
        y = 40 + 28 * index
        colour = "#1f6feb" if name.startswith("tictactoe") else "#9aa4af"
        shapes += [
            f'<text x="240" y="{y + 15}" text-anchor="end">{name}</text>',
            f'<rect x="250" y="{y}" width="{micros * scale:.1f}" height="20" fill="{colour}"/>',
            f'<text x="{256 + micros * scale:.0f}" y="{y + 15}">{number(micros)}</text>',
        ]
    size = f'width="690" height="{50 + 28 * len(medians)}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="14">\n'
        f'<rect {size} fill="white"/>\n' + "\n".join(shapes) + "\n</svg>\n"
    )
