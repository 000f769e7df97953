import os
import re
import subprocess
import sys
from importlib.metadata import metadata
from pathlib import Path

import antics


def test_it_is_the_installed_wheel() -> None:
    folder = Path(antics.__file__).parent
    assert folder.is_relative_to(sys.prefix)
    assert (folder / "py.typed").exists()
    assert metadata("antics")["Version"] == antics.__version__


def test_the_stubs_are_true() -> None:
    subprocess.run([sys.executable, "-m", "mypy.stubtest", "antics._native"], check=True)


def test_the_examples_in_the_manual_run() -> None:
    pages = Path(os.environ["ANTICS_MANUAL"]).read_text(encoding="utf-8") + str(
        metadata("antics").json["description"]
    )
    examples = re.findall(r"```python\n(.*?)```", pages, re.DOTALL)
    assert len(examples) >= 5
    for example in examples:
        # As a file, since a cluster's workers import the script that starts them.
        Path("example.py").write_text(example, encoding="utf-8")
        subprocess.run([sys.executable, "example.py"], check=True, timeout=120)
