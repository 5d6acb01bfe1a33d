# "A Two-stage Algorithm For Chinese Short Text Entity Recognition and Linking" (Li and Jiang, CCKS 2019).
# It trains 90 taggers on three encoders: run it on GPUs, with --profile slurm.

knowledge:
  # Tencent AI Lab's Chinese embeddings (Song et al., 2018). Download and unpack them yourself.
  word_vectors: data/tencent-ailab-embedding-zh-d200.txt

linking:
  kb: data/ccks2019/kb_data
  train: data/ccks2019/train.json
  test: data/ccks2019/test.json

  detection:
    taggers:
      folds: 9
      # The ten voters. The nine folds of the first one repair the training set.
      variants:
        bilstm: &encoder_free
          # Characters with word vectors (CWR), segmentation (f1), the lexicon (f2) and position (f3).
          inputs: [characters, word_vectors, segmentation, matches, position]
          decoder: pointer
          training_lexicon: true
        dgcnn: {<<: *encoder_free, body: dgcnn}
        bilstm_repaired: {<<: *encoder_free, repaired: true}
        dgcnn_repaired: {<<: *encoder_free, body: dgcnn, repaired: true}
        bert_bio: &bert
          inputs: [encoder]
          encoder: {name: google-bert/bert-base-chinese, layer: last, quantize: false}
        bert_bmewo: {<<: *bert, decoder: bmewo}
        ernie_bio: &ernie
          inputs: [encoder]
          encoder: {name: nghuyong/ernie-1.0-base-zh, layer: last, quantize: false}
        ernie_bmewo: {<<: *ernie, decoder: bmewo}
        wwm_bio: &wwm
          inputs: [encoder]
          encoder: {name: hfl/chinese-bert-wwm, layer: last, quantize: false}
        wwm_bmewo: {<<: *wwm, decoder: bmewo}
    ranker:
      method: vote
      threshold: 0.5  # more than 5 votes of 10

  disambiguation:
    method: paper
    description_length: 512
    # The paper counted each entity's search results. Without such a table, training links stand in.
    # popularity: data/ccks2019/popularity.tsv
