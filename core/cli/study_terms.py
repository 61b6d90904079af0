"""The commands that state a study's terms: `request`, `create` and `edit`."""

from argparse import Namespace
from dataclasses import replace

from ..errors import InputError
from ..evaluation.criteria import Criteria
from ..evaluation.request import StudyRequest, margin, question_label
from ..privacy.guarantee import odds_sentence
from ..privacy.units import Unit
from ..questions.planner import parse_wishes
from ..studies import catalogue, summary
from ..studies.ledger.contents import TEXTS, Terms
from ..studies.ledger.database import Ledger
from ..studies.ledger.history import history_of
from ..studies.ledger.records import Study
from ..studies.request.offers import offers
from ..studies.request.planning import ReleasePlan, most_epsilon, plan_release, with_request
from ..workspace import Workspace
from .arguments import groups_from
from .criteria_arguments import criteria_from
from .output import note, print_json, print_table
from .study_spending import open_study


def run_request(arguments: Namespace) -> None:
    ledger, left = Ledger(Workspace.open()), float("inf")
    study = next(
        (each for each in catalogue.all_studies(ledger) if each.name.casefold() == arguments.name.casefold()), None
    )
    earlier = study or catalogue.find_draft(ledger, arguments.name)
    terms = _terms(arguments, earlier.terms if earlier else Terms())
    if not terms.request:
        raise InputError("A request needs measures. Name them with --keep, such as --keep minutes,resting_rate.")
    if study:
        history = history_of(ledger, study)
        left = float(history.least_left(history.people).epsilon)
    plan = plan_release(terms.request, arguments.count, most_epsilon(terms, left))
    if study:
        catalogue.edit_study(ledger, study, terms)
    else:
        catalogue.save_draft(ledger, arguments.name, terms)
        note("The request is stored. No budget is fixed until 'pulseveil study create' is given the same name.")
    note("This reads no data: it assumes usual adults, split evenly over any categories.")
    if arguments.json:
        found = [{"kind": each.kind, "text": each.text, "epsilon": each.plan.epsilon} for each in offers(plan)]
        figures = {"epsilon": plan.epsilon, "suggested_budget": plan.suggested_budget}
        print_json(figures | {"questions": plan.checks, "offers": found})
    else:
        _print_plan(plan, has_budget=study is not None)


def _print_plan(plan: ReleasePlan, *, has_budget: bool) -> None:
    rows = (
        [question_label(each), margin(each, each["needed"]), each["within"] and margin(each, each["within"])]
        for each in plan.checks
    )
    print_table(["Question", "Needed", "Expected"], rows)
    if not plan.epsilon:
        print(f"\nNo ε up to {plan.most_epsilon:g} can serve this request. What would:")
        print(*(f"- {each.text}" for each in offers(plan)), sep="\n")
        return
    print(f"\nIt takes ε = {plan.epsilon:g} for one whole person. {odds_sentence(plan.epsilon, Unit.PERSON)}")
    if not has_budget:
        print(f"Suggested budget: {plan.suggested_budget:g}, which leaves room to correct the release once.")


def run_create(arguments: Namespace) -> None:
    ledger, unit = Ledger(Workspace.open()), Unit(arguments.unit)
    draft = catalogue.find_draft(ledger, arguments.name)
    terms = _terms(arguments, draft.terms if draft else Terms(criteria=Criteria.usual(unit)))
    study = catalogue.create_study(
        Ledger(ledger.workspace, terms.officer),
        arguments.name,
        unit=unit,
        epsilon=arguments.budget,
        delta=catalogue.DEFAULT_DELTA_BUDGET if arguments.delta_budget is None else arguments.delta_budget,
        needs_approval=arguments.needs_approval,
        terms=terms,
    )
    print_study(study)
    note(summary.BY_ID_ONLY)


def run_edit(arguments: Namespace) -> None:
    ledger, study = open_study(arguments.name)
    print_study(catalogue.edit_study(ledger, study, _terms(arguments, study.terms)))


def _terms(arguments: Namespace, terms: Terms) -> Terms:
    terms = replace(terms, **{name: text for name in TEXTS if (text := getattr(arguments, name)) is not None})
    more = {name: getattr(arguments, name) for name in ("pairs", "bounds", "threshold", "no_file")}
    if arguments.keep is not None:
        within, groups = parse_wishes(arguments.within), groups_from(arguments)
        terms = with_request(terms, StudyRequest(keep=arguments.keep, groups=groups, within=within, **more))
    elif arguments.group or arguments.within or arguments.pairs or arguments.bounds or arguments.no_file:
        raise InputError("A request is replaced whole. Name its measures too, with --keep.")
    if (criteria := criteria_from(arguments)) == Criteria():
        return terms
    return replace(terms, criteria=replace(terms.criteria, **criteria.to_json()) if terms.request else criteria)


def print_study(study: Study) -> None:
    terms = study.terms
    print(f"Study '{study.name}': each id may spend {study.budget.text(study.unit)}, once and for all.")
    facts = {
        "Caution": study.unit.warning,
        "Approval": "needed for every release" if study.needs_approval else "not needed",
        **{label: getattr(terms, name) for name, (label, _) in TEXTS.items()},
        "Request": terms.request and " ".join(filter(None, terms.request.questions.to_options().values())),
    }
    print(*(f"{label}: {text}" for label, text in facts.items() if text), sep="\n")
    for sentence in terms.criteria.sentences(study.unit).values():
        print(f"Criterion: {sentence}.")
