import os
import signal
import subprocess
from collections.abc import Callable
from pathlib import Path

import pandas as pd
import pytest

import antics


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def _hearing_ctrl_c() -> None:
    # A shell has its background jobs ignore the signal.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def gallery() -> Path:
    return Path(os.environ["ANTICS_GALLERY"])


@pytest.fixture
def colony() -> antics.Model:
    return antics.load("colony")


@pytest.fixture
def guard() -> antics.Model:
    return antics.load("guard")


@pytest.fixture
def cli() -> Callable[..., str]:
    def run(*words: str) -> str:
        done = subprocess.run([os.environ["ANTICS"], *words], capture_output=True, text=True, check=False)
        # A run that faults gives 1.
        assert done.returncode in (0, 1), done.stderr
        return done.stdout

    return run


@pytest.fixture
def cli_sweep(cli: Callable[..., str]) -> Callable[..., pd.DataFrame]:
    def run(*words: str) -> pd.DataFrame:
        cli("sweep", *words, "-o", "rows.csv")
        return pd.read_csv("rows.csv")

    return run


@pytest.fixture
def burrow(tmp_path: Path, gallery: Path) -> Path:
    """A model with a map, an image and a used file, in a folder of their own."""
    folder = tmp_path / "burrow"
    (folder / "parts").mkdir(parents=True)
    (folder / "art.png").write_bytes((gallery / "colony.png").read_bytes())
    (folder / "level.txt").write_text("#######\n#..~..#\n#.~~..#\n#######\n")
    (folder / "parts" / "mole.antics").write_text("""
        machine Mole {
          state Dry { when here == mud -> Wet }
          state Wet { when here != mud -> Dry }
          tick { step(cell(random(-1..1), random(-1..1))) }
        }""")
    (folder / "burrow.antics").write_text("""
        use "parts/mole.antics"
        param moles = 2
        param pause = 1s
        world {
          map "level.txt"
          tile floor "." look sprite "art.png" 0, 0
          tile wall "#" solid
          tile mud "~"
          start { repeat moles { spawn Mole at cell(1, 1) } }
        }
        metric soakings = entries(Mole.Wet)
        metric paused = pause""")
    return folder / "burrow.antics"
