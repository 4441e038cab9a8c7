"""The forms of `z`. An option is a value or a pair of value and label, and keeps its type."""

from __future__ import annotations

from datetime import date as Date
from decimal import Decimal
from typing import Any, Iterable

from .link import Link


class Forms:
    def __init__(self, link: Link) -> None:
        self._link = link

    def textbox(self, name: str, defaultValue: object = "") -> str:
        return self._text(name, False, defaultValue)

    input = textbox

    def noteTextbox(self, name: str, defaultValue: object = "") -> str:
        return self._text(name, True, defaultValue)

    def number(self, name: str, defaultValue: float) -> float:
        return self._number(name, False, defaultValue)

    def noteNumber(self, name: str, defaultValue: float) -> float:
        return self._number(name, True, defaultValue)

    def date(self, name: str, defaultValue: Date | str) -> Date:
        return self._days("DATE", name, False, defaultValue)[0]

    def noteDate(self, name: str, defaultValue: Date | str) -> Date:
        return self._days("DATE", name, True, defaultValue)[0]

    def dateRange(self, name: str, first: Date | str, last: Date | str) -> tuple[Date, ...]:
        return self._days("DATE_RANGE", name, False, first, last)

    def noteDateRange(self, name: str, first: Date | str, last: Date | str) -> tuple[Date, ...]:
        return self._days("DATE_RANGE", name, True, first, last)

    def password(self, name: str) -> str | None:
        return "".join(self._ask("PASSWORD", name, False)) or None

    def notePassword(self, name: str) -> str | None:
        return "".join(self._ask("PASSWORD", name, True)) or None

    def select(self, name: str, options: Iterable[Any], defaultValue: object = "") -> Any:
        return self._ask("SELECT", name, False, [defaultValue], options)[0]

    def noteSelect(self, name: str, options: Iterable[Any], defaultValue: object = "") -> Any:
        return self._ask("SELECT", name, True, [defaultValue], options)[0]

    def checkbox(
        self, name: str, options: Iterable[Any], defaultChecked: Iterable[object] = ()
    ) -> list[Any]:
        return self._ask("CHECKBOX", name, False, defaultChecked, options)

    def noteCheckbox(
        self, name: str, options: Iterable[Any], defaultChecked: Iterable[object] = ()
    ) -> list[Any]:
        return self._ask("CHECKBOX", name, True, defaultChecked, options)

    def _number(self, name: str, note_wide: bool, default: float) -> float:
        # A float's own text may have an exponent, which a form does not take.
        text = self._ask("NUMBER", name, note_wide, [format(Decimal(str(default)), "f")])[0]
        return float(text) if "." in text else int(text)

    def _days(self, kind: str, name: str, note_wide: bool, *days: Date | str) -> tuple[Date, ...]:
        # The text of a datetime or a pandas Timestamp goes on with its time.
        default = ",".join(str(day)[:10] for day in days)
        answer = self._ask(kind, name, note_wide, [default])[0]
        return tuple(map(Date.fromisoformat, answer.split(",")))

    def _text(self, name: str, note_wide: bool, default: object) -> str:
        return str(self._ask("TEXT", name, note_wide, ["" if default is None else default])[0])

    def _ask(
        self,
        kind: str,
        name: str,
        note_wide: bool,
        defaults: Iterable[object] = (),
        options: Iterable[Any] = (),
        label: str | None = None,
    ) -> list[Any]:
        given = options.items() if isinstance(options, dict) else options
        pairs = [each if isinstance(each, (tuple, list)) else [each] for each in given]
        values = {str(pair[0]): pair[0] for pair in pairs}
        offered = [[str(pair[0]), str(pair[-1])] for pair in pairs]
        texts = [str(each) for each in defaults if kind != "CHECKBOX" or str(each) in values]
        answer = self._link.call("ask", kind, str(name), note_wide, texts, offered, label)
        return [values.get(text, text) for text in answer]
