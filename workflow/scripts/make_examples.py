from duanwen.corpus.folds import assign_folds
from duanwen.corpus.labels import types_of
from duanwen.corpus.sentences import read_sentences, write_sentences
from duanwen.fragments.make import make_examples
from duanwen.fragments.settings import FragmentSettings
from duanwen.jobs import job
from duanwen.lexicon.index import Lexicon
from duanwen.ranker.memory import Tally

with job(snakemake):
    inputs, params = snakemake.input, snakemake.params
    lexicon = Lexicon(inputs.matcher)
    sentences = assign_folds(read_sentences(inputs.labelled), folds=params.folds, seed=params.seed)
    settings = FragmentSettings(**params.fragments)
    examples = make_examples(
        sentences, lexicon, inputs.lexicon, settings, type_map=params.type_map, seed=params.seed
    )
    write_sentences(sentences, snakemake.output.sentences)
    write_sentences(examples, snakemake.output.examples)
    Tally.of(sentences, lexicon, types_of(sentences)).memory().save(snakemake.output.memory)
