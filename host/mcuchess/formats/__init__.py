"""The files that people bring and keep: PGN, EPD, TOML settings, networks and books."""
