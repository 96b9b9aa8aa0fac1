"""Times embedding, fine-tuning and prediction with PyTorch on CUDA, in float32 and from raw text: transformer_cuda.py PLAN.

As in Assay, batches hold texts of similar length and attention has no dropout. Unlike Assay, it drops the end of a long text.
"""
import json
import random
import sys
import time

import torch
import transformers

with open(sys.argv[1]) as file:
    plan = json.load(file)
torch.manual_seed(1)
random.seed(1)
tokenizer = transformers.AutoTokenizer.from_pretrained(plan["directory"])


def create_batches(texts, batch_size, max_length):
    rows = tokenizer(texts, truncation=True, max_length=max_length)["input_ids"]
    order = sorted(range(len(rows)), key=lambda index: len(rows[index]))
    groups = [order[start : start + batch_size] for start in range(0, len(order), batch_size)]
    return [(group, tokenizer.pad({"input_ids": [rows[index] for index in group]}, return_tensors="pt").to("cuda")) for group in groups]


def load_classifier():
    return transformers.AutoModelForSequenceClassification.from_pretrained(
        plan["directory"], num_labels=plan["labelCount"], attention_probs_dropout_prob=0.0, dtype=torch.float32
    ).cuda()


@torch.inference_mode()
def embed_texts(texts):
    for _, batch in create_batches(texts, 32, 256):
        states, mask = classifier.base_model(**batch).last_hidden_state, batch["attention_mask"].unsqueeze(-1)
        ((states * mask).sum(1) / mask.sum(1)).cpu()


@torch.inference_mode()
def predict_texts(texts):
    for _, batch in create_batches(texts, 32, 512):
        classifier(**batch).logits.softmax(-1).cpu()


def train_classifier(texts):
    optimiser = torch.optim.AdamW(classifier.train().parameters(), 1e-4, fused=True)
    batches = create_batches(texts, 16, 512)
    for _ in range(plan["epochs"]):
        random.shuffle(batches)
        for group, batch in batches:
            classifier(**batch, labels=torch.tensor([plan["classes"][index] for index in group]).cuda()).loss.backward()
            torch.nn.utils.clip_grad_norm_(classifier.parameters(), 1)
            optimiser.step()
            optimiser.zero_grad()
    classifier.eval()


def measure_seconds(work, texts):
    work(texts[:32])
    torch.cuda.synchronize()
    start = time.perf_counter()
    work(texts)
    torch.cuda.synchronize()
    return time.perf_counter() - start


classifier = load_classifier().eval()
works = {"embedding": embed_texts, "training": train_classifier, "prediction": predict_texts}
seconds = {name: measure_seconds(work, plan["texts"][name]) for name, work in works.items()}
print(json.dumps({**seconds, "gpu": torch.cuda.get_device_name(), "version": torch.__version__}))
