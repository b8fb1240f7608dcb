"""Takes the board over, and brings it to a game that the PC holds, a command at a time."""

from mcuchess.play.activity import Board
from mcuchess.play.game import Game, shared_plies
from mcuchess.problems import Problem

# Masters play on past repetitions, and a game that is judged elsewhere must not end on time.
NO_LIMITS = {"draws": "off", "clock": "0"}
VERDICTS = ("time", "resignation", "agreement", "forfeit")  # Ends that `undo` takes back alone.
FAR_PLIES = 6  # Beyond these, setting the position up is quicker than playing the moves.


def base_in(board: Game, target: Game) -> int | None:
    """The ply of `target` at which the board's game starts, if it does."""
    ply = board.half_move(0) - target.half_move(0)
    fits = board.mode == target.mode and 0 <= ply < len(target.positions)
    return ply if fits and board.starts_at(target.positions[ply]) else None


def fresh_start(target: Game) -> str:
    return f"setup {target.positions[0 if len(target.moves) <= FAR_PLIES else -1]}"


def towards(board: Game, target: Game) -> str | None:
    """The next command, or None when the board is there. It needs `sides manual`."""
    if (base := base_in(board, target)) is None:
        return fresh_start(target)
    wanted = target.moves[base:]
    shared = shared_plies(board.moves, wanted)
    if len(wanted) - shared > FAR_PLIES:
        return fresh_start(target)
    if shared < len(board.moves):
        return f"undo {len(board.moves) - shared}"
    return wanted[shared] if shared < len(wanted) else None


def take_step(board: Board, line: str, target: Game) -> None:
    word, _, start = line.partition(" ")
    if word != "setup":
        board.command(line)
        return
    set_up_exactly(board, start)
    board.look()
    if base_in(board.state.game, target) is None:
        raise Problem(f"the board has not taken the position {start}")


def set_up_exactly(board: Board, start: str) -> None:
    """Whatever the board's `variant` is: the text itself says which game this is."""
    shuffles = board.setting("variant") == "chess960"
    if shuffles:
        board.command("use variant standard")
    try:
        board.command(f"setup {start}")
    finally:
        if shuffles:
            board.command("use variant")


def take_over(board: Board, mode: str = "chess") -> None:
    """Save the board's game, and hold the board in that mode. All that replace a game begin so."""
    board.save_game()
    if board.state.demo:
        board.command("stop")
    if board.state.game.mode != mode:
        board.command(f"mode {mode}")
        board.look()
    hold(board)


def hold(board: Board) -> None:
    """The machine makes no move of its own, for as long as the link lasts."""
    board.lease()
    board.command("sides manual")


def lift_limits(board: Board) -> None:
    board.lease()
    for key, value in NO_LIMITS.items():
        board.command(f"use {key} {value}")


def restore_limits(board: Board) -> None:
    for key in NO_LIMITS:
        board.command(f"use {key}")
