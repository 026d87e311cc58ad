import pytest

from zhongshu.perception.encoder import MiniLM
from zhongshu.perception.plans.answers import Judge
from zhongshu.perception.statements.comparer import Comparer

ANSWERS = [
    ("frequent_flyer_id", "我的常旅客号是 NH123456"),
    ("seat preference", "Dana prefers aisle seats on flights"),
    ("seat preference", "我喜欢靠过道的座位"),
    ("座位偏好", "I prefer aisle seats"),
    ("座位偏好", "林岚的座位偏好是靠过道"),
    ("passport number", "passport no. E1234567"),
    ("护照号码", "My passport number is E1234567"),
    ("frequent_flyer_id", "My frequent flyer number is NH123456"),
    ("hotel budget per night", "Our budget for hotels is 200 USD per night"),
    ("酒店预算", "酒店预算每晚不超过 800 元"),
    ("dietary restrictions", "Dietary restrictions: none"),
    ("What is the office wifi name?", "The office wifi name is Atlas"),
]
CANDIDATES = [
    ("seat preference", "Always book me an aisle seat"),
    ("dietary restrictions", "I am vegetarian"),
    ("release day", "We ship on Tuesdays"),
    ("seat preference", "I used to prefer window seats"),
    ("budget", "The hotel budget is 200 euros"),
    ("passport number", "My old passport number is E111"),
    ("airline preference", "I prefer aisle seats on any airline"),
    ("座位偏好", "我坐飞机一直选靠过道"),
]
NEITHER = [
    ("Q3 budget", "The Q4 budget is 5000"),
    ("出发城市", "我坐飞机一直选靠过道"),
    ("出发城市", "座位偏好：靠过道"),
    ("seat preference", "We ship on Tuesdays"),
    ("seat preference", "I prefer morning meetings"),
    ("seat preference", "My wife prefers window seats"),
    ("seat preference", "We always buy ten seats of Figma licences"),
    ("座位偏好", "赵磊喜欢靠窗的座位"),
    ("passport number", "My visa number is V998877"),
    ("passport number", "Sam's passport number is X1234567"),
    ("passport number", "My passport is valid until 2031"),
    ("passport number", "Never share the passport number in chat"),
    ("护照号码", "签证号码是 V998877"),
    ("hotel budget", "The flight budget is 900 dollars"),
    ("hotel budget", "The hotel budget is not decided yet"),
    ("billing address", "Our shipping address is 4 Dock Road"),
]


@pytest.fixture(scope="module")
def judge():
    encoder = MiniLM(None)
    return Judge(Comparer(encoder), encoder, ("Dana", "林岚"), ("sam", "赵磊"))


@pytest.mark.parametrize(("pairs", "fit"), [(ANSWERS, "sure"), (CANDIDATES, "maybe"), (NEITHER, None)])
def test_a_statement_answers_only_what_it_names(judge, pairs, fit):
    assert {pair: judge.fit(*pair) for pair in pairs} == dict.fromkeys(pairs, fit)


@pytest.mark.parametrize(
    ("one", "other", "agree"),
    [
        ("I prefer aisle seats", "Seat preference: aisle", True),
        ("I prefer aisle seats", "I prefer window seats", False),
        ("Seat preference: row A", "Seat preference: row B", False),
        ("Seat preference: aisle", "Seat preference: not aisle", False),
    ],
)
def test_two_answers_agree_only_on_one_value(judge, one, other, agree):
    assert judge.agree("seat preference", one, other) == agree
