"""The commands that state a study's terms: `request`, `create` and `edit`."""

import math
from argparse import Namespace
from dataclasses import replace

from ..data.curves import TACHYCARDIA_BPM
from ..errors import InputError
from ..evaluation.criteria import Criteria
from ..privacy.units import Unit
from ..questions.request import QUESTIONS, Request
from ..studies import catalogue, summary
from ..studies.ledger.contents import TEXTS, Terms
from ..studies.ledger.database import Ledger
from ..studies.ledger.records import Study
from ..studies.study_data import study_dataset
from ..workspace import Workspace
from .criteria_arguments import criteria_from
from .output import note, print_json
from .plans import plan_json, print_plan
from .request_arguments import request_options
from .study_spending import open_study


def run_request(arguments: Namespace) -> None:
    ledger = Ledger(Workspace.open())
    studies = {each.name.casefold(): each for each in catalogue.all_studies(ledger)}
    study, draft = studies.get(arguments.name.casefold()), catalogue.find_draft(ledger, arguments.name)
    earlier = study or draft
    terms = _terms(arguments, earlier.terms if earlier else Terms())
    if not terms.request:
        raise InputError("A request needs measures. Name them with --keep, such as --keep minutes,resting_rate.")
    if study:
        catalogue.edit_study(ledger, study, terms)
    else:
        catalogue.save_draft(ledger, arguments.name, terms, draft.dataset if draft else None)
        note("The request is stored. No budget is fixed until 'pulseveil study create' is given the same name.")
    plan = terms.plan(float(study.budget.epsilon) if study else math.inf)
    if arguments.json:
        print_json(plan_json(plan) | {"suggested_budget": terms.criteria.person_limit})
        return
    print_plan(plan)
    if not study:
        print(f"Suggested budget: {terms.criteria.person_limit:g}, the limit for one whole person.")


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
    print_study(ledger, study)
    note(summary.BY_ID_ONLY)


def run_edit(arguments: Namespace) -> None:
    ledger, study = open_study(arguments.name)
    print_study(ledger, catalogue.edit_study(ledger, study, _terms(arguments, study.terms)))


def _terms(arguments: Namespace, terms: Terms) -> Terms:
    given = {name: getattr(arguments, name) for name in (*TEXTS, "reserve")}
    terms = replace(terms, **{name: value for name, value in given.items() if value is not None})
    options = request_options(arguments)
    if options.keys() & QUESTIONS:
        terms = terms.with_request(Request.of(options, threshold=arguments.threshold, no_file=arguments.no_file))
    elif options.keys() - {"count"} or arguments.no_file or arguments.threshold != TACHYCARDIA_BPM:
        raise InputError("A request is replaced whole. Name its measures too, with --keep.")
    elif options and terms.request:
        terms = replace(terms, request=replace(terms.request, count=arguments.count))
    if (criteria := criteria_from(arguments)) == Criteria():
        return terms
    if terms.request or criteria == Criteria(max_epsilon=criteria.max_epsilon):
        return replace(terms, criteria=replace(terms.criteria, **criteria.to_json()))
    limit = terms.criteria.max_epsilon if criteria.max_epsilon is None else criteria.max_epsilon
    return replace(terms, criteria=replace(criteria, max_epsilon=limit))  # other criteria never remove the limit


def print_study(ledger: Ledger, study: Study) -> None:
    terms = study.terms
    asked = terms.request.options if terms.request else {}
    print(f"Study '{study.name}': each id may spend {study.budget.text(study.unit)}, once and for all.")
    facts = {
        "Caution": study.unit.warning,
        "Approval": "needed for every release" if study.needs_approval else "not needed",
        **{label: getattr(terms, name) for name, (label, _) in TEXTS.items()},
        "Request": "; ".join(f"{name} {text}" for name, text in asked.items() if text),
        "Reserve for later questions": terms.reserve,
    }
    print(*(f"{label}: {text}" for label, text in facts.items() if text), sep="\n")
    for line in _criteria_lines(ledger, study):
        print(line)


def _criteria_lines(ledger: Ledger, study: Study) -> list[str]:
    """The criteria that apply to the study's data. Until it has data, each line says to which kind it applies."""
    for_rates = study.terms.criteria.sentences(study.unit).values()
    for_days = study.terms.without_heart_rates().criteria.sentences(study.unit).values()
    dataset = study_dataset(ledger, study)
    if not study.unit.covers_person or (dataset and dataset.has_readings):
        return [f"Criterion: {each}." for each in for_rates]
    if dataset:
        return [f"Criterion: {each}." for each in for_days]
    return [
        *(f"Criterion, if heart rates are shared: {each}." for each in for_rates if each not in for_days),
        *(f"Criterion, if only daily figures are shared: {each}." for each in for_days if each not in for_rates),
        *(f"Criterion: {each}." for each in for_rates if each in for_days),
    ]
