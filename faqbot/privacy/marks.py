"""Parts that several of the patterns share."""

UNSEEN = r"\u00ad\u061c\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069"
CURRENCY = (
    r"(?:[$€£¥₪₹]|ብር|ዶላር|دينار|دنانير|ريال|درهم|جنيه|شيكل|شيقل|دولار|يورو|ليرة"
    r"|(?<![a-z])(?:birr|euros?|dollar[si]?|pounds|etb|eur|usd|gbp|sar|aed|egp|jod|ils)(?![a-z]))"
)
