"""Lets CPython run MicroPython source, viper included.

`loader` imports the source, `rewrite` turns its viper functions into plain Python, `pointers` and
`checking` are what the rewritten code calls, and `library` adds MicroPython's own built-ins.
"""
