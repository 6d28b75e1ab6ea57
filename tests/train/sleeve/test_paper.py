from dataclasses import replace

import numpy as np
import pytest
import torch
from sleeves import fitted, worn

from sinewy import SinewyError, export_sleeve, run_sleeve
from sinewy.sensors.fit import Labelled
from sinewy.train.sleeve.competitors import BACKBONE, COMPETITORS, Side, compete
from sinewy.train.sleeve.paper import FEATURES, fit_paper, sequence_discrepancy
from sinewy.workflows.sleeve_files import write_sleeve

LOG = worn(seconds=4)
SOURCE = Labelled(LOG.values[:, :6], LOG["angle"])


def test_the_discrepancy_is_of_estimates_of_the_same_instant():
    agreeing = torch.sin(torch.arange(60) / 5).unfold(0, 10, 1)
    assert sequence_discrepancy(agreeing) == pytest.approx(0, abs=1e-9)
    shifts = torch.linspace(0, 1, 10)
    assert sequence_discrepancy(agreeing + shifts, alpha=0) == pytest.approx(0, abs=1e-9)
    assert sequence_discrepancy(agreeing + shifts) == pytest.approx(shifts.var(correction=0) / 2)
    assert sequence_discrepancy(agreeing.flip(1), alpha=0) > 0.01


def test_only_adaptation_moves_the_scales_and_offsets_and_the_model_is_stored(tmp_path):
    model = fit_paper([SOURCE], effort=0.05)
    assert model.network.scale.eq(1).all()
    adapted, _ = model.adapted([SOURCE.readings + 20], effort=0.1)
    before, after = model.network.state_dict(), adapted.network.state_dict()
    assert {name for name in before if not before[name].equal(after[name])} == {"scale", "offset"}

    write_sleeve(tmp_path / "p.sleeve", replace(fitted(), model=adapted))
    stored = run_sleeve(tmp_path / "p.sleeve", LOG, adapt=False)
    assert stored["angle"] == pytest.approx(adapted.angles(SOURCE.readings), abs=1e-3)
    with pytest.raises(SinewyError, match="default method"):
        export_sleeve(tmp_path / "p.sleeve")


@pytest.mark.parametrize("name", COMPETITORS)
def test_each_competitors_gradient_draws_the_target_towards_the_source(name):
    torch.manual_seed(0)
    gap, classes = COMPETITORS[name](), torch.randn(64, 6).softmax(dim=1)
    source, factor = (
        torch.rand(64, 1) ** 3 + 0.1 * torch.rand(64, FEATURES),
        torch.tensor(3.0, requires_grad=True),
    )
    if adversary := list(gap.parameters()):
        optimiser = torch.optim.Adam(adversary, 1e-3)
        for _ in range(30):
            optimiser.zero_grad()
            gap(Side(source, classes), Side(3 * source, classes)).backward()
            optimiser.step()
    gap(Side(source, classes), Side(factor * source, classes)).backward()
    assert factor.grad > 0


def test_a_competitor_tunes_a_copy():
    model = fit_paper([SOURCE], design=BACKBONE, effort=0.02)
    before = model.angles(SOURCE.readings[:20])
    tuned = compete("DSAN", model, [SOURCE], SOURCE.readings + 20, steps=2)
    assert np.array_equal(model.angles(SOURCE.readings[:20]), before)
    assert not np.allclose(tuned.angles(SOURCE.readings[:20]), before)
