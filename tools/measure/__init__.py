"""Long runs behind the figures in docs/measurements.md. `make measure-NAME` runs NAME.py."""
