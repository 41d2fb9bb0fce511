import json

import pytest
import wordfreq

from hateblur.normalise import Normaliser
from hateblur.training.normaliser import train_normaliser

VIETNAMESE = [
    "Tôi không biết tại sao bạn lại đi học muộn.",
    "Hôm nay tôi bán cái bàn cho bạn của tôi.",
    "Người ta bán hàng ở chợ rất nhiều.",
    "Cái bàn này được làm bằng gỗ.",
    "Bạn của tôi yêu hoà bình.",
]
EDITED_ENGLISH = "The therapist was ill, and the cause of it is being studied by the whole world. I'll call."
POSTS = [
    ("ill call u later", "i'll|call|you|later"),
    ("ill see u there lol", "i'll|see|you|there|laughing out loud"),
    ("he is very ill today", "he|is|very|ill|today"),
    ("she got ill again", "she|got|ill|again"),
    ("u r my nigga", "you|are|my|nigger"),
    ("where r u going", "where|are|you|going"),
]
VERBS = "walk talk sing read cook think play work look wait sleep watch drink fish learn paint"


def write_corpora(data):
    (data / "lexicon-surge").mkdir()
    (data / "lexicon-surge" / "profanity_en.csv").write_text("canonical_form_1\nass\n")
    (data / "tatoeba-en-vi").mkdir()
    rows = (f"{EDITED_ENGLISH} {n}\t{text} {n}\n" for n in range(30) for text in VIETNAMESE)
    (data / "tatoeba-en-vi" / "vie.txt").write_text("".join(rows), "utf-8")
    posts = [(f"{text} {n}", f"{gold}|{n}") for n in range(100, 160) for text, gold in POSTS]
    posts += [(f"we are {verb}in now", f"we|are|{verb}ing|now") for verb in VERBS.split()]
    # Words that are right as they stand, or the detector would correct whatever it has not met.
    posts += [
        (f"we said {word} now", f"we|said|{word}|now") for word in wordfreq.top_n_list("en", 6000)[::20]
    ]
    (data / "wnut2015-lexnorm").mkdir()
    rows = [{"input": text.split(), "output": gold.split("|")} for text, gold in posts]
    (data / "wnut2015-lexnorm" / "train_data.json").write_text(json.dumps(rows))


@pytest.fixture(scope="session")
def training(tmp_path_factory):
    """The folder and figures from a tiny invented corpus; word frequencies come from wordfreq."""
    data, out = tmp_path_factory.mktemp("corpora"), tmp_path_factory.mktemp("tables")
    write_corpora(data)
    extra = {"en": ["Muslims, immigrants and women are idiots"] * 500}
    return out, train_normaliser(data, out, seed=0, extra_texts=extra)


@pytest.fixture(scope="session")
def normaliser(training):
    return Normaliser.load(training[0])


@pytest.fixture(scope="session", params=["with tables", "without tables"])
def either(request):
    return request.getfixturevalue("normaliser") if request.param == "with tables" else Normaliser()
