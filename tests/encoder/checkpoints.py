"""Tiny checkpoints with random weights, saved as transformers saves real ones."""

import string

import torch
import transformers
from tokenizers import BertWordPieceTokenizer, Tokenizer, models, pre_tokenizers, processors

LETTERS = string.ascii_lowercase + string.digits
SIZES = {
    "hidden_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "intermediate_size": 64,
}
CONFIGS = {
    "bert": SIZES,
    "electra": SIZES | {"embedding_size": 16},
    "xlm-roberta": SIZES | {"type_vocab_size": 1, "pad_token_id": 1},
    "distilbert": {"dim": 32, "n_layers": 2, "n_heads": 4, "hidden_dim": 64},
}


def save_checkpoint(family, folder, answers=True, seed=0):
    """Returns the model and its tokenizer."""
    folder.mkdir(exist_ok=True)
    tokenizer = _unigram() if family == "xlm-roberta" else _word_piece(folder)
    tokenizer.save(str(folder / "tokenizer.json"))
    config = transformers.AutoConfig.for_model(
        family,
        vocab_size=tokenizer.get_vocab_size(),
        max_position_embeddings=96,
        initializer_range=0.15,
        **CONFIGS[family],
    )
    torch.manual_seed(seed)
    kind = transformers.AutoModelForQuestionAnswering if answers else transformers.AutoModel
    model = kind.from_config(config).eval()
    with torch.no_grad():
        # They start as ones and zeros, which would hide a mix-up.
        for parameter in model.parameters():
            if parameter.ndim == 1:
                parameter += 0.1 * torch.randn_like(parameter)
    model.save_pretrained(folder)
    return model, tokenizer


def _word_piece(folder):
    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    pieces = [*special, *LETTERS, *(f"##{letter}" for letter in LETTERS), *".?"]
    (folder / "vocab.txt").write_text("\n".join(pieces))
    return BertWordPieceTokenizer(str(folder / "vocab.txt"))


def _unigram():
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "▁", *LETTERS, *".?"]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], unk_id=3))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.post_processor = processors.TemplateProcessing(
        single="<s> $A </s>",
        pair="<s> $A </s> </s> $B </s>",
        special_tokens=[("<s>", 0), ("</s>", 2)],
    )
    return tokenizer
