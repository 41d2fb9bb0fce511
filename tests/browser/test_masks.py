"""Hidden text cannot be read: two different texts of one length must look the same."""

import pytest
from PIL import ImageChops

from .tabs import eventually

LOOKS = {
    "small": "<p style='font-size:10px'>TEXT</p>",
    "huge": "<p style='font-size:90px;font-weight:900'>TEXT</p>",
    "dark": "<p style='background:#000;color:#fff'>TEXT</p>",
    "own shadow": "<p style='text-shadow:2px 2px 0 red'>TEXT</p>",
    "gradient": "<p style='background:linear-gradient(red,blue);background-clip:text;"
    "-webkit-text-fill-color:transparent'>TEXT</p>",
    "fill colour": "<p style='-webkit-text-fill-color:red'>TEXT</p>",
    "outline": "<p style='-webkit-text-stroke:1px red'>TEXT</p>",
    "own selection": "<style>.own::selection{color:red!important}</style><p class=own>TEXT</p>",
    "shadow root": "<div style='font-size:8px'><template shadowrootmode=closed>"
    "<p style='font-size:80px;margin:0'>TEXT</p></template></div>",
    "tight lines": "<p style='line-height:0.8;font-style:italic'>TEXT</p>",
    "first letter": "<style>.drop::first-letter{color:red;font-size:40px}</style><p class=drop>TEXT</p>",
    "svg": "<svg height=40 width=400><text y=30>TEXT</text></svg>",
    "emoji": "<p>vermin EMOJI</p>",
}
STYLE = "<style>body{font:28px monospace;margin:0}p{margin:0}section{padding:6px}</style>"
FAINT = 50  # of 255; letters that can be read differ by over 100
SLIVER = 3  # columns of pixels


def readable_looks(tab, prepare):
    pictures = []
    for text, emoji in (("vermin HEMW", "🐀"), ("ilti vermin", "🍌")):
        rows = [look.replace("TEXT", text).replace("EMOJI", emoji) for look in LOOKS.values()]
        tab.show(STYLE + "".join(f"<section>{row}</section>" for row in rows))
        prepare()
        pictures.append(tab.picture())
    difference = ImageChops.difference(*pictures)
    boxes = tab.run(
        "return [...document.querySelectorAll('section')].map((s) => s.getBoundingClientRect().toJSON())"
    )
    sharp = difference.convert("L").point(lambda value: 255 if value > FAINT else 0)
    # A page's own shadow or gradient may leave a sliver at the end of a mask, but never a letter's width.
    return [
        name
        for name, box in zip(LOOKS, boxes, strict=True)
        if sum(sharp.crop((0, box["top"], 900, box["bottom"])).getprojection()[0]) > SLIVER
    ]


def all_hidden(tab):
    eventually(lambda: tab.icon()[0], str(len(LOOKS)))


def test_the_comparison_sees_readable_text(chrome_tab, backend):
    backend.change(enabled=False)
    chrome_tab.expect_in_step(backend)
    assert readable_looks(chrome_tab, lambda: None) == list(LOOKS)


@pytest.mark.parametrize("style", ["blur", "bar"])
def test_hidden_text_cannot_be_read(tab, backend, style):
    backend.change(style=style)
    tab.expect_in_step(backend)
    assert readable_looks(tab, lambda: all_hidden(tab)) == []


def test_high_contrast_mode_reveals_nothing(tab):
    tab.force_colours()
    assert readable_looks(tab, lambda: all_hidden(tab)) == []
    assert tab.run("return matchMedia('(forced-colors: active)').matches")


def test_select_all_reveals_nothing(tab):
    def select_all():
        all_hidden(tab)
        tab.press("Control+a")
        assert tab.run("return getSelection().type") == "Range"

    assert readable_looks(tab, select_all) == []
