from exercises import exercise

import sinewy
from sinewy.app.rehearsal import rehearse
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
