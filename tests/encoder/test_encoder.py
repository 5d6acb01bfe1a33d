import numpy as np
import pytest
from tokenizers import Tokenizer

from duanwen import DuanwenError
from duanwen.encoder.pieces import Splitter
from duanwen.encoder.prepare import prepare_encoder
from duanwen.encoder.settings import EncoderSettings
from duanwen.encoder.states import Encoder
from duanwen.text.units import Text


@pytest.fixture(scope="module")
def folders(tiny_encoder, tmp_path_factory):
    root = tmp_path_factory.mktemp("encoders")
    for quantize in (True, False):
        prepare_encoder(EncoderSettings(name=str(tiny_encoder), quantize=quantize), root / str(quantize))
    return root / "True", root / "False"


def pieces(folder, raw):
    (window,) = Splitter(folder).windows([Text(raw)])
    return list(map(Tokenizer.from_file(str(folder / "tokenizer.json")).id_to_token, window.ids))


def test_capitals_are_not_unknown(folders):
    assert pieces(folders[0], "Ｂey的") == ["[CLS]", "b", "##e", "##y", "的", "[SEP]"]


def test_a_special_token_in_a_text_stays_text(folders):
    assert pieces(folders[0], "[SEP]") == ["[CLS]", "[", "s", "##e", "##p", "]", "[SEP]"]


def test_windows_give_each_unit_of_a_long_text_its_own_piece(folders):
    raw = "我在北京的歌" * 70
    windows = Splitter(folders[0]).windows([Text(raw)])
    tokenizer = Tokenizer.from_file(str(folders[0] / "tokenizer.json"))
    assert max(len(window.ids) for window in windows) == 64
    assert (
        "".join(tokenizer.id_to_token(window.ids[at]) for window in windows for at in window.positions) == raw
    )


def test_quantised_states_are_close_and_do_not_depend_on_the_batch(folders):
    integer, exact = map(Encoder, folders)
    texts = [Text(raw) for raw in ("我在北京", "", "上海的歌", "\u200b", "🎉 2016 年的 Beyond")]
    together = integer.encode(texts)
    assert integer.info.layer == 2
    assert np.array_equal(together, np.concatenate([integer.encode([text]) for text in texts]))
    assert np.abs(together - exact.encode(texts)).max() < 0.05


def test_a_missing_encoder_is_named_with_the_way_out(tmp_path):
    with pytest.raises(DuanwenError, match=r"no-such-folder.*set `encoder: \{name: FOLDER\}`"):
        prepare_encoder(EncoderSettings(name=str(tmp_path / "no-such-folder")), tmp_path / "out")


def test_a_layer_past_the_last_is_refused(tiny_encoder, tmp_path):
    with pytest.raises(DuanwenError, match="only 3 layers"):
        prepare_encoder(EncoderSettings(name=str(tiny_encoder), layer=4), tmp_path / "out")
