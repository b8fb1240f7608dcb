"""What the keys do, and the menu. Whatever is chosen becomes commands, as if they were typed."""

from base.heap import TemporaryImports
from engine.ratings import HIGHEST, LOWEST
from hardware.keys import BACK, DOWN, SELECT, UP
from robot.requests import PROMOTION

from panel.choosing import choose

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from panel.screen import Screen
    from panel.view import Dialog, View

    # Its label; a command, or a dialog; and whether it is on offer now.
    Item = tuple[str, str | Callable[[View], Dialog], object]

_SIDES = ("white", "black", "manual", "demo")
_CLOCKS = ((0, 0), (3, 2), (5, 0), (5, 3), (10, 0), (15, 10), (30, 0), (60, 0), (90, 30))
_RATING_STEP, _USUAL_RATING = 100, 1200
_MODES = ("chess", "torres", "octavius", "connect4")


def begin(view: View, screen: Screen, key: int) -> Dialog:
    """A key has been pressed with no dialog open."""
    scene, action = view.scene, view.action()
    hand, script = scene.hand, view.controller.game.script
    if script and not scene.gantry.alarm and (view.over() or not scene.request):
        action = _script_action(view)
    if hand and scene.request == PROMOTION and key != BACK:
        chosen = max(hand.presses - 1, 0)
        if key == SELECT and hand.made is not None:
            view.orders = [hand.options[chosen]]
        hand.offer((chosen + (key == DOWN) - (key == UP)) % len(hand.options) + 1)
    elif key == SELECT and action == "move":
        yield from _move(view)
    elif key == SELECT and action:
        scene.paused = scene.paused and action != "placed"
        view.orders = [action]
    elif key not in (UP, DOWN) or not screen.turn_page():
        yield from _menu(view, "Menu", _main_items(view))


def _script_action(view: View) -> str:
    with TemporaryImports():
        from panel import scripted

        return scripted.action(view)


def _menu(view: View, title: str, items: list[Item]) -> Dialog:
    """Once there are orders, the menu has done its job."""
    at, items = 0, [item for item in items if item[2]]
    while not view.orders:
        view.marks, view.alone, view.sensing = None, None, False
        at = yield from choose(view, title, [item[0] for item in items], at)
        if at < 0:
            return
        action = items[at][1]
        if isinstance(action, str):
            view.orders = [action]
        else:
            yield from action(view)


def _main_items(view: View) -> list[Item]:
    """Only what can be done now. A program that has the board decides all but the moves."""
    controller, scene = view.controller, view.scene
    game, name = controller.game, controller.mode.name
    free = not (controller.lease or game.online)
    ours = free and not game.script
    playing = not (game.result or scene.request or game.script or view.machines_turn())
    both_sides = ours and name != "torres"
    shuffles = view.settings["variant"] == "chess960"
    return (_script_items(view) if free and game.script else []) + [
        ("Leave online", "online off", game.online and not controller.lease),
        ("Leave the app", "chesslink off", controller.lease and not controller.lease[0]),
        ("New game", _new_game, free),
        ("Hint", "hint", playing and ours),
        ("What hangs", "explain hanging", playing and ours and view.lights and name == "chess"),
        ("Take back", "undo", ours and (game.moves or game.verdict)),
        ("Make a move", _move, playing),
        ("Colour", _colour, both_sides),
        ("Level", _level, ours and name in ("chess", "connect4")),
        ("Clock", _clock, ours),
        ("Offer a draw", "draw", ours and playing and name == "chess"),
        ("Resign", _resign, ours and not game.result),
        ("Set up", _set_up, free and controller.mode.kit == "chess"),
        ("Standard chess" if shuffles else "Chess960", _other_variant, free and name == "chess"),
        ("Puzzles", _puzzles, free and name == "chess"),
        ("Replay a game", _replay, free),
        ("Turn the board", _turn, both_sides and controller.mode.kit == "chess"),
        ("Mode", _mode, free),
        ("Machine", _machine, not controller.lease),
    ]


def _script_items(view: View) -> list[Item]:
    game = view.controller.game
    kind, _, plies, _ = game.script
    ready = not (game.result or view.scene.request or game.demo)
    if kind == "puzzle":
        solving = ready and not len(game.moves) & 1
        return [
            ("Hint", "puzzle hint", solving),
            ("Make a move", _move, solving),
            ("Solution", "puzzle solution", ready),
            ("Next puzzle", "puzzle", True),
        ]
    more = len(game.moves) < plies and not (game.result or game.demo)
    return [
        ("Pause", "stop", game.demo),
        ("Go on", "replay go", more),
        ("Next move", "replay step", more and ready),
        ("Back a move", "undo 1", game.moves),
        ("Make a move", _move, ready),
    ]


def _sides(view: View, count: int) -> list[str]:
    first, second = ("White", "Black") if view.controller.mode.kit == "chess" else ("X, first", "O")
    return [first, second, "Two players", "Watch it play"][:count]


def _new_game(view: View) -> Dialog:
    mode = view.controller.mode
    if mode.name == "torres":
        view.orders = ["new"]
    while not view.orders:
        side = yield from choose(view, "You play", _sides(view, 4))
        if side < 0:
            return
        if _SIDES[side] != "manual" and mode.name in ("chess", "connect4"):
            yield from _level(view)
            if not view.orders:
                continue
        view.orders.append("new " + _SIDES[side])


def _other_variant(view: View) -> Dialog:
    """A new game of it, and so are those that follow."""
    other = "standard" if view.settings["variant"] == "chess960" else "chess960"
    yield from _new_game(view)
    if view.orders:
        view.orders.insert(0, "set variant " + other)


def _colour(view: View) -> Dialog:
    game = view.controller.game
    side = yield from choose(view, "You play", _sides(view, 3), _SIDES.index(game.person))
    if side >= 0:
        view.orders = ["sides " + _SIDES[side]] + ["go"] * (side == 1 - view.side)
        if game.result or view.scene.request:
            view.orders = view.orders[:1]


def _level(view: View) -> Dialog:
    """In chess the list goes on to the two opponents that have a rating."""
    mode = view.controller.mode
    names = ["Level %d" % level for level in range(1, 11)]
    names[0], names[-1] = names[0] + " easiest", names[-1] + " best"
    at = len(names) + mode.adapts if mode.elo else view.settings["level"] - 1
    rated = ["By rating", "Adapts to you"] * (mode.name == "chess")
    while not view.orders:
        at = yield from choose(view, "Level", names + rated, at)
        if at < 0:
            return
        if at < len(names):
            view.orders = ["set level %d" % (at + 1)] + ["set elo off"] * bool(mode.elo)
        elif at == len(names):
            yield from _rating(view)
        else:
            view.orders = ["set elo auto"]


def _rating(view: View) -> Dialog:
    ratings = range(LOWEST, HIGHEST + 1, _RATING_STEP)
    at = ((view.controller.mode.elo or _USUAL_RATING) - LOWEST) // _RATING_STEP
    at = yield from choose(view, "Rating", [str(rating) for rating in ratings], at)
    if at >= 0:
        view.orders = ["set elo %d" % ratings[at]]


def _clock(view: View) -> Dialog:
    values = view.settings.values
    names = ["%d min" % each[0] + " + %d s" % each[1] * bool(each[1]) for each in _CLOCKS]
    now = values["clock"] // 60, values["increment"]
    at = _CLOCKS.index(now) if now in _CLOCKS else 0
    at = yield from choose(view, "Clock", ["No clock"] + names[1:], at)
    if at >= 0:
        view.orders = ["set increment %d" % _CLOCKS[at][1], "set clock %d" % (60 * _CLOCKS[at][0])]


def _resign(view: View) -> Dialog:
    if (yield from choose(view, "Resign?", ["Yes, resign"])) == 0:
        view.orders = ["resign"]


def _turn(view: View) -> Dialog:
    if (yield from choose(view, "Swap the ends?", ["Yes, new game"])) == 0:
        view.orders = ["turn"]


def _mode(view: View) -> Dialog:
    names = ["Chess", "Torres 1912", "Octavius", "Connect Four"]
    at = yield from choose(view, "Mode", names, _MODES.index(view.controller.mode.name))
    if at >= 0:
        view.orders = ["mode " + _MODES[at]]


def _move(view: View) -> Dialog:
    from panel import moves

    return moves.enter(view)


def _puzzles(view: View) -> Dialog:
    from panel import library

    return library.puzzles(view)


def _replay(view: View) -> Dialog:
    from panel import library

    return library.games(view)


def _set_up(view: View) -> Dialog:
    from panel import position

    return position.set_up(view)


def _machine(view: View) -> Dialog:
    from panel import teaching

    gantry, hand = view.scene.gantry.carriage, view.scene.hand
    items: list[Item] = [
        ("Home", "home", gantry),
        ("Calibrate", teaching.squares, gantry),
        ("Teach sensors", teaching.sensors, hand),
        ("Teach lights", teaching.lights, view.lights),
    ]
    return _menu(view, "Machine", items)
