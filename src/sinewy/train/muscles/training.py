"""`sinewy train muscles`."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.summary import Table
from sinewy.muscles.encoder import WEIGHTS
from sinewy.muscles.estimate import COVERAGE
from sinewy.muscles.names import MEASURED, columns
from sinewy.runtime.models import weights_folder
from sinewy.train.muscles import fit
from sinewy.train.muscles.corpus import Take, load_corpus
from sinewy.train.muscles.laboratory import laboratory_lessons
from sinewy.train.muscles.lessons import Deck, Lesson, from_mia, from_teacher
from sinewy.train.muscles.mia import Clips, load_mia
from sinewy.train.muscles.network import Encoder
from sinewy.train.muscles.subjects import predict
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


def _margin_scale(lessons: Curriculum, pretrained: Encoder, clips: Clips, settings: Settings) -> float:
    """What makes the band hold COVERAGE of the EMG of people whom the encoder was not tuned on."""
    people, ratios = np.unique(clips.subject), []
    for half in (people[::2], people[1::2]):
        left_out = np.isin(clips.subject, half)
        network = lessons.tuned(
            pretrained, clips.pick(~left_out), replace(settings, effort=0.4 * settings.effort)
        )
        unseen = clips.pick(left_out & ~clips.held_out)
        activation, margin = np.split(predict(network.runner(), unseen)[..., :-1], 2, axis=2)
        miss = np.abs(unseen.activation - activation[..., : len(MEASURED)]) / margin[..., : len(MEASURED)]
        ratios += [np.nanquantile(miss[unseen.subject == person], COVERAGE) for person in half]
    return float(np.mean(ratios))


def train(settings: Settings) -> list[Table]:
    clips = load_mia(settings)
    if len(np.unique(clips.subject)) < 2:
        raise SinewyError("training needs the EMG of at least two subjects")
    lessons = prepare(load_corpus(settings), settings)
    folder = weights_folder()
    folder.mkdir(parents=True, exist_ok=True)
    pretrained = fit.pretrain(lessons.teacher, settings)
    pretrained.margin_scale.fill_(_margin_scale(lessons, pretrained, clips, settings))
    fit.save_pretrained(pretrained, folder / fit.PRETRAINED)
    fit.export(lessons.tuned(fit.load_pretrained(folder / fit.PRETRAINED), clips, settings), folder / WEIGHTS)
    rows = [
        {"lessons": "the teacher's", "count": len(lessons.teacher.lessons)},
        {"lessons": "laboratory EMG", "count": len(lessons.laboratory.lessons)},
        {"lessons": "Muscles in Action", "count": int(np.sum(~clips.held_out))},
    ]
    return [Table("Trained the muscle encoder", rows, f"Written to {folder / WEIGHTS}.")]
