"""One module for each subcommand, and `connect`, `launch` and `parser`, which they share.

A subcommand's module gives `add_arguments(parser)` and `run(args) -> exit status`.
"""
