"""The listening test's page. It knows the soundtracks only by letter, and sends nothing anywhere."""

from html import escape
from pathlib import Path

from sinewy.io.listening import FORMAT_VERSION, LETTERS
from sinewy.render.page import heading, paragraph, write_page

_STYLE = """<style>
.choices { display: grid; grid-template-columns: repeat(auto-fit, minmax(14rem, 1fr)); gap: 1rem }
video { width: 100%; max-height: 60vh } label { display: block; padding: .5rem 0 }
button { font: inherit; margin: 2rem 0; padding: .5rem 1rem }
</style>"""
_SCRIPT = """<script>
const form = document.forms[0];
const listener = crypto.getRandomValues(new Uint32Array(2)).join("-");
form.addEventListener("play", event => {
  for (const video of form.querySelectorAll("video")) if (video !== event.target) video.pause();
}, true);
form.addEventListener("submit", event => {
  event.preventDefault();
  const answers = [...new FormData(form).values()];
  const {version, test} = form.dataset;
  const text = JSON.stringify({format_version: +version, test, listener, answers});
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], {type: "application/json"}));
  link.download = `answers-${listener}.json`;
  link.click();
});
</script>"""


def _question(number: int, films: list[str]) -> str:
    choices = "".join(
        f'<div><video src="{escape(film)}" controls playsinline preload="metadata"></video>'
        f'<label><input type="radio" name="video{number}" value="{letter}" required> {letter}</label></div>'
        for letter, film in zip(LETTERS, films, strict=True)
    )
    return f'{heading(f"Video {number}")}<div class="choices">{choices}</div>'


def write_listening_page(path: Path, test: str, films: list[list[str]]) -> None:
    """`films` names, for each question, the files beside the page that go under each letter."""
    write_page(
        path,
        "In which video do the sounds best match the movements?",
        _STYLE,
        paragraph("Turn the sound on, watch the three versions of each video, and choose one."),
        f'<form data-test="{escape(test)}" data-version="{FORMAT_VERSION}">',
        *(_question(number, three) for number, three in enumerate(films, 1)),
        "<button>Save my answers</button></form>",
        paragraph("Send the saved file to the person who asked you."),
        _SCRIPT,
    )
