"""The `z` of Zeppelin's notes, with its names for methods and their arguments."""

from __future__ import annotations

import itertools
from datetime import timedelta
from typing import Any, Callable, Iterable, Mapping, NoReturn

from . import pandas_on_spark, saved, tables
from .display import Display
from .engine import Engine
from .forms import Forms
from .link import Link
from .origin import InterpreterContext
from .pool import Pool, plain
from .values import Table


class Z(Forms):
    def __init__(self, link: Link, display: Display, engine: Callable[[], Engine]) -> None:
        super().__init__(link)
        self._display = display
        self._engine = engine
        self._pool = Pool(link, display.results, engine)
        self._watchers: dict[int, Callable[..., object]] = {}
        self._watcher_ids = itertools.count()
        link.handlers["changed"] = self._tell_watcher

    def __repr__(self) -> str:
        return "z"

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "z cannot be sent to another process. Read its value into a variable first."
        )

    def show(
        self,
        obj: object,
        maxRows: int | None = None,
        show_index: bool | None = None,
        **figure: object,
    ) -> None:
        """Shows a frame as a table, or a figure (with fmt, width and height), or prints."""
        if not self._display.show(obj, maxRows, show_index, **figure):
            print(obj)

    @property
    def max_result(self) -> int:
        return self._display.limit()

    @max_result.setter
    def max_result(self, rows: int) -> None:
        self._display.max_rows = self._display.limit(rows)

    def getMaxResult(self) -> int:
        return self.max_result

    def setMaxResult(self, rows: int) -> None:
        self.max_result = rows

    def configure_mpl(self, **options: object) -> None:
        self._display.figures.configure(**options)

    def put(self, key: str, value: object) -> None:
        self._pool.put(key, value)

    add = __setitem__ = put

    def get(self, key: str) -> Any:
        """The value, or None. A saved table comes as tab-separated text."""
        value = self._pool.get(key)
        if isinstance(value, list) and any(isinstance(each, Table) for each in value):
            return [
                self._pool.as_text(key, each, place) if isinstance(each, Table) else each
                for place, each in enumerate(value)
            ]
        return self._pool.as_text(key, value) if isinstance(value, Table) else value

    __getitem__ = get

    def getAsDataFrame(self, key: str) -> Any:
        """A saved table as a pandas frame, with its types."""
        value = self._pool.get(key)
        if isinstance(value, (str, Table)):
            return self._pool.as_pandas(
                key, saved.of_text(value) if isinstance(value, str) else value
            )
        if hasattr(type(value), "toPandas"):
            return value.toPandas()
        if pandas_on_spark.is_frame(value):
            return value.to_pandas()
        if isinstance(value, list):
            raise TypeError(
                f"'{key}' is a list, as when a paragraph saves several results. "
                "Give each query that you need a paragraph of its own."
            )
        if not tables.is_frame(value):
            raise KeyError(f"No table is called {key}. Save one with %sql(saveAs={key})")
        return value

    def remove(self, key: str) -> None:
        self._pool.remove(key)

    __delitem__ = remove

    def keys(self) -> list[str]:
        return list(self._link.call("names"))

    def __iter__(self) -> Any:
        return iter(self.keys())

    def contains(self, key: str) -> bool:
        return key in self.keys()

    containsKey = __contains__ = contains

    def run(
        self, noteId: str | int, paragraphId: str | int | None = None, checkCurrent: bool = True
    ) -> None:
        """Queues a paragraph, by id or position. With one argument, it is one of this note."""
        if isinstance(paragraphId, bool):
            return self.run(noteId, None, paragraphId)
        note, paragraph = (None, noteId) if paragraphId is None else (noteId, paragraphId)
        self._link.call("runParagraph", note, paragraph, checkCurrent)

    def runNote(self, noteId: str) -> None:
        self._link.call("runNote", noteId)

    def runAll(self) -> None:
        self._link.call("runNote", None)

    def call(
        self,
        path: str,
        params: Mapping[str, object] | None = None,
        timeout: float | timedelta | None = None,
    ) -> Any:
        """Runs a note in sessions of its own, and returns what it has given to `z.exit`."""
        seconds = timeout.total_seconds() if isinstance(timeout, timedelta) else float(timeout or 0)
        self._display.flush()
        return self._link.call("call", str(path), plain(dict(params or {})), seconds)

    def exit(self, value: object = None) -> NoReturn:
        """Ends the paragraph and the run of its note, with success."""
        self._display.flush()
        self._link.call("exit", plain(value))
        raise SystemExit(0)

    def angular(self, name: str, noteId: str | None = None, paragraphId: str | None = None) -> Any:
        return self._link.call("lookUp", noteId, paragraphId, name)

    def angularBind(
        self, name: str, value: object, noteId: str | None = None, paragraphId: str | None = None
    ) -> None:
        self._link.call("bind", noteId, paragraphId, name, plain(value))

    def angularUnbind(
        self, name: str, noteId: str | None = None, paragraphId: str | None = None
    ) -> None:
        self._link.call("unbind", noteId, paragraphId, name)

    def angularWatch(
        self,
        name: str,
        watcher: Callable[..., object],
        noteId: str | None = None,
        paragraphId: str | None = None,
    ) -> None:
        """Calls watcher(old, new), or watcher(old, new, context), when a person changes it."""
        import inspect

        signature = inspect.signature(watcher)
        number = next(self._watcher_ids)
        try:
            signature.bind("old", "new")
            self._watchers[number] = watcher
        except TypeError:
            signature.bind("old", "new", "context")
            self._watchers[number] = lambda *change: watcher(*change, self.getInterpreterContext())
        self._link.call("watch", noteId, paragraphId, name, number)

    def angularUnwatch(
        self, name: str, noteId: str | None = None, paragraphId: str | None = None
    ) -> None:
        self._link.call("unwatch", noteId, paragraphId, name)

    def _tell_watcher(self, number: int, before: object, after: object) -> None:
        self._watchers[number](before, after)

    def registerHook(self, event: str, cmd: str, replName: str | None = None) -> None:
        self.registerNoteHook(event, cmd, "", replName)

    def unregisterHook(self, event: str, replName: str | None = None) -> None:
        self.registerNoteHook(event, "", "", replName)

    def registerNoteHook(
        self, event: str, cmd: str, noteId: str, replName: str | None = None
    ) -> None:
        if event not in ("pre_exec", "post_exec"):
            raise ValueError(f"A hook's event is 'pre_exec' or 'post_exec', not {event!r}.")
        self._link.call("hook", event == "pre_exec", replName or "", noteId, cmd)

    def unregisterNoteHook(self, noteId: str, event: str, replName: str | None = None) -> None:
        if noteId in ("pre_exec", "post_exec"):
            # The order of registerNoteHook.
            noteId, event = event, noteId
        self.registerNoteHook(event, "", noteId, replName)

    def load(
        self, artifact: str, exclusions: Iterable[str] = (), repositories: Iterable[str] = ()
    ) -> None:
        """Adds a jar to Spark, by its path or as group:artifact:version."""
        self._link.call("load", artifact, _texts(exclusions), _texts(repositories))
        self._engine().libraries_changed()

    def getInterpreterContext(self) -> InterpreterContext:
        return InterpreterContext(*self._link.call("origin"))


def _texts(given: Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)
