"""What a person may choose in each state: labels, by the line that carries each out.

A line that ends in a space is for the person to finish.
"""

from mcuchess.session.state import State

IN_ONLINE_GAME = {
    "draw": "Offer or accept a draw",
    "takeback": "Ask for or allow a take-back",
    "decline": "Decline the offer",
    "say ": "Write in the chat…",
    "claim": "Claim: the opponent has left",
    "abort": "Abort",
    "resign": "Resign",
}
IN_PUZZLE = {
    "next": "Next puzzle",
    "previous": "Previous puzzle",
    "solution": "Show the solution",
    "puzzles ": "By rating, theme or file…",
}
HINT_STEPS = ("Hint", "Piece?", "Move?", "Hint")  # By the steps that have been given.
IN_FILE = {"next": "Next in the file", "previous": "Previous in the file"}
NEED_AN_OPEN_GAME = (
    "go",
    "sides demo",
    "draw",
    "resign",
    "hint",
    "pause",
    "claim",
    "abort",
    "solve",
)


def chief(state: State) -> dict[str, str]:
    """The few that deserve a key or a button."""
    hint = {"hint": HINT_STEPS[state.advice.step]}
    match state.activity.kind:
        case "replay":
            toggle = {"continue": "Play"} if state.activity.paused else {"pause": "Pause"}
            return toggle | {"back": "Back", "step": "Step"}
        case "online":
            return {"takeback": "Take back", "draw": "Draw", "resign": "Resign"}
        case "following":
            return {"follow off": "Stop following"}
        case "puzzle":
            play_on = {"go": "Play on"} if state.activity.mistake else {}
            skip = {} if state.activity.last else {"next": "Skip"}
            return hint | {"solution": "Solution"} | skip | play_on
        case "calibration":
            return {}
        case "solved":
            return {"go": "Play on"}
    if state.coach.question:
        return {"undo": "Take back", "hint": "Why?", "resign": "Resign"}
    return {"undo": "Take back", **hint, "draw": "Draw", "resign": "Resign"}


def menu(state: State) -> dict[str, str]:
    if state.activity.kind == "online":
        return IN_ONLINE_GAME
    in_puzzle = state.activity.kind in ("puzzle", "solved")
    paused = {"continue": "Start the clocks again"}
    clock = paused if state.clock_paused else {"pause": "Pause the clocks"}
    return (IN_PUZZLE if in_puzzle else IN_FILE if state.item else {}) | {
        "stop": "Stop: finish the move now",
        "go": "Let the machine move",
        "sides demo": "Self-play from here",
        "draw": "Offer a draw",
        "resign": "Resign",
        **(clock if state.clock and not state.supervised else {}),
        **({"set odds ": "Time odds, as 1:30…"} if state.clock else {}),
        "eval": f"{'Hide' if state.show_scores else 'Show'} the evaluation",
        "coach": "Switch the coach off" if state.coach.on else 'A coach asks "are you sure?"',
    }


def is_worth_trying(state: State, line: str) -> bool:
    """False if the line would plainly be refused, or do nothing."""
    if line in ("undo", "takeback", "back"):
        return bool(state.game.moves) or state.adjudicated
    if line == "next":
        return not state.activity.last
    if line == "stop":
        return state.working
    if line == "decline":
        return bool(state.lichess.offer)
    if line in ("go", "hint", "evals", "sides demo", "eval", "coach") and state.online:
        return False
    return not (state.result and line in NEED_AN_OPEN_GAME)
