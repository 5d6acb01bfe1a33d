from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest
import torch
from torchcrf import CRF

from duanwen.formats.schemes import tags_to_spans
from duanwen.recognition.tagger.crf import UnpaddedCRF
from duanwen.recognition.tagger.decoding import FORBIDDEN, MIN_PROBABILITY, crf_spans, pointer_spans, scheme
from duanwen.recognition.tagger.network import CrfLoss
from duanwen.recognition.tagger.targets import targets
from duanwen.text.keys import Spans

NAMES = {
    "bio": ["O", "B-0", "I-0", "B-1", "I-1"],
    "bmewo": ["O", "W-0", "B-0", "M-0", "E-0", "W-1", "B-1", "M-1", "E-1"],
}


def sequences(emissions, transitions):
    """Every tag sequence with its probability."""
    paths = list(product(range(emissions.shape[1]), repeat=len(emissions)))
    scores = [
        emissions[range(len(path)), path].sum() + sum(transitions[a, b] for a, b in pairwise([-1, *path, -1]))
        for path in paths
    ]
    return zip(paths, np.exp(scores) / np.exp(scores).sum(), strict=True)


@pytest.mark.parametrize("decoder", NAMES)
def test_span_probabilities_agree_with_summing_over_every_sequence(decoder):
    rng, tags = np.random.default_rng(0), scheme(decoder, 2)
    emissions = rng.normal(size=(4, tags.size))
    transitions = np.where(tags.legal, rng.normal(size=tags.legal.shape), FORBIDDEN)
    expected = Counter()
    for path, probability in sequences(emissions, transitions):
        for start, end, kind in tags_to_spans([NAMES[decoder][tag] for tag in path]):
            expected[3, start, end, int(kind)] += probability
    # The sequence is the last of two from the second of two taggers.
    others = rng.normal(size=(3, *emissions.shape))
    spans, probabilities = crf_spans(
        np.array([*others, emissions]), np.array([transitions * 2, transitions]), tags
    )
    spans, probabilities = spans.take(spans.sentence == 3), probabilities[spans.sentence == 3]
    likely = {span: value for span, value in expected.items() if value >= MIN_PROBABILITY}
    assert dict(zip(spans.rows(), probabilities, strict=True)) == pytest.approx(likely)


@pytest.mark.parametrize("length", [1, 300])
def test_the_unpadded_crf_has_the_librarys_likelihood_and_gradients(length):
    torch.manual_seed(0)
    reference, unpadded = CRF(5, batch_first=True), UnpaddedCRF(5, batch_first=True)
    unpadded.load_state_dict(reference.state_dict())
    scores, tags = (4 * torch.randn(3, length, 5)).requires_grad_(), torch.randint(5, (3, length))
    results = []
    for crf in (reference, unpadded):
        likelihood = crf(scores, tags, torch.ones_like(tags, dtype=torch.bool))
        results.append(
            [
                likelihood,
                *torch.autograd.grad(likelihood, [scores, *crf.parameters()], materialize_grads=True),
            ]
        )
    torch.testing.assert_close(*results, rtol=1e-3, atol=1e-2)


def test_illegal_transitions_are_forbidden():
    legal, number = scheme("bio", 2).legal, NAMES["bio"].index
    assert [legal[number(before), number("I-0")] for before in NAMES["bio"]] == [
        False,
        True,
        True,
        False,
        False,
    ]
    assert not legal[-1, number("I-0")]


def test_an_unknown_range_may_be_its_type_or_not():
    tags, nothing = scheme("bio", 2), Spans.from_rows([])
    labelled, free = targets(
        "bio", nothing, Spans.from_rows([(0, 1, 3, 1)]), offsets=np.array([0, 3]), types=2
    )
    torch.manual_seed(0)
    loss, scores = CrfLoss(torch.from_numpy(tags.legal)), torch.randn(1, 3, 5)
    value = loss(scores, torch.from_numpy(labelled)[None], torch.from_numpy(free)[None])
    paths = sequences(scores[0].double().numpy(), loss.transitions().double().numpy())
    allowed = sum(probability for path, probability in paths if path[0] == 0 and set(path) <= {0, 3, 4})
    assert value.item() == pytest.approx(-np.log(allowed), rel=1e-4)


def test_pointers_pair_each_start_with_the_nearest_end():
    logits = np.full((1, 5, 2), -20.0)
    logits[0, [0, 3], 0] = logits[0, [1, 4], 1] = 20
    spans, probabilities = pointer_spans(logits)
    assert spans.rows() == [(0, 0, 2, 0), (0, 3, 5, 0)]
    assert probabilities == pytest.approx(1)
