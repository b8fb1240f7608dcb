"""Makes each `test_` function of a `unit_*.py` file a pytest item, once for each runtime."""

import ast
import linecache
import re
import subprocess
import tempfile
from pathlib import Path

import pytest

from mcuchess.sim.runtimes import find_micropython, script_command

DEFAULT_RUNTIMES = ("micropython", "cpython-checking")
RUNNER = Path(__file__).with_name("run_units.py")
NO_MICROPYTHON = "there is no unix MicroPython with viper on this machine"


def with_source_lines(output):
    """MicroPython's tracebacks name lines without showing them."""

    def quote(frame):
        return f"{frame[0]}\n    {linecache.getline(frame[1], int(frame[2])).strip()}"

    return re.sub(r'File "(.+)", line (\d+), in \S+(?=\n(?!    ))', quote, output)


class UnitFile(pytest.File):
    def collect(self):
        self.processes = {}
        body = ast.parse(self.path.read_text(encoding="utf-8")).body
        runtimes = DEFAULT_RUNTIMES
        for node in body:
            if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "RUNTIMES":
                runtimes = ast.literal_eval(node.value)
        for runtime in runtimes:
            for node in body:
                if isinstance(node, ast.FunctionDef) and node.name.startswith("test_"):
                    name = f"{node.name}[{runtime}]"
                    yield UnitTest.from_parent(self, name=name, function=node, runtime=runtime)

    def process(self, runtime):
        """The process that runs this file's tests; a new one if the last test killed it."""
        if runtime not in self.processes:
            self.processes[runtime] = subprocess.Popen(
                script_command(RUNNER, self.path.stem, runtime=runtime, path=[self.path.parent]),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
                bufsize=1,
            )
        return self.processes[runtime]

    def stop(self, runtime):
        process = self.processes.pop(runtime)
        process.kill()
        process.communicate()
        return process.returncode

    def teardown(self):
        for runtime in list(self.processes):
            self.stop(runtime)


class UnitTest(pytest.Item):
    def __init__(self, *, function, runtime, **options):
        super().__init__(**options)
        self.definition = function
        self.runtime = runtime

    def runtest(self):
        if self.runtime == "micropython" and find_micropython() is None:
            pytest.skip(NO_MICROPYTHON)
        process = self.parent.process(self.runtime)
        output = ""
        with tempfile.TemporaryDirectory() as flash:
            process.stdin.write(f"{self.definition.name} {flash}\n")
            while (line := process.stdout.readline()) and not line.startswith("@verdict "):
                output += line
        if not line:
            process.wait()
            output += f"\n{self.runtime} ended with status {self.parent.stop(self.runtime)}"
        elif line.startswith("@verdict skipped"):
            pytest.skip(line.removeprefix("@verdict skipped").strip())
        if line != "@verdict passed\n":
            pytest.fail(with_source_lines(output), pytrace=False)
        print(output.strip())

    def reportinfo(self):
        return self.path, self.definition.lineno - 1, self.name
