"""How the machine chooses its move, which differs with the mode."""

from collections.abc import Mapping

from mcuchess.session import status, words
from mcuchess.session.state import State
from mcuchess.web.feature import Feature, Json


class Thinking(Feature):
    def view(self, state: State) -> Mapping[str, Json]:
        mode = state.game.mode
        if self.hub.engine_is_off:
            return {"thinking": {"mode": mode}}
        now = state.examining(None)  # Of an earlier position, only a ranking says which it is.
        return {
            "thinking": {
                "mode": mode,
                "torres": _torres(state) if mode == "torres" else None,
                "search": _search(now) if mode == "chess" and not state.hides_score else None,
                "ranking": _ranking(state) if state.ranking else None,
                "outputs": now.outputs,
                "q": _q_values(now) if now.q_values else None,
            }
        }


def _torres(state: State) -> Json:
    return {
        "rules": words.TORRES_RULES,
        "rule": state.rule,
        "other": words.TORRES_OTHER_RULES.get(state.rule, ""),
        "lamps": [number < state.lamp for number in range(words.TORRES_LAMPS)],
    }


def _search(state: State) -> Json:
    if not (search := state.search):
        return None
    return {
        "share": status.whites_share(state),
        "score": words.evaluation(search),
        "effort": words.effort(search),
        "line": search.line,
    }


def _ranking(state: State) -> Json:
    """`share` places a score between the worst and the best."""
    numbers = {e.move: int(e.score) for e in state.ranking if e.score.lstrip("-").isdecimal()}
    least, most = min(numbers.values(), default=0), max(numbers.values(), default=0)
    return {
        "at": state.game.label(state.ranked_ply),
        "ply": state.ranked_ply,
        "moves": [
            {
                "move": entry.move,
                "san": entry.san,
                "score": words.ranked_score(entry, state),
                "share": (numbers.get(entry.move, least) - least) / (most - least or 1),
            }
            for entry in state.ranking
        ],
    }


def _q_values(state: State) -> Json:
    return {
        "side": state.game.side_name(state.q_side),
        "columns": [{"value": q, "text": words.q_value(q)} for q in state.q_values],
    }
