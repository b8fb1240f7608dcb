"""The lines that a face sends for what a person chooses, so that no face holds a rule."""

from mcuchess.game import Game
from mcuchess.session.state import State

ADAPTING, RATED = "auto", "rated"  # In place of a level.


def strength(state: State) -> str:
    return RATED if state.elo else state.level


def new_game(state: State, mode: str, person: str, level: str, clock: str) -> tuple[str, ...]:
    lines = []
    if level == ADAPTING:
        lines.append("set elo auto")
    elif level != strength(state):
        lines += [*(["set elo off"] if state.elo else []), f"set level {level}"]
    if clock != state.time_control:
        seconds, _, increment = clock.partition("+")
        lines += [f"set clock {seconds or 0}", f"set increment {increment or 0}"]
    usual_side = "black" if mode == "torres" else "white"
    if mode == "torres" and person == "white":  # The automaton only knows how to play White.
        person = usual_side
    if mode != state.game.mode:
        lines.append(f"mode {mode}")
    if mode == state.game.mode or person != usual_side or state.activity.opponent:
        lines.append(f"new {person}")
    return tuple(lines)


def set_up(state: State, fen: str) -> tuple[str, ...]:
    waits = state.person in (Game(positions=(fen,)).turn, "manual") or state.activity.opponent
    return (f"setup {fen}",) if waits else (f"setup {fen}", "go")


def default(state: State) -> str:
    """What an empty line stands for."""
    if state.activity.kind == "solved":
        return "next"
    return "" if state.persons_turn or state.working or state.result or state.supervised else "go"


def remedy(state: State) -> str:
    return "resume" if state.alarm else "placed" if state.ask else ""


def next_step(state: State, viewed: int) -> tuple[str, str]:
    """The label and the line that fit best, when the board asks for nothing."""
    game, review, item = state.game, state.reviewed, state.replayed
    if state.lichess.offer:
        return "Accept", "accept"
    if state.supervised:
        steps = {"puzzle": ("Solution", "solution"), "solved": ("Next", "next")}
        return steps.get(state.activity.kind, ("", ""))
    if review and viewed and review.judgement(viewed - 1):
        return "Try again", f"retry ply {viewed - 1}"
    if review and viewed < len(game.moves):
        return "Try again", f"retry ply {viewed}"
    ended = state.result or (item and len(game.moves) == len(item.moves))
    return ("Review", "review") if (ended or review) and game.is_chess and game.moves else ("", "")
