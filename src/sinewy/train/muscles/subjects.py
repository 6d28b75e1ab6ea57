"""The encoder on Muscles in Action: seen subjects, and each subject left out in turn."""

from collections.abc import Callable

import numpy as np

from sinewy.core.summary import Table
from sinewy.core.types import Array
from sinewy.kinematics.correlation import correlation
from sinewy.muscles.burden import Burden
from sinewy.muscles.calibrate import fit_profile
from sinewy.muscles.encoder import Network, encode_clips
from sinewy.muscles.names import MEASURED, MUSCLES, columns
from sinewy.muscles.posture import at_model_height
from sinewy.train.muscles import baselines
from sinewy.train.muscles.lessons import at_encoder_rate
from sinewy.train.muscles.mia import Clips

Scores = dict[str, float]
_EIGHT = len(MEASURED)
_CLIPS_A_MINUTE = 20
_GROUPS = {
    "quadriceps": columns("quadriceps"),
    "legs": columns("quadriceps", "hamstrings"),
    "all eight": range(_EIGHT),
}


def predict(network: Network, clips: Clips, subject: int = -1) -> Array:
    """The network's (clips, 30, ...) output."""
    positions = np.stack([at_model_height(clip) for clip in at_encoder_rate(clips.positions)])
    parts = np.array_split(positions, -(-len(positions) // 64))
    return np.concatenate([encode_clips(network, part, Burden().factors, subject)[:, ::2] for part in parts])


def rmse(guess: Array, clips: Clips) -> float:
    return float(np.sqrt(np.nanmean((guess - clips.emg) ** 2)))


def matches(guess: Array, clips: Clips) -> Array:
    """(8,) r over all of the clips' frames."""
    return np.array(
        [
            correlation(guess[..., channel].ravel(), clips.emg[..., channel].ravel())
            for channel in range(_EIGHT)
        ]
    )


def seen_scores(network: Network, clips: Clips, person: int) -> Scores:
    train, test = clips.pick(~clips.held_out), clips.pick(clips.held_out & (clips.subject == person))
    activations = {
        "ridge": baselines.ridge(train, test),
        "Ours": predict(network, test)[..., :_EIGHT],
        "C-Ours": predict(network, test, person)[..., :_EIGHT],
    }
    guesses = {
        "NN": baselines.nearest_clip(train, test),
        "C-NN": baselines.nearest_clip(train, test, same_subject=True),
    } | {name: test.rest[0] + test.full_scale[0] * activation for name, activation in activations.items()}
    return {name: rmse(guess, test) for name, guess in guesses.items()}


def _first_minute(clips: Clips) -> Clips:
    """The first clips that share no frames."""
    overlapping = len(clips) > 1 and np.array_equal(clips.emg[0, 5:10], clips.emg[1, :5])
    return clips.pick(np.arange(0, len(clips), 6 if overlapping else 1)[:_CLIPS_A_MINUTE])


def unseen_scores(network: Network, pretrained: Network, clips: Clips, person: int) -> dict[str, Scores]:
    """RMSE, r, calibration and band for one subject, with a network that was tuned without them."""
    others, own = clips.pick(~clips.held_out & (clips.subject != person)), clips.pick(clips.subject == person)
    test, minute = own.pick(own.held_out), _first_minute(own.pick(~own.held_out))
    people, first = np.unique(others.subject, return_index=True)
    activation, margin = np.split(predict(network, test)[..., :-1], 2, axis=2)
    activations = {
        "ridge": baselines.ridge(others, test),
        "Ours": activation[..., :_EIGHT],
        "C-Ours": np.mean([predict(network, test, other)[..., :_EIGHT] for other in people], axis=0),
    }
    rest, full_scale = others.rest[first].mean(axis=0), others.full_scale[first].mean(axis=0)
    guesses = {"NN": baselines.nearest_clip(others, test)}
    guesses |= {name: rest + full_scale * values for name, values in activations.items()}

    sample = predict(network, minute)[..., : len(MUSCLES)]
    profile = fit_profile(sample.reshape(-1, len(MUSCLES)), minute.emg.reshape(-1, _EIGHT), MEASURED)
    calibrated = rmse(
        profile.rest + profile.full_scale * profile.personal(activations["Ours"], MEASURED), test
    )
    shapes = {
        "knee flexion": baselines.knee_alone(test),
        "physics alone": predict(pretrained, test),
        **guesses,
    }
    miss = np.abs(test.activation - activations["Ours"])
    inside = (miss <= margin[..., :_EIGHT])[np.isfinite(miss)]
    return {
        "rmse": {name: rmse(guess, test) for name, guess in guesses.items()},
        "calibration": {
            "uncalibrated": rmse(guesses["Ours"], test),
            "the minute's mean": rmse(np.nanmean(minute.emg, axis=(0, 1)), test),
            "calibrated": calibrated,
        },
        "band": {"coverage": float(inside.mean()), "mean half-width": float(margin[..., :_EIGHT].mean())},
    } | {
        f"r {name}": {group: float(matches(guess, test)[list(own)].mean()) for group, own in _GROUPS.items()}
        for name, guess in shapes.items()
    }


def mean_of(rows: list[Scores]) -> Scores:
    return {name: float(np.mean([row[name] for row in rows])) for name in rows[0]}


def subject_tables(
    shipped: Network, pretrained: Network, tuned_on: Callable[[Clips], Network], clips: Clips
) -> tuple[list[Table], Scores]:
    """The paper's first two tables and ours, and the band's coverage on unseen subjects."""
    people = np.unique(clips.subject[clips.held_out]).tolist()
    seen = [seen_scores(shipped, clips, person) for person in people]
    unseen = [
        unseen_scores(tuned_on(clips.pick(clips.subject != person)), pretrained, clips, person)
        for person in people
    ]
    mean = {name: mean_of([scores[name] for scores in unseen]) for name in unseen[0]}
    errors = [
        inside | {f"unseen {name}": value for name, value in outside["rmse"].items()}
        for inside, outside in zip(seen, unseen, strict=True)
    ]
    overall = mean_of(errors)
    shares = {
        name: value / overall["unseen NN" if "unseen" in name else "NN"] for name, value in overall.items()
    }
    lags = [float(clips.lag[clips.subject == person][0]) for person in people]
    calibration = mean["calibration"]
    return [
        Table(
            "Table 1: encoder RMSE, mean over subjects",
            [{"": "RMSE", **overall}, {"": "share of NN", **shares}],
            "In the sensor's units. C- is conditioned on the subject. Ridge and ours take each channel's "
            "range from a seen subject's training clips, and the others' mean range for an unseen one.",
        ),
        Table(
            "Table 2: encoder RMSE by subject",
            [
                {"subject": person, "lag (s)": lag, **row}
                for person, lag, row in zip(people, lags, errors, strict=True)
            ],
            "One lag a subject, found on clips that are not scored, is removed for every method.",
        ),
        Table(
            "Unseen subjects: mean r, lag removed",
            [{"method": name[2:], **row} for name, row in mean.items() if name.startswith("r ")],
        ),
        Table(
            "Unseen subjects: RMSE after calibrating on their first minute",
            [
                calibration
                | {"share of uncalibrated": calibration["calibrated"] / calibration["uncalibrated"]}
            ],
        ),
    ], mean["band"]
