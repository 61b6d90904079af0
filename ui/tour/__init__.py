"""The guided tour. It always shows simulated people, whichever dataset is chosen."""
