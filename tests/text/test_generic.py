"""Bots in languages without a pack of their own."""

import pytest

from faqbot import Bot
from tests.content.helper import intent

SHOPS = {
    "es": {
        "hello": ["Hola", "Buenos días"],
        "hours": ["¿A qué hora abren?", "¿Cuál es el horario?", "¿Abren los domingos?"],
        "post": ["¿Cuánto cuesta el envío?", "¿Hacen envíos?", "¿Cuánto tarda la entrega?"],
    },
    "zh": {
        "hello": ["你好", "早上好"],
        "hours": ["你们几点开门？", "营业时间是什么？"],
        "post": ["运费是多少？", "可以送货上门吗？"],
    },
    "hi": {
        "hours": ["आप कब खुलते हैं?", "दुकान का समय क्या है?"],
        "return": ["मुझे सामान वापस करना है", "रिफंड कैसे मिलेगा?"],
    },
}


@pytest.mark.parametrize(
    ("language", "text", "answered"),
    [
        ("es", "Hola, ¿cuánto cuesta el envío?", ["post"]),
        ("es", "Buenos días", ["hello"]),
        ("es", "¿A qué hora abren y cuánto cuesta el envío?", ["hours", "post"]),
        ("zh", "你好，运费是多少？", ["post"]),
        ("hi", "मुझे सामान वापस नहीं करना है", []),
    ],
)
def test_greetings_joiners_and_negations_are_read(make_bot, language, text, answered):
    intents = [intent(tag, *asked, language=language) for tag, asked in SHOPS[language].items()]
    reply = Bot.load(make_bot(intents)).reply(text)
    said = reply.text.split() if reply.kind == "intent" else []
    assert said == [f"{tag}!" for tag in answered]
