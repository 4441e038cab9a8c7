"""One session: its variables, and the requests that the worker makes of it."""

from __future__ import annotations

import atexit
import builtins
import os
import sys
import warnings
from functools import partial
from importlib.util import find_spec
from types import ModuleType
from typing import Any, Callable

from . import (
    awaiting,
    checking,
    completion,
    databricks,
    explaining,
    failures,
    listing,
    plotting,
    prompts,
    propagation,
    sources,
    spark,
)
from .display import Display
from .engine import Engine
from .failures import Failure
from .interrupts import Interrupts
from .link import Link
from .names import Ledger
from .outputs import Outputs
from .packages import Packages
from .plain_shell import PlainShell
from .shells import Services, Shell
from .streams import Streams
from .supervisor import Ends
from .uploads import UploadedModules
from .z import Z


class Session:
    def __init__(self, ends: Ends) -> None:
        self._interrupts = Interrupts(ends.interrupts)
        self._streams = Streams(ends.pipes)
        propagation.install()
        awaiting.install()
        self._link = Link(ends, self._interrupts, self._streams)
        self._engine = Engine()
        self._packages = Packages()
        self._uploads = UploadedModules()
        self._display = Display(
            self._link, self._streams.flush, lambda: self._engine, lambda: self._shell.formatter
        )
        # A real __main__, where pickle finds the classes that paragraphs define.
        main = sys.modules["__main__"] = ModuleType("__main__")
        variables = self._variables = vars(main)
        self._ledger = Ledger(variables)
        self._predefined: dict[str, Any] = {"z": Z(self._link, self._display, lambda: self._engine)}
        variables.update(self._predefined)
        vars(builtins)["display"] = self._display.display
        databricks.install(self._predefined["z"], self._link, self._display.display)
        prompts.install(self._link, self._streams.flush)
        plotting.install(self._display.display)
        self._services = Services(
            main,
            self._predefined,
            self._ledger,
            self._link,
            self._streams,
            Outputs(self._link, self._streams.flush),
            self._display,
            self._packages,
            lambda error: failures.describe(error, "", self._engine.shorten).message,
        )
        self._shell: Shell = PlainShell(self._services)
        self._ipython_failure = ""
        self._link.handlers.update(
            run=self._run,
            # IPython's shell replaces this, since only it can have widgets.
            tellWidget=lambda *request: None,
            complete=lambda code: completion.complete(code, variables, self._shell.magic_names),
            explain=partial(explaining.explain, variables=variables),
            check=lambda code: checking.check(code, self._shell.parse),
            list=partial(listing.listed, variables=variables, predefined=self._predefined),
            loadSpark=lambda *given: self._attempt(partial(spark.load, *given)),
            joinSpark=lambda *given: self._attempt(partial(self._join_spark, *given)),
        )
        self._look_for_ipython()

    def serve(self) -> None:
        _activate_environment()
        # The other thread is the link's, which a child has no use for.
        warnings.filterwarnings("ignore", "This process .* is multi-threaded", DeprecationWarning)
        # That thread would also keep the variables alive at exit, and their files unflushed.
        atexit.register(self._variables.clear)
        self._link.serve(awaiting.run_until_readable)

    def _look_for_ipython(self) -> None:
        """Each run looks again, since the one before may have installed it."""
        if isinstance(self._shell, PlainShell) and find_spec("IPython"):
            try:
                from . import ipython_shell

                self._shell = ipython_shell.start(self._services)
            except Exception as error:
                self._ipython_failure = f"IPython failed to start, and is not used: {error!r}\n"

    def _join_spark(self, port: int, secret: str, python: str | None) -> None:
        before = self._variables.copy()
        self._engine = spark.Spark(self._link, self._variables, port, secret, python)
        self._predefined.update(
            {name: value for name, value in self._variables.items() if name not in before}
        )

    def _attempt(self, work: Callable[[], object], file: str = "") -> Failure | None:
        try:
            self._interrupts.allow(work)
            return None
        except BaseException as error:
            if isinstance(error, SystemExit) and not error.code:
                if not self._link.forked:
                    self._link.call("exit", None)
                return None
            return failures.describe(error, file, self._engine.shorten)
        finally:
            self._streams.end_run()

    def _run(
        self, code: str, report_run: list[str] | None, modules: str | None
    ) -> tuple[Failure | None, list[str], list[str]]:
        """Returns the failure, if any, and the names that were defined and used."""
        file = sources.register(code)

        def work() -> None:
            self._packages.begin_run()
            self._uploads.begin_run(modules)
            self._look_for_ipython()
            self._engine.begin_run()
            if "_sqldf" in code:
                self._engine.define_sql_result(self._variables)
            awaiting.begin_run()
            try:
                # One viewer of a report must not find another's values in the history.
                self._shell.run(code, file, keep_history=report_run is None)
                self._display.figures.show_changed()
            finally:
                self._display.figures.end_run()

        self._ledger.begin_run(report_run)
        failure = self._attempt(work, file)
        if failure and isinstance(self._shell, PlainShell):
            failure = failure._replace(message=self._ipython_failure + failure.message)
        return (failure, *self._ledger.end_run(finished=failure is None))


def _activate_environment() -> None:
    """So that `!pip` and `!python` are those of the environment that runs the note."""
    if sys.prefix != sys.base_prefix or os.path.isdir(os.path.join(sys.prefix, "conda-meta")):
        folders = os.path.dirname(sys.executable), os.environ.get("PATH", os.defpath)
        os.environ["PATH"] = os.pathsep.join(folders)
