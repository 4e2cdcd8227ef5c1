"""Fine-tunes the encoder on a bot's examples, an epoch at a time, so that a run can resume."""

import math
import random
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
import transformers
from rich.console import Console
from rich.progress import Progress
from torch.nn import functional

from faqbot.artifacts.cache import digest, source_digest
from faqbot.classify.examples import Examples
from faqbot.classify.kernel.similarity import encoder_texts
from faqbot.encoder import Encoder
from faqbot.encoder.hub import fetch
from faqbot.settings import Settings
from faqbot.text.noise import KINDS, add_noise

_SCALE = 16  # from a cosine to a logit
_HEAD_RATE = 1e-3
_WARM_UP = 0.1
_NOISED_SHARE = 0.3
_HELD_OUT_EVERY = 25
_PATIENCE = 2
_FEWEST_EPOCHS, _MOST_EPOCHS, _EXAMPLES_TO_SEE = 3, 10, 20_000


class _Item(NamedTuple):
    text: str
    language: str
    label: int


class Network(torch.nn.Module):
    def __init__(self, source: Path, encoder: Encoder, labels: int):
        super().__init__()
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self.body = transformers.AutoModel.from_pretrained(source, dtype=torch.float32)
        self.body.get_input_embeddings().requires_grad_(False)
        self.centres = torch.nn.Parameter(torch.zeros(labels, encoder.width))
        self._encoder = encoder

    def forward(self, texts: list[str]) -> torch.Tensor:
        """Each text's mean last state, of length 1, from the very tokens that serving uses."""
        device = self.centres.device
        rows = [torch.tensor(self._encoder.single(text).ids) for text in texts]
        ids = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=-1).to(device)
        mask = ids >= 0
        with torch.autocast(device.type, torch.bfloat16, enabled=_has_bfloat16(device)):
            padded = ids.masked_fill(~mask, self.body.config.pad_token_id or 0)
            states = self.body(input_ids=padded, attention_mask=mask).last_hidden_state
        return functional.normalize((states.float() * mask[..., None]).sum(1))

    def logits(self, vectors: torch.Tensor) -> torch.Tensor:
        return _SCALE * vectors @ functional.normalize(self.centres).T

    def head(self) -> np.ndarray:
        return (_SCALE * functional.normalize(self.centres).T).detach().cpu().numpy()

    def tuned(self) -> dict[str, torch.Tensor]:
        return {n: p.detach().clone() for n, p in self.named_parameters() if p.requires_grad}


class FineTuner:
    def __init__(self, examples: Examples, encoder: Encoder, settings: Settings):
        self._taught, self._held_out = _split(examples)
        self._seed, self._size = settings.transformer_seed, settings.transformer_batch_size
        usual = max(_FEWEST_EPOCHS, min(_MOST_EPOCHS, round(_EXAMPLES_TO_SEE / len(self._taught))))
        self._epochs = settings.transformer_epochs or usual
        self._steps = math.ceil(len(self._taught) / self._size)
        self._rates = settings.transformer_learning_rate, _HEAD_RATE
        torch.manual_seed(self._seed)
        self.source = fetch(settings.encoder)
        self._device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.network = Network(self.source, encoder, len(examples.labels)).to(self._device)
        body = [part for part in self.network.body.parameters() if part.requires_grad]
        groups = [{"params": body}, {"params": [self.network.centres]}]
        self._optimiser = torch.optim.AdamW(groups, fused=True)
        plan = self._seed, self._size, self._epochs, self._rates, encoder.fingerprint
        key = digest(self._taught, self._held_out, plan, source_digest("classify"))
        self.progress_file = settings.cache_dir / "unfinished" / f"{key}.pt"

    def run(self) -> None:
        """Leaves the network as it was after its best epoch, or with nothing held out, its last."""
        losses, best = self._resume()
        with Progress(console=Console(file=sys.stderr)) as progress:
            total, done = self._epochs * self._steps, len(losses) * self._steps
            task = progress.add_task("FineTuner the encoder", total=total, completed=done)
            while len(losses) < self._epochs and not _has_stalled(losses):
                self._epoch(len(losses), lambda: progress.advance(task))
                losses.append(self._held_out_loss() if self._held_out else 0.0)
                if losses[-1] == min(losses):
                    best = self.network.tuned()
                self._record(losses, best)
        self.network.load_state_dict(best, strict=False)

    def _resume(self) -> tuple[list[float], dict[str, torch.Tensor]]:
        if not self.progress_file.is_file():
            # A head that starts at each label's mean does not wreck the encoder in its first steps.
            vectors, labels = self._vectors(self._taught), self._labels(self._taught)
            centres = self.network.centres.data.index_add_(0, labels, vectors)
            centres.copy_(functional.normalize(centres))
            return [], {}
        saved = torch.load(self.progress_file, self._device, weights_only=True)
        self.network.load_state_dict(saved["now"], strict=False)
        self._optimiser.load_state_dict(saved["optimiser"])
        print(f"Resuming after epoch {len(saved['losses'])}.", file=sys.stderr)
        return saved["losses"], saved["best"]

    def _record(self, losses: list[float], best: dict[str, torch.Tensor]) -> None:
        state = {"now": self.network.tuned(), "optimiser": self._optimiser.state_dict()}
        self.progress_file.parent.mkdir(parents=True, exist_ok=True)
        partial = self.progress_file.with_suffix(".partial")
        torch.save(state | {"losses": losses, "best": best}, partial)
        partial.replace(self.progress_file)

    def _epoch(self, epoch: int, after_step: Callable[[], None]) -> None:
        # Seeded by the epoch, so that a resumed run goes on as an unbroken one would.
        rng = random.Random(f"{self._seed} {epoch}")
        torch.manual_seed(rng.getrandbits(32))
        batches = self._batches(sorted(self._taught, key=lambda i: len(i.text) * rng.uniform(1, 2)))
        rng.shuffle(batches)
        self.network.train()
        for step, batch in enumerate(batches, start=epoch * self._steps):
            done = (step + 0.5) / (self._epochs * self._steps)
            for group, rate in zip(self._optimiser.param_groups, self._rates, strict=True):
                group["lr"] = rate * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
            vectors = self.network([_perhaps_noised(item, rng) for item in batch])
            loss = functional.cross_entropy(self.network.logits(vectors), self._labels(batch))
            self._optimiser.zero_grad()
            loss.backward()
            self._optimiser.step()
            after_step()

    @torch.no_grad()
    def _held_out_loss(self) -> float:
        logits = self.network.logits(self._vectors(self._held_out))
        return functional.cross_entropy(logits, self._labels(self._held_out)).item()

    @torch.no_grad()
    def _vectors(self, items: list[_Item]) -> torch.Tensor:
        self.network.eval()
        return torch.cat([self.network([i.text for i in batch]) for batch in self._batches(items)])

    def _batches(self, items: list[_Item]) -> list[list[_Item]]:
        return [items[start : start + self._size] for start in range(0, len(items), self._size)]

    def _labels(self, items: list[_Item]) -> torch.Tensor:
        return torch.tensor([item.label for item in items], device=self._device)


def _split(examples: Examples) -> tuple[list[_Item], list[_Item]]:
    """What to teach and what to hold out, each by length. Only a large intent can spare any."""
    texts = encoder_texts(examples.phrases)
    taught: list[_Item] = []
    held_out: list[_Item] = []
    for label, rows in enumerate(examples.members()):
        for number, row in enumerate(rows, start=1):
            item = _Item(texts[row], examples.items[row].phrase.language, label)
            (taught if number % _HELD_OUT_EVERY else held_out).append(item)
    if len(held_out) < len(examples.labels):  # too few to say when to stop
        taught, held_out = taught + held_out, []
    return sorted(taught, key=_length), sorted(held_out, key=_length)


def _length(item: _Item) -> int:
    return len(item.text)


def _has_stalled(losses: list[float]) -> bool:
    return len(losses) > _PATIENCE and min(losses[-_PATIENCE:]) > min(losses[:-_PATIENCE])


def _perhaps_noised(item: _Item, rng: random.Random) -> str:
    if rng.random() >= _NOISED_SHARE:
        return item.text
    return add_noise(item.text, rng.choice(KINDS), item.language, rng)


def _has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported()
    return torch.cpu._is_avx512_bf16_supported()
