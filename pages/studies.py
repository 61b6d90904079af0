"""Studies: budgets, the ledger and its backup, questions and withdrawals."""

from ui.study.frame import study_page
from ui.study.manage.view import show_studies

with study_page("studies") as current:
    show_studies(current)
