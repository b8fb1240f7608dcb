"""The serial links."""
