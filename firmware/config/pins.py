"""The rules of the settings that name GPIOs."""

_PREFIXES = ("gpio", "gp", "io")  # as boards and their manuals print them


def _pins(text: str) -> list[tuple[int, bool]]:
    """`2 !GP3` gives [(2, False), (3, True)]: each GPIO, and whether it is inverted."""
    text = text.lower()
    if text == "none":
        return []
    text = text.replace(",", " ")
    prefixes = _PREFIXES if text.strip("! 0123456789") else ()
    for prefix in prefixes:
        text = text.replace(prefix + " ", prefix)
    pins = []
    for word in text.split() or [""]:
        inverted = word.startswith("!")
        digits = word[1:] if inverted else word
        for prefix in prefixes:
            if digits.startswith(prefix):
                digits = digits[len(prefix) :]
                break
        if not 0 < len(digits) < 3 or digits.strip("0123456789"):
            raise ValueError("must be none, or GPIO numbers with ! before any that is active low")
        pins.append((int(digits), inverted))
    return pins


def _plain_pins(text: str) -> list[tuple[int, bool]]:
    if "!" in text:
        raise ValueError("takes no !, as the chip's data sheet fixes this line's polarity")
    return _pins(text)


PIN = (_pins, "GPIO, !GPIO or none")
PINS = (_pins, "GPIOs, each with ! if active low")
# For lines whose polarity a data sheet fixes.
PLAIN_PIN = (_plain_pins, "GPIO or none")
PLAIN_PINS = (_plain_pins, "GPIOs or none")
