import io

import pytest
import typst
from pypdf import PdfReader

from stackpool.paper import Document, qr_code
from stackpool.solver.errors import InputError

MARKUP = '<b>*a* #x | "\n$y$'


@pytest.fixture
def note(tmp_path):
    (tmp_path / "note.html").write_text("<p>{{ name }}</p>")
    (tmp_path / "note.md").write_text("| {{ name }} |")
    typst = "#let words = json(bytes(sys.inputs.words))\n#words.name #image(bytes(words.qr))"
    (tmp_path / "note.typ").write_text(typst)
    return Document(tmp_path / "note", {"name": MARKUP, "qr": qr_code("https://table.test/")})


def test_words_stay_text_in_every_format(note):
    assert note.html() == "<p>&lt;b&gt;*a* #x | &#34;\n$y$</p>"
    assert note.markdown() == r'| \<b\>\*a\* \#x \| " \$y\$ |'
    assert note.pdf("Letter").startswith(b"%PDF")


def test_saving_follows_the_ending_and_keeps_what_is_there(note, tmp_path):
    note.save(path := tmp_path / "out.HTML")
    assert path.read_text() == note.html()
    for refused, cause in ((path, "--force"), (tmp_path / "out.docx", ".pdf")):
        with pytest.raises(InputError, match=cause):
            note.save(refused)


def test_an_address_too_long_for_a_qr_code_is_refused():
    with pytest.raises(InputError, match="at most"):
        qr_code("x" * 3_000)


def test_a_letter_that_no_font_has_is_said_with_the_font_to_install(note, caplog, monkeypatch):
    compile_ = typst.compile
    # Whatever this computer has installed is left out.
    monkeypatch.setattr(
        typst,
        "compile",
        lambda *a, **options: compile_(*a, **options | {"ignore_system_fonts": True}),
    )
    Document(note.templates, {**note.words, "name": "Zoë Жук ♠"}).pdf()
    assert not caplog.text
    Document(note.templates, {**note.words, "name": "สมชาย 김 機"}).pdf()
    assert "'สมชาย'" in caplog.text and "Noto Sans Thai" in caplog.text
    assert "'김機'" in caplog.text and "Noto Sans CJK" in caplog.text


def test_the_computers_fonts_set_the_letters_that_typsts_lack(note, caplog, monkeypatch):
    """matplotlib's fonts stand for the computer's. Of Typst's own, none has Tifinagh."""
    import matplotlib

    def with_fonts(*arguments, ignore_system_fonts, compile_=typst.compile, **options):
        paths = [] if ignore_system_fonts else [matplotlib.get_data_path()]
        return compile_(*arguments, font_paths=paths, ignore_system_fonts=True, **options)

    monkeypatch.setattr(typst, "compile", with_fonts)
    pdf = Document(note.templates, {**note.words, "name": "ⵣⴰⵢ"}).pdf()
    fonts = PdfReader(io.BytesIO(pdf)).pages[0]["/Resources"]["/Font"].values()
    assert any("DejaVuSans" in font["/BaseFont"] for font in fonts) and not caplog.text
