"""Lists in JSON and XML."""

import json
import plistlib
import re
from typing import Any
from xml.parsers import expat

from dictation.errors import DictationError, reason
from dictation.hotwords.lists.headers import columns_named
from dictation.hotwords.lists.other_tools import dragon_entry, shortcut_entry
from dictation.hotwords.lists.refusal import not_read
from dictation.hotwords.lists.table import (
    MOST_CELLS,
    TERM_PARTS,
    Entry,
    Row,
    Table,
    table_of_entries,
    too_many_cells,
)
from dictation.size_limits import MALFORMED, check_json

_JSON = re.compile(r'\s*+(\[\s*+["{\[\]]|\{\s*+["}])')
_XML = re.compile(r"\s*+<(\?xml|!|\w[^<>]*+>\s*+<)")


def structured_table(text: str, suffix: str) -> Table | None:
    """None if the text is neither JSON nor XML."""
    if suffix == ".json" or _JSON.match(text):
        return _json_table(text)
    if suffix in (".xml", ".plist") or _XML.match(text):
        return _xml_table(text.lstrip())
    return None


def plist_table(data: bytes) -> Table:
    """The text replacements that macOS exports."""
    try:
        items = plistlib.loads(data)
        pairs = [(item.get("shortcut", "").strip(), item["phrase"].strip()) for item in items]
    except (*MALFORMED, expat.ExpatError) as error:
        raise not_read("a property list that holds no text replacements") from error
    return table_of_entries(
        (shortcut_entry(number, *pair) for number, pair in enumerate(pairs, 1)), "Entry"
    )


def _xml_table(text: str) -> Table:
    roots: list[str] = []
    words: list[str] = []

    def start(name: str, attributes: dict[str, str]) -> None:
        if not roots:
            roots.append(name)
        if name == "Word":
            words.append(attributes.get("name", ""))

    def refuse_entity(*_: object) -> None:
        raise not_read("XML with entities of its own")  # they can swell without bound

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    parser.EntityDeclHandler = refuse_entity
    try:
        parser.Parse(text, True)
    except (expat.ExpatError, ValueError) as error:
        raise DictationError(f"It is damaged XML ({reason(error)}).", "Export it again.") from error
    if roots == ["plist"]:
        return plist_table(text[text.index("<plist") :].encode())
    if roots != ["WordExport"]:
        raise not_read(f"XML of the kind “{roots[0][:40]}”")
    return table_of_entries((dragon_entry(*word) for word in enumerate(words, 1)), "Entry")


def _json_table(text: str) -> Table:
    try:
        document = json.loads(check_json(text.encode(errors="replace")))
    except (ValueError, RecursionError) as error:
        raise DictationError(
            f"It is JSON that cannot be read ({reason(error)}).", "Mend it, or export it again."
        ) from error
    if isinstance(document, dict):
        lists = [value for value in document.values() if isinstance(value, list)]
        if len(lists) == 1:  # {"words": [...]}
            document = lists[0]
        elif all(type(value) in (int, float) for value in document.values()):
            document = [{"term": term, "strength": value} for term, value in document.items()]
    if isinstance(document, list) and all(isinstance(item, str) for item in document):
        return table_of_entries((Entry(*item) for item in enumerate(document, 1)), "Entry")
    if isinstance(document, list) and all(isinstance(item, str | dict) for item in document):
        return _table_of_records(document)
    raise not_read("JSON that is not a list of terms")


def _table_of_records(items: list[Any]) -> Table:
    keys = list({key: None for item in items if isinstance(item, dict) for key in item})
    if len(keys) * len(items) > MOST_CELLS:
        raise too_many_cells()
    # Google's and Speechmatics' names for the term
    headings = ["term" if key in ("value", "content") else key for key in keys]
    if (columns := columns_named(headings)) is None:
        raise not_read("JSON whose entries have no “term”, “word”, “phrase” or “name”")
    term_key = keys[columns.index(next(column for column in columns if column in TERM_PARTS))]
    records = ({term_key: item} if isinstance(item, str) else item for item in items)
    rows = [
        Row(number, [_cell(record.get(key)) for key in keys])
        for number, record in enumerate(records, 1)
    ]
    return Table(rows, columns, keys, row_name="Entry")


def _cell(value: object) -> str:
    if isinstance(value, list):
        return " | ".join(item.replace("|", "||") for item in value if isinstance(item, str))
    return "" if value is None or isinstance(value, dict) else str(value).strip()
