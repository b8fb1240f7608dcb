"""The firmware's Connect Four solver alone, for the maker of the opening table.

For each line `MOVES NODES` it says in how many nodes it proves that the side to move wins, or 0.
"""

import sys

from modes.connect4.search import Exhausted, Search
from modes.connect4.solver import winner_of
from play.mode import Limits

search = Search(lambda: False)
search.claim()
while words := sys.stdin.readline().split():
    search.grid.take_back_to(0)
    for digit in words[0]:
        search.grid.play(int(digit) - 1)
    search.begin(Limits(0, int(words[1])))
    proof = winner_of(search, [len(words[0]) & 1], 100)
    try:
        while True:
            next(proof)
    except StopIteration as done:
        print(search.nodes if done.value >= 0 else 0)
    except Exhausted:
        print(0)
