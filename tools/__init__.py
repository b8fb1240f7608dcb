"""Tools for developing MCU Chess; they are not installed."""
