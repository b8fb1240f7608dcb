"""The words for the settings."""

from config.facts import (
    BAD_VALUE,
    COMMA_IN_NUMBER,
    CUTS_OWN_LINK,
    ECHO_SETTING,
    FIGURES_MISSING,
    KEY_IS_NOT_TEMPORARY,
    KEY_NEEDS_PROFILE,
    NEEDS_KEY,
    NEEDS_KEY_AND_VALUE,
    NO_SUCH_PROFILE,
    NOT_A_CHOICE,
    NOT_A_NUMBER,
    NOT_A_NUMBER_OR_WORD,
    NOT_WHOLE,
    NOT_WHOLE_OR_WORD,
    SETTING,
    SETTINGS_NOT_SAVED,
    TOO_MUCH_STAGED,
    UART_FAILED,
    UNKNOWN_KEY,
    UNKNOWN_PROFILE_KEY,
    VALUE,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    Rule = str | tuple[object, ...]  # config/schema explains it


def _setting(key: str, text: str, rule: Rule, origin: str, meaning: str) -> str:
    if isinstance(rule, str):
        form = rule.replace("|", ", ")
    elif callable(rule[0]):
        form = str(rule[1])
    else:
        form = " or ".join(["%s to %s" % rule[:2]] + [str(word) for word in rule[2:]])
    return "setting %s %s | %s | %s | %s" % (key, text, form, origin, meaning)


SENTENCES = {
    VALUE: "%s %s",
    SETTING: _setting,
    ECHO_SETTING: "setting echo %s | on, off | temporary | this link repeats its input",
    NEEDS_KEY: "argument give one key; `settings` lists them",
    NEEDS_KEY_AND_VALUE: "argument give a key and its value; `settings` lists them",
    UNKNOWN_KEY: "setting there is no setting %s; `settings` lists them",
    KEY_NEEDS_PROFILE: "setting %s belongs to a machine: `set profile` first",
    KEY_IS_NOT_TEMPORARY: "setting %s describes the machine, so only `set` changes it",
    NOT_A_CHOICE: "setting %s must be one of: %s",
    NOT_WHOLE: "setting %s must be a whole number from %d to %d",
    NOT_WHOLE_OR_WORD: "setting %s, if not %s, must be a whole number from %d to %d",
    NOT_A_NUMBER: "setting %s must be a number from %g to %g",
    NOT_A_NUMBER_OR_WORD: "setting %s, if not %s, must be a number from %g to %g",
    COMMA_IN_NUMBER: "setting %s: that comma could mean %s or %s; write one of those",
    BAD_VALUE: "setting %s: %s",
    NO_SUCH_PROFILE: "setting profile: must be one of: none, %s",
    UNKNOWN_PROFILE_KEY: "setting profile %s has an unknown key, %s",
    FIGURES_MISSING: "setting profile %s must give %s: no default can know them",
    TOO_MUCH_STAGED: "limit too much is staged; send `stage apply` or `stage drop`",
    SETTINGS_NOT_SAVED: "storage the settings could not be saved (%r); is the flash full?",
    CUTS_OWN_LINK: "setting that would cut this link off; change it over USB",
    UART_FAILED: "setting uart %s cannot be opened: %s",
}
