"""Prints where a model's tokenizer is, and the ids that transformers gives each text of a JSON file."""
import json
import sys

from huggingface_hub import snapshot_download
from transformers import AutoTokenizer

texts = json.load(open(sys.argv[1], encoding="utf-8"))
results = {}
for name in sys.argv[2:]:
    directory = snapshot_download(name, allow_patterns=["config.json", "tokenizer*.json", "vocab.txt"])
    results[name] = {"folder": directory, "ids": AutoTokenizer.from_pretrained(directory)(texts, add_special_tokens=False)["input_ids"]}
print(json.dumps(results))
