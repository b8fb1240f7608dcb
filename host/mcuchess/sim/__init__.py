"""The simulator: the unchanged firmware in a child process, wired to a table that obeys its pins.

`runtimes` finds an interpreter, `simulator` starts the child and `client` talks to it. `rig` is
what runs inside the child, and `cpython` lets CPython stand in for MicroPython there.
"""
