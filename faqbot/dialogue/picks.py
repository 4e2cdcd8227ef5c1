"""Which of the options on offer a typed message picks."""

from faqbot.conversation import State
from faqbot.text import pack_for


def picked_payload(text: str | None, state: State) -> str | None:
    """By its number, in whatever digits; or by a yes, where there is only one."""
    if not state.offered or not text:
        return None
    pack = pack_for(state.language)
    typed = " ".join(pack.tokens(text[:20]))
    if len(state.offered) == 1 and typed in pack.affirmations:
        return state.offered[0]
    return {str(n): payload for n, payload in enumerate(state.offered, start=1)}.get(typed)
