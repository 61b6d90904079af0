import io
import json
import re
from dataclasses import replace

import pytest
from pypdf import PdfReader

from core import limits
from core.data.datasets import Datasets
from core.errors import InputError
from core.evaluation import criteria
from core.evaluation.criteria import Criteria
from core.evaluation.outcomes import TrialScores
from core.privacy.units import Unit
from core.studies.ledger.contents import Terms
from core.studies.ledger.history import history_of
from core.studies.proposal.deciding import decide
from core.studies.proposal.evidence import add_missing_evidence
from core.studies.proposal.proposing import propose
from core.studies.report import details, dossier_of, front_page, report_pdf
from core.studies.withdrawal.withdrawing import withdraw
from tests.support.studies import IDS, TERMS, approved, chosen, group, new_study, patients, release, timeblind
from ui.shell.navigation import ROOT


def pages_of(ledger, study, **which):
    history = history_of(ledger, study)
    pdf = report_pdf(history, dossier_of(history, **which))
    assert not any(str(path).encode() in pdf for path in (ROOT, ledger.workspace.root))
    return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(pdf)).pages]


def test_a_proposal_and_then_a_record_say_all_that_a_board_needs(ledger):
    study = new_study(ledger, epsilon=2, terms=replace(TERMS, criteria=Criteria(min_tu=0.5, max_attack=0.01)))
    with pytest.raises(InputError, match="no proposal yet"):
        pages_of(ledger, study)
    proposal = approved(ledger, study, timeblind())
    withdraw(ledger, study, IDS[0])
    front, *rest = pages_of(ledger, study)
    for words in (
        "Proposal 1",
        "The cardiology group",
        "Count tachycardia",
        "not a whole person",
        "Our best attack",
        "own limit of 1",
        "Decision: approved",
    ):
        assert words in front
    for words in (
        "At most 73.2 right guesses in 100",
        "counts twice, which allows at most 88.1",
        "'readings.csv' (dataset",
        "Met in 20 of 20 trials",
        "Retention",
        "Enrolled 6 Withdrawn 1 Left out 0 Included 5",
        "measured on 6 people",
        "Singling out",
        "Linkability",
        "Inference",
        "What is not protected",
        "looked at 0 trials",
        "outside the guarantee",
        *(f"({part})" for part in "abcd"),
        "Article 35(7)",
        "Article 9",
        "HIPAA",
        "not legal advice",
        proposal.hash,
        "Signatures",
    ):
        assert words in " ".join(rest)

    made = release(ledger, study, timeblind())
    record = pages_of(ledger, study)
    assert "Record of release 1" in record[0]
    assert "EB-7" in record[1]
    assert made.published["sha256"] in record[-1]
    for page in (front, *rest, *record):
        assert "For the board only" in page
        assert not re.search(r"zq-|2024-03|anonymous|\bsafe\b|compliant|okay|δ", page)


def test_a_release_without_a_proposal_is_marked_untested_until_its_trials_have_run(ledger):
    study = new_study(ledger, unit=Unit.PERSON)
    made = release(ledger, study, patients())
    front = pages_of(ledger, study)[0]
    assert "Not tested: any attack" in front
    add_missing_evidence(ledger, history_of(ledger, study), made, lambda share: None)
    front, *rest = pages_of(ledger, study)
    assert "Our best attack" in front
    assert " ".join(rest).count("Not tested. No synthetic person stands for a real one") == 1


def other_figures(scores):
    """The same verdicts from other raw data."""
    day, names = [99.0] * len(scores.raw_day or ()), ("tu", "worst_tu", "tp", "raw_minutes", "synthetic_minutes")
    shifted = {name: getattr(scores, name) * 0.97 - 0.011 for name in names}
    return replace(scores, **shifted, raw_day=day, synthetic_day=day, realism="Its rates lie 9 bpm from the raw ones.")


@pytest.mark.parametrize("simulated", [False, True])
@pytest.mark.parametrize("which", ["proposal", "release"])
def test_no_average_or_score_of_real_people_reaches_a_report(ledger, which, simulated):
    study = new_study(ledger, terms=replace(TERMS, criteria=Criteria(min_tu=0.01)))
    Datasets(ledger.workspace).add(group(), "six", simulated=simulated)
    propose(ledger, study, chosen(ledger, study), timeblind())
    made = release(ledger, study, timeblind())
    assert any(made.scores.raw_day) == simulated
    history = history_of(ledger, study)
    dossier = dossier_of(history, **{which: 1})
    figures = dict.fromkeys(("raw", "synthetic", "low", "high"), 7.0)
    analyses = [replace(each, **figures) for each in dossier.evidence.analyses]
    evidence = replace(dossier.evidence, trials=list(map(other_figures, dossier.trials)), analyses=analyses)
    changed = replace(
        dossier,
        evidence=evidence,
        facts=replace(dossier.facts, person_days=99),
        release=dossier.release and replace(made, scores=other_figures(made.scores)),
    )
    before, after = ([front_page(history, each), details(history, each)] for each in (dossier, changed))
    assert (before == after) != simulated
    assert ("The source data is simulated" in json.dumps(before[0])) == simulated


def test_page_one_gives_the_purpose_whole_and_a_miss_says_how_often_it_held(ledger):
    purpose = "To learn whether people who take the new medicine spend fewer minutes a day above 100 beats. " * 3
    study = new_study(ledger, terms=replace(TERMS, purpose=purpose))
    approved(ledger, study, timeblind())
    assert purpose.strip() in pages_of(ledger, study)[0]
    trials = [TrialScores(tu=1.0 if number < 17 else 0.0) for number in range(20)]
    (verdict,) = Criteria(min_tu=0.8).judge(criteria.Tested(Unit.MINUTE, 1, trials))
    assert (verdict.met, re.findall(r"\d+", verdict.detail)) == (False, ["17", "20", "18"])


def test_a_report_names_its_data_and_how_it_was_read_but_no_id(ledger):
    study, choice = new_study(ledger), "Dates were read with the day first."
    Datasets(ledger.workspace).add(group(), "export_ZQ-ANNA_and_others.csv", reading_choices=[choice])
    release(ledger, study, timeblind())
    withdraw(ledger, study, IDS[1])
    said = " ".join(pages_of(ledger, study))
    assert f"Made from dataset {group().content_hash[:12]}" in said
    assert choice in said
    assert re.search(r"Withdrawn 1\D+1 after", said)
    assert "zq-" not in said.lower()


def test_typed_text_stays_text_and_page_one_stays_one_page(ledger):
    markup = '#panic("no") *bold* $x^2$ <a> @b // c ] \\ `d`'
    long = f"{markup} {'W' * 300} {'many words ' * 140}"
    criteria = Criteria(min_tu=0.5, min_worst_tu=0.5, max_routine_similarity=0.5, max_attack=0.5)
    terms = Terms(purpose=long, recipients=long, legal_basis=markup, analyses="a\x00\x1b[31m\nb", criteria=criteria)
    study = new_study(ledger, f"{markup} {'W' * 30}", epsilon=2, terms=terms)
    propose(ledger, study, chosen(ledger, study), timeblind())
    decide(ledger, study, board=long[:200], reference=long[:200])
    release(ledger, study, timeblind())
    front, second, *_ = pages_of(ledger, study)
    assert markup in second
    assert "Decision: approved" in front
    assert len(front.split()) <= limits.FRONT_PAGE_WORDS


def test_the_worst_case_on_page_one_covers_all_that_the_study_gave_out(ledger):
    study = new_study(ledger, unit=Unit.PERSON, epsilon=5)
    approved(ledger, study, patients())
    assert "Worst case: at most 74" in pages_of(ledger, study)[0]
    release(ledger, study, patients(2))
    front = pages_of(ledger, study, proposal=1)[0]
    assert "Worst case: at most 96" in front  # ε = 3
    assert "all else that is spent" in front
    assert "Worst case: at most 89" in pages_of(ledger, study, release=1)[0]
