"""The simulator's process. Its one argument is the set-up, as JSON."""

import json
import sys

from rig.session import Session

Session(json.loads(sys.argv[1])).run()
