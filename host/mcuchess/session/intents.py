"""The lines that a face sends for what a person chooses, so that no face holds a rule."""

from typing import NamedTuple

from mcuchess.game import MODE_NAMES, Game
from mcuchess.problems import Problem
from mcuchess.session.adapting import HIGHEST, LOWEST
from mcuchess.session.state import State
from mcuchess.session.timecontrol import control_of

ADAPTING, RATED = "auto", "rated"  # In place of a level.
OWN_CLOCK = "own"
SIDES = {
    "white": "White, first",
    "black": "Black, second",
    "random": "Either, by lot",
    "manual": "Both",
    "demo": "Self-play",
}
CLOCKS = {"": "None", "180+2": "3 + 2", "300+3": "5 + 3", "600+5": "10 + 5", "1800+20": "30 + 20"}
VARIANTS = {"standard": "Standard", "chess960": "Chess960"}


class Question(NamedTuple):
    label: str
    options: dict[str, str]  # Labels by value. Without any, the answer is typed.
    usual: str


def new_game_form(state: State) -> dict[str, Question]:
    """By the arguments of `new_game`, with the player's own choices as the usual answers."""
    players, owed = state.players, state.players.owed
    elo = owed.get("elo", ADAPTING if players.adapting else state.elo or "off")
    level = {"off": owed.get("level", state.level), ADAPTING: ADAPTING}.get(elo, RATED)
    levels = {str(n): f"{n:<2} ~{rating}" for n, rating in enumerate(state.ratings, 1)}
    levels |= {ADAPTING: "Adapts to you", RATED: "Rated…"}
    clock = _usual_clock(state)
    seconds, _, increment = clock.partition("+")
    minutes, rest = divmod(int(seconds or 900), 60)
    own = f"{minutes}{f':{rest:02}' if rest else ''}+{increment or 10}"
    others = {one.name: one.name for one in players.everyone if one.id != players.current.id}
    return {
        "mode": Question("Game", MODE_NAMES, state.game.mode),
        "variant": Question("Position", VARIANTS, owed.get("variant", players.variant)),
        "person": Question("You play", SIDES, state.person),
        "against": Question("Against", {"": "The machine"} | others, ""),
        "level": Question("Level, rating", levels, level),
        "rating": Question(f"{LOWEST} to {HIGHEST}", {}, elo if elo.isdecimal() else "1500"),
        "clock": Question(
            "Clock", CLOCKS | {OWN_CLOCK: "Your own…"}, clock if clock in CLOCKS else OWN_CLOCK
        ),
        "own_clock": Question("minutes + seconds", {}, own),
    }


def new_game(
    state: State,
    mode: str,
    person: str,
    level: str,
    clock: str,
    variant: str = "",
    against: str = "",
    rating: str = "",
    own_clock: str = "",
) -> tuple[str, ...]:
    """Raises a Problem for a typed answer that will not do, before anything has changed."""
    usual = {name: question.usual for name, question in new_game_form(state).items()}
    lines, rating = [], rating.strip() or usual["rating"]
    if level == RATED and not (rating.isdecimal() and LOWEST <= int(rating[:9]) <= HIGHEST):
        raise Problem(f"a rating is a number from {LOWEST} to {HIGHEST}")
    if level == RATED and (level, rating) != (usual["level"], usual["rating"]):
        lines.append(f"set elo {int(rating)}")
    elif level == ADAPTING != usual["level"]:
        lines.append("set elo auto")
    elif level != usual["level"]:
        lines += ["set elo off"] * (usual["level"] in (ADAPTING, RATED)) + [f"set level {level}"]
    clock = control_of(own_clock) if clock == OWN_CLOCK else clock
    if clock != _usual_clock(state):
        seconds, _, increment = clock.partition("+")
        lines += [f"set clock {seconds or 0}", f"set increment {increment or 0}"]
    if variant not in ("", usual["variant"]):
        lines.append(f"set variant {variant}")
    if mode != state.game.mode:
        lines.append(f"mode {mode}")
    usual_side = "black" if mode == "torres" else "white"
    if against:
        side = person if person in ("black", "random") else "white"
        return (*lines, f"new {side} against {against}")
    if mode == "torres" and person == "white":  # The automaton only knows how to play White.
        person = usual_side
    begun = mode not in ("chess", state.game.mode) and person == usual_side
    if not begun or state.activity.opponent or state.players.owed:
        lines.append(f"new {person}")
    return tuple(lines)


def _usual_clock(state: State) -> str:
    owed = state.players.owed
    if "clock" not in owed:
        return state.time_control
    return "" if owed["clock"] == "0" else f"{owed['clock']}+{owed.get('increment', 0)}"


def set_up(state: State, fen: str) -> tuple[str, ...]:
    waits = state.person in (Game(positions=(fen,)).turn, "manual") or state.activity.opponent
    return (f"setup {fen}",) if waits else (f"setup {fen}", "go")


def default(state: State) -> str:
    """What an empty line stands for."""
    if state.activity.kind == "solved":
        return next_step(state, 0)[1]
    return "" if state.persons_turn or state.working or state.result or state.supervised else "go"


def remedy(state: State) -> str:
    return "resume" if state.alarm else "placed" if state.ask else ""


def next_step(state: State, viewed: int) -> tuple[str, str]:
    """The label and the line that fit best, when the board asks for nothing."""
    game, review, item = state.game, state.reviewed, state.replayed
    if state.lichess.offer:
        return "Accept", "accept"
    if state.coach.question:
        return "Take it back", "undo"
    if state.supervised:
        onward = ("Play on", "go") if state.activity.last else ("Next", "next")
        steps = {"puzzle": ("Solution", "solution"), "solved": onward}
        return steps.get(state.activity.kind, ("", ""))
    if review and viewed and review.judgement(viewed - 1):
        return "Try again", f"learn ply {viewed - 1}"
    if review and viewed < len(game.moves):
        return "Try again", f"retry ply {viewed}"
    ended = state.result or (item and len(game.moves) == len(item.moves))
    return ("Review", "review") if (ended or review) and game.is_chess and game.moves else ("", "")
