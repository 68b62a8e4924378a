"""The pieces of a Word file: page set-up, tables, and text with real fractions."""

import io
from collections.abc import Sequence

import docx
from docx.document import Document as WordFile
from docx.enum.table import WD_TABLE_ALIGNMENT
from docx.enum.text import WD_TAB_ALIGNMENT
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Mm, Pt, RGBColor
from docx.table import Table, _Cell, _Row
from docx.text.paragraph import Paragraph
from docx.text.run import Run as WordRun

from mwpgen.export.content import Document
from mwpgen.export.seals import MARK, sealed
from mwpgen.export.text import Run, one_line

PAGES = {"letter": (215.9, 279.4), "a4": (210.0, 297.0)}
MARGIN = 16
ACCENT = "1F4E79"
SMALL = Pt(8)
BODY = Pt(11)
RULE = 'w:val="single" w:sz="4" w:color="AFAFAF"'
W = nsdecls("w")


def text_area(document: Document) -> tuple[float, float]:
    """The width and height inside the margins, in millimetres."""
    width, height = PAGES[document.paper]
    return width - 2 * MARGIN, height - 2 * MARGIN


def new_file(document: Document) -> WordFile:
    file = docx.Document()
    properties = file.core_properties
    properties.title, properties.author, properties.comments = one_line(document.title), "", ""
    section = file.sections[0]
    section.page_width, section.page_height = map(Mm, PAGES[document.paper])
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = Mm(MARGIN)
    normal = file.styles["Normal"]
    normal.font.name, normal.font.size = "Calibri", BODY
    normal.paragraph_format.space_after, normal.paragraph_format.line_spacing = Pt(0), 1
    return file


def to_bytes(file: WordFile) -> bytes:
    # Word needs a paragraph after a table. A full-sized one could spill onto a blank page.
    file.add_paragraph().paragraph_format.line_spacing = Pt(1)
    buffer = io.BytesIO()
    file.core_properties.identifier = MARK
    file.save(buffer)
    return sealed(buffer.getvalue())


def heading(file: WordFile, document: Document, tag: str) -> None:
    title = one_line(document.title)
    paragraph = file.add_paragraph()
    border = f'<w:pBdr {W}><w:bottom w:val="single" w:sz="12" w:space="2" w:color="{ACCENT}"/></w:pBdr>'
    paragraph._p.get_or_add_pPr().append(parse_xml(border))
    paragraph.paragraph_format.tab_stops.add_tab_stop(Mm(text_area(document)[0]), WD_TAB_ALIGNMENT.RIGHT)
    paragraph.paragraph_format.space_after = Pt(6)
    accented(paragraph, title).font.size = Pt(15 if len(title) > 45 else 20)
    accented(paragraph, f"\t{tag}").font.size = Pt(13)


def accented(paragraph: Paragraph, text: str) -> WordRun:
    run = paragraph.add_run(text)
    run.bold, run.font.color.rgb = True, RGBColor.from_string(ACCENT)
    return run


def faint(paragraph: Paragraph, runs: Sequence[Run], size: Pt = SMALL) -> None:
    for run in write(paragraph, runs, size):
        run.font.color.rgb = RGBColor(110, 110, 110)


def write(paragraph: Paragraph, runs: Sequence[Run], size: Pt = BODY) -> list[WordRun]:
    """Add text, with each fraction as a Word equation. Returns the runs of plain text."""
    written = []
    for run in runs:
        if isinstance(run, str):
            written.append(paragraph.add_run(run))
            continue
        written.append(paragraph.add_run(run.before))
        whole, top, bottom = (n and f"<m:r><m:t>{n}</m:t></m:r>" for n in (run.whole, run.top, run.bottom))
        fraction = f"{whole}<m:f><m:num>{top}</m:num><m:den>{bottom}</m:den></m:f>"
        paragraph._p.append(parse_xml(f"<m:oMath {nsdecls('m')}>{fraction}</m:oMath>"))
        written.append(paragraph.add_run(run.after))
    if size != BODY:
        for plain in written:
            plain.font.size = size
    return written


def table(file: WordFile, widths: Sequence[float], *ruled: str, padding: int = 0) -> Table:
    """An empty table with lines on the `ruled` edges, and `padding` points above and below each cell's text."""
    made = file.add_table(0, len(widths))
    made.autofit, made.alignment = False, WD_TABLE_ALIGNMENT.CENTER
    for column, width in zip(made.columns, widths, strict=True):
        column.width = Mm(width)
    # Word insists on the schema's order, of these edges and of a table's properties.
    edges = [edge for edge in ("top", "left", "bottom", "right", "insideH", "insideV") if edge in ruled]
    borders = "".join(f"<w:{edge} {RULE}/>" for edge in edges)
    margins = "".join(f'<w:{edge} w:w="{20 * padding}" w:type="dxa"/>' for edge in ("top", "bottom"))
    layout = made._tbl.tblPr.tblLayout
    layout.addprevious(parse_xml(f"<w:tblBorders {W}>{borders}</w:tblBorders>"))
    layout.addnext(parse_xml(f"<w:tblCellMar {W}>{margins}</w:tblCellMar>"))
    return made


def add_row(made: Table) -> _Row:
    """A row that never splits across pages."""
    row = made.add_row()
    row._tr.get_or_add_trPr().append(parse_xml(f"<w:cantSplit {W}/>"))
    return row


def rule_cell(cell: _Cell, edge: str) -> None:
    cell._tc.get_or_add_tcPr().append(parse_xml(f"<w:tcBorders {W}><w:{edge} {RULE}/></w:tcBorders>"))
