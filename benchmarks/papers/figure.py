"""Draw ReLISH's curves: a row for each setting and a column for each set."""

from matplotlib.figure import Figure

_STYLES = {
    "ReLISH": {"color": "#D55E00", "marker": "o", "linewidth": 2.4, "zorder": 3},
    "GFHF": {"color": "#000000", "marker": "x"},
    "LGC": {"color": "#E69F00", "marker": "D"},
    "LNP": {"color": "#009E73", "marker": "^"},
    "LapRLS": {"color": "#0072B2", "marker": "s"},
    "LapSVM": {"color": "#CC79A7", "marker": "v"},
}


def draw_curves(curves, counts, path):
    figure = Figure(figsize=(12, 5), layout="constrained")
    panels = figure.subplots(len(curves) // len(counts), len(counts))
    for panel, ((setting, name), by_method) in zip(panels.flat, curves.items(), strict=True):
        for method, accuracies in by_method.items():
            panel.plot(counts[name], accuracies, label=method, markersize=4, **_STYLES[method])
        panel.set_title(f"{name}, {setting}", fontsize=10)
        panel.set_xscale("log")
        panel.set_xticks(counts[name], counts[name])
        panel.minorticks_off()
        panel.grid(alpha=0.25)
        panel.spines[["top", "right"]].set_visible(False)
    figure.supxlabel("Labeled samples", fontsize=10)
    figure.supylabel("Accuracy, %", fontsize=10)
    lines, titles = panels.flat[0].get_legend_handles_labels()
    figure.legend(lines, titles, loc="outside upper center", ncols=len(titles), frameon=False)
    figure.savefig(path, dpi=110)
