"""Puzzles, which are set on the table: the board is the live game's."""

from collections import Counter
from collections.abc import Mapping

from mcuchess.formats.puzzles import PuzzleFilter
from mcuchess.problems import Problem
from mcuchess.session import actions, words
from mcuchess.session.activities.puzzle import MINE, start_puzzles
from mcuchess.session.state import State
from mcuchess.study import players, syllabus, themes
from mcuchess.study.practice import Practice
from mcuchess.study.puzzles import SHIPPED, rating_range
from mcuchess.web.client import Client
from mcuchess.web.feature import Json, Screen, intent
from mcuchess.web.features.study import STYLES, Study

KINDS = ("puzzle", "solved")
RATINGS = {"": "Suits you", "0-999": "Easy", "1000-1599": "Medium", "1600-3000": "Hard"}


class Puzzles(Study):
    screens = (
        Screen(
            "puzzles", "Puzzles", "study", "study/puzzles.js", (*STYLES, "study/puzzles.css"), 30
        ),
    )

    def view(self, state: State) -> Mapping[str, Json]:
        if state.activity.kind not in KINDS:
            return {"puzzle": None}
        solved = state.activity.kind == "solved"
        onward = {"next": "Next"} if solved and not state.activity.last else {}
        offered = actions.chief(state) | onward
        return {
            "puzzle": {
                "title": state.title,
                "side": state.person,
                "solved": solved,
                "said": state.advice.text,
                "mistake": state.activity.mistake,
                "actions": list(offered.items()),
            }
        }

    @intent("puzzles.choices")
    async def choices(self, client: Client) -> Json:
        return await self.offline(_choices)

    @intent("puzzles.start", engine=True)
    async def start(self, client: Client, theme: str = "", rating: str = "") -> None:
        if rating not in RATINGS:
            raise Problem("there is no such difficulty")
        wanted = PuzzleFilter(rating_range(rating) if rating else None, (*theme.lower().split(),))

        def begin() -> None:
            self.session.check_offline()
            start_puzzles(self.session, self.session.adviser, SHIPPED, wanted, again=False)

        await self.hub.call(begin)


def _choices() -> Json:
    practice = Practice.of(players.current())
    own = sum(bool(one.puzzle.played) for one in practice.returns.values())
    counts = Counter(theme for puzzle in syllabus.shipped() for theme in puzzle.themes)
    return {
        "rating": practice.rating if practice.rated else None,
        "solved": practice.solved,
        "ratings": list(RATINGS.items()),
        "themes": [
            *[[MINE, "Your own mistakes", own]] * bool(own),
            *([key, words.sentence(themes.in_words(key)), counts[key]] for key in sorted(counts)),
        ],
    }
