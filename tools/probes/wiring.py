"""Prints, as JSON, the pins that each profile uses on each chip, as the firmware reads them."""

import json

from rig import standins

standins.install()

import pincheck  # noqa: E402
import profiles  # noqa: E402
import settings  # noqa: E402

machines = []
for profile in profiles.names():
    for chip in ("rp2040", "esp32", "esp32s3", "esp32c3"):
        texts = dict(profiles.read(profile, chip), profile=profile)
        values = settings.Sources(texts).machine_values()
        pincheck.check(values, chip)
        pins = [(key, values[key]) for key, _, _, _ in pincheck.jobs(values) if values[key]]
        machines.append([profile, chip, values["driver"], values["sensors"], pins])
print(json.dumps(machines))
