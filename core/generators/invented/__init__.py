"""Made-up days, for `timeblind`, and how many people `patients` makes.

Nothing in this folder sees a reading. It is given noisy statistics and public settings, so all of it is
post-processing and spends no budget.
"""
