"""Building XML, the HTML inside it, and zip packages."""

import html
import io
import zipfile
from collections.abc import Mapping
from typing import TypeAlias

from lxml import etree
from lxml.builder import ElementMaker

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
