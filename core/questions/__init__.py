"""What recipients need to learn, answered by one noisy sum, with intervals. See docs/maintainers/patients.md.

`moments` alone sees data. Everything else works on public settings and the noisy sum.
"""
