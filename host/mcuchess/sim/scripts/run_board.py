"""The simulator's process. Its one argument is the set-up, as JSON."""

import json
import sys

from rig.lifecycle import Lifecycle

Lifecycle(json.loads(sys.argv[1])).run()
