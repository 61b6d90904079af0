"""Studies and their ledger, proposals, releases, answers and the board report. docs/release.md gives the argument."""
