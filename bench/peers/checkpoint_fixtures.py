"""Writes tiny random checkpoints in each form that is found on the model hub, and prints what transformers reads in them."""
import json
import shutil
import string
import sys
from pathlib import Path

import sentencepiece
import torch
import transformers
from safetensors.torch import save_file

WORDS = "the patient has had a dry cough and fever for three weeks no rash cafe review trial we of in with".split()
TEXTS = [
    "The patient has had a dry Cough, and FEVER (38.5 °C) for three weeks.",
    "Café naïve İstanbul ΟΔΟΣ σας ﬁne ５ µg/m² ½ – ``quoted'' “so” isn't",
    "tabs\tand\r\nlines\u00a0thin\u2009zero\u200bwidth soft\u00adhyphen bell\x07 form\x0cfeed \ufeffmark \ufffd",
    "咳嗽cough 𠀀cough 🙂 [MASK] rash[SEP]rash <unk> " + "a" * 101,
    "",
]
SIZES = dict(hidden_size=16, intermediate_size=32, num_hidden_layers=2, num_attention_heads=2, max_position_embeddings=64)
root = Path(sys.argv[1])
torch.manual_seed(0)
expected = {"texts": TEXTS, "checkpoints": {}}


def create_directory(name):
    shutil.rmtree(root / name, ignore_errors=True)
    (root / name).mkdir(parents=True)
    return root / name


def write_vocabulary(directory, cased):
    letters = string.ascii_lowercase + string.digits + "οδσςμ" + (string.ascii_uppercase + "éΟΔΣ" if cased else "")
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *string.punctuation, "咳", *letters]
    tokens = list(dict.fromkeys([*tokens, *(f"##{letter}" for letter in letters), *WORDS]))
    (directory / "vocab.txt").write_text("\n".join(tokens) + "\n")
    return len(tokens)


def create_model(directory, kind, config, dtype):
    model = kind(config)
    for parameter in model.parameters():
        # Biases and layer norms start as constants, which would hide a mix-up.
        parameter.data += 0.1 * torch.randn_like(parameter)
    config.save_pretrained(directory)
    return model.to(dtype)


def record_expected(directory, model, tokenizer):
    # Weighting each number by its index makes the sum depend on their order.
    sums = {
        name: float(weight.double().flatten() @ torch.arange(1, weight.numel() + 1).double())
        for name, weight in model.base_model.state_dict().items()
    }
    expected["checkpoints"][directory.name] = {"sums": sums, "ids": [tokenizer(text)["input_ids"] for text in TEXTS]}


# As converted from TensorFlow in 2019: the first file format, old names, transposed storage and no casing setting.
directory = create_directory("bert")
config = transformers.BertConfig(vocab_size=write_vocabulary(directory, cased=True), **SIZES)
model = create_model(directory, transformers.BertForPreTraining, config, torch.float32)
old = type(model.state_dict())(
    (name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta"), weight.t().contiguous().t())
    for name, weight in model.state_dict().items()
)
torch.save(old, directory / "pytorch_model.bin", _use_new_zipfile_serialization=False)
record_expected(directory, model, transformers.AutoTokenizer.from_pretrained(directory, do_lower_case=False))

directory = create_directory("bert-uncased")
config = transformers.BertConfig(vocab_size=write_vocabulary(directory, cased=False), **SIZES)
model = create_model(directory, transformers.BertForMaskedLM, config, torch.float16)
model.save_pretrained(directory)
record_expected(directory, model, transformers.AutoTokenizer.from_pretrained(directory))

directory = create_directory("electra")
config = transformers.ElectraConfig(vocab_size=write_vocabulary(directory, cased=False), embedding_size=8, **SIZES)
model = create_model(directory, transformers.ElectraForPreTraining, config, torch.float32)
torch.save(model.state_dict(), directory / "pytorch_model.bin")
tokenizer = transformers.AutoTokenizer.from_pretrained(directory)
tokenizer.save_pretrained(directory)
(directory / "vocab.txt").unlink()
record_expected(directory, model, tokenizer)

directory = create_directory("albert")
with open(directory / "spiece.model", "wb") as file:
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([" ".join(WORDS), TEXTS[0].lower(), " ".join(string.ascii_lowercase + '"οδσς')] * 9),
        model_writer=file, vocab_size=80, hard_vocab_limit=False, pad_id=0, unk_id=1, bos_id=-1, eos_id=-1,
        control_symbols=["[CLS]", "[SEP]", "[MASK]"], minloglevel=2,
    )
size = sentencepiece.SentencePieceProcessor(model_file=str(directory / "spiece.model")).vocab_size()
config = transformers.AlbertConfig(vocab_size=size, embedding_size=8, **SIZES)
model = create_model(directory, transformers.AlbertModel, config, torch.bfloat16)
save_file(model.state_dict(), directory / "model.safetensors")
record_expected(directory, model, transformers.AutoTokenizer.from_pretrained(directory))

print(json.dumps(expected))
