from random import Random

import pytest

from hateblur.normalise import Edit
from hateblur.training.normaliser.disguises import DISGUISES


def words(normaliser, text):
    return " ".join(normaliser(text).text.split())


def test_the_example_of_the_public_contract(normaliser):
    result = normaliser("😀 u r a piece of trash")
    assert result.text == "grinning face you are a piece of trash"
    assert result.edits == (Edit(0, 1, "grinning face"), Edit(2, 3, "you"), Edit(4, 5, "are"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("RT @ana_b: look at https://example.org/a?b=1, or mail a.b@example.org", "look at , or mail"),
        ("(see www.example.org/page).", "(see )."),
        ("fish &amp; chips &#128512; don&#39;t &bogus;", "fish & chips grinning face don't &bogus;"),
        ("great👍👍👍work", "great thumbs up work"),
        ("👩‍🚀", "woman astronaut"),
        ("#BuildBridges#not_walls", "Build Bridges not walls"),
        ("I h4te it", "I hate it"),
        ("so stuuuupid", "so stupid"),
        ("so s.t.u.p.i.d", "so stupid"),
        ("so s t u p i d!", "so stupid!"),
        ("so stuрid and 𝐮𝐠𝐥𝐲 and ⓢⓘⓛⓛⓨ and ᴅᴜᴍʙ", "so stupid and ugly and silly and dumb"),
        ("so stu\u200bpid and u̷g̷l̷y̷", "so stupid and ugly"),
        ("cafe\u0301 \ud83d", "café \ufffd"),
    ],
)
def test_clean_up_and_disguises_that_need_no_tables(either, text, expected):
    assert words(either, text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("#iloveyou", "i love you"),
        ("what the f*ck is this s**t", "what the fuck is this shit"),
        ("the who*e world", "the whole world"),
        ("you are an @sshole and a b!tch", "you are an asshole and a bitch"),
        ("kisss my asss", "kiss my ass"),
        ("F*CK THIS", "FUCK THIS"),
        ("they are s t u p i d p e o p l e", "they are stupid people"),
        ("he's a t e a c h e r", "he's a teacher"),
        ("a colpi di m i t r a", "a colpi di mitra"),
        ("for 5 y e a r s now", "for 5 years now"),
        ("non è l'e u r o p a", "non è l'europa"),
        ("sono le es*losioni", "sono le esplosioni"),
        ("those anti-r*cist f*ck/sh*t posts", "those anti-racist fuck/shit posts"),
        ("sono le es**osioni", "sono le esplosioni"),
        ("mu*has gr*cias, am*gos", "muchas gracias, amigos"),
        ("it d.o.e.s.n't work", "it doesn't work"),
        ("the wmoen and the imigrants and the idioots", "the women and the immigrants and the idiots"),
        ("all the musl ims here", "all the muslims here"),
        ("they are all Muslmis", "they are all Muslims"),
        ("ill call u later", "i'll call you later"),
        ("no sé xq dices eso", "no sé porque dices eso"),
        ("nn so xke lo fai", "non so perché lo fai"),
        ("tôi ko biết j", "tôi không biết gì"),
        ("Toi khong biet tai sao", "Tôi không biết tại sao"),
        ("hom nay toi ban cai ban cho ban cua toi", "hôm nay tôi bán cái bàn cho bạn của tôi"),
    ],
)
def test_corrections_that_need_tables(normaliser, text, expected):
    assert words(normaliser, text) == expected


@pytest.mark.parametrize("kind", DISGUISES)
@pytest.mark.parametrize("word", ["idiots", "immigrants", "wonderful"])
def test_every_kind_of_disguise_comes_off(normaliser, kind, word):
    for seed in range(5):
        disguised = DISGUISES[kind](word, Random(seed))
        assert disguised != word
        assert normaliser(f"they are {disguised} today").text == f"they are {word} today"


@pytest.mark.parametrize(
    "text",
    [
        "Привет, как дела? Это просто сор.",
        "Καλημέρα, τι κάνεις σήμερα;",
        "می\u200cخواهم بروم",
        "The U.S.A. and the u.s.a., e.g. in 1960's films.",
        "An iPhone5, an A55, an RTX4090, mp3 and h1n1 cost $5 on the 5th at 10am.",
        "Henry VIII picked A B C D or 1 2 3, and #1 was 1000.",
        "#include <stdio.h>\nfor i in range(10): print(a*b); x = u + r",
        "A **bold** word, a *sigh* and a footnote* too.",
        "The therapist came a long time ago to re-sign.",
        "She got ill again",
        "I feel ill today",
        "Ich bin nicht so dumm wie du, im Ernst.",
        "Mr. Kunt and Ms. Dicke went to Niger.",
        "so you can do it",
        "Cái bàn này cho ta.",
        "  Two lines.\n\nKept\tas They are!  ",
        "",
    ],
)
def test_what_is_not_a_disguise_stays(normaliser, text):
    result = normaliser(text)
    assert (result.text, result.edits) == (text, ())


@pytest.mark.parametrize(
    "word", ["nigga", "niggas", "niggaz", "niggah", "n*gga", "n1gga", "niggaaaa", "n*****"]
)
def test_a_reclaimed_word_never_becomes_the_slur(normaliser, word):
    assert "r" not in normaliser(f"that is my {word}").text
