import numpy as np
import pytest
from ai_edge_litert.interpreter import Interpreter
from footage import dancer, film

from sinewy.io.video import Video
from sinewy.pose.crop import Region, crop
from sinewy.pose.pruning import without_output
from sinewy.runtime.assets import asset_path


def answers(model, image):
    interpreter = Interpreter(model_content=model)
    interpreter.allocate_tensors()
    interpreter.set_tensor(interpreter.get_input_details()[0]["index"], image)
    interpreter.invoke()
    return {each["name"]: interpreter.get_tensor(each["index"]) for each in interpreter.get_output_details()}


def test_pruning_leaves_the_other_outputs_as_they_were():
    model = asset_path("pose landmarks").read_bytes()
    image = (dancer()[100][None, :-1:2, ::2] / 255).astype(np.float32)
    image = np.pad(image, ((0, 0), (0, 8), (0, 0), (0, 0)))
    whole, pruned = answers(model, image), answers(without_output(model, b"Identity_2"), image)
    assert whole.keys() - pruned.keys() == {"Identity_2"}
    for name, values in pruned.items():
        np.testing.assert_allclose(values, whole[name], rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("turns", [0, 1, 2])
@pytest.mark.parametrize("rotation", [0, 90])
def test_a_crop_is_that_part_of_the_upright_picture_and_black_beyond_it(tmp_path, rotation, turns):
    # A width that the decoder pads, and colours that would show a shift or a swap of planes.
    rows, columns = np.mgrid[:60, :90]
    shown = np.dstack([40 + 2 * columns, 40 + 3 * rows, 220 - 2 * columns]).astype(np.uint8)
    with Video(film(tmp_path / "v.mp4", [np.rot90(shown, -rotation // 90)] * 2, rotation=rotation)) as video:
        picture = next(video.pictures())
    expected = np.rot90(np.pad(shown, ((20, 20), (5, 5), (0, 0))), turns)
    square = crop(picture, Region(45, 30, 100, turns * np.pi / 2), 100)
    assert np.abs(square.astype(int) - expected).mean() < 1.5
    assert not square[~expected.any(axis=2)].any()
