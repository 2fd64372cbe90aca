import subprocess

import pytest

from tests.support.runs import BIN


@pytest.fixture
def browse():
    """Starts the real command, and gives the address that it prints."""
    processes = []

    def start(*options):
        processes.append(subprocess.Popen([BIN / "helm-flames", "browse", *options], stdout=subprocess.PIPE))
        return processes[-1].stdout.readline().decode().split()[-1]

    def stop():
        processes[-1].terminate()
        processes[-1].wait()

    start.stop = stop
    yield start
    for process in processes:
        process.terminate()
        process.communicate()
