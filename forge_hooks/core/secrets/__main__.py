"""A filter for the Python recorder: rows of JSON strings in, and the same rows masked out."""

import json
import os
import sys

from forge_hooks.core.secrets import known
from forge_hooks.core.secrets.masking import mask, mask_lines

if __name__ == "__main__":
    known.remember_env_files(os.getcwd())
    rows = json.load(sys.stdin)
    names = mask_lines([name for name, _ in rows])
    messages = [message and mask(message) for _, message in rows]
    json.dump(list(zip(names, messages, strict=True)), sys.stdout)
