"""Trains Octavius, which ranks the positions that its moves can reach, from PGN games."""
