"""The data card: two pages for recipients, from the release itself and from public settings alone."""

from collections.abc import Iterator, Sequence

from ...generators.setting import Setting
from ...questions.columns import OTHER
from ...questions.estimates import Estimate
from ...questions.groups import EVERYONE, category_groups
from ...questions.request import Request
from ...questions.respondents import Respondents
from ...questions.wording import answered_sentence, estimate_text, group_label
from ...text import counted, listed
from ..ledger.contents import Description
from ..pdf import pdf_of
from ..pdf.blocks import Block, bullets, heading, key_point, notice, paragraph, shortened, table
from .matching import matches
from .methods import citation, not_to_conclude, odds

_MOST_ROWS = 26
_MOST_NAMED = 3
_SIMULATED = "The source data is simulated. It says nothing about any real person."


def data_card(setting: Setting, description: Description, estimates: Sequence[Estimate], made: Respondents) -> bytes:
    request, checks = setting.request, description.get("questions", [])
    assert request
    rates = ", synthetic.csv their heart rates" if request.needs_readings else ""
    people = counted(len(made), "invented person", "invented people")
    blocks = [
        *([notice(_SIMULATED)] if "simulated" in description else []),
        paragraph(
            f"days.csv holds the daily figures of {people}{rates}, and people.csv a row for each."
            " No row is a real person's. They were made to match the figures in estimates.csv, which come from real "
            f"people, with random noise added to protect them. {_columns(request)}",
            description.get("size_note"),
        ),
        heading("What it answers, and how well"),
        (key_point if all(each["answered"] for each in checks) else notice)(answered_sentence(checks, _MOST_NAMED)),
        *_figures(request, estimates, made),
        *([paragraph(f"Asked for and not given: {lacking}")] if (lacking := description.get("not_given")) else []),
        heading("What must not be analysed"),
        bullets(not_to_conclude(request, has_file=True)),
        heading("How to cite the guarantee"),
        paragraph(
            f"“Synthetic data made with {citation(description)}.”",
            odds(setting, description),
            "Do not try to identify anyone. results.html has a plot of each answer, and a methods paragraph.",
        ),
        heading("What is not protected"),
        bullets(description["unprotected"]),
    ]
    subject = "heart-rate" if setting.needs_readings else "daily"
    return pdf_of(f"Data card: synthetic {subject} data", blocks, pages=2)


def _columns(request: Request) -> str:
    said = [f"{each.name} is in {each.unit}." for each in request.daily_measures if each.unit not in ("", each.name)]
    if request.needs_readings:
        said.append("Day 1 is 2000-01-01. Rate is in beats a minute, and Unix_Min in minutes since 1970.")
    if request.needs_activity:
        said.append("Active is 1 in a minute of movement.")
    return " ".join(said)


def _figures(request: Request, estimates: Sequence[Estimate], made: Respondents) -> Iterator[Block]:
    """The table of estimates. Where not all fit, those for everyone come first, then those of each category."""
    matching, grouping = matches(request, estimates, made), request.grouping
    asked = {(each.measure, statistic) for each in request.questions for statistic in each.statistics}
    categories = {group for column in grouping.columns for group in category_groups(column)}
    main = [each for each in estimates if each.group == EVERYONE and (each.measure, each.statistic) in asked]
    for question in (each for each in request.questions if each.compares_groups):
        own = [each for each in estimates if each.measure == question.measure]
        main += [each for each in own if each.group in categories and each.statistic in question.statistics]
    main += [each for each in estimates if each.statistic == "difference"]
    main += [
        each
        for each in estimates
        if each.group in categories and (each.measure, each.statistic) in asked and each not in main
        if each.measure not in categories  # the share of women among women says nothing
    ]
    main += [each for each in estimates if each.group == EVERYONE and each not in main]
    order = [*(each.measure for each in request.questions), *(each.measure for each in main)]
    shown = sorted(main[:_MOST_ROWS], key=lambda each: order.index(each.measure))

    def whom(group: str) -> str:
        return shortened(group_label(group, grouping), 64)

    verdicts = {True: "Matches", False: "Differs", None: ""}
    yield table(
        ["Figure", "Group", "Estimate (95% interval)", "In the files"],
        ([each.label, whom(each.group), estimate_text(each), verdicts[matching.get(each)]] for each in shown),
        wide={0: 2, 1: 1},
    )
    rest = sorted(
        (each for each in estimates if each not in shown), key=lambda each: (OTHER in each.group, len(each.group))
    )
    empty = [group for group in grouping.reported if not grouping.members(group, made).any()]
    lists = {
        "Further figures in estimates.csv that cannot be told from noise": [
            f"{each.label} in {whom(each.group)}" for each in rest if each.vague
        ],
        "Further figures that the files do not match": [
            f"{each.label} in {whom(each.group)}" for each in rest if matching.get(each) is False
        ],
        "Groups that have nobody in the file": [whom(group) for group in sorted(empty, key=lambda name: OTHER in name)],
    }
    yield bullets(
        [
            "An interval allows for the noise and for the luck of who took part. A difference whose interval holds 0 "
            "has not been shown, and about one in 20 is shown by chance. “Differs” means that the invented people do "
            "not give that figure: use the estimate.",
            *(f"{what}: {listed(names, _MOST_NAMED, '; ')}." for what, names in lists.items() if names),
        ]
    )
