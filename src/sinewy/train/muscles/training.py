"""`sinewy train muscles`."""

from typing import NamedTuple

import numpy as np

from sinewy.core.summary import Table
from sinewy.muscles.encoder import WEIGHTS
from sinewy.muscles.names import columns
from sinewy.runtime.models import weights_folder
from sinewy.train.muscles import fit
from sinewy.train.muscles.corpus import Take, load_corpus
from sinewy.train.muscles.laboratory import laboratory_lessons
from sinewy.train.muscles.lessons import Deck, Lesson, from_mia, from_teacher
from sinewy.train.muscles.mia import Clips, load_mia
from sinewy.train.muscles.network import Encoder
from sinewy.train.settings import Settings


class Curriculum(NamedTuple):
    """All but Muscles in Action. `review` is the teacher's lessons, muted where EMG overrules them."""

    teacher: Deck
    review: Deck
    laboratory: Deck

    def tuned(self, pretrained: Encoder, clips: Clips, settings: Settings) -> Encoder:
        """The encoder fine-tuned on the laboratory trials and on those of the clips that are not held out."""
        squats = Deck(from_mia(clips.pick(~clips.held_out)))
        return fit.fine_tune(pretrained, self.review, squats, self.laboratory, settings)


def _for_review(lesson: Lesson) -> Lesson:
    emphasis = lesson.emphasis.copy()
    if "walk" in lesson.name and not lesson.factors[1:].any():
        emphasis[columns("quadriceps", "hamstrings")] = 0.1
    if lesson.name.startswith(("squat", "half squat")) and not lesson.factors[1:].any():
        emphasis[columns("quadriceps", "hamstrings")] = 0.3
    return lesson._replace(emphasis=emphasis)


def curriculum(teacher: list[Lesson], settings: Settings) -> Curriculum:
    review = [_for_review(lesson) for lesson in teacher]
    return Curriculum(Deck(teacher), Deck(review), Deck(laboratory_lessons(settings, teacher)))


def prepare(takes: list[Take], settings: Settings) -> Curriculum:
    return curriculum(from_teacher([take for take in takes if not take.held_out], settings.seed), settings)


def train(settings: Settings) -> list[Table]:
    clips = load_mia(settings)
    lessons = prepare(load_corpus(settings), settings)
    folder = weights_folder()
    folder.mkdir(parents=True, exist_ok=True)
    fit.save_pretrained(fit.pretrain(lessons.teacher, settings), folder / fit.PRETRAINED)
    fit.export(lessons.tuned(fit.load_pretrained(folder / fit.PRETRAINED), clips, settings), folder / WEIGHTS)
    rows = [
        {"lessons": "the teacher's", "count": len(lessons.teacher.lessons)},
        {"lessons": "laboratory EMG", "count": len(lessons.laboratory.lessons)},
        {"lessons": "Muscles in Action", "count": int(np.sum(~clips.held_out))},
    ]
    return [Table("Trained the muscle encoder", rows, f"Written to {folder / WEIGHTS}.")]
