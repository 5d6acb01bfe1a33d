# The CCKS 2019 task of entity recognition and linking (data by Baidu, for research use), with the default recipe.
# The files come from the task's organisers. Put them at these paths, or change the paths.

linking:
  kb: data/ccks2019/kb_data
  train: data/ccks2019/train.json
  # Each other name gives results/<name>_links.jsonl, with scores if the file has labels.
  test: data/ccks2019/test.json
