"""What the display says in a replay or a puzzle, and what OK then does."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from panel.view import View


def lines(view: View, result: list[str]) -> list[str]:
    """Those that matter most come first."""
    game = view.controller.game
    kind, number, figure, shown = game.script
    last = ["Last " + (view.san or view.last)] if view.last else []
    if kind == "replay":
        title = "Game %d: %d/%d" % (number, len(game.moves), figure)
        said = result + [title] if game.result else [title] + last
        keys = "Any key: pause" if game.demo else "OK: next move" if action(view) else ""
    else:
        title, keys = "Puzzle %d: %d" % (number, figure), ""
        if game.result:
            said = ["Solved!" if game.result[1] == "solved" else "That was it", "OK: next puzzle"]
            said += last
        elif len(game.moves) & 1 or (shown and game.demo):
            said = [title] + (last if view.busy or game.demo else ["OK: I go on"])
        else:
            advice = ["Try " + view.hint[1]] if view.hint else []
            said = [("White", "Black")[view.side] + " to move"] + advice + last + [title]
    return (said + [keys] * view.has_keys)[: view.rows]


def action(view: View) -> str:
    """What `View.action` is when no request or alarm is open."""
    game = view.controller.game
    if game.script[0] == "replay":
        return "replay step" * (len(game.moves) < game.script[2] and not game.result)
    if game.result:
        return "puzzle"
    return "resume" if len(game.moves) & 1 else "" if view.scene.hand else "move"
