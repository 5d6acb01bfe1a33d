# Runs the bundled example. Put your own paths here; docs/configuration.md lists every key.

data:
  train: example/train.conll  # or a list of files
  # Each other name gives results/<name>_preds.conll, with scores if the file has labels.
  dev: example/dev.conll
  test: example/test.conll

knowledge:  # each optional
  wikidata: example/wikidata.json  # a JSON dump: plain, .gz or .bz2
  name_lists: [example/titles.txt]  # a name a line, then optionally a tab and a type
  word_vectors: example/vectors.txt  # word2vec text

# A sample of the text that the model will meet. Each is optional.
# adapt:
#   labelled: 300-queries.conll  # a few hundred sentences
#   labelled_types: [PER, LOC]  # the types that they cover; by default, those that occur
#   unlabelled: example/queries.txt  # a text a line

# CCKS 2019 files. Each name but kb and train gives results/<name>_links.jsonl.
linking:
  kb: example/linking/kb_data
  train: example/linking/train.json
  test: example/linking/test.json
  detection:
    taggers: {folds: 2, training: {epochs: 15}}  # to be quick; delete it for real data

# Delete this section for real data: the defaults are the best recipe for a CPU.
# The example shows the four variants of the OPDAI paper, on few folds so that it is quick.
taggers:
  variants: [plain, words, gazetteer, both]
  folds: 2
  training:
    epochs: 6
