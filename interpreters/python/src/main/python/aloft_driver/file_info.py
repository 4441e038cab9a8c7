"""What `dbutils.fs.ls` returns."""

from __future__ import annotations

from typing import List, NamedTuple

from .values import Column, Table


class FileInfo(NamedTuple):
    path: str
    name: str
    size: int
    modificationTime: int

    def isDir(self) -> bool:
        return self.name.endswith("/")

    def isFile(self) -> bool:
        return not self.isDir()


class Listing(List[FileInfo]):
    """A list that `display` shows as a table."""

    def table(self, limit: int) -> Table:
        kinds = [("TEXT", "string")] * 2 + [("NUMBER", "bigint")] * 2
        columns = [Column(name, *kind) for name, kind in zip(FileInfo._fields, kinds)]
        rows = [[str(cell) for cell in entry] for entry in self[:limit]]
        return Table(columns, rows, len(self) > limit)
