import random

import numpy as np
import pytest
import torch

from duanwen.compute.training import fit
from duanwen.recognition.tagger.held_out import StoredExamples
from duanwen.recognition.tagger.repair import Change, apply_changes, find_changes
from duanwen.recognition.tagger.settings import Training, Variant
from duanwen.recognition.tagger.stored_inputs import analyse
from duanwen.recognition.tagger.train import Examples, train_tagger
from duanwen.recognition.tagger.vote import Votes
from duanwen.text.folds import assign_folds
from duanwen.text.keys import Spans
from duanwen.text.sentences import Sentence
from duanwen.text.spans import Span

TYPES = ["LOC", "PER"]


def corpus():
    rng, sentences = random.Random(0), []
    for _ in range(120):
        before, after = ("".join(rng.choices("的了在去看说", k=2)) for _ in range(2))
        name, kind = rng.choice([("北京", "LOC"), ("周杰伦", "PER")])
        sentences.append(Sentence(before + name + after, (Span(2, 2 + len(name), kind),)))
    return assign_folds(sentences, folds=2, seed=0)


def train(folder, sentences, lexicon, fold, **parts):
    variant = Variant(inputs=["characters", "segmentation", "position"], **parts)
    examples = Examples(sentences, [analyse(sentences, lexicon).features(variant.inputs)])
    training = Training(hidden=16, epochs=12, batch_size=8, learning_rate=0.03)
    train_tagger(
        [examples], folder, name="v", variant=variant, fold=fold, types=TYPES, training=training, seed=0
    )
    return folder


@pytest.mark.parametrize(("body", "decoder"), [("bilstm", "bio"), ("bilstm", "bmewo"), ("dgcnn", "pointer")])
def test_each_body_and_decoder_learns(tmp_path, make_lexicon, body, decoder):
    lexicon = make_lexicon({})
    tagger = train(tmp_path / "0", corpus(), lexicon, 0, body=body, decoder=decoder)
    new = StoredExamples(
        [Sentence("说说周杰伦看看"), Sentence(""), Sentence("去去北京了了")], {}, lexicon, None
    )
    assert new.vote([tagger], np.arange(3)).majority().rows() == [(0, 2, 5, 1), (2, 2, 4, 0)]


def test_a_sentence_is_voted_on_only_by_taggers_that_held_it_out(tmp_path, make_lexicon):
    """Each fold calls everything by a type of its own, which is thus missing from the other."""
    lexicon = make_lexicon({})
    sentences = [s._replace(spans=(s.spans[0]._replace(type=TYPES[s.fold]),)) for s in corpus()]
    taggers = [train(tmp_path / str(fold), sentences, lexicon, fold) for fold in range(2)]
    found = StoredExamples(sentences, {}, lexicon, None).vote_held_out(taggers).majority()
    assert found.type.tolist() == [1 - sentence.fold for sentence in sentences]


def test_the_majority_is_more_than_half(tmp_path):
    keys = Spans.from_rows([(0, 0, 2, 0), (5, 1, 3, 1)]).keys()
    variant, probability = np.array([0, 0, 1, 0, 1, 1]), np.array([0.9, 0.6, 0.7, 0.9, 0.9, 0.4])
    Votes.pool(keys.repeat(3), variant, probability, variants=2, folds=2).write(tmp_path / "votes.parquet")
    votes = Votes.read(tmp_path / "votes.parquet")
    assert votes.share.tolist() == [[1, 0.5], [0.5, 0.5]]
    assert np.allclose(votes.probability, [[0.75, 0.35], [0.45, 0.65]])
    assert votes.majority().rows() == [(0, 0, 2, 0)]
    assert Spans.from_keys(votes.of(np.array([2, 5])).keys).rows() == [(1, 1, 3, 1)]


def test_repair_adds_what_all_find_and_drops_what_none_does():
    sentences = [Sentence("北京上海广州深圳", (Span(0, 2, "LOC"), Span(2, 4, "LOC")))]
    keys = Spans.from_rows([(0, start, start + 2, 0) for start in (0, 2, 4, 6)]).keys()
    share = np.array([[0], [1 / 9], [8 / 9], [1]])
    changes = find_changes(sentences, Votes(keys, share, share), TYPES)
    assert changes == [Change(0, False, Span(0, 2, "LOC")), Change(0, True, Span(6, 8, "LOC"))]
    assert apply_changes(sentences, changes)[0].spans == (Span(2, 4, "LOC"), Span(6, 8, "LOC"))


def test_training_resumes_from_its_checkpoint_to_the_same_weights(tmp_path):
    def run(checkpoint, die_at=None):
        torch.manual_seed(0)
        network, steps = torch.nn.Linear(1, 1), []

        def loss(batch):
            steps.append(batch)
            if len(steps) == die_at:
                raise KeyboardInterrupt
            return (network(torch.randn(1)) - batch).square().sum()

        fit(
            [(network, 0.1)],
            lambda rng: rng.sample(range(4), 4),
            loss,
            epochs=3,
            seed=0,
            checkpoint=checkpoint,
        )
        return network.weight.item(), len(steps)

    with pytest.raises(KeyboardInterrupt):
        run(tmp_path / "checkpoint", die_at=10)
    assert run(tmp_path / "checkpoint") == (run(None)[0], 4)
