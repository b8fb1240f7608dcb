"""The PC side of MCU Chess: terminal, link, simulator and trainers."""

from mcuchess import aliases

aliases.install()
