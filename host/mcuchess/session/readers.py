"""What each of the board's lines makes of the State."""

import time
from collections.abc import Callable
from dataclasses import replace

from mcuchess.game import COLUMNS, ROWS, Game
from mcuchess.link import fields, value_of
from mcuchess.session.state import Carriage, Clock, Proof, Ranked, Search, State

LOCKED = "motion is locked"  # All that a report says of an alarm, beside its code.
THOUGHTS = ("info ", "hint ", "eval ", "rule ", "event q ", "event outputs ")  # What a search says.
ASIDE = "aside "  # Marks one that is not about the game, so that it changes nothing.


def has_game_of(state: State, report: list[str]) -> bool:
    """Whether the reply to `state` is about this very game, so that `history` has no news."""
    values, game = fields(value_of("state", report) or ""), state.game
    known = (game.mode, state.game_id, str(len(game.moves)))
    return known == (values.get("mode"), _id_in(values), values.get("plies")) and all(
        (value_of(word, report) or "").strip("-").split()[:3] == position.split()[:3]
        for word, position in (("start", game.start), ("fen", game.positions[-1]))
    )


def after(state: State, line: str) -> State:
    """The state after a line. Lines that are unknown or garbled change nothing."""
    word, _, rest = line.partition(" ")
    if word == "event":
        kind, _, rest = rest.partition(" ")
        word = kind if kind in EVENTS else ""
    try:
        return READERS[word](state, rest)
    except (KeyError, ValueError, IndexError):
        return state


def _id_in(values: dict[str, str]) -> str:
    return values.get("id", "").strip("-")


def _state(state: State, text: str) -> State:
    """The first line of a report. Whatever still holds is repeated in the lines after it."""
    values = fields(text)
    return replace(
        state,
        heading=(values["mode"], ""),
        game_id=_id_in(values),
        person=values["person"],
        level=values.get("level", ""),
        elo=values.get("elo", ""),
        online=(values["online"], values["label"]) if "online" in values else None,
        script=values.get("script", ""),
        profile=values.get("profile", ""),
        demo=values.get("demo") == "on",
        self_played=state.self_played or values.get("demo") == "on",
        result=values["result"].strip("*"),
        reason=values.get("reason", ""),
        clock=None,
        carriage=None,
        parked="",
        ask="",
        alarm="",
        chores=(),
    )


def _history(state: State, text: str) -> State:
    game = state.game.with_moves(*state.heading, text.split())
    return state if game == state.game else _replaced(state, game)


def _game(state: State, text: str) -> State:
    """Another game, told before the table is rearranged: a new one, or this one cut back."""
    head, _, start = text.partition(" start")
    values = fields(head)
    game = state.game.with_moves(values["mode"], start.strip(), [])
    if state.game_id == _id_in(values) and state.game.extends(game):
        game = state.game.until(int(values["plies"]))
    demo = values["person"] == "demo"  # A short one can be over before `state` is answered.
    state = replace(
        state, person=values["person"], demo=demo, self_played=demo, result="", reason=""
    )
    if state.online and not game.moves:  # Perhaps `new`, which ends it: the next report will tell.
        state = replace(state, online=("watch", "?"))
    return _replaced(replace(state, game_id=_id_in(values), script=values.get("script", "")), game)


def _replaced(state: State, game: Game) -> State:
    return replace(state.without_search(), game=game, rule="", examined=None)


def _move(state: State, text: str) -> State:
    """A ranking outlives the move that it chose, so that there is time to read it."""
    game, state = state.game.played(text.split()[0]), state.examining(None)
    ranking = state.ranking if state.ranked_ply == len(state.game.moves) else ()
    state = replace(state, self_played=state.demo)
    clock = state.clock and state.clock.stopped()  # Travel costs no clock time.
    return replace(state, game=game, hint="", ranking=ranking, progress=None, clock=clock)


def _result(state: State, text: str) -> State:
    score, _, reason = text.partition(" ")
    return replace(state, result=score, reason=reason, demo=False, search=None)


def _alarm(state: State, text: str) -> State:
    return replace(state, alarm=text, last_alarm=state.last_alarm if LOCKED in text else text)


def _clock(state: State, text: str) -> State:
    values = fields(text)
    ms = {side: int(values[side]) for side in ("white", "black")}
    return replace(state, clock=Clock(ms, values["running"], time.monotonic()))


def _carriage(state: State, text: str) -> State:
    x, y, *coils = text.split()
    values = fields(" ".join(coils))
    on = (values.get("magnet") == "on", values.get("lift") == "on")
    return replace(state, carriage=Carriage(int(x) / 100, int(y) / 100, *on), moving=True)


def _progress(state: State, text: str) -> State:
    done, total, what = text.split(maxsplit=2)
    return replace(state, progress=(int(done), int(total), what) if int(total) > 0 else None)


def _info(state: State, text: str) -> State:
    head, _, line = text.partition(" pv")
    values = fields(head.replace("score ", ""))
    if values.get("multipv", "1") != "1":
        return state
    sign = 1 if state.studied.turn == "white" else -1
    search = Search(
        depth=int(values["depth"]),
        score=sign * int(values.get("mate") or values["cp"]),
        mate="mate" in values,
        nodes=int(values.get("nodes", 0)),
        line=state.studied.variation(line.split()),
    )
    if not state.game.is_chess and state.examined is None and line.split():
        state = replace(state, proof=_proof(state.studied, search, line.split()[0]) or state.proof)
    return replace(state, search=search, moving=False)


def _proof(game: Game, search: Search, column: str) -> Proof | None:
    """A score is its move's: at a low level, that need not be the best one."""
    columns = game.positions[-1]
    if search.mate:
        return Proof(columns + column, "white" if search.score > 0 else "black")
    to_the_end = search.depth >= COLUMNS * ROWS - len(columns)
    return Proof(columns + column, "draw") if to_the_end and not search.score else None


def _solve(state: State, text: str) -> State:
    game = state.game
    outcome = {"win": game.turn, "loss": game.side_at(len(game.moves) + 1)}.get(text, text)
    known = outcome == "unknown" and state.proven
    return state if known else replace(state, proof=Proof(game.positions[-1], outcome))


def _eval(state: State, text: str) -> State:
    move, score, *_ = text.split()
    ply = len(state.studied.moves)
    ranking = state.ranking
    if state.ranked_ply != ply or any(entry.move == move for entry in ranking):
        ranking = ()
    entry = Ranked(move, state.studied.variation([move]), score)
    return replace(state, ranking=(*ranking, entry), ranked_ply=ply)


def _rule(state: State, text: str) -> State:
    return replace(state, rule=text.split()[0]) if state.examined is None else state


def _level(state: State, text: str) -> State:
    level, _, rating = text.split()
    return replace(state, ratings=(*state.ratings[: int(level) - 1], int(rating)))


def _in_order(letters: str) -> str:
    return "".join(sorted(letters, key="KQRBNPXkqrbnpO".find))


def _q(state: State, text: str) -> State:
    values = tuple(None if q == "-" else int(q) for q in text.split())
    return replace(state, q_values=values, q_side=state.studied.turn)


EVENTS = ("outputs", "q", "carriage", "progress", "lamp", "placed", "game")
READERS: dict[str, Callable[[State, str], State]] = {
    "state": _state,
    "start": lambda state, text: replace(state, heading=(state.heading[0], text)),
    "history": _history,
    "game": _game,
    "move": _move,
    "result": _result,
    "clock": _clock,
    "carriage": _carriage,
    "progress": _progress,
    "info": _info,
    "eval": _eval,
    "q": _q,
    "solve": _solve,
    "level": _level,
    "chore": lambda state, text: replace(state, chores=(*state.chores, text)),
    "parked": lambda state, text: replace(state, parked=_in_order(text.strip("-"))),
    "ask": lambda state, text: replace(state, ask=text),
    "alarm": _alarm,
    "placed": lambda state, text: replace(state, ask=""),
    "hint": lambda state, text: replace(state, hint=text.split()[0]),
    "outputs": lambda state, text: replace(state, outputs=tuple(map(int, text.split()[1:]))),
    "rule": _rule,
    "lamp": lambda state, text: replace(state, lamp=int(text)),
}
