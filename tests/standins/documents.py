"""Word, Excel, PowerPoint, OpenDocument, RTF and EPUB files made for tests. Each function returns the file's bytes."""

import io
import zipfile

OOXML = "http://schemas.openxmlformats.org"
RELATIONS = f"{OOXML}/officeDocument/2006/relationships"
ODF = "urn:oasis:names:tc:opendocument:xmlns"
TITLE = "Tides & ships"
DC_TITLE = '<dc:title xmlns:dc="http://purl.org/dc/elements/1.1/">Tides &amp; ships</dc:title>'


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, part in parts.items():
            archive.writestr(name, part, zipfile.ZIP_STORED if name == "mimetype" else None)
    return file.getvalue()


def relations(kind, targets):
    links = (f'<Relationship Id="r{n}" Type="{RELATIONS}/{kind}" Target="{name}"/>' for n, name in enumerate(targets))
    return f'<Relationships xmlns="{OOXML}/package/2006/relationships">{"".join(links)}</Relationships>'


def office(kind, main, parts):
    override = (
        f'<Override PartName="/{main}" ContentType="application/vnd.openxmlformats-officedocument.{kind}.main+xml"/>'
    )
    common = {
        "[Content_Types].xml": f'<Types xmlns="{OOXML}/package/2006/content-types">{override}</Types>',
        "_rels/.rels": relations("officeDocument", [main]),
        "docProps/core.xml": f"<coreProperties>{DC_TITLE}</coreProperties>",
    }
    return zipped(common | parts)


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(*runs, properties=""):
    """Each run is markup, or plain text."""
    return f"<w:p><w:pPr>{properties}</w:pPr>{''.join(each if '<' in each else run(each) for each in runs)}</w:p>"


def heading(text, level=1):
    return paragraph(text, properties=f'<w:outlineLvl w:val="{level - 1}"/>')


def word_table(rows):
    cells = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def word(*blocks, others=None):
    body = f'<w:document xmlns:w="{OOXML}/wordprocessingml/2006/main"><w:body>{"".join(blocks)}</w:body></w:document>'
    return office("wordprocessingml.document", "word/document.xml", {"word/document.xml": body, **(others or {})})


def excel(sheets):
    """`sheets` maps names to rows. A value that starts with "=" is a formula that was never calculated."""

    def cell(place, value):
        if isinstance(value, int):
            return f'<c r="{place}"><v>{value}</v></c>'
        if value.startswith("="):
            return f'<c r="{place}"><f>{value[1:]}</f><v></v></c>'
        return f'<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>' if value else ""

    space = f'xmlns="{OOXML}/spreadsheetml/2006/main" xmlns:r="{RELATIONS}"'
    parts = {}
    for number, rows in enumerate(sheets.values()):
        lines = (
            f'<row r="{n}">{"".join(cell(f"{chr(65 + column)}{n}", value) for column, value in enumerate(row))}</row>'
            for n, row in enumerate(rows, 1)
        )
        parts[f"xl/sheet{number}.xml"] = f"<worksheet {space}><sheetData>{''.join(lines)}</sheetData></worksheet>"
    listed = "".join(f'<sheet name="{name}" sheetId="{n + 1}" r:id="r{n}"/>' for n, name in enumerate(sheets))
    parts["xl/_rels/workbook.xml.rels"] = relations("worksheet", [name.removeprefix("xl/") for name in parts])
    parts["xl/workbook.xml"] = f"<workbook {space}><sheets>{listed}</sheets></workbook>"
    return office("spreadsheetml.sheet", "xl/workbook.xml", parts)


def powerpoint(*slides):
    """Each slide is its text, or runs of markup; None is a slide whose part is lost. They are stored in reverse."""
    space = f'xmlns:p="{OOXML}/presentationml/2006/main" xmlns:a="{OOXML}/drawingml/2006/main" xmlns:r="{RELATIONS}"'
    names = [f"slides/slide{len(slides) - n}.xml" for n in range(len(slides))]
    parts = {}
    for name, text in zip(names, slides, strict=True):
        if text is not None:
            runs = text if "<" in text else f"<a:r><a:t>{text}</a:t></a:r>"
            shape = f"<p:sp><p:txBody><a:p>{runs}</a:p></p:txBody></p:sp>"
            parts[f"ppt/{name}"] = f"<p:sld {space}><p:cSld><p:spTree>{shape}</p:spTree></p:cSld></p:sld>"
    listed = "".join(f'<p:sldId id="{256 + n}" r:id="r{n}"/>' for n in range(len(slides)))
    parts["ppt/presentation.xml"] = f"<p:presentation {space}><p:sldIdLst>{listed}</p:sldIdLst></p:presentation>"
    parts["ppt/_rels/presentation.xml.rels"] = relations("slide", names)
    return office("presentationml.presentation", "ppt/presentation.xml", parts)


def opendocument(kind, body, styles=""):
    """`kind` is text, spreadsheet or presentation."""
    names = {"office": "office", "text": "text", "table": "table", "style": "style", "draw": "drawing"}
    spaces = " ".join(f'xmlns:{prefix}="{ODF}:{name}:1.0"' for prefix, name in names.items())
    content = (
        f'<office:document-content {spaces} xmlns:fo="{ODF}:xsl-fo-compatible:1.0">'
        f"<office:automatic-styles>{styles}</office:automatic-styles>"
        f"<office:body><office:{kind}>{body}</office:{kind}></office:body></office:document-content>"
    )
    parts = {"META-INF/manifest.xml": "<manifest/>", "meta.xml": f"<meta>{DC_TITLE}</meta>", "content.xml": content}
    return zipped({"mimetype": f"application/vnd.oasis.opendocument.{kind}"} | parts)


def rtf(body):
    return rb"{\rtf1\ansi " + body.encode() + b"}"


def epub(*chapters, others=None):
    numbers = range(len(chapters))
    items = "".join(f'<item id="c{n}" href="part%20{n}.xhtml" media-type="application/xhtml+xml"/>' for n in numbers)
    spine = "".join(f'<itemref idref="c{n}"/>' for n in numbers)
    parts = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfiles><rootfile full-path="b/book.opf"/></rootfiles></container>',
        "b/book.opf": f"<package>{DC_TITLE}<manifest>{items}</manifest><spine>{spine}</spine></package>",
    }
    for number, body in enumerate(chapters):
        parts[f"b/part {number}.xhtml"] = f'<html xmlns="http://www.w3.org/1999/xhtml"><body>{body}</body></html>'
    return zipped(parts | (others or {}))


def compound_file(stream):
    """The bare container of Office up to 2003, with one empty stream."""

    def entry(name, kind, child):
        head = f"{name}\0".encode("utf-16-le")
        links = b"\xff" * 8 + child
        return (head.ljust(64, b"\0") + bytes([len(head), 0, kind, 1]) + links).ljust(116, b"\0") + end + bytes(8)

    free, end = b"\xff" * 4, b"\xfe\xff\xff\xff"
    header = bytes.fromhex("d0cf11e0a1b11ae1") + bytes(16) + bytes.fromhex("3e000300feff09000600") + bytes(10)
    header += bytes.fromhex("010000000100000000000000" + "00100000") + (end + bytes(4)) * 2 + bytes(4)
    directory = entry("Root Entry", 5, b"\1\0\0\0") + entry(stream, 2, free) + (bytes(68) + free * 3 + bytes(48)) * 2
    return header.ljust(512, b"\xff") + (b"\xfd\xff\xff\xff" + end).ljust(512, b"\xff") + directory
