"""Building XML, the HTML inside it, and zip packages."""

import html
import io
import zipfile
import zlib
from collections.abc import Mapping
from typing import TypeAlias

from lxml import etree
from lxml.builder import ElementMaker

from mwpgen.errors import InputError

Element: TypeAlias = etree._Element


def maker(namespace: str) -> ElementMaker:
    return ElementMaker(namespace=namespace, nsmap={None: namespace})


def xml_bytes(root: Element) -> bytes:
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def to_html(text: str) -> str:
    """A paragraph for each line. The XML around it escapes it a second time."""
    return "".join(f"<p>{html.escape(line, quote=False)}</p>" for line in text.splitlines() if line)


def zipped(files: Mapping[str, bytes]) -> bytes:
    """Entries carry no date, so the same quiz gives the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as package:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            package.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def entries(data: bytes, most: int, name: str = "The file") -> dict[str, bytes]:
    """The files in a zip, which may unpack to `most` bytes."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as package:
            if sum(entry.file_size for entry in package.infolist()) > most:
                raise InputError(f"{name} is too large: the limit is {most // 2**20} MiB once unpacked.")
            return {entry.filename: package.read(entry) for entry in package.infolist()}
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError):
        raise InputError(f"{name} is damaged or locked with a password.") from None
