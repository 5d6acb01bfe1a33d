"""Load a pretrained model and its tokenizer, and refuse what Transformers would make up in their place."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import torch
import transformers
from transformers import PreTrainedConfig, PreTrainedModel, TokenizersBackend

from duanwen.encoder.network import quiet_transformers
from duanwen.encoder.settings import EncoderSettings
from duanwen.errors import DuanwenError

# Tables of embeddings are padded to a round size, and no further.
_MIN_EMBEDDINGS_USED = 0.75


def load_pretrained(settings: EncoderSettings) -> tuple[PreTrainedModel, TokenizersBackend]:
    """The model is cut at its layer."""
    quiet_transformers()
    with _loading(settings.name):
        config = transformers.AutoConfig.from_pretrained(settings.name)
    model, missing = _model(settings, config)
    if missing and config.model_type == "roberta":
        # Most Chinese RoBERTas are BERTs that were trained RoBERTa's way, whatever their config says.
        bert = _model(settings, transformers.BertConfig.from_pretrained(settings.name))
        model, missing = (model, missing) if bert[1] else bert
    if missing:
        raise DuanwenError(
            f"The weights of the encoder {settings.name} do not fit the {config.model_type} model of its "
            f"config.json: {len(missing)} of them, such as {missing[0]}, are missing or of another shape, "
            "and would be random. Copy the config and the weights again, from the same model."
        )
    return model, _tokenizer(settings.name, model.get_input_embeddings().weight.shape[0])


@contextmanager
def _loading(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # each format of weights and vocabulary has errors of its own
        reason = str(error).strip().partition("\n")[0] or type(error).__name__
        raise DuanwenError(
            f"Cannot load the encoder {name!r} ({reason}). If its files are damaged, or there is no network, "
            "run `hf download MODEL --local-dir FOLDER` where there is one, copy the folder "
            "here and set `encoder: {name: FOLDER}`."
        ) from None


def _model(settings: EncoderSettings, config: PreTrainedConfig) -> tuple[Any, list[str]]:
    """With the names of the weights that did not load."""
    depth = config.num_hidden_layers
    layer = depth if settings.layer == "last" else settings.layer or max(1, round(depth * 2 / 3))
    if layer > depth:
        raise DuanwenError(f"encoder.layer is {settings.layer}, but {settings.name} has only {depth} layers.")
    config.num_hidden_layers = layer
    if kinds := getattr(config, "layer_types", None):
        config.layer_types = kinds[:layer]
    with _loading(settings.name):
        model, report = transformers.AutoModel.from_pretrained(
            settings.name,
            config=config,
            attn_implementation="eager" if settings.quantize else None,
            dtype=torch.float32,
            ignore_mismatched_sizes=True,
            output_loading_info=True,
        )
    names = {*report["missing_keys"], *(name for name, *_ in report["mismatched_keys"])}
    # Models saved for masked words or tagging have no pooler, and it is never run for its result.
    return model, sorted(name for name in names if not name.startswith("pooler"))


def _tokenizer(name: str, embeddings: int) -> TokenizersBackend:
    try:
        tokenizer: Any = transformers.AutoTokenizer.from_pretrained(name)
        fault = _fault(tokenizer, embeddings)
    except Exception as error:
        fault = "it does not load: " + str(error).strip().partition("\n")[0]
    if fault:
        # Chinese RoBERTas and ALBERTs ship BERT's vocabulary, and no word of that in their config.
        with suppress(Exception):
            vocabulary = transformers.utils.cached_file(name, "vocab.txt")
            tokenizer = transformers.BertTokenizer.from_pretrained(name, vocab=vocabulary)
            fault = _fault(tokenizer, embeddings)
    if fault:
        raise DuanwenError(
            f"The tokenizer of the encoder {name} is missing or wrong: {fault}. Put the model's own "
            "tokenizer.json or vocab.txt beside its weights."
        )
    return tokenizer


def _fault(tokenizer: Any, embeddings: int) -> str | None:
    if not isinstance(tokenizer, TokenizersBackend):
        return "it is not a fast tokenizer, which is needed for its offsets"
    backend = tokenizer.backend_tokenizer
    # Special tokens never come out of a text, so only those around it need a row.
    special = {number for number, token in backend.get_added_tokens_decoder().items() if token.special}
    ids = set(backend.get_vocab().values()) - special
    if not ids:
        return "it has no vocabulary, so all text would be unknown"
    size = max(*ids, *backend.encode("").ids) + 1
    if not _MIN_EMBEDDINGS_USED * embeddings <= size <= embeddings:
        return f"it has {size:,} pieces, and the model has embeddings for {embeddings:,}"
    return None
