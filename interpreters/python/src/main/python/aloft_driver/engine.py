"""What a session can do only with an engine behind it. Plain Python has none."""

from __future__ import annotations

from typing import Callable


class Engine:
    def begin_run(self) -> None:
        pass

    def libraries_changed(self) -> None:
        pass

    def define_sql_result(self, variables: dict[str, object]) -> None:
        """Sets `_sqldf` to the result of the latest SQL query, if there is a new one."""

    def show(self, value: object, limit: Callable[[], int], show_index: bool | None) -> bool:
        """Returns whether the value was the engine's to show."""
        return False

    def put(self, name: str, value: object) -> bool:
        """Returns whether the value was the engine's to put in the pool."""
        return False

    def resolve(self, reference: str) -> object:
        """The object in the worker's JVM that a reference stands for."""
        raise NotImplementedError

    def shorten(self, traceback: str) -> str:
        return traceback
