"""What recipients need to learn, answered by noisy sums, with intervals. See docs/reference/patients.md.

`measuring` alone is handed real people. Everything else works on public settings and on noisy sums.
"""
