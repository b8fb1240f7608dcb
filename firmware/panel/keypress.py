"""Gives a key to the open dialog, or opens the menu with it. It is loaded only to do that."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from panel.screen import Screen
    from panel.view import View


def press(view: View, screen: Screen | None, key: int) -> None:
    """A `key` of 0 tells a dialog that its orders, or a hand, have had an effect."""
    view.stale = True
    if view.notes and view.dialog:  # they cover it until a key is pressed
        if not key:
            return
        key = 0
    view.notes = []
    try:
        if view.dialog:
            view.lines = view.dialog.send(key)
        elif screen:
            from panel import menu

            view.dialog = menu.begin(view, screen, key)
            view.lines = next(view.dialog)
    except StopIteration:
        view.end_dialog()
