import av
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


@pytest.mark.parametrize(
    ("pixels", "space", "span"),
    [("yuv420p", 1, 1), ("yuv420p", 1, 2), ("yuv420p", 6, 2), ("yuv420p10le", 9, 1), ("yuv444p", 1, 2)],
)
def test_a_crop_has_the_true_colours_in_any_range_and_colour_space(tmp_path, pixels, space, span):
    colours = np.array([[10, 10, 10], [245, 245, 245], [200, 30, 40], [20, 180, 60]], np.uint8)
    shown = np.tile(np.repeat(colours, 16, axis=0), (64, 1, 1))
    with av.open(tmp_path / "v.mp4", "w") as output:
        stream = output.add_stream("libx264", 25, {"crf": "1"}, width=64, height=64, pix_fmt=pixels)
        stream.codec_context.colorspace, stream.codec_context.color_range = space, span
        frame = av.VideoFrame.from_ndarray(shown, "rgb24")
        output.mux(stream.encode(frame.reformat(format=pixels, dst_colorspace=space, dst_color_range=span)))
        output.mux(stream.encode())
    with Video(tmp_path / "v.mp4") as video:
        square = crop(next(video.pictures()), Region(32, 32, 64), 64)
    np.testing.assert_allclose(square[32, 8::16].astype(int), colours, atol=3)
