"""Would a researcher be misled? Each analysis on raw data, beside the same on a setting's runs."""

import pandas as pd
import streamlit as st

from core.comparisons.comparison import Comparison
from core.comparisons.scoring import Results
from core.evaluation.analyses import RANKING, Finding
from core.evaluation.outcomes import describe
from core.generators.setting import Setting
from core.text import counted

from ..shell import choices
from ..widgets.text import plain


def setting_control(comparison: Comparison, recommended: Setting | None) -> Setting:
    settings = {f"{each.generator.name}-{each.epsilon:g}": each for each in comparison.design.settings}
    usual = next((key for key, setting in settings.items() if setting == recommended), next(iter(settings)))
    labels = {key: describe(each) + (" (recommended)" if each == recommended else "") for key, each in settings.items()}
    return settings[choices.pick("Setting", "analysed", labels, usual, width=560)]


def show_analyses(results: Results, setting: Setting) -> None:
    outcome = next((outcome for outcome in results.repeated if outcome.setting == setting), None)
    if outcome is None:
        st.info("No run of this setting has finished yet.")
        return
    findings = outcome.findings()
    lost = sum(not finding.kept for finding in findings)
    verdict = f"**{lost} of these {len(findings)} analyses are not kept.** Tell recipients not to run them."
    st.markdown(verdict if lost else f"**All {len(findings)} analyses are kept.** Others have not been checked.")
    st.table(pd.DataFrame(map(_row, findings)), border="horizontal", hide_index=True)
    st.caption(
        f"Figures are means over people. Synthetic: the median of {counted(len(outcome.trials), 'run')}, with the "
        "10th to 90th percentile. A mean can agree while each person's figure is wrong, and is then not kept."
    )


def _row(finding: Finding) -> dict[str, str]:
    def shown(value: float | None) -> str:
        return "–" if value is None else f"{value:z.{2 if finding.name == RANKING else 1}f}"

    spread = "" if finding.synthetic is None else f" ({shown(finding.low)} to {shown(finding.high)})"
    return {
        "Analysis": f"{finding.label} ({finding.unit})" if finding.unit in ("min", "bpm") else finding.label,
        "Raw": shown(finding.raw),
        "Synthetic": f"{shown(finding.synthetic)}{spread}".replace(" ", "\u00a0"),
        "Verdict": ":green-badge[:material/check: Kept]" if finding.kept else ":red-badge[:material/close: Not kept]",
        "Why": plain(finding.reason),
    }
