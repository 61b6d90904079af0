"""Attack: could someone find a participant in this data? Answer by trying, and audit ε."""

from core.evaluation.attacks.rounds import TooLittleDataError
from ui.attack.requests import chosen_attack, follow_attack, request_attack
from ui.attack.results import show_results
from ui.attack.sections import attack_controls, show_closer_look, show_what_is_missing
from ui.shell.guard import page
from ui.widgets.guarantee_view import guarantee_line

with page("Attack") as session:
    setting = attack_controls(session)
    spec = report = None
    try:
        spec = chosen_attack(session, setting)
        report = spec.report(session.runs)  # before the request: a damaged result is dropped here, and so asked for
    except TooLittleDataError as missing:
        show_what_is_missing(session, str(missing))
    request_attack(session, spec)
    if spec:
        if report:
            session.runs.trials.record(spec.task)
            show_results(session, report)
        else:
            follow_attack(session, spec)
        guarantee_line(setting, setting.guarantee(len(spec.rounds.people)))
    show_closer_look(session, setting, spec, report)
