import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from faqbot.privacy import as_pattern, mask


@pytest.mark.parametrize(
    "address",
    [
        "mary.jones19790101@post.example",
        "mary@gmail,com",
        "mary@gmail",
        "mary.jones2gmail.com",
        "mary#gmail.com",
        "maryjones.gmail.com",
        "maryhotmail.co.uk",
        "maryአ@post.example",
        "mary @ post . com",
        "mary@post. com",
        "mary@@post..example",
        "mary＠post.example",
        "mary\u200f@\u200fpost.example",
        "o'neil+faq@post.example",
        "مريم@بريد.مصر",
        "mary(at)post(dot)example",
        "mary[at]post.example",
        "mary [at] post [dot] example",
        "mary at post dot example",
        "mary at gmail.com",
        "maria chiocciola posta punto it",
        "mary.jones[number]@post.example",
        "mary.jones{number}@post.example",
    ],
)
def test_an_address_is_masked_whole_however_it_is_typed(address):
    assert mask(f"write to {address}, thanks") == "write to [email], thanks"


@pytest.mark.parametrize(
    "number",
    [
        "(212) 555-0100",
        "555-0100",
        "212.555.0100 ext. 12",
        "+1 (212) 555 - 0100",
        "+39 333.123.000",
        "06.12.34.56.78",
        "09 11 23 45 67",
        "911,234,567",
        "+٩٧٠ ٥٩٩-١٢٣-٤٥٦",
        "078-05-1120",
        "20262027",
        "4111, 1111, 1111, 1111",
        "4111 1111 1111 1111 12/27 123",
        "RSSMRA85T10A562S",
    ],
)
def test_a_private_number_is_masked_whole(number):
    assert mask(f"it is {number}, thanks") == "it is [number], thanks"


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("4111 1111 1111 1111 exp 12/27 cvv 123", "# exp # cvv #"),
        ("cvv: 1234, valid thru 03/2029, card 378282246310005", "cvv: #, valid thru #, card #"),
        ("4111111111111111 exp 1227 code 123", "# # code #"),
        ("4111111111111111 and 12/27 and 123", "# and #"),
        ("carta 4111111111111111 del 12/27, sul retro 123", "carta # del #, sul retro #"),
        ("٤١١١١١١١١١١١١١١١ تنتهي ١٢/٢٧ رمز الأمان ١٢٣", "# تنتهي # رمز الأمان #"),
        ("ካርድ 4111111111111111 ማብቂያ 12/27 የሚስጥር ቁጥር 123", "ካርድ # ማብቂያ # የሚስጥር ቁጥር #"),
        ("[number] expires 12/27 cvv 123", "# expires # cvv #"),
        ("123 is my cvv, card 4111111111111111", "# is my cvv, card #"),
        ("4111111111111111, 123 is the security code", "# is the security code"),
        ("4111111111111111 expires December 2027, code 123", "# expires #, code #"),
        ("4111111111111111 valid thru Dec '27, 123", "# valid thru #"),
        ("4111111111111111 scade a dicembre 2027", "# scade a #"),
        ("4111111111111111 paid in December 2026", "# paid in December 2026"),
        ("call 600-1200", "call #"),
        ("my number is 2500-1000", "my number is #"),
        ("ስልኬ 2019 2020", "ስልኬ #"),
        ("open? call 9-12 14-18", "open? call #"),
        ("open 91-12 14-18", "open #"),
        ("rooms 333 456 789", "rooms #"),
        ("it is 38 40 42 44", "it is #"),
        ("my PIN is 4821", "my PIN is #"),
        ("4111111111111111 paid 250 birr on 12/03/2027", "# paid 250 birr on 12/03/2027"),
        ("call 0911234567 12/03/2027 10:30", "call # 12/03/2027 10:30"),
        ("0911234567 - 250 birr", "# - 250 birr"),
        ("send to 0911 234 567 birr", "send to # birr"),
    ],
)
def test_a_cards_codes_go_with_it_and_what_is_beside_it_stays(typed, kept):
    masked = kept.replace("#", "[number]")
    assert (mask(typed), mask(masked)) == (masked, masked)


@pytest.mark.parametrize(
    "text",
    [
        "refund for order 90817",
        "order 908172 12/03/2027 10:30",
        "order 90817 - 250 euro",
        "is it 1,250,000 or $12,345,678.90 or 2500000 birr",
        "between 1000-2000, or 1250 - 1875 euro, or 10,000-15,000",
        "open 9:00-17:30, 9.00 - 13.00 14.00 - 18.00",
        "from 01/09/2026 - 30/06/2027, or 12-15/03/2027",
        "in 2023, 2024, 2025, 2026",
        "CS101 2026, MATH 2010/2027 and PHY 101/102/103",
        "rooms 101, 102, 103",
        "sizes 38 40 42 44 in rooms 101 102 103",
        "open 9-12 14-18? can I call 9:00-17:30?",
        "Can I pay at outlook.com? I saw it at yahoo.com, www.gmail.com and በgmail.com",
        "my card expires December 2027",
        "my card expires 12/27, can I renew?",
        "does a new PIN cost 100 birr?",
        "follow @library, apply at example.org, meet @ 10.30",
        "costa 1.250.000,50 € o 1 250 000 euro, il 15.01.2027 alle 9.30",
        "الرسوم ١٬٢٥٠٬٠٠٠ دينار في ١٥/٠١/٢٠٢٧ ١٠:٣٠ للعام ٢٠٢٦/٢٠٢٧ أو ١٤٤٨-١٤٤٩",
        "ክፍያው 12,345,678 ብር ነው፤ በ12/01/2019 ከ2:30-6:30 ትዕዛዝ 90817",
    ],
)
def test_ordinary_numbers_survive(text):
    assert mask(text) == as_pattern(text) == text


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("我的邮箱是anna@qq.com请回复我", "我的邮箱是#请回复我"),
        ("我的邮箱是12345@qq.com或bo@qq.cn谢谢", "我的邮箱是#或#谢谢"),
        ("በabebe@gmail.comላኩልኝ", "በ#ላኩልኝ"),
    ],
)
def test_an_address_ends_where_the_script_changes(typed, kept):
    assert mask(typed) == kept.replace("#", "[email]")


WORDS = st.sampled_from(["call", "ስልኬ", "رقمي", "il mio numero è", "10:30 -", "€5,", ""])


@given(
    WORDS,
    st.sampled_from(["09", "+2519", "(02) 9", "003933"]),
    st.lists(st.text("0123456789", min_size=3, max_size=4), min_size=2, max_size=3),
    st.sampled_from(["", " ", "-", ".", " - ", "/", "\u00a0"]),
    st.sampled_from(["0123456789", "٠١٢٣٤٥٦٧٨٩", "۰۱۲۳۴۵۶۷۸۹"]),
)
def test_no_digit_of_a_phone_number_survives(word, prefix, groups, gap, digits):
    phone = gap.join([prefix, *groups]).translate(str.maketrans("0123456789", digits))
    masked = mask(f"{word} {phone}?")
    assert "[number]" in masked
    assert set(masked) <= set(f"{word} [number]?(")


@given(st.dates(), st.times(), st.integers(1, 999_999), st.sampled_from(["ብር", "دينار", "€"]))
def test_any_date_time_and_price_survive_side_by_side(day, hour, number, currency):
    date = f"{day.day}/{day.month}/{2000 + day.year % 100}"
    text = f"order {number} {date} {hour:%H:%M} {number:,}.50 {currency}"
    assert mask(text) == text


@pytest.mark.parametrize(
    "unit",
    [
        "a",
        "a.",
        "a@",
        "a at ",
        "1",
        "1 ",
        "1, ",
        "٩٩٩٩٩٩٩x",
        "ab12 ",
        "[number]",
        "cvv ",
        "exp",
        ".",
        "gmail",
        "a#",
        "是a",
        "exp dec ",
        "123 is ",
        "call 1234567 ",
    ],
)
def test_hostile_text_takes_linear_time(unit):
    text = f"{unit * (100_000 // len(unit))} @ 4111111111111111"
    start = time.process_time()
    mask(text)
    assert time.process_time() - start < 1
