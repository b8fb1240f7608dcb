"""Chess on the PC alone: engines, the review of a game, openings' names and puzzles."""
