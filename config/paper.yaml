# OPDAI at SemEval-2022 Task 11 (Chen et al., 2022), with the paper's settings.
# It fine-tunes a large encoder 40 times: run it on GPUs, with --profile slurm.

data:
  train: [data/zh_train.conll, data/zh_dev.conll]
  test: data/zh_test.conll

knowledge:
  wikidata: data/latest-all.json.gz
  # Tencent AI Lab's 200-dimension Chinese embeddings (Song et al., 2018). Download and unpack them yourself.
  word_vectors: data/tencent-ailab-embedding-zh-d200.txt

encoder:
  name: hfl/chinese-roberta-wwm-ext-large
  layer: last
  max_length: 256

taggers:
  variants: [plain, words, gazetteer, both]
  folds: 10
  training:
    fine_tune: true
    epochs: 30
    batch_size: 32
    # The paper gives one rate for AdamW.
    encoder_learning_rate: 2.0e-5
    learning_rate: 2.0e-5

fragments:
  ratio: 0

templates:
  from_predicted_text: true

ranker:
  method: paper
  boosting:
    rounds: 1000
    learning_rate: 0.05
    num_leaves: 50
    max_depth: 6

# Wikimedia asks who is downloading: put your email address in the environment variable DUANWEN_CONTACT.
downloads:
  data/zh_train.conll:
    url: https://multiconer.s3.amazonaws.com/multiconer2022/ZH-Chinese/zh_train.conll
  data/zh_dev.conll:
    url: https://multiconer.s3.amazonaws.com/multiconer2022/ZH-Chinese/zh_dev.conll
  data/zh_test.conll:
    url: https://multiconer.s3.amazonaws.com/multiconer2022/ZH-Chinese/zh_test.conll
  data/latest-all.json.gz:  # about 140 GB
    url: https://dumps.wikimedia.org/wikidatawiki/entities/latest-all.json.gz
