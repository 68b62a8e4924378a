"""Which rows of a sheet were hidden by hand or by a filter. The library that reads the cells does not say."""

import io
import posixpath
import re
import zipfile
from xml.etree import ElementTree

# Spares parsing the usual sheet, in which nothing is hidden.
_MAY_HIDE = re.compile(rb"""hidden=["'][1t]| ht=["']0""")


def hidden_in_xlsx(data: bytes, sheet: str) -> set[int]:
    """The rows' numbers, from 1."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        content = archive.read(_part_of(sheet, archive))
    if not _MAY_HIDE.search(content):
        return set()
    hidden, number = set(), 0
    for _, element in ElementTree.iterparse(io.BytesIO(content)):
        if element.tag.endswith("}row"):
            number = int(element.get("r", number + 1))
            if element.get("hidden") in ("1", "true") or float(element.get("ht") or 1) == 0:
                hidden.add(number)
            element.clear()
    return hidden


def hidden_in_xls(data: bytes, sheet: str) -> set[int]:
    import xlrd

    try:
        with xlrd.open_workbook(
            file_contents=data, formatting_info=True, on_demand=True, logfile=io.StringIO()
        ) as book:
            return {index + 1 for index, row in book.sheet_by_name(sheet).rowinfo_map.items() if row.hidden}
    except Exception as error:  # xlrd raises errors of every class for a damaged file.
        raise ValueError(error) from error


def _part_of(sheet: str, archive: zipfile.ZipFile) -> str:
    """The name of the archive's member that holds a sheet."""
    book, links = (
        ElementTree.fromstring(archive.read(name)) for name in ("xl/workbook.xml", "xl/_rels/workbook.xml.rels")
    )
    entry = {entry.get("name"): entry for entry in book.iterfind(".//{*}sheet")}[sheet]
    (link,) = (value for name, value in entry.items() if name.endswith("}id"))
    target = {each.get("Id"): each.get("Target", "") for each in links}[link]
    return posixpath.normpath(posixpath.join("/xl", target)).lstrip("/")
