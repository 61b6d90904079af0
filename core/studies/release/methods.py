"""How the figures were made and what they cannot show, in words that recipients can paste."""

from collections.abc import Iterator

from ...data.cadence import LONGEST_GAP
from ...generators.setting import Setting
from ...privacy.guarantee import odds_sentence
from ...questions.request import Request
from ...signals.heart import HEART_RATE
from ...signals.measure import Measure, figures_read
from ...signals.registry import MINUTE_MEASURES, SIGNAL_OF
from ...signals.signal import SampledSignal
from ...text import listed
from ..ledger.contents import Description
from .documents import Results

_SENDER = "To be stated by the sender."
_MODELS = (
    "Slopes approximate ordinary least squares on the people with every variable, allowing for unequal variances; "
    "where the outcome is a share, that is a linear probability model."
)


def citation(description: Description) -> str:
    cost = f"ε = {description['epsilon']:g}" + (f" and δ = {description['delta']:g}" if description["delta"] else "")
    return (
        f"Pulseveil {description['pulseveil_version']} (generator {description['generator']}, version "
        f"{description['version']}), with differential privacy at {cost} for one whole person, added or removed"
    )


def odds(setting: Setting, description: Description) -> str:
    return odds_sentence(description["epsilon"], setting.unit, description["delta"])


def definition(measure: Measure, request: Request) -> str:
    return measure.definition.replace("the threshold", f"{request.threshold:g} bpm")


def methods_paragraph(results: Results) -> str:
    request = results.request
    sentences = [
        "The source data was simulated." if "simulated" in results.description else "",
        f"We analysed summary figures released by {citation(results.description)} (Dwork et al. 2006).",
        "The release holds no real person's records.",
        *_valid_days(results),
        "Each person counted once, with their mean over their valid days unless defined otherwise.",
        *(_defined(each, request) for each in request.measures),
        _bounds(request),
        f"The values were summed over people, and {_noise(results.description)} noise was added to the sums.",
        "Quartiles were read off a noisy histogram." if request.quartiles else "",
        _MODELS if request.model else "",
        "The 95% intervals allow for that noise and for sampling, and are not adjusted for multiple comparisons.",
        "Synthetic people were then made to match the figures." if results.has_file else "",
    ]
    return " ".join(filter(None, sentences))


def _defined(measure: Measure, request: Request) -> str:
    said, unit = definition(measure, request), f" ({measure.unit})" if measure.unit else ""
    return f"{measure.label}{unit}: {said[0].lower()}{said[1:]}"


def _valid_days(results: Results) -> Iterator[str]:
    request, choice = results.request, results.days
    if request.needs_readings:
        domain = results.setting.parameters(people=0).domain
        yield (
            f"Heart rates were averaged by the minute, and cut to {domain.min_bpm:g} to {domain.max_bpm:g} bpm. "
            f"Where a device read less often, a reading stood for up to {LONGEST_GAP} minutes, until the next. "
            f"A day was valid if the device was worn for at least {choice.min_minutes} minutes."
        )
    rules: dict[str, list[str]] = {}
    for name in figures_read(request.measures):
        if (signal := SIGNAL_OF.get(name)) and signal is not HEART_RATE:
            rules.setdefault(signal.valid_day, []).append(signal.label.lower())
    for measure in request.daily_measures:
        if measure.name not in SIGNAL_OF:
            rules.setdefault("its cell is not blank", []).append(measure.label)
    yield from (f"For {listed(dict.fromkeys(names))}, a day counts where {rule}." for rule, names in rules.items())
    if any(not isinstance(SIGNAL_OF.get(each.name), SampledSignal) for each in request.daily_measures):
        yield f"Where a table gave the time worn, a day needed {choice.min_minutes} minutes."
    if choice.study_day is not None:
        yield f"Only each person's valid day number {choice.study_day} was used."
    elif choice.day is not None:
        yield "Only one date was used."


def _bounds(request: Request) -> str:
    stated = [f"{name} to {low:g} to {high:g}" for name, (low, high) in request.variables.bounds.items()]
    found = any(each.located for each in request.statistics)
    clipped = f"Values were clipped ({listed(stated)}), and those figures are of the clipped values. " if stated else ""
    others = "Other values were" if stated else "Values were"
    paid = f"{others} limited to bounds that a share of ε found, which the intervals allow for." if found else ""
    return f"{clipped}{paid}".strip()


def _noise(description: Description) -> str:
    return "discrete K-norm, Laplace or Gaussian" if description["delta"] else "discrete K-norm or Laplace"


def not_to_conclude(request: Request, *, has_file: bool) -> list[str]:
    invented = "".join(
        f"{each.label.lower()}, "
        for each in MINUTE_MEASURES.values()
        if request.needs_readings and each.name not in request.names and not each.part_of and not each.needs_activity
    )
    about_the_file = [
        "Take figures and intervals from estimates.csv. Tests and intervals computed on the invented people leave out "
        "the noise: they are too narrow, and find differences that are not there.",
        f"All else is invented by a fixed model: {invented}single days, times of day that are not among the "
        "estimates, and every median, share and relation that was not asked for.",
    ]
    exercise = "" if request.needs_activity else " The data cannot tell tachycardia from exercise."
    tachycardia = f"Tachycardia is a rate above {request.threshold:g} bpm in the time that a device was worn.{exercise}"
    return [
        *(about_the_file if has_file else []),
        *([tachycardia] if request.needs_readings else []),
        "Never use it for a diagnosis or a decision about a person, and never join it to other tables.",
    ]


def deployment(results: Results) -> dict[str, dict[str, object]]:
    """The fields of OpenDP's deployment registry. The sender fills in names, places and dates."""
    told, request = results.description, results.request
    matching = ", and new people who match" if results.has_file else ""
    asked = "; ".join(each.label for each in request.statistics)
    return {
        "basic": {
            "name": f"{'Synthetic' if results.has_file else 'Figures on'} {results.subject} data",
            "data_curators": [_SENDER],
            "description": f"Estimates with intervals{matching}: {asked}.",
            "intended_use": "Research on these figures, for groups of people.",
            "data_product_type": "Dataset" if results.has_file else "Summary statistics",
            "data_product_region": _SENDER,
            "data_product_sector": "Healthcare",
            "publication_date": _SENDER,
        },
        "dp_variant": {
            "variant_name": "Approximate DP" if told["delta"] else "Pure DP",
            "data_domain": "Wearable records of any set of people, with their declared facts.",
            "unprotected_quantities": " ".join(told["unprotected"]),
        },
        "privacy_loss": {
            "privacy_unit": "One person",
            "privacy_unit_description": told["neighbours"],
            "privacy_parameters": {"epsilon": told["epsilon"], "delta": told["delta"]},
        },
        "deployment_model": {
            "model_name": "Central",
            "release_type": "One release",
            "data_source_type": "Static",
            "access_type": "Non-interactive",
        },
        "accounting": {
            "composition": "Parallel over groups, and sequential over the sums. The curator's ledger adds up ε.",
            "post_processing": "The intervals, and the invented people." if results.has_file else "The intervals.",
        },
        "implementation": {
            "pre_processing_eda_hyperparameter_tuning": " ".join(
                ["Each person's figures over valid days.", _bounds(request), "Trials were not charged."]
            ),
            "mechanisms": f"Sums with {_noise(told)} noise, from OpenDP's samplers and a cryptographic source.",
            "justification": "ε is spent only on what was asked, and it covers each person as a whole.",
        },
    }
