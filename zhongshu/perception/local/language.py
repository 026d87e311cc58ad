"""Tells the two languages that the reader knows from those that it does not."""

import re
from typing import Literal

_NOT_PROSE = re.compile(r"```.*?```|`[^`]*`|https?://\S+|[@#][A-Za-z_.]+", re.DOTALL)
_FULL_NAME = re.compile(r"\b[A-Z][a-z]+(?: (?:de|la|del|van|von|der|den))* [A-Z][a-z]+\b")
_HAN = re.compile(r"[\u3400-\u9fff]")
# Without の, ツ and the prolonging mark, which Chinese slang and emoticons borrow.
_KANA = re.compile(r"[\u3041-\u306d\u306f-\u3096\u30a1-\u30c3\u30c5-\u30fa]")
_OTHER_SCRIPT = re.compile(r"[\u0370-\u1dff\uac00-\ud7a3]")
_LATIN_WORD = re.compile(r"[a-zà-öø-ɏ\u1e00-\u1eff]+(?:'[a-z]+)?")


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_ENGLISH = _words(
    "the and to of is it it's you i'll i'm we for that this with on at by be have has are was will can not "
    "my your from but just please thanks what when get got out up our they he she if or don't its u"
)
# Common words that are seldom English words, names or abbreviations. Two from one list decide.
_FOREIGN = (
    _words(
        "el los las que por para una con del está estoy es pero mañana gracias hoy voy te lo muy hola puedes "
        "tengo esta este antes cuando hay de la en un se mi ya le y lunes viernes informe favor"
    ),
    _words(
        "le les des est je vous nous une pour pas avec dans sur demain merci bonjour c'est j'ai que qui du "
        "au ce tu te il de la en un et avant peux vais suis très d'ici lundi vendredi"
    ),
    _words(
        "der die das und ich nicht ist wir ein eine mit bis bitte danke morgen den dem zu auf für kannst du "
        "dir mir habe werde noch auch sie heute schon es wird sind montag freitag"
    ),
    _words(
        "não você uma os que para com obrigado obrigada amanhã vou eu até está de em um por na da hoje "
        "muito isso pode te é favor"
    ),
    _words("il che di non per una sono grazie domani ti mi è con gli della entro la un ho ci questo puoi lo"),
    _words("het een ik niet van en je de dat voor zijn op naar morgen bedankt maar ook kun wij nog zal"),
    _words(
        "saya yang dan tidak akan ini itu untuk dengan besok sudah kami anda di ke bisa tolong terima kasih"
    ),
    _words("nie się jest na że jutro jak ale czy dla proszę dziękuję jestem będzie już ci w z"),
    _words("bir ve bu için yarın değil ben çok teşekkürler lütfen kadar ile mı mi sana bugün"),
    _words("tôi không của và là có được cho sẽ bạn này gửi vào ngày anh em"),
    _words("jag och är att det inte på för med som tack imorgon jeg ikke og til har"),
)


def language_of(text: str) -> Literal["zh", "en", "other"]:
    """Mixed Chinese and English is "zh". Whatever is not clearly a third language is "en"."""
    text = _FULL_NAME.sub(" ", _NOT_PROSE.sub(" ", text[:1000])).casefold().replace("’", "'")
    han, kana = len(_HAN.findall(text)), len(set(_KANA.findall(text)))
    words = _LATIN_WORD.findall(text)
    # Distinct letters, since emoticons repeat the few that they borrow.
    foreign = [letter for letter in _OTHER_SCRIPT.findall(text) if letter.isalpha()]
    if kana >= 2 and 3 * len(_KANA.findall(text)) >= max(han, len(words)):
        return "other"
    if len(set(foreign)) >= 4 and len(foreign) > 2 * han + 3 * len(words):
        return "other"
    if han and 2 * han >= len(words):
        return "zh"
    distinct = set(words)
    telltales = max(len(distinct & common) for common in _FOREIGN)
    clear = telltales >= 2 and telltales > 2 * len(distinct & _ENGLISH) and 5 * telltales >= len(distinct)
    return "other" if clear else "en"
