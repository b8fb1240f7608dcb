"""The Lichess Board API: the account's events, and a game as the site tells it."""
