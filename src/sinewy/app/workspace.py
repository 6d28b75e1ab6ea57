"""The page's own folder: uploads and results, which are all that it serves."""

import re
import secrets
import shutil
import tempfile
from collections import OrderedDict
from collections.abc import Callable
from pathlib import Path
from threading import Lock
from typing import TypeVar

from sinewy.core.errors import SinewyError, one_line
from sinewy.core.types import Summary

Held = TypeVar("Held")
MOST_BYTES = 16 * 10**9
_MOST_HELD = 24
_UNSAFE = re.compile(r'[\x00-\x1f\x7f<>:"|?*]')


class Workspace:
    """Files and results by ids that cannot be guessed. Past a limit, those unused for longest are let go."""

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="sinewy-app-"))
        self._files: OrderedDict[str, tuple[Path, int]] = OrderedDict()
        self._held: OrderedDict[str, object] = OrderedDict()
        self._lock = Lock()

    def close(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def new_path(self, name: str) -> Path:
        """A place in a folder of its own, named as near to `name` as every system allows."""
        safe = Path(_UNSAFE.sub("_", re.split(r"[/\\]", name)[-1]).strip(". ") or "recording")
        stem = safe.stem.encode()[:150].decode(errors="ignore")
        return Path(tempfile.mkdtemp(dir=self.folder)) / f"{stem}{safe.suffix[:12]}"

    def publish(self, path: Path) -> Summary:
        """Let the page name and fetch a file of this folder."""
        key = secrets.token_urlsafe(16)
        with self._lock:
            self._files[key] = path, path.stat().st_size
            while sum(size for _, size in self._files.values()) > MOST_BYTES and len(self._files) > 1:
                self._files.popitem(last=False)[1][0].unlink(missing_ok=True)
        return self.link(key)

    def link(self, key: str) -> Summary:
        return {"id": key, "name": self.file(key).name, "url": f"/files/{key}"}

    def adopt(self, path: Path) -> Summary:
        """Publish a copy of a file from elsewhere."""
        return self.publish(Path(shutil.copy(path, self.new_path(path.name))))

    def export(self, name: str, write: Callable[[Path], object]) -> Summary:
        """Publish what `write` puts at a new path."""
        path = self.new_path(name)
        write(path)
        return self.publish(path)

    def file(self, key: str) -> Path:
        with self._lock:
            if key not in self._files:
                raise SinewyError("that file is no longer here; open it again")
            self._files.move_to_end(key)
            return self._files[key][0]

    def hold(self, result: object) -> str:
        """Keep a result in memory for later requests, and give its id."""
        key = secrets.token_urlsafe(16)
        with self._lock:
            self._held[key] = result
            if len(self._held) > _MOST_HELD:
                self._held.popitem(last=False)
        return key

    def held(self, key: str, kind: type[Held]) -> Held:
        with self._lock:
            if not isinstance(result := self._held.get(key), kind):
                raise SinewyError("that result is no longer here; open the recording again")
            self._held.move_to_end(key)
            return result

    def message(self, error: Exception) -> str:
        """An error as the terminal words it, with files named as the user knows them."""
        return re.sub(re.escape(str(self.folder)) + r"[/\\]\w+[/\\]", "", one_line(error))
