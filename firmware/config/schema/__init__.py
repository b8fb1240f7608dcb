"""The settings' declarations, a module for each group, imported only to read or change one.

A group has `SETTINGS`, rows of (key, default as text, rule, help). A rule is one of

    (1, 10)             a whole number in that range
    (0.5, 2.0)          a number in that range
    (0, 4096, "auto")   such a number, or that word
    "network|tables"    one of these words; "on|off" gives a bool
    (parse, "form")     `parse(text)` gives the value or raises ValueError(reason)

Any other module of the firmware may declare `SETTINGS` too, beside the code that reads them, with
literals alone. The build moves those rows into the group `collected`.

The group `play` and the machine's also have `faults(values)`, which gives a `Fault` for
each contradiction. The board refuses with the first, and `mcuchess check` lists them all.
"""
