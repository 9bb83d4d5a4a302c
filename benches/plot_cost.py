"""Draws docs/images/cost.png from the last table of docs/performance.md."""

from pathlib import Path

from matplotlib.figure import Figure

DOCS = Path(__file__).resolve().parent.parent / "docs"


def main() -> None:
    section = (DOCS / "performance.md").read_text(encoding="utf-8").split("## Accuracy against cost")[1]
    rows = [line.strip("| ").split(" | ") for line in section.splitlines() if line.startswith("| ")][1:]
    figure = Figure(figsize=(7, 3.6), layout="constrained")
    axes = figure.subplots()
    for name, cost_ms, uar, _ in rows:
        point = (float(cost_ms), float(uar))
        axes.scatter(*point, color="#d6332f" if name.startswith("voxcue") else "#667085")
        axes.annotate(
            name, point, xytext=(0, -15 if name.startswith("voxcue ") else 7), textcoords="offset points", ha="center"
        )
    axes.set(xscale="log", xlim=(0.1, 500), ylim=(50, 80), xlabel="CPU ms an audio second")
    axes.set_ylabel("Mean UAR on ravdess and nemo, %")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(DOCS / "images" / "cost.png", dpi=100)


if __name__ == "__main__":
    main()
