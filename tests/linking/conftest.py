from pathlib import Path

import pytest

from duanwen.encoder.prepare import prepare_encoder
from duanwen.encoder.settings import EncoderSettings
from duanwen.linking.base import KnowledgeBase, index_base


@pytest.fixture(scope="session")
def example():
    return Path(__file__).parents[2] / "example" / "linking"


@pytest.fixture
def make_base(write, tmp_path):
    """Makes a base of (subject, description, *aliases), with ids e0, e1 and so on."""

    def make(*entities, **options):
        records = [
            {
                "subject_id": f"e{number}",
                "subject": subject,
                "alias": aliases,
                "data": [{"predicate": "摘要", "object": description}],
            }
            for number, (subject, description, *aliases) in enumerate(entities)
        ]
        index_base(write(*records, name="kb"), tmp_path / "base", **options)
        return KnowledgeBase(tmp_path / "base")

    return make


@pytest.fixture(scope="session")
def encoder(tiny_encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoders") / "tiny"
    prepare_encoder(EncoderSettings(name=str(tiny_encoder)), folder)
    return folder
