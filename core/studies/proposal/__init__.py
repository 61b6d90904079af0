"""What is put before the board, and the evidence for it."""
