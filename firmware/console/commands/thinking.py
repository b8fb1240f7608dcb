"""Commands that make the machine think: to play, to analyse, to advise, to weigh a draw."""

from base.arguments import integer, no_arguments
from base.errors import Refused
from base.events import DRAW_DECLINED, HINT
from play.mode import Limits

from console.commands import command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator

    from base.types import Task
    from modes.chess import Chess
    from play.controller import GameController
    from play.mode import Mode

_LONGEST_MS = 86_400_000
_ADVICE_MS = 1500
_ADVICE_SHARE = 20  # of what is left on the clock, advice takes this part at most
_WORSE = -100  # centipawns: from here down the machine takes a draw at any time
_LEVEL, _LONG_GAME = 25, 60  # and from here down, after that many plies
_RANGES = {
    "nodes": (1, 1_000_000_000),
    "depth": (1, 99),
    "movetime": (1, _LONGEST_MS),
    "wtime": (-_LONGEST_MS, _LONGEST_MS),  # some programs send a clock that has run out
    "btime": (-_LONGEST_MS, _LONGEST_MS),
    "winc": (0, _LONGEST_MS),
    "binc": (0, _LONGEST_MS),
    "movestogo": (0, 1000),
}
_STUDY_RANGES = {"multipv": (1, 16), "mate": (1, 14)}
_STUDY_LISTS = ("searchmoves", "skipmoves")


@command("go [LIMITS]", "the machine plays one move for the side to move")
def go(controller: GameController, args: str) -> Task:
    limits = _search_of(controller, args, controller.usual_limits())
    controller.check_may_move()
    yield from controller.machine_move(limits)


@command("analyse [LIMITS]", "search without playing; add `fen POSITION` or `moves MOVE ...`")
@command(
    "analyse multipv N",
    "the N best lines; also `mate N`, `searchmoves MOVE ...`, `skipmoves MOVE ...`",
)
def analyse(controller: GameController, args: str) -> Task:
    """A search that leaves the game alone."""
    return _study(controller, args, _analyse)


@command("hint", "the move that the machine would play for you")
def hint(controller: GameController, args: str) -> Task:
    return _study(controller, args, _hint)


@command("evals [LIMITS]", "a score for every legal move")
def evals(controller: GameController, args: str) -> Task:
    return _study(controller, args, _evals)


@command("draw", "offer a draw")
def draw(controller: GameController) -> Task:
    """Offer a draw. Two people agree to it; of the machines, only the chess engine may."""
    game, mode = controller.game, controller.mode
    controller.update_result()
    game.check_open()
    agreed = game.person == "manual" and not game.demo
    if mode.name == "chess" and not agreed:
        ranked = yield from mode.rank(advice_limits(controller, True))
        score = max(ranked)[0]
        own = -score if game.persons_turn() else score
        agreed = own <= (_LEVEL if len(game.moves) >= _LONG_GAME else _WORSE)
    if agreed:
        game.verdict = "1/2-1/2", "agreement"
    else:
        controller.report("note the machine declines the draw", DRAW_DECLINED)
    controller.update_result()


def _study(
    controller: GameController, args: str, think: Callable[[GameController, str], Task]
) -> Task:
    """Think about the position that `[fen POSITION] [moves MOVE...]` names after the limits."""
    mode = controller.mode
    rest, _, moves = (" %s " % args).partition(" moves ")
    rest, elsewhere, start = (rest + " ").partition(" fen ")
    if elsewhere and not start.strip():
        raise Refused("argument", "fen needs a position")
    try:
        if elsewhere:
            from modes.variant import start_for

            mode.load(start_for(mode, start.strip()))
        for text in moves.split():
            mode.play(mode.parse(text))
            yield 0
        yield from think(controller, rest.strip())
    finally:
        if elsewhere or moves:
            controller.game.reload()


def _analyse(controller: GameController, args: str) -> Task:
    mode = controller.mode
    move = yield from _advise(mode, _search_of(controller, args, advice_limits(controller)))
    ponder = mode.guess and " ponder " + mode.guess
    controller.report("best %s %s%s" % (mode.coordinate(move), mode.san(move), ponder))


def _hint(controller: GameController, args: str) -> Task:
    no_arguments(args)
    mode, limits = controller.mode, advice_limits(controller, True)
    limits.strongest = True
    move = yield from _advise(mode, limits)
    names = mode.coordinate(move), mode.san(move)
    controller.report("hint %s %s" % names, HINT, *names)


def _evals(controller: GameController, args: str) -> Task:
    mode = controller.mode
    limits = limits_of(controller, args) or advice_limits(controller, True)
    if mode.legal_moves():
        ranked = yield from mode.rank(limits)
        for score, move in ranked:
            mode.evaluation(move, score)


def limits_of(controller: GameController, args: str) -> Limits | None:
    return _limits(controller, _read_limits(args.split(), _RANGES))


def _search_of(controller: GameController, args: str, usual: Limits) -> Limits:
    """The limits, with what only the chess engine can be asked."""
    words, moves = args.split(), None
    studied = any([word.lower() in _STUDY_RANGES or word.lower() in _STUDY_LISTS for word in words])
    if controller.mode.name != "chess" or not studied:
        return limits_of(controller, args) or usual
    from console.commands.study import Study

    chess: Chess = controller.mode  # type: ignore[assignment]
    for name in _STUDY_LISTS:
        named = _take_moves(chess, words, name)
        if named is not None:
            allowed: list[int] = moves or chess.legal_moves()
            moves = [move for move in allowed if (move in named) == (name == "searchmoves")]
            if not moves:
                raise Refused("argument", "%s leaves no move to search" % name)
    asked = _read_limits(words, _RANGES | _STUDY_RANGES)
    limits, mate = _limits(controller, asked), asked.get("mate", 0)
    if mate and not limits:
        limits = Limits()
        limits.infinite = False
    return Study(chess, asked.get("multipv", 1), mate, moves).govern(limits or usual)


def _take_moves(mode: Mode, words: list[str], name: str) -> list[int] | None:
    """Take that word out, with the moves that follow it; None if it is not there."""
    lower = [word.lower() for word in words] + ["infinite"]
    if name not in lower:
        return None
    start = end = lower.index(name) + 1
    while lower[end] not in ("infinite",) + _STUDY_LISTS + tuple(_RANGES | _STUDY_RANGES):
        end += 1
    moves = [mode.parse(text) for text in words[start:end]]
    del words[start - 1 : end]
    return moves


def advice_limits(controller: GameController, brief: bool = False) -> Limits:
    """For a search that plays no move. Under clocks it is always brief: someone's time runs."""
    settings, clock = controller.mode.settings, controller.game.clock
    ms = min(settings["movetime"], _ADVICE_MS) if brief or clock else settings["movetime"]
    if clock:
        ms = max(1, min(ms, clock.left(controller.mode.side()) // _ADVICE_SHARE))
    elif settings["nodes"]:
        ms = 0
    return Limits(ms, settings["nodes"])


def _advise(mode: Mode, limits: Limits) -> Generator[int, None, int]:
    if not mode.legal_moves():
        raise Refused("over", "there is no move in this position")
    mode.guess = ""
    return mode.choose(limits)


def _read_limits(words: list[str], ranges: dict[str, tuple[int, int]]) -> dict[str, int]:
    asked = {}
    while words:
        word = words.pop(0).lower()
        if word == "infinite":
            asked[word] = 1
        elif word in ranges:
            low, high = ranges[word]
            asked[word] = integer(words.pop(0) if words else "", low, high, word)
        else:
            raise Refused("argument", "limits are infinite, %s" % ", ".join(sorted(ranges)))
    return asked


def _limits(controller: GameController, asked: dict[str, int]) -> Limits | None:
    """What was asked, for the side to move; None, if that is nothing."""
    if "infinite" in asked:
        return Limits()
    ms, side = asked.get("movetime", 0), "wb"[controller.mode.side()]
    hard_ms = 0
    if side + "time" in asked:
        clock = max(1, asked[side + "time"]), asked.get(side + "inc", 0), asked.get("movestogo", 0)
        ms, hard_ms = [min(each, ms or each) for each in controller.mode.time_for_move(*clock)]
    limits = Limits(ms, asked.get("nodes", 0), asked.get("depth", 0), hard_ms)
    return None if limits.infinite else limits
