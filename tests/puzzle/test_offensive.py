"""The lists of offensive words, and the language that a word list is in."""

import numpy as np
import pytest

from fastsearch.puzzle.languages import codes_of, languages_of, languages_of_lists
from fastsearch.puzzle.offensive import LANGUAGES, language_code, named_languages, offensive_words, without_offensive
from fastsearch.support.errors import UsageError


@pytest.mark.parametrize(
    ("language", "listed", "everyday"),
    [
        ("en", "shit piss fag", "hoe escort snatch"),
        ("es", "joder polla puto teta pene coño", "martillo asno concha trio"),
        ("it", "cazzo troia", "regina pesce cammello carciofo uccello"),
        ("pt", "caralho buceta", "cerveja aranha comer torneira"),
        ("hi", "चूत लंड गांड", "kutta"),
        ("ko", "씨발 병신", "유모"),
        ("tr", "orospu siktir", "hayvan dede bira"),
        ("nl", "kut lul hoer", "pot asbak muts"),
        ("ar", "شرموطة", "لبن شعر فرس حمام"),
        ("ja", "ちんこ", "いたずら ファンタジー"),
        ("pl", "kurwa", "jajko"),
    ],
)
def test_a_list_has_the_offensive_words_and_not_the_everyday_ones(language, listed, everyday):
    words = set(offensive_words(language))
    assert set(listed.split()) <= words and not words & set(everyday.split())


def test_every_language_adds_to_english():
    english = set(offensive_words())
    for language in set(LANGUAGES) - {"en"}:
        words = set(offensive_words(language))
        assert english <= words and len(words - english) >= 15, language
    assert {"shit", "hure", "puta"} <= set(offensive_words(["de", "es"]))


def test_a_language_has_several_names():
    assert {language_code(name) for name in ("es", "ES", "es-MX", "es_ES", "spa", "Spanish", "Español")} == {"es"}
    assert language_code("Klingon") is language_code(7) is None
    assert named_languages(["de,fr", "nb"]) == {"de", "fr", "no"}
    with pytest.raises(UsageError, match=r"--language: .*xx.* is not one of ar, "):
        named_languages("xx")


def test_forms_of_an_offensive_word_go_and_words_that_only_contain_one_stay():
    kept = ["Scunthorpe", "assassin", "butter", "spices", "grape", "cocktail", "whorls", "shiitake", "hoe", "ice cream"]
    rude = ["FUCK", "shít", "sluts", "motherfuckers", "holy shit", "blow-job", "cabron", "PUTAS"]
    assert without_offensive([*rude, *kept], "es") == kept
    assert without_offensive(["puta"]) == ["puta"]


LISTS = {
    "otter newt heron vole": "",
    "pizza pasta lasagna cheese": "",
    "pikachu charmander eevee": "",
    "": "",
    "gato perro conejo": "es",
    "LEON RATÓN TIGRE": "es",
    "chat chien lion girafe": "fr",
    "Hund Katze Igel Pferd": "de",
    "gatto cane coniglio": "it",
    "gato cachorro coelho": "pt",
    "hond kat paard": "nl",
    "hund katt häst": "sv",
    "kot pies żółw": "pl",
    "кот собака": "ru",
    "कमल घर": "hi",
    "사과 바나나": "ko",
}


def test_a_list_has_the_same_language_alone_and_among_others():
    expected = [set(code.split()) for code in LISTS.values()]
    lists = [text.split() for text in LISTS]
    assert list(map(languages_of, lists)) == expected
    masks = languages_of_lists([word for words in lists for word in words], np.cumsum([0, *map(len, lists)]))
    assert list(map(codes_of, masks.tolist())) == expected
