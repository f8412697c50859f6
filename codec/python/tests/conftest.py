import os
import shutil
from pathlib import Path

import pytest

SAMPLES = Path(__file__).parents[3] / "conformance" / "samples"


@pytest.fixture
def samples(tmp_path, monkeypatch):
    """The working folder is a copy of the samples."""
    shutil.copytree(SAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def corpus():
    if "WORLDCODEC_CORPUS" not in os.environ:
        pytest.skip("WORLDCODEC_CORPUS names no folder of real files")
    return Path(os.environ["WORLDCODEC_CORPUS"])
