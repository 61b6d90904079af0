"""`pulseveil ask`"""

import argparse

from ...data.curves import TACHYCARDIA_BPM
from ..arguments import Subparsers, add_command, add_files, add_json, add_selection
from ..output import note, print_json, print_table, progress_bar
from ..study_arguments import add_spending, intake_from, note_cost, open_study


def register(subparsers: Subparsers) -> None:
    parser = add_command(subparsers, "ask", "give a noisy answer about the group, and charge a study's budget", run)
    add_files(parser)
    add_selection(parser)
    add_spending(parser)
    group = parser.add_argument_group("question")
    group.add_argument("--question", required=True, metavar="Q", help="tachycardia-minutes, mean-rate or histogram")
    group.add_argument("--epsilon", required=True, type=float, metavar="E", help="the cost, in the study's unit")
    group.add_argument(
        "--threshold",
        type=float,
        default=TACHYCARDIA_BPM,
        metavar="BPM",
        help="tachycardia is above this (default: 100)",
    )
    group.add_argument("--again", action="store_true", help="pay for a new answer to a question that was asked before")
    parser.add_argument("--no-comparison", action="store_true", help="skip the trials that compare with synthetic data")
    add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    """Standard output holds what recipients may have, and nothing else."""
    from ...runs.service import Runs
    from ...studies.ask.asking import (
        Inquiry,
        ask,
        check_inquiry,
        compare_errors,
        comparison_sentence,
        is_about,
        standing_answer,
    )
    from ...studies.ask.questions import UNDERCOUNT, Question, skips_minutes
    from ...studies.ledger.history import history_of
    from ...studies.ledger.rules import default_recipients

    ledger, study = open_study(arguments.study)
    question = Question(
        name=arguments.question, epsilon=arguments.epsilon, unit=study.unit, threshold=arguments.threshold
    )
    intake, history = intake_from(arguments, ledger, study), history_of(ledger, study)
    inquiry = Inquiry(
        study=study,
        intake=intake,
        question=question,
        recipients=arguments.recipients.strip() or default_recipients(history),
        again=arguments.again,
        ids_confirmed=arguments.confirm_ids,
    )
    if earlier := standing_answer(history, inquiry):
        note(f"This was asked before, as answer {earlier.number}. The answer is the same, and free.")
        if not is_about(earlier, inquiry.intake.digests):
            note("Warning: that answer came from other readings than these. --again pays for a new one.")
    else:
        check_inquiry(history, inquiry)
        if question.is_count and skips_minutes(intake.readings):
            note(f"Warning: {UNDERCOUNT}")
        note_cost(ledger, history, inquiry.intake.people, inquiry.cost)
    if not arguments.no_comparison:
        with progress_bar("Comparing with synthetic data") as advance:
            comparison = compare_errors(Runs(ledger.workspace), inquiry.intake, question, advance)
        note(comparison_sentence(comparison))
    if arguments.dry_run:
        note("This was a dry run: the question would be allowed, and nothing was charged.")
        if arguments.json:
            print_json(question.to_json() | {"answers": []})
        return
    published = ask(ledger, inquiry)[0].published
    if arguments.json:
        print_json(published)
        return
    print_table(
        ["", f"Answer ({published['measured_in']})", "Low", "High"],
        ([each["label"], *(f"{each[key]:.2f}" for key in ("value", "low", "high"))] for each in published["answers"]),
    )
    print(f"\n{published['note']}")
