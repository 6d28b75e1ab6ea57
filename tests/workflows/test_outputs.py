import pytest

from sinewy import SinewyError
from sinewy.core.errors import one_line
from sinewy.core.files import atomic
from sinewy.workflows.outputs import plan_outputs, write_outputs


def test_an_input_is_never_an_output_under_any_name(tmp_path):
    source = tmp_path / "in.csv"
    source.write_text("mine")
    (tmp_path / "link.csv").symlink_to(source)
    for output in (source, tmp_path / "link.csv", tmp_path / ".." / tmp_path.name / "in.csv"):
        with pytest.raises(SinewyError, match="is an input"):
            plan_outputs(output, [".csv"], [source])


def test_a_path_through_a_folder_that_is_yet_to_be_made_cannot_reach_an_input(tmp_path):
    source = tmp_path / "in.csv"
    source.write_text("mine")
    with pytest.raises(SinewyError, match="is an input"):
        plan_outputs(tmp_path / "new" / ".." / "in.csv", [".csv"], [source])


def test_a_failed_write_leaves_the_old_file(tmp_path):
    output = tmp_path / "out.CSV"
    output.write_text("old")

    def fail(draft):
        draft.write_text("half")
        raise OSError("disk full")

    with pytest.raises(OSError, match="disk full"):
        write_outputs(plan_outputs(output, [".csv"], []), {".csv": fail})
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.CSV", "old")]


def test_a_place_that_cannot_be_written_is_refused_before_the_work(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SinewyError, match="not a folder that you may write to"):
        plan_outputs(tmp_path / "file" / "out.csv", [".csv"], [])


def test_a_file_that_cannot_be_replaced_is_named_and_its_draft_is_not(tmp_path):
    (tmp_path / "out.csv").mkdir()
    with pytest.raises(OSError) as caught, atomic(tmp_path / "out.csv") as draft:
        draft.write_text("time")
    assert one_line(caught.value).startswith(f"{tmp_path / 'out.csv'}: ")
