"""PySpark on the note's Spark session."""

from __future__ import annotations

import builtins
import os
import re
import sys
from functools import partial, wraps
from importlib import import_module
from typing import Any, Callable

from . import layers, managed_record, note_environment, owners, pandas_on_spark, tasks
from .engine import Engine
from .failures import Refusal
from .libraries import is_instance
from .link import Link
from .note_environment import BASE_PYTHON, PYTHON
from .shipping import AddedModules, ShippedPackages
from .spark_entry import EntryPoints

_WORKERS_PATH = os.environ.get("PATH", os.defpath)

_JAVA_FRAME = r"(?m)^[ \t]+(?:at \S.*|\.\.\. \d+ more)\n"
_AFTER_THE_CAUSE = r"(?s)\n+(?:Driver|JVM) stacktrace:.*"
_QUERY_PLAN = r"(?s)(?<=AnalysisException: )(.*?);\n'?[A-Z]\w+ ?.*"
_PY4J_WRAPPING = r"py4j\.protocol\.Py4JJavaError: An error occurred while calling \S+\n: "


def load(home_paths: list[str], spark_version: str, is_named: bool) -> None:
    """Imports the PySpark that suits this Spark. Spark itself may still be starting.

    Unless the setting has named this Python, the worker offers the remedy for a failure.
    """
    note_environment.enter_for_run()
    sys.path[1:1] = home_paths
    wanted = _minor(spark_version)
    python = "Python {}.{}".format(*sys.version_info) + f" at {PYTHON}"

    def refusal(cause: str, remedy: str) -> Refusal:
        return Refusal(f"{cause} {remedy}" if is_named else cause, "pyspark")

    oldest = managed_record.oldest_python(wanted)
    if sys.version_info < oldest:
        raise refusal(
            f"Spark {wanted} needs Python {oldest[0]}.{oldest[1]} or newer, and this is {python}.",
            "Name another in the setting's PYSPARK_PYTHON.",
        )
    try:
        found = import_module("pyspark").__version__
    except ModuleNotFoundError as error:
        if error.name not in ("pyspark", "py4j"):
            raise
        raise refusal(f"{python} has no PySpark.", _remedy(wanted)) from None
    if _minor(found) != wanted:
        raise refusal(f"{python} has PySpark {found}, and Spark is {wanted}.", _remedy(wanted))
    import_module("pyspark.sql")


def _minor(version: str) -> str:
    return ".".join(version.split(".")[:2])


def _remedy(version: str) -> str:
    import shlex

    python, package = shlex.quote(PYTHON), f"'pyspark=={version}.*'"
    managed = os.path.join(os.path.dirname(os.__file__), "EXTERNALLY-MANAGED")
    if sys.prefix == sys.base_prefix and os.path.exists(managed):
        folder = os.path.expanduser(f"~/pyspark-{version}")
        return (
            f"The system keeps pip out of it, so run this and set PYSPARK_PYTHON to {folder}:\n\n"
            f"    {python} -m venv {shlex.quote(folder)} && "
            f"{shlex.quote(folder + '/bin/pip')} install {package}"
        )
    return (
        "Install it and run again, or name another Python in the setting's PYSPARK_PYTHON:\n\n"
        f"    {python} -m pip install {package}"
    )


def _connect(port: int, secret: str) -> Any:
    """PySpark reads these from the environment, where child processes must not find them."""
    given = {
        "PYSPARK_GATEWAY_PORT": str(port),
        "PYSPARK_GATEWAY_SECRET": secret,
        "PYSPARK_PIN_THREAD": "true",
    }
    os.environ.update(given)
    try:
        gateway = import_module("pyspark.java_gateway").launch_gateway()
    finally:
        for name in given:
            del os.environ[name]
    # Streaming's foreachBatch opens a port in the other direction.
    gateway.callback_server_parameters.auth_token = secret
    _confine_interrupts(gateway._gateway_client)
    tasks.cover_gateway(gateway)
    return gateway


def _location(package: str) -> str:
    """The folder of a package, or the zip file that holds it."""
    folder = str(import_module(package).__path__[0])
    return os.path.abspath(folder if os.path.isdir(folder) else os.path.dirname(folder))


def _silence_repeats() -> None:
    """PySpark logs, with a trace, what it then raises."""
    for name in "SQLQueryContextLogger", "DataFrameQueryContextLogger":
        if "pyspark.logger" in sys.modules:
            sys.modules["pyspark.logger"].PySparkLogger.getLogger(name).disabled = True


def _confine_interrupts(client: Any) -> None:
    """Py4J's own answer to one cuts off every thread, and those then send their commands again."""
    vars(import_module("py4j.java_gateway"))["KeyboardInterrupt"] = ()
    send = client.send_command

    def send_command(*arguments: object, **options: object) -> object:
        try:
            return send(*arguments, **options)
        except KeyboardInterrupt:
            # The answer that is still to come would be taken for the next command's.
            if connection := client.get_thread_connection():
                connection.close()
            raise

    client.send_command = send_command


def _adopt_session(session_class: Any, context: Any, java_session: Any) -> Any:
    """Makes the note's session this Python's, without touching the JVM's default session.

    All notes share that default. PySpark would set it to the first session that it wraps, and
    would read it for `SparkSession(sc)`.
    """
    initialize = session_class.__init__

    @wraps(initialize)
    def __init__(
        self: Any, sparkContext: Any, jsparkSession: Any = None, *rest: Any, **options: Any
    ) -> None:
        given = java_session if jsparkSession is None else jsparkSession
        initialize(self, sparkContext, given, *rest, **options)

    session_class.__init__ = __init__
    session = object.__new__(session_class)
    session_class._instantiatedSession = session_class._activeSession = session
    session.__init__(context)
    return session


def _add_display(frame_class: Any) -> None:
    """Gives a DataFrame the `display()` of Databricks, unless it has a column of that name."""

    def find(frame: Any) -> Any:
        """Shows the frame as a table."""
        if "display" in frame.columns:
            return frame["display"]
        return partial(vars(builtins)["display"], frame)

    frame_class.display = property(find)


class Spark(Engine):
    def __init__(
        self, link: Link, variables: dict[str, Any], port: int, secret: str, python: str | None
    ) -> None:
        """The Python is that of the executors, if it is not this one."""
        pyspark, sql = import_module("pyspark"), import_module("pyspark.sql")
        _silence_repeats()
        self._link = link
        self._gateway = _connect(port, secret)
        self._worker = self._gateway.entry_point
        self._jars = 0
        self._sql_result: Any = None
        _add_display(sql.DataFrame)
        # The frames of pandas on Spark that were put, each with the Dataset that others get.
        self._originals: dict[str, tuple[Any, Any]] = {}
        # Another machine has no managed environment, but should have the Python underneath.
        executors = python or (PYTHON if self._worker.isLocal() else BASE_PYTHON)
        os.environ["PYSPARK_PYTHON"] = executors
        context = self._worker.context()
        conf = pyspark.SparkConf(_jconf=context.getConf())
        self._context = pyspark.SparkContext(conf=conf, gateway=self._gateway, jsc=context)
        self._session = _adopt_session(sql.SparkSession, self._context, self._worker.session())
        self._supply_executors(executors, python is None)
        EntryPoints(self._context, self._session).install()
        if address := self._worker.taskOutput():
            tasks.cover_local_tasks(address)
        sql_context = sql.SQLContext(self._context, self._session)
        variables.update(spark=self._session, sc=self._context, conf=conf, gateway=self._gateway)
        variables.update(sqlContext=sql_context, sqlc=sql_context, os=os, sys=sys)
        variables.update(SparkConf=pyspark.SparkConf, SparkContext=pyspark.SparkContext)
        variables.update(SparkSession=sql.SparkSession, SQLContext=sql.SQLContext, Row=sql.Row)

    def _supply_executors(self, python: str, by_default: bool) -> None:
        import shutil

        # The note's environment leads the PATH here, but not where Spark starts its workers.
        other = os.path.abspath(shutil.which(python, path=_WORKERS_PATH) or python) != PYTHON
        environment = self._context.environment
        paths = [self._worker.ship([_location("pyspark"), _location("py4j")], other)]
        paths.append(environment.get("PYTHONPATH"))
        if other and by_default:
            # An executor that is on this machine after all finds the managed packages.
            paths.append(layers.site_of(sys.prefix))
        environment["PYTHONPATH"] = ":".join(filter(None, paths))
        tasks.before_pickling(ShippedPackages(self._context, self._worker, not other).update)
        AddedModules(self._context, self._session, self._worker).install()

    def begin_run(self) -> None:
        if self._worker.joinRun() > self._jars:
            self.libraries_changed()

    def define_sql_result(self, variables: dict[str, object]) -> None:
        latest = self._worker.sqlResult()
        if latest is not None and not ("_sqldf" in variables and latest.equals(self._sql_result)):
            self._sql_result = latest
            variables["_sqldf"] = import_module("pyspark.sql").DataFrame(latest, self._session)

    def libraries_changed(self) -> None:
        """Packages such as GraphFrames and Delta carry their Python in their jar."""
        import zipfile

        for jar in list(self._worker.jars())[self._jars :]:
            self._jars += 1
            if zipfile.is_zipfile(jar):
                with zipfile.ZipFile(jar) as archive:
                    if any(name.endswith((".py", ".pyc")) for name in archive.namelist()):
                        self._context.addPyFile(jar)

    def show(self, value: Any, limit: Callable[[], int], show_index: bool | None) -> bool:
        if pandas_on_spark.is_frame(value):
            value = pandas_on_spark.to_spark(value, show_index)
        if not is_instance(value, "pyspark.sql", "DataFrame"):
            return False
        # Asking for the limit also sees to it that what was printed so far has arrived.
        self._worker.show(value._jdf, limit(), owners.current().number)
        return True

    def put(self, name: str, value: Any) -> bool:
        self._originals.pop(name, None)
        java = value._jdf if is_instance(value, "pyspark.sql", "DataFrame") else value
        if pandas_on_spark.is_frame(value):
            java = pandas_on_spark.to_spark(value)._jdf
            self._originals[name] = java, value
        if not is_instance(java, "py4j.java_gateway", "JavaObject"):
            return False
        self._link.call("putReference", name, java._target_id)
        return True

    def resolve(self, reference: str) -> object:
        java = import_module("py4j.protocol").get_return_value(
            reference, self._gateway._gateway_client
        )
        for dataset, original in self._originals.values():
            if dataset.equals(java):
                return original
        if self._worker.isDataset(java):
            return import_module("pyspark.sql").DataFrame(java.toDF(), self._session)
        return java

    def shorten(self, traceback: str) -> str:
        short = re.sub(_AFTER_THE_CAUSE, "\n", re.sub(_JAVA_FRAME, "", traceback))
        short = re.sub(_QUERY_PLAN, r"\1\n", re.sub(_PY4J_WRAPPING, "", short))
        return short.replace("pyspark.errors.exceptions.captured.", "")
