"""The paper's decoder table: plain and conditioned, in 3D and 2D, beside nearest neighbours and ridge."""

import zlib
from collections import defaultdict
from collections.abc import Callable

import numpy as np

from sinewy.core.summary import Table
from sinewy.core.types import Array
from sinewy.muscles.decoder import PIXELS_PER_UNIT, WINDOW
from sinewy.train.decoder.emg import (
    Examples,
    evenly_by,
    fit_decoder,
    measured_examples,
    millimetres,
    misses,
    predict,
    without_habits,
)
from sinewy.train.muscles.mia import load_mia
from sinewy.train.settings import Settings


def nearest_neighbour(training: Examples, test: Examples) -> Array:
    """The joints of the training clip whose EMG is nearest, over the frames that both have."""
    (ours, our_known), (theirs, their_known) = (
        (np.nan_to_num(flat), np.isfinite(flat).astype(float))
        for flat in (part.levels.reshape(len(part.levels), -1) for part in (test, training))
    )
    squares = ours**2 @ their_known.T + our_known @ (theirs**2).T - 2 * ours @ theirs.T
    return np.asarray(training.joints[np.argmin(squares / (our_known @ their_known.T), axis=1)])


def ridge(training: Examples, test: Examples) -> Array:
    """Linear regression on nine frames of EMG."""

    def around(levels: Array) -> Array:
        last = np.isfinite(levels[..., 0]).sum(axis=1)[:, None, None] - 1
        frames = np.clip(np.arange(WINDOW)[:, None] + np.arange(-4, 5), 0, last)
        taps = levels[np.arange(len(levels))[:, None, None], frames].reshape(len(levels), WINDOW, -1)
        return np.pad(taps, ((0, 0), (0, 0), (0, 1)), constant_values=10)

    known = np.isfinite(training.levels[..., 0])
    inputs, joints = around(training.levels)[known], training.joints[known].reshape(known.sum(), -1)
    slopes = np.linalg.solve(inputs.T @ inputs + 10 * np.eye(inputs.shape[1]), inputs.T @ joints)
    return np.asarray((around(test.levels) @ slopes).reshape(test.joints.shape))


def _methods(training: Examples, settings: Settings, *, seen: bool) -> dict[str, Callable[[Examples], Array]]:
    people, own_numbers = np.unique(training.subject, return_inverse=True)
    fitted = (training if seen else without_habits(training))._replace(subject=own_numbers)
    steps = settings.steps(max(300, len(own_numbers) // 3))
    # A checkpoint is resumed only for the same clips, steps and seed.
    stamp = f"{zlib.crc32(fitted.joints.tobytes() + fitted.levels.tobytes()):08x}-{steps}-{settings.seed}"
    plain, conditioned = (
        fit_decoder(
            fitted,
            evenly_by(own_numbers),
            steps,
            settings.seed,
            settings.work / "decoder" / f"paper-{stamp}-{subjects}.pt",
            subjects=subjects,
        )
        for subjects in (0, len(people))
    )
    methods: dict[str, Callable[[Examples], Array]] = {"NN": lambda test: nearest_neighbour(training, test)}
    if seen:
        methods["C-NN"] = lambda test: nearest_neighbour(
            training.pick(training.subject == test.subject[0]), test
        )
    return methods | {
        "ridge": lambda test: ridge(fitted, test),
        "ours": lambda test: predict(plain, test),
        "C-ours": lambda test: predict(conditioned, test, known_subjects=seen),
    }


def evaluate(settings: Settings) -> list[Table]:
    clips = load_mia(settings)
    examples = measured_examples(clips, as_filmed=True)
    seen_methods = _methods(examples.pick(~clips.held_out), settings, seen=True)
    subject_rows, errors = [], defaultdict(list)
    for person in np.unique(clips.subject):
        own, row = clips.subject == person, {"subject": str(person)}
        trials = [("seen", seen_methods, own & clips.held_out)] if (own & clips.held_out).any() else []
        if not own.all():
            trials.append(("unseen", _methods(examples.pick(~own), settings, seen=False), own))
        roots = {}
        for split, methods, scored in trials:
            test = examples.pick(scored)
            for name, method in methods.items():
                miss = misses(test, method(test))
                roots[f"{split} {name}"] = round(float(np.sqrt(np.nanmean(miss[..., :3] ** 2))), 3)
                pixels = PIXELS_PER_UNIT * np.nanmean(np.linalg.norm(miss[..., 3:], axis=-1))
                errors[split, name].append((millimetres(miss), pixels))
        subject_rows.append(row | roots)
    columns = ("3D, mm", "2D, px")
    means = [
        {"subjects": split, "method": name} | dict(zip(columns, np.mean(pairs, axis=0).tolist(), strict=True))
        for (split, name), pairs in errors.items()
    ]
    source = "projections of the 3D joints" if clips.pixels is None else "the data's own"
    return [
        Table(
            "Decoder, RMSE of a coordinate in metres (the paper's table 3)",
            subject_rows,
            "C- knows the subject. Each subject's EMG lag is removed for all methods alike.",
        ),
        Table(
            "Decoder, mean joint error over subjects",
            means,
            f"3D joints are measured from the pelvis. 2D joints are {source}, in a 1080×1920 frame.",
        ),
    ]
