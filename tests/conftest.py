import json
import os
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

from sinewy.cli.main import main
from sinewy.runtime.assets import ASSETS

# PyTorch's threads spin while they wait for each other, which takes minutes when the other core is busy.
os.environ.setdefault("OMP_NUM_THREADS", "1")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Tests share the fetched assets, and nothing else, with the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SINEWY_ASSETS", str(ASSETS["demo clip"].path.parent))
        patch.setenv("SINEWY_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def data():
    """The folder of research data."""
    folder = os.environ.get("SINEWY_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("SINEWY_DATA does not name the research data")
    return Path(folder).resolve()


@pytest.fixture
def cli(capsys):
    """Runs a command, and gives its exit `code`, `out`, `err` and, with --json, its `json`."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        parsed = json.loads(out) if "--json" in arguments and out else None
        return SimpleNamespace(code=stop.value.code or 0, out=out, err=err, json=parsed)

    return run
