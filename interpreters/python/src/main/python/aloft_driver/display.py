"""Shows frames as typed tables, and leaves every other value to the shell."""

from __future__ import annotations

import sys
from typing import Any, Callable, Protocol

from . import tables
from .bundles import Data
from .engine import Engine
from .figures import Figures
from .file_info import Listing
from .libraries import is_instance
from .link import Link
from .results import Results

# A table cannot honour these options of IPython's `display`.
BUNDLE_OPTIONS = {"raw", "display_id", "include", "exclude", "transient", "update", "clear"}


class Formatter(Protocol):
    """The display machinery of a shell."""

    def display(self, *objects: object, **options: Any) -> object:
        ...

    def display_if_rich(self, value: object) -> bool:
        """Returns False, having shown nothing, if the value has no better form than text."""

    def publish(self, data: Data, metadata: Data) -> None:
        ...

    def is_captured(self) -> bool:
        """Whether the caller's output goes to a widget or to `%%capture`."""


class Display:
    def __init__(
        self,
        link: Link,
        flush: Callable[[], None],
        engine: Callable[[], Engine],
        formatter: Callable[[], Formatter],
    ) -> None:
        self._link = link
        self.flush = flush
        self._engine = engine
        self._formatter = formatter
        self.results = Results(link)
        self.figures = Figures(lambda data, metadata: formatter().publish(data, metadata))
        self.max_rows: int | None = None

    def display(self, *objects: Any, **options: Any) -> object:
        """Shows each object as a table, a figure, HTML or text. It takes IPython's options."""
        if any(options.get(name) for name in BUNDLE_OPTIONS):
            return self._formatter().display(*objects, **options)
        for value in objects:
            if not self._show_own(value, None, None):
                self._formatter().display(value, **options)
        return None

    def echo(self, value: object) -> bool:
        """For a paragraph's last expression. Returns False if the shell is to show it."""
        drawn = value[0] if isinstance(value, list) and value else value
        if is_instance(value, "matplotlib.figure", "Figure"):
            self.figures.show(value)
            return True
        # An artist's figure says more than its address does. An echo starts no job on an engine.
        return is_instance(drawn, "matplotlib.artist", "Artist") or (
            tables.is_frame(value) and self._show_own(value, None, None)
        )

    def show(
        self, value: Any, limit: int | None = None, show_index: bool | None = None, **figure: Any
    ) -> bool:
        """Returns False, having shown nothing, if the value has no better form than text."""
        shown = self._show_own(value, limit, show_index, **figure)
        return shown or self._formatter().display_if_rich(value)

    def limit(self, asked: int | None = None) -> int:
        return int(self._link.call("limit", asked, self.max_rows))

    def _show_own(
        self, value: Any, limit: int | None, show_index: bool | None, **figure: Any
    ) -> bool:
        self.flush()
        if value is not None and value is sys.modules.get("matplotlib.pyplot"):
            value = value.gcf()
        elif is_instance(value, "matplotlib.artist", "Artist"):
            value = value.figure or value
        if is_instance(value, "matplotlib.figure", "Figure"):
            self.figures.show(value, **figure)
            return True
        if self._link.forked:
            return False
        if self._formatter().is_captured():
            # Only a paragraph can hold a typed table.
            return is_instance(value, "pyspark.sql", "DataFrame") and (
                self._formatter().display_if_rich(value.limit(self.limit(limit)).toPandas())
            )
        if isinstance(value, Listing):
            self._link.call("show", value.table(self.limit(limit)), None)
            return True
        if self._engine().show(value, lambda: self.limit(limit), show_index):
            return True
        if is_instance(value, "polars", "LazyFrame"):
            return self.results.show(value, self.limit(limit), None)
        return tables.is_frame(value) and self.results.show(value, self.limit(limit), show_index)
