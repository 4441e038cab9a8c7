"""Lets paragraphs import the modules in files/, as `helpers` and as `files.helpers`."""

from __future__ import annotations

import os
import sys
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Sequence

FOLDER = "files"


class UploadedModules(MetaPathFinder):
    """It is asked last, so that no upload stands in for an installed module."""

    def __init__(self) -> None:
        self._folder = os.path.abspath(FOLDER)
        self._allowed: list[str] | None = []
        sys.meta_path.append(self)
        sys.meta_path.insert(0, _PackageWatcher())

    def begin_run(self, allowed: str | None) -> None:
        """The names that the run may import are separated by slashes. None stands for all."""
        self._allowed = None if allowed is None else allowed.split("/")
        # Python remembers that a folder was missing, and a worker's copy of it may come later.
        sys.path_importer_cache.pop(self._folder, None)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if path is not None or (self._allowed is not None and name not in self._allowed):
            return None
        spec = PathFinder.find_spec(name, [self._folder])
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.loader.path)
        return spec


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        _send_with_tasks(module)


class _PackageWatcher(MetaPathFinder):
    """Finds nothing, since Python itself takes files/ for a namespace package."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> None:
        if name.startswith(FOLDER + ".") and FOLDER in sys.modules:
            _send_with_tasks(sys.modules[FOLDER])


def _send_with_tasks(module: ModuleType) -> None:
    """Has PySpark put the module's functions in its tasks, since executors do not have the file."""
    pickler = sys.modules.get("pyspark.cloudpickle")
    if pickler and sys.modules.get(module.__name__) is module:
        pickler.register_pickle_by_value(module)
