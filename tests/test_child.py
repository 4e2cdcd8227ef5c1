import signal
import subprocess
import sys
import time

import psutil
import pytest

from faqbot.artifacts.child import in_child
from faqbot.errors import FaqbotError


def test_a_refusal_comes_back_as_it_was_raised():
    with pytest.raises(FaqbotError, match='Dreaming needs the "sleep" extra'):
        in_child("faqbot.artifacts.extras:require_extra", "sleep", "no_such_module", "Dreaming")


def test_a_child_that_dies_is_reported():
    with pytest.raises(FaqbotError, match="stopped with status 9"):
        in_child("os:_exit", 9)


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_child_ends_silently_with_its_parent(tmp_path, stop):
    begun = tmp_path / "begun"
    job = f"import time; open({str(begun)!r}, 'w'); time.sleep(600)"
    code = f"from faqbot.artifacts.child import in_child; in_child('builtins:exec', {job!r})"
    with psutil.Popen([sys.executable, "-c", code], stderr=subprocess.PIPE, text=True) as parent:
        while not begun.exists():
            assert parent.poll() is None
            time.sleep(0.02)
        for process in [*parent.children(), parent] if stop == signal.SIGINT else [parent]:
            process.send_signal(stop)
        # The child holds this pipe too, so it closes only when both have ended.
        assert "_serve_parent" not in parent.communicate(timeout=60)[1]
