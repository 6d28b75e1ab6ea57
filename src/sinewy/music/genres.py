"""The styles of the Groove MIDI Dataset. The command line imports this, so it stays light."""

GENRES = (
    "afrobeat", "afrocuban", "blues", "country", "dance", "funk", "gospel", "highlife", "hiphop",
    "jazz", "latin", "middleeastern", "neworleans", "pop", "punk", "reggae", "rock", "soul",
)  # fmt: skip
FILL = len(GENRES)
ANY_GENRE = FILL + 1
"""The drum networks know a style as its index in GENRES, or as one of these two."""


def style_of(genre: str) -> int:
    """Groove's training split has gospel fills but no gospel beat, so gospel is played as soul."""
    return GENRES.index("soul" if genre == "gospel" else genre)
