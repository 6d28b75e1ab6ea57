"""Fetching, from a package folder made here."""

import hashlib
import zipfile

import pytest

from sinewy import SinewyError
from sinewy.runtime import assets


@pytest.fixture
def offer(tmp_path, monkeypatch):
    wheel = tmp_path / "maker-1.0-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("maker/thing.bin", "contents")
        archive.writestr("maker-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: maker\nVersion: 1.0\n")
        archive.writestr("maker-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\n")
    for name, value in {
        "PIP_NO_INDEX": 1,
        "PIP_FIND_LINKS": tmp_path,
        "SINEWY_ASSETS": tmp_path / "assets",
    }.items():
        monkeypatch.setenv(name, str(value))

    def register(requirement="maker==1.0", sha256=None):
        source = assets.Wheel(requirement, sha256 or hashlib.sha256(wheel.read_bytes()).hexdigest(), "CC0")
        monkeypatch.setitem(assets.ASSETS, "thing", assets.Asset(source, "maker/thing.bin"))
        return wheel

    return register


def test_an_asset_is_fetched_once(offer):
    wheel = offer()
    assert assets.asset_path("thing").read_text() == "contents"
    wheel.unlink()
    assert assets.asset_path("thing").read_text() == "contents"


@pytest.mark.parametrize(
    ("fault", "message"),
    [({"sha256": "0" * 64}, "wrong hash"), ({"requirement": "maker==2.0"}, "SINEWY_ASSETS")],
)
def test_a_bad_download_leaves_nothing(offer, fault, message):
    offer(**fault)
    with pytest.raises(SinewyError, match=message):
        assets.asset_path("thing")
    assert not assets.ASSETS["thing"].path.exists()
