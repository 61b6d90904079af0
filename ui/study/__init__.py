"""The pages of a study: Request, Setting, Board, Release and Studies."""
