from sinewy.cli.display import show


def test_a_summary_reads_with_units_spans_and_sides(capsys):
    summary = {
        "duration_s": 12.8,
        "labelled_range_deg": [23, 95.5],
        "peak": {"biceps_l": 0.5, "biceps_r": None, "back_extensors": 0.25},
        "physics_only": ["back_extensors"],
        "quality": {"tracked_share": 0.812, "gaps_s": [[0.4, 0.8], [3.6, 6.2]]},
        "B": {"camera_tilt_deg": 3, "gaps_s": []},
    }
    show(summary, [], as_json=False)
    assert capsys.readouterr().out.splitlines() == [
        "duration: 12.8 s",
        "labelled range: 23 to 95.5 deg",
        "peak activation, from 0 to 1:",
        "  muscle           left  right   both",
        "  biceps           0.5   unseen",
        "  back extensors*                0.25",
        "  * from physics only",
        "tracked share: 81.2%",
        "gaps: 0.4 to 0.8, 3.6 to 6.2 s",
        "B: camera tilt 3 deg",
    ]
