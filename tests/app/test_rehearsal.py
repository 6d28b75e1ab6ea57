from exercises import exercise

import sinewy
from sinewy.app.rehearsal import rehearse
from sinewy.pose.blazepose import networks
from sinewy.render.body.mesh import load_mesh
from sinewy.runtime.assets import ASSETS, asset_path
from sinewy.runtime.models import load_network


def test_it_fetches_nothing_and_leaves_no_network_for_the_first_jobs_to_load(tmp_path, monkeypatch):
    monkeypatch.setenv("SINEWY_ASSETS", str(tmp_path))
    load_network.cache_clear()
    rehearse()
    assert not list(tmp_path.iterdir())
    loaded = load_network.cache_info().currsize
    sinewy.estimate_muscles(exercise(seconds=4))
    sinewy.compose_music(exercise(seconds=4))
    assert load_network.cache_info().currsize == loaded


def test_it_opens_the_tracker_and_the_figure_once_they_are_fetched():
    list(map(asset_path, ("pose detector", "body mesh")))
    networks.cache_clear()
    load_mesh.cache_clear()
    rehearse()
    assert networks.cache_info().currsize == load_mesh.cache_info().currsize == 1


def test_a_damaged_model_does_not_stop_the_page_from_opening(tmp_path, monkeypatch):
    monkeypatch.setenv("SINEWY_ASSETS", str(tmp_path))
    for name in ("pose detector", "pose landmarks"):
        ASSETS[name].path.write_bytes(b"TFL3")
    networks.cache_clear()
    rehearse()
    assert networks.cache_info().currsize == 0
