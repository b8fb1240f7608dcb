"""The form for a new game. Its questions are the terminal's."""

from mcuchess.problems import Problem
from mcuchess.session import intents
from mcuchess.web.client import Client
from mcuchess.web.feature import Feature, Json, intent

# A question is shown only while these others have one of these answers.
SHOWN_WHEN = {
    "variant": {"mode": ["chess"]},
    "level": {"mode": ["chess", "connect4"], "against": [""]},
    "rating": {"mode": ["chess"], "against": [""], "level": [intents.RATED]},
    "own_clock": {"clock": [intents.OWN_CLOCK]},
}


class NewGame(Feature):
    @intent("play.form")
    def form(self, client: Client) -> list[Json]:
        return [
            {
                "name": name,
                "label": question.label,
                "options": list(question.options.items()),
                "usual": question.usual,
                "when": SHOWN_WHEN.get(name, {}),
            }
            for name, question in intents.new_game_form(self.session.state).items()
        ]

    @intent("play.new_game")
    def lines(self, client: Client, answers: dict[str, str]) -> tuple[str, ...]:
        """The lines to run. They are apart, so that the form can close while the pieces are set."""
        state = self.session.state
        form = intents.new_game_form(state)
        given = {name: answers.get(name, question.usual) for name, question in form.items()}
        if any(asked.options and given[name] not in asked.options for name, asked in form.items()):
            raise Problem("the choices have changed", "Open the form again.")
        return intents.new_game(state, **given)
