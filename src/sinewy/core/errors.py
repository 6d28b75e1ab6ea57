"""The error that users see."""


class SinewyError(Exception):
    """A fault in the input or the request. Its message is one line that names the cause."""


def one_line(error: Exception) -> str:
    """The message for a SinewyError or an OSError, the same in every interface."""
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return " ".join(str(error).split())
