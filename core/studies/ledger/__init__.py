"""The lasting record of studies, proposals, charges and withdrawals, and the rules for adding to it."""
