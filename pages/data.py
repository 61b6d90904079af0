"""Data: bring the readings and a table of people, and choose the people and days."""

from ui.data.import_steps import finish_import
from ui.data.view import show_data
from ui.shell.guard import page

with page("Data", uses_data=False) as session:
    finish_import(session)
    show_data(session)
