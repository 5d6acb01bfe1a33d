# The bundled example through every stage, with few folds and epochs so that it is quick.
# It shows what a run writes. For real data, start from config.yaml.

data:
  train: example/train.conll
  dev: example/dev.conll
  test: example/test.conll

knowledge:
  wikidata: example/wikidata.json
  name_lists: [example/titles.txt]
  word_vectors: example/vectors.txt

adapt:
  unlabelled: example/queries.txt

linking:
  kb: example/linking/kb_data
  train: example/linking/train.json
  test: example/linking/test.json
  detection:
    taggers: {folds: 2, training: {epochs: 15}}

taggers:
  variants: [plain, words, gazetteer, both]  # those of the OPDAI paper
  folds: 2
  training:
    epochs: 6
