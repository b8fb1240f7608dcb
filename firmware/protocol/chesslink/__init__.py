"""The Millennium ChessLink's protocol, by which chess apps know the board."""
