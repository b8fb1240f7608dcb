"""The positions that a game has just come through, which a hand may go back to."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from play.controller import GameController


def layouts(controller: GameController, plies: int) -> list[bytes] | None:
    """One ply back, then two, up to `plies`; None while the game is a program's to change.

    With 0 it says whether a slide may go on, which must not overturn a resignation or a flag.
    A chess app, whose lease has no end, follows a take-back but acts on each move.
    """
    game, mode = controller.game, controller.mode
    lease = controller.lease
    if (lease and (lease[0] or not plies)) or game.online or (game.verdict and not plies):
        return None
    found: list[bytes] = []
    if not plies:
        return found
    try:
        mode.load(game.start)
        for ply, move in enumerate(game.moves):
            if len(game.moves) - ply <= plies:
                found.insert(0, mode.layout())
            mode.play(move)
    except MemoryError:
        game.reload()
        raise
    return found
