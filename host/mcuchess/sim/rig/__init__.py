"""What surrounds the firmware in the simulator's process. It is MicroPython source.

The firmware sees stand-ins (`machine`, `standins`) built on a `clock` and a `bus` of pins. The
`table` hangs on the other side of the bus, and imports nothing from the firmware.
"""
