"""The commands that bring the board's game, and so the pieces, to another game."""

from mcuchess.game import Game, shared_plies

FAR_PLIES = 6  # Beyond these, setting the position up is quicker than playing the moves.


def base_ply(board: Game, target: Game) -> int | None:
    """The ply of `target` at which the board's game starts, if it does."""
    ply = board.half_move(0) - target.half_move(0)
    fits = board.mode == target.mode and 0 <= ply < len(target.positions)
    return ply if fits and board.starts_at(target.positions[ply]) else None


def setup_command(target: Game) -> str:
    return f"setup {target.positions[0 if len(target.moves) <= FAR_PLIES else -1]}"


def next_command(board: Game, target: Game, full_history: bool = False) -> str | None:
    """None when the board is there. With `full_history` no move is skipped, however many."""
    if not full_history:
        base = base_ply(board, target)
    elif board.starts_at(target.start):
        base = 0
    else:
        return f"setup {target.start}"
    wanted = target.moves[base:]
    shared = shared_plies(board.moves, wanted)
    if base is None or (len(wanted) - shared > FAR_PLIES and not full_history):
        return setup_command(target)
    if shared < len(board.moves):
        return f"undo {len(board.moves) - shared}"
    return wanted[shared] if shared < len(wanted) else None


def after(game: Game, command: str) -> Game:
    """The board's game once it has carried one of these commands out."""
    word, _, rest = command.partition(" ")
    if word == "setup":
        return Game(positions=(rest,))
    return game.until(len(game.moves) - int(rest)) if word == "undo" else game.played(word)


def batch(board: Game, target: Game, room: int) -> list[str]:
    """All the commands, if `room` bytes of the board's queue hold them; else the last position."""
    commands = []
    while command := next_command(board, target, full_history=True):
        commands.append(command)
        board = after(board, command)
    fits = sum(len(command) + 1 for command in commands) <= room
    return commands if fits else [f"setup {target.positions[-1]}"]
