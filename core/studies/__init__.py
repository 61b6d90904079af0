"""Studies and their ledger, proposals, releases, answers and the board report. See docs/maintainers/ledger.md."""
