"""What recipients need to learn, answered by one noisy sum, with intervals. docs/patients.md gives the argument.

`moments` alone sees data. Everything else works on public settings and the noisy sum.
"""
