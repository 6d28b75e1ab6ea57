"""Every example in the README and the manual runs, page by page."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from doc_samples import make_samples

ROOT = Path(__file__).parents[1]
# These train, need people or hardware, or run until stopped. Their own tests cover them.
NOT_RUN = re.compile(r"sinewy (train|evaluate|app|live|demo)|--scheduler")


def examples(page):
    for language, block in re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text("utf-8"), re.S | re.M):
        if language == "python":
            yield block
        else:
            lines = (
                line for line in block.splitlines() if line.startswith("sinewy") and not NOT_RUN.search(line)
            )
            yield from (shlex.split(line, comments=True)[1:] for line in lines)


PAGES = [page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))) if any(examples(page))]


@pytest.fixture(scope="module")
def samples(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    make_samples(data, folder)
    return folder


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, samples, tmp_path, monkeypatch, cli):
    monkeypatch.chdir(shutil.copytree(samples, tmp_path / "work"))
    names = {}
    for example in examples(page):
        if isinstance(example, str):
            exec(example, names)
            continue
        result = cli(*example)
        assert result.code == 0, f"sinewy {shlex.join(example)}: {result.err}"
        assert all(Path(example[at + 1]).exists() for at, word in enumerate(example) if word == "-o")
