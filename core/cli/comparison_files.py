"""The files that `compare` writes."""

import csv
import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from ..charts.comparison import FIGURES, columns_for
from ..charts.comparison.export import render
from ..charts.comparison.view import MOST_INDIVIDUALS, View
from ..comparisons.scoring import Results
from ..data.storage import spreadsheet_text
from ..evaluation.outcomes import CurveOutcome, Outcome
from ..outputs import writing_out, writing_text_out

SUMMARY_FILE = "comparison.json"
TABLES = ("results.csv", "fine.csv", "analyses.csv")
_SETTING = ("generator", "epsilon", "unit")
_SCORES = (*_SETTING, "run", "id", "tp", "tu", "ratio", "seconds")
_FINDING = ("name", "raw", "synthetic", "low", "high", "kept", "reason")


def write_tables(results: Results, folder: Path) -> None:
    fine = [outcome for outcome in results.outcomes if outcome.fine]
    findings = (
        [*_setting(outcome), *(getattr(finding, name) for name in _FINDING)]
        for outcome in results.repeated
        for finding in outcome.findings()
    )
    _write(folder / "results.csv", _SCORES, _scores(results.repeated))
    _write(folder / "analyses.csv", (*_SETTING, "analysis", *_FINDING[1:]), findings)
    if fine:
        _write(folder / "fine.csv", _SCORES, _scores(fine))
    else:
        (folder / "fine.csv").unlink(missing_ok=True)  # an earlier comparison's would be taken for this one's


def write_figures(results: Results, folder: Path) -> list[str]:
    """Returns a note on each figure that there is nothing to draw for."""
    individuals = {column: f"Individual {name}" for column, name in enumerate(list(results.raw)[:MOST_INDIVIDUALS])}
    notes = []
    for name, kind in FIGURES.items():
        svg_path, png_path = folder / f"{name}.svg", folder / f"{name}.png"
        if panels := kind.panels(View(results=results, individuals=individuals if kind.people == "each" else {})):
            svg, png = render(kind.label, kind.caption, panels, columns_for(panels))
            for path, content in ((svg_path, svg.encode()), (png_path, png)):
                with writing_out(path) as file:
                    file.write(content)
        else:
            notes.append(f"No figure {name}. {kind.when_empty}")
            svg_path.unlink(missing_ok=True)
            png_path.unlink(missing_ok=True)
    if len(results.raw) > MOST_INDIVIDUALS:
        notes.append(f"Figures by individual show the first {MOST_INDIVIDUALS} people; results.csv has everyone.")
    return notes


def _setting(outcome: Outcome) -> list[object]:
    return [outcome.setting.generator.name, outcome.setting.epsilon, outcome.setting.unit]


def _scores(outcomes: Iterable[Outcome]) -> Iterator[list[object]]:
    """New people are scored as a group: one row a run, with no id, TP or ratio."""
    for outcome in outcomes:
        if isinstance(outcome, CurveOutcome):
            ids, tp, ratio = [spreadsheet_text(name) for name in outcome.raw.ids], outcome.tp, outcome.ratio
        else:
            blank = np.full_like(outcome.tu, math.nan)
            ids, tp, ratio = [""], blank, blank
        for trial, *rows in zip(outcome.trials, tp.tolist(), outcome.tu.tolist(), ratio.tolist(), strict=True):
            for name, *scores in zip(ids, *rows, strict=True):
                cells = [None if math.isnan(score) else score for score in scores]
                yield [*_setting(outcome), trial.seed, name, *cells, round(trial.seconds, 6)]


def _write(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with writing_text_out(path) as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(header)
        writer.writerows(rows)
