"""The names that notes from Databricks expect, as a thin layer over `z`."""

from __future__ import annotations

import builtins
from typing import Any, Callable, Iterable, Mapping, NamedTuple, NoReturn

from .file_info import FileInfo, Listing
from .link import Link
from .z import Z


def install(z: Z, link: Link, display: Callable[..., object]) -> None:
    """They are built-in names, so a note's own variables take their place."""

    def displayHTML(html: object) -> None:
        display({"text/html": str(html)}, raw=True)

    dbutils = DbUtils("dbutils", z, link)
    vars(builtins).update(
        dbutils=dbutils, displayHTML=displayHTML, getArgument=dbutils.widgets.getArgument
    )


class NotSupported(AttributeError):
    """As an AttributeError, it lets `hasattr` find out what there is."""


class Utility:
    def __init__(self, name: str, z: Z, link: Link) -> None:
        self._name = name
        self._z = z
        self._link = link

    def __getattr__(self, member: str) -> NoReturn:
        raise NotSupported(
            f"{self._name}.{member} is not supported. Aloft has the common parts of "
            "dbutils.widgets, .notebook, .fs and .secrets."
        )

    def __repr__(self) -> str:
        return self._name

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "dbutils cannot be sent to another process. Read its value into a variable first."
        )


class DbUtils(Utility):
    def __init__(self, name: str, z: Z, link: Link) -> None:
        super().__init__(name, z, link)
        self.widgets = Widgets("dbutils.widgets", z, link)
        self.notebook = Notebook("dbutils.notebook", z, link)
        self.fs = Files("dbutils.fs", z, link)
        self.secrets = Secrets("dbutils.secrets", z, link)


class Widgets(Utility):
    """A widget is a form at the top of the note."""

    def text(self, name: str, defaultValue: str = "", label: str | None = None) -> None:
        self._z._ask("TEXT", name, True, [defaultValue], label=label or None)

    def combobox(
        self, name: str, defaultValue: str, choices: Iterable[str], label: str | None = None
    ) -> None:
        self.text(name, defaultValue, label)

    def dropdown(
        self, name: str, defaultValue: str, choices: Iterable[str], label: str | None = None
    ) -> None:
        self._z._ask("SELECT", name, True, [defaultValue], choices, label or None)

    def multiselect(
        self, name: str, defaultValue: str, choices: Iterable[str], label: str | None = None
    ) -> None:
        self._z._ask("CHECKBOX", name, True, [defaultValue], choices, label or None)

    def get(self, name: str) -> str:
        return self.getArgument(name)

    def getArgument(self, name: str, defaultValue: str | None = None) -> str:
        value: str | None = self._link.call("parameter", name)
        value = defaultValue if value is None else value
        if value is None:
            raise ValueError(
                f"There is no widget or parameter named '{name}'. "
                "Define it with dbutils.widgets.text."
            )
        return value

    def getAll(self) -> dict[str, str]:
        return {name: self.get(name) for name in self._link.call("parameterNames")}

    def remove(self, name: str) -> None:
        """The form stays, with its value, until a person removes it from the note."""

    def removeAll(self) -> None:
        """The forms stay, as they do for `remove`."""


class Notebook(Utility):
    def run(
        self, path: str, timeout_seconds: float = 0, arguments: Mapping[str, object] | None = None
    ) -> str | None:
        value = self._z.call(path, arguments, timeout_seconds)
        return None if value is None else str(value)

    def exit(self, value: object = "") -> NoReturn:
        self._z.exit(str(value))


class Files(Utility):
    def ls(self, dir: str) -> Listing:
        return Listing(FileInfo(*entry) for entry in self._link.call("files", "ls", dir))

    def head(self, file: str, max_bytes: int = 65536) -> str:
        return str(self._link.call("files", "head", file, max_bytes))

    def put(self, file: str, contents: str, overwrite: bool = False) -> bool:
        return self._change("put", file, contents, overwrite)

    def cp(self, source: str, dest: str, recurse: bool = False) -> bool:
        return self._change("cp", source, dest, recurse)

    def mv(self, source: str, dest: str, recurse: bool = False) -> bool:
        return self._change("mv", source, dest, recurse)

    def rm(self, dir: str, recurse: bool = False) -> bool:
        return self._change("rm", dir, recurse)

    def mkdirs(self, dir: str) -> bool:
        return self._change("mkdirs", dir)

    def _change(self, *request: Any) -> bool:
        return bool(self._link.call("files", *request))


class SecretMetadata(NamedTuple):
    key: str


class SecretScope(NamedTuple):
    name: str

    def getName(self) -> str:
        return self.name


class Secrets(Utility):
    def get(self, scope: str, key: str) -> str:
        return str(self._link.call("secret", scope, key))

    def getBytes(self, scope: str, key: str) -> bytes:
        return self.get(scope, key).encode()

    def listScopes(self) -> builtins.list[SecretScope]:
        return [SecretScope(name) for name in self._link.call("secretKeys")]

    def list(self, scope: str) -> builtins.list[SecretMetadata]:
        return [SecretMetadata(key) for key in self._link.call("secretKeys").get(scope, [])]
