"""Long runs behind the figures in docs/. `make measure-NAME` runs NAME.py."""
