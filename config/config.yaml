# The default recipe. Put your own paths in the place of the example's, and delete the lines that you have no
# file for: only `train` is needed. docs/configuration.md lists every key.

data:
  train: example/train.conll  # or a list of files
  # Each other name gives results/<name>_preds.conll, with scores if the file has labels.
  dev: example/dev.conll
  test: example/test.conll

knowledge:
  wikidata: example/wikidata.json  # a JSON dump: plain, .gz or .bz2
  name_lists: [example/titles.txt]  # names, with or without types

# A sample of the text that the model will meet. Each is optional.
# adapt:
#   labelled: 300-queries.conll  # a few hundred sentences
#   unlabelled: query-log.txt  # a text a line

# A knowledge base and linked texts, in the CCKS 2019 format.
# linking:
#   kb: kb_data
#   train: train.json
