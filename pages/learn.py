"""Learn: the ideas behind differential privacy, each as something to play with."""

from ui.learn.contents import show_lessons
from ui.shell.guard import page

with page("Learn", uses_data=False):
    show_lessons()
