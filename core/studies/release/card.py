"""The data card: two pages for recipients, from the release itself and from public settings alone."""

from collections.abc import Iterable, Iterator, Sequence

from ...evaluation.request import answered_sentence
from ...generators.setting import Setting
from ...measures.registry import MEASURES
from ...privacy.guarantee import odds_sentence
from ...questions.columns import OTHER
from ...questions.estimates import PEOPLE, Estimate, is_noise
from ...questions.groups import EVERYONE, group_name
from ...questions.moments import Respondents
from ...questions.questions import Questions
from ...questions.wording import estimate_label, estimate_text
from ...text import counted, listed
from ..ledger.contents import Description
from ..pdf import pdf_of
from ..pdf.blocks import Block, bullets, facts, heading, key_point, notice, paragraph, shortened, table
from .matching import unmatched

_MOST_ROWS = 26
_MOST_NAMED = 3
_UNJUDGED = ("count", "difference")


def data_card(setting: Setting, description: Description, estimates: Sequence[Estimate], made: Respondents) -> bytes:
    questions, checks = setting.questions, description.get("questions", [])
    assert questions
    groups = ", and people.csv each one's groups" if questions.groups.columns else ""
    people = counted(len(made.cell), "invented person", "invented people")
    blocks = [
        *[notice("The source data is simulated. It says nothing about any real person.")]
        * ("simulated" in description),
        paragraph(
            f"synthetic.csv holds heart rates of {people}{groups}."
            " No row is a real person's. They were made to match the figures in estimates.csv, which come from real "
            "people, with random noise added to protect them. Days count from 2000-01-01. Rate is in beats a minute, "
            "and Unix_Min in minutes since 1970." + " Active is 1 in a minute of movement." * questions.needs_activity
        ),
        heading("What it answers, and how well"),
        (key_point if all(each["answered"] for each in checks) else notice)(answered_sentence(checks, _MOST_NAMED)),
        *_figures(questions, estimates, made),
        heading("What must not be analysed"),
        bullets(_warnings(questions)),
        heading("How to cite the guarantee"),
        paragraph(
            f"“Synthetic data made with Pulseveil {description['pulseveil_version']} (generator "
            f"{setting.generator.name}, version {setting.generator.version}), with pure differential privacy at "
            f"ε = {setting.epsilon:g} for one whole person, added or removed.”",
            odds_sentence(setting.epsilon, setting.unit),
            "Do not try to identify anyone.",
        ),
        heading("For OpenDP's deployment registry"),
        facts(_registry(setting, description)),
    ]
    return pdf_of("Data card: synthetic heart-rate data", blocks, pages=2)


def _figures(questions: Questions, estimates: Sequence[Estimate], made: Respondents) -> Iterator[Block]:
    """Those of everyone first, then of each declared category, then differences, as far as there is room."""
    off, columns = unmatched(questions, estimates, made), questions.groups.columns
    categories = {group_name({column.name: each}) for column in columns for each in column.categories[:-1]}
    main = [each for each in estimates if each.group == EVERYONE and each.statistic in ("mean", "correlation")]
    main += [each for each in estimates if each.group in categories and each.statistic == "mean"]
    main += [
        each for each in estimates if each.group == EVERYONE and (each.statistic == "sd" or each.measure == PEOPLE)
    ]
    main += [each for each in estimates if each.statistic == "difference"]
    shown = sorted(main[:_MOST_ROWS], key=lambda each: [*questions.names, each.measure].index(each.measure))
    yield table(
        ["Figure", "Group", "Estimate (95% interval)", "In synthetic.csv"],
        (
            [
                estimate_label(each),
                _group(each.group, questions),
                estimate_text(each, questions),
                "Differs"
                if each in off
                else ""
                if is_noise(each, questions) or each.statistic in _UNJUDGED
                else "Matches",
            ]
            for each in shown
        ),
        wide={1: 1},
    )
    rest, filled = [each for each in estimates if each not in shown], set(made.cell.tolist())
    rest.sort(key=lambda each: (OTHER in each.group, len(each.group)))
    cuts = listed((f"{each.label.lower()} {each.bounds[0]:g} to {each.bounds[1]:g}" for each in questions.measures), 18)
    said = [
        "An interval allows for the noise and for the luck of who took part. A difference whose interval holds 0 has "
        "not been shown, and about one in 20 is shown by chance. “Differs” means that the invented people do not give "
        f"that figure: use the estimate. Each person's value was first cut to its bounds: {cuts}."
    ]

    def named(figures: Iterable[Estimate]) -> list[str]:
        return [f"{estimate_label(each)} in {_group(each.group, questions)}" for each in figures]

    empty = [group_name(cell) for place, cell in enumerate(questions.groups.cells) if place not in filled]
    lists = {
        "Further figures in estimates.csv that cannot be told from noise, so that their interval spans all that is "
        "possible": named(each for each in rest if is_noise(each, questions)),
        "Further figures that synthetic.csv does not match": named(each for each in rest if each in off),
        "Groups too small to tell from noise, which have nobody in the file": [
            _group(each, questions) for each in sorted(empty, key=lambda name: OTHER in name)
        ],
    }
    for what, names in lists.items():
        more = f"; and {len(names) - _MOST_NAMED} more" * (len(names) > _MOST_NAMED)
        said += [f"{what}: {'; '.join(names[:_MOST_NAMED])}{more}."] * bool(names)
    yield bullets(said)


def _group(name: str, questions: Questions) -> str:
    """`Sex=F - Sex=M` reads `Sex: F minus M`."""
    for column in questions.groups.columns:
        name = name.replace(f" - {column.name}=", " minus ").replace(f"{column.name}=", f"{column.name}: ")
    return "Everyone" if name == EVERYONE else shortened(name, 64)


def _warnings(questions: Questions) -> list[str]:
    invented = (
        each.label.lower()
        for each in MEASURES.values()
        if each.name not in questions.names and not each.part_of and not each.needs_activity
    )
    return [
        "Take figures and intervals from estimates.csv. Tests and intervals computed on the invented people leave out "
        "the noise: they are too narrow, and find differences that are not there.",
        f"All else is invented by a fixed model: {''.join(f'{each}, ' for each in invented)}single days, times of day "
        "that are not among the estimates, and how two measures relate unless their correlation is.",
        f"Tachycardia is a rate above {questions.threshold:g} bpm in the time that a device was worn. Invented days "
        "have gaps in wear too."
        + ("" if questions.needs_activity else " The data cannot tell tachycardia from exercise."),
        "Never use it for a diagnosis or a decision about a person, and never join it to other tables.",
    ]


def _registry(setting: Setting, description: Description) -> list[tuple[str, str]]:
    return [
        ("Name and type", "Synthetic heart-rate data: synthetic records, with summary statistics."),
        ("Curator, date", "Left for the sender to state: a release holds no name and no real date."),
        ("Intended use", "Research on the figures above, for groups of people."),
        (
            "DP flavour",
            "Pure DP. Data domain: wearable heart rates of any set of people, with their groups and activity.",
        ),
        ("Privacy unit", f"One person. {description['neighbours']}"),
        ("Parameters", f"ε = {setting.epsilon:g}."),
        ("Unprotected", " ".join(description["unprotected"])),
        ("Model", "Central, one-shot and non-interactive. Only the curator sees raw data."),
        ("Mechanism", "One sum with discrete K-norm noise, from OpenDP's samplers and a cryptographic source."),
        ("Composition", "Parallel over groups. The curator's ledger adds up ε over all releases and answers."),
        (
            "Pre-processing",
            "Minute means of valid days, cut to public bounds. Trials before the release were not charged.",
        ),
        ("Post-processing", "The intervals, and the invented people."),
        ("Justification", "All of ε goes to the figures that were asked for, and it covers each person as a whole."),
    ]
