"""`python -m mcuchess`, for installs whose scripts folder is not on PATH."""

from mcuchess.cli import main

raise SystemExit(main())
