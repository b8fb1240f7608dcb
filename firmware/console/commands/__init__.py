"""The command table: which module of this package has the function for each word.

A command is `def word(*parts, args)`, plain or a generator; main.py lists each group's parts.
Its module is imported for the command and dropped after it. A group with a mode's name serves
only that mode. Any other word is a move.
"""

MODES = "chess|torres|octavius|connect4"
LARGE = "game options table calibrate"  # these groups need most of the free heap
HELPING = "thinking analysis octavius connect4"  # and these are refused in an online game

GROUPS = {
    "game": "new setup undo sides resign",
    "thinking": "go analyse hint evals draw",
    "position": "fen moves history board clock state",
    "about": "help status levels version memory watch",
    "timing": "timing",
    "modes": "mode",
    "options": "set get unset use stage settings",
    "lease": "lease online",
    "analysis": "perft bench explain",
    "motion": "jog home",
    "calibrate": "calibrate",
    "table": "placed resume parking sensors turn declare",
    "network": "network",
    "octavius": "outputs",
    "connect4": "solve",
}
