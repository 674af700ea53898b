"""Documents to print: the same words as PDF, HTML or Markdown, and QR codes to go in them.

A document is a set of words and a template for each format. Typst sets the PDF, and Jinja fills in
the other two. A PDF uses the fonts that come with Typst, so it is the same on every computer,
unless the words hold letters that those fonts lack. Then the computer's own fonts are used too, and
a warning names any font that is still needed.
"""

import io
import json
import logging
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from stackpool.solver import progress
from stackpool.solver.errors import InputError, quote, unknown_name
from stackpool.solver.files import check_free, write_new

PAPERS = {"a4": "a4", "letter": "us-letter"}  # with Typst's names for them
# The longest address in a QR code, in bytes. The largest code holds 2,953, and is hard to scan.
_MOST_IN_QR_CODE = 2_000
# The most items that `pdf_in_parts` sets at once. Forty handouts of four pages take about 400 MB.
_MOST_ITEMS_WHOLE = 40
# The items in each part beyond that. Typst keeps the work of its last ten runs, so this is a tenth.
_ITEMS_A_PART = 4
# The Noto font for a letter, by the first word of the letter's name in Unicode. Most scripts are
# not listed, since their font is "Noto Sans" and that word.
_NOTO_FONTS = {
    **dict.fromkeys(("CJK", "HANGUL", "HIRAGANA", "KATAKANA", "IDEOGRAPHIC"), "Noto Sans CJK"),
    **dict.fromkeys(("FULLWIDTH", "HALFWIDTH", "BOPOMOFO"), "Noto Sans CJK"),
    **dict.fromkeys(("LATIN", "GREEK", "CYRILLIC", "COMBINING", "MODIFIER"), "Noto Sans"),
}


def paper_size(paper: str) -> str:
    """Typst's name for "a4" or "letter". Raises `InputError` for any other paper."""
    if (size := PAPERS.get(str(paper).strip().lower())) is None:
        raise unknown_name("paper", "paper", paper, PAPERS)
    return size


def check_out(path: Path, overwrite: bool) -> None:
    """Refuse a file that a document cannot or must not be saved as."""
    if path.suffix.lower() not in (".pdf", ".html", ".md"):
        message = f"Cannot tell the format of {path}. End its name with .pdf, .html or .md."
        raise InputError("bad-file", "out", message)
    check_free(path, overwrite)


def qr_code(address: str) -> str:
    """An SVG picture with no size of its own."""
    import segno

    if len(address.encode()) > _MOST_IN_QR_CODE:
        message = f"A QR code holds an address of at most {_MOST_IN_QR_CODE:,} characters."
        raise InputError("bad-address", "url", message)
    picture: str = segno.make_qr(address).svg_inline(omitsize=True, light="#fff")
    return picture.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"', 1)


def _font_for(letter: str) -> str:
    """The name of a free font that has this letter."""
    script = re.split("[ -]", unicodedata.name(letter, "LATIN"))[0]
    if script in _NOTO_FONTS:
        return _NOTO_FONTS[script]
    is_letter = unicodedata.category(letter)[0] in "LMN"
    return f"Noto Sans {script.capitalize()}" if is_letter else "Noto Emoji or Noto Sans Symbols"


def _fonts_lacking(text: str, *, system_fonts: bool) -> dict[str, str]:
    """For each font that the text would need besides Typst's, the letters that it is needed for.

    Typst prints a missing letter as an empty box and says nothing, except in a PDF for archives
    (PDF/A), where it is an error. So the letters of each script are tried in such a PDF.
    """
    import typst

    letters: dict[str, str] = {}
    for letter in dict.fromkeys(text):
        if not letter.isascii() and letter.isprintable():
            letters[_font_for(letter)] = letters.get(_font_for(letter), "") + letter
    source = b"#set document(date: datetime(year: 2000, month: 1, day: 1))\n#sys.inputs.letters"
    lacking = {}
    for font, sample in letters.items():
        try:
            inputs, ignore = {"letters": " ".join(sample)}, not system_fonts
            typst.compile(
                source, sys_inputs=inputs, pdf_standards="a-2b", ignore_system_fonts=ignore
            )
        except typst.TypstError as error:
            if "could not be displayed" in str(error):
                lacking[font] = sample
    return lacking


def _escape_markdown(text: object) -> str:
    return re.sub(r"[\\`*_\[\]<>|#&~$]", r"\\\g<0>", " ".join(str(text).splitlines()))


@dataclass(frozen=True)
class Document:
    """`words`, set by the template named `templates` plus .typ, .html or .md.

    No format reads the words as markup. Jinja gets them as variables, and Typst as the JSON
    `sys.inputs.words`, beside `sys.inputs.paper`.
    """

    templates: Path
    words: Mapping[str, Any]

    def pdf(self, paper: str = "a4") -> bytes:
        document: bytes = self.typeset(paper)
        return document

    def pdf_in_parts(self, key: str, paper: str = "a4") -> bytes:
        """As `pdf`, in bounded memory, where each item of the list `words[key]` has its own pages.

        Typst needs megabytes for each page, so it is given a few items at a time.
        """
        from pypdf import PdfReader, PdfWriter

        items, system_fonts = self.words[key], self._needs_system_fonts()
        if len(items) <= _MOST_ITEMS_WHOLE:
            return bytes(self._compile(self.words, paper, system_fonts))
        writer, whole = PdfWriter(), io.BytesIO()
        with progress.working("Setting the pages", len(items)) as advance:
            for start in range(0, len(items), _ITEMS_A_PART):
                words = {**self.words, key: items[start : start + _ITEMS_A_PART]}
                # Tags for screen readers would not survive the joining, and they slow it.
                part = self._compile(words, paper, system_fonts, pdf_tags=False)
                for page in PdfReader(io.BytesIO(part)).pages:
                    writer.add_page(page)
                advance(len(words[key]))
        writer.write(whole)
        return whole.getvalue()

    def typeset(self, paper: str = "a4", **options: Any) -> Any:
        """What `typst.compile` makes with these options."""
        return self._compile(self.words, paper, self._needs_system_fonts(), **options)

    def _needs_system_fonts(self) -> bool:
        """Whether Typst's own fonts lack a letter. It warns if the computer's lack one too."""
        text = json.dumps(self.words, ensure_ascii=False)
        rare = "".join(_fonts_lacking(text, system_fonts=False).values())
        for font, letters in _fonts_lacking(rare, system_fonts=True).items():
            logging.getLogger("stackpool").warning(
                f"No font on this computer has all of {quote(letters)}, so the PDF has empty boxes "
                f"there. Install the font {font}, and run this again."
            )
        return bool(rare)

    def _compile(
        self, words: Mapping[str, Any], paper: str, system_fonts: bool, **options: Any
    ) -> Any:
        import typst

        inputs = {"words": json.dumps(words), "paper": paper_size(paper)}
        source = str(self.templates.with_suffix(".typ"))
        return typst.compile(
            source, sys_inputs=inputs, ignore_system_fonts=not system_fonts, **options
        )

    def html(self) -> str:
        return self._fill(".html", autoescape=True)

    def markdown(self) -> str:
        return self._fill(".md", finalize=_escape_markdown)

    def save(self, path: str | PathLike[str], paper: str = "a4", overwrite: bool = False) -> None:
        """The format follows the name's ending: .pdf, .html or .md."""
        check_out(path := Path(path).expanduser(), overwrite)
        text = {".html": self.html, ".md": self.markdown}.get(path.suffix.lower())
        write_new(path, text() if text else self.pdf(paper), overwrite)

    def _fill(self, ending: str, **options: Any) -> str:
        from jinja2 import Environment

        jinja = Environment(
            trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True, **options
        )
        # Pieces of a text, of which every second one matches the pattern's one group.
        jinja.filters["split_on"] = lambda text, pattern: re.split(pattern, text)
        template = self.templates.with_suffix(ending).read_text(encoding="utf-8")
        return jinja.from_string(template).render(self.words)
