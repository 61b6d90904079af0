"""The Studies page: budgets, the ledger, questions and withdrawals."""
