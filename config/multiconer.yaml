# The Chinese track of MultiCoNER (Malmasi et al., 2022; CC BY 4.0), with the default recipe.
# Files that are missing are fetched. To use copies that you have, change the paths.

data:
  train: data/zh_train.conll
  dev: data/zh_dev.conll
  test: data/zh_test.conll

knowledge:
  wikidata: data/latest-all.json.gz
  name_lists: [data/zhwiki-latest-all-titles-in-ns0.gz]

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
  data/zhwiki-latest-all-titles-in-ns0.gz:
    url: https://dumps.wikimedia.org/zhwiki/latest/zhwiki-latest-all-titles-in-ns0.gz
    checksum_url: https://dumps.wikimedia.org/zhwiki/latest/zhwiki-latest-sha1sums.txt
