#!/usr/bin/env bash
# Snakemake runs this once it has made the environment. Jobs find an installed duanwen beside
# Snakemake itself, but an editable install has to be made again here.
set -euo pipefail
if [[ -d src/duanwen ]]; then
  python -m pip install --no-deps --editable .
fi
