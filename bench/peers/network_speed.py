"""Trains and predicts from raw text: network_speed.py PLAN.

The plan brings Assay's vocabulary and the terms of each spelling, so that both sides feed the same model. This side is
spared the lemmatiser and the choice of vocabulary, which Assay's time includes.
"""
import json
import random
import re
import sys
import time

import torch
from eecan import Eecan
from text_cnn import TextCnn, pad_documents
from torch.nn import functional as F
from torch.nn.utils.rnn import pad_sequence

with open(sys.argv[1]) as file:
    plan = json.load(file)
torch.set_num_threads(plan["threads"])
torch.set_flush_denormal(True)
torch.manual_seed(1)
random.seed(1)
spellings, settings, labels = plan["spellings"], plan["settings"], plan["labels"]
multi = plan["name"] == "eecan"
device = plan.get("device", "cpu")
WORD = re.compile(r"\w+|%")


def tokenise_texts(texts):
    return [
        torch.tensor([term for word in WORD.findall(text.lower()) for term in spellings.get(word, ())], dtype=torch.long)
        for text in texts
    ]


def create_batches(documents, blur):
    order = sorted(range(len(documents)), key=lambda index: len(documents[index]) * (1 + blur * random.random()))
    size = settings["batchSize"]
    for indices in [order[index : index + size] for index in range(0, len(order), size)]:
        batch = [documents[index] for index in indices]
        yield indices, (pad_sequence(batch, batch_first=True) if multi else pad_documents(batch)).to(device)


def create_optimisers(model, steps):
    rate = settings["rate"]
    if not multi:
        return [torch.optim.Adam(model.parameters(), lr=rate, fused=True)], []
    dense = [parameter for name, parameter in model.named_parameters() if name != "words.weight"]
    both = [torch.optim.Adam(dense, lr=rate, fused=True), torch.optim.SGD([model.words.weight], lr=3000 * rate)]

    def get_rate_multiplier(step):
        done = (step + 0.5) / steps
        return min(done / 0.05, (1 - done) / 0.95)

    return both, [torch.optim.lr_scheduler.LambdaLR(optimiser, get_rate_multiplier) for optimiser in both]


def train(texts, classes):
    documents, targets = tokenise_texts(texts), torch.zeros(len(texts), labels)
    for row, answer in enumerate(classes):
        targets[row, answer] = 1
    if multi:
        model = Eecan(plan["words"], labels, settings["attention"], settings["dropout"], settings["tokenDropout"])
        model.output.bias.data = targets.mean(0).logit(1e-3)
    else:
        model = TextCnn(plan["words"], labels)
    model, targets = model.to(device), targets.to(device)
    loss = F.binary_cross_entropy_with_logits if multi else F.cross_entropy
    weight = None if multi else 1 / (labels * targets.mean(0).clamp(min=1e-3))
    steppers, schedules = create_optimisers(model, settings["epochs"] * -(-len(texts) // settings["batchSize"]))
    for _ in range(settings["epochs"]):
        steps = list(create_batches(documents, 0.1))
        random.shuffle(steps)
        for indices, ids in steps:
            model.zero_grad()
            (loss(model(ids), targets[indices], weight, reduction="sum") / len(indices)).backward()
            for stepper in steppers + schedules:
                stepper.step()
    return model.eval()


def predict(model, texts):
    probabilities = torch.empty(len(texts), labels, device=device)
    with torch.inference_mode():
        for indices, ids in create_batches(tokenise_texts(texts), 0):
            probabilities[indices] = model(ids).sigmoid() if multi else model(ids).softmax(dim=1)
    if not multi:
        return probabilities.argmax(dim=1, keepdim=True).tolist()
    return [[label for label, chosen in enumerate(row) if chosen] for row in (probabilities >= 0.5).tolist()]


predict(train(plan["texts"][:64], plan["classes"][:64]), plan["tests"][:64])
start = time.perf_counter()
model = train(plan["texts"], plan["classes"])
if device == "cuda":
    torch.cuda.synchronize()
trained = time.perf_counter()
predictions = predict(model, plan["tests"])
print(json.dumps({"train": trained - start, "predict": time.perf_counter() - trained, "guesses": predictions}))
