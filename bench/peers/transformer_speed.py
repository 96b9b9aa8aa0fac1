"""Times sentence-transformers, a PyTorch step or the Trainer, from raw text: transformer_speed.py WORK PLAN.

Dropout is Assay's: on hidden states and not on attention, which also lets PyTorch use its fused attention.
"""
import json
import sys
import time

import torch
import transformers

with open(sys.argv[2]) as file:
    plan = json.load(file)
torch.set_num_threads(plan["threads"])
torch.manual_seed(1)
directory, texts = plan["folder"], plan["texts"]


def load_classifier():
    tokenizer = transformers.AutoTokenizer.from_pretrained(directory)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(directory, num_labels=plan["labels"], attention_probs_dropout_prob=0.0)
    return tokenizer, model


def embed():
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(directory, device="cpu")
    model.max_seq_length = 256
    model.encode(plan["warmUp"])
    start = time.perf_counter()
    vectors = model.encode(texts, normalize_embeddings=True)
    return {"seconds": time.perf_counter() - start, "vectors": vectors.tolist()}


def step():
    tokenizer, model = load_classifier()
    optimiser = torch.optim.AdamW(model.train().parameters(), 3e-5, fused=True)
    times = []
    for _ in range(plan["steps"] + 1):
        start = time.perf_counter()
        model(**tokenizer(texts, padding=True, return_tensors="pt"), labels=torch.tensor(plan["classes"])).loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimiser.step()
        optimiser.zero_grad()
        times.append(time.perf_counter() - start)
    return {"seconds": sum(times[1:]) / plan["steps"]}


def train():
    """Returns each epoch's predictions and elapsed time, excluding evaluation."""
    tokenizer, model = load_classifier()
    epochs = []

    class Judge(transformers.TrainerCallback):
        def on_epoch_end(self, *_, **__):
            nonlocal start
            paused = time.perf_counter()
            with torch.no_grad():
                predictions = [[int(model.eval()(**tokenizer(text, return_tensors="pt")).logits.argmax())] for text in plan["tests"]]
            epochs.append({"seconds": paused - start, "guesses": predictions})
            start += time.perf_counter() - paused

    arguments = transformers.TrainingArguments(
        "trainer", learning_rate=plan["rate"], num_train_epochs=plan["epochs"], per_device_train_batch_size=16, warmup_steps=0.1,
        weight_decay=0.01, save_strategy="no", report_to="none", use_cpu=True, disable_tqdm=True,
    )
    start = time.perf_counter()
    rows = [{**tokenizer(text), "label": label} for text, label in zip(texts, plan["classes"])]
    transformers.Trainer(model, arguments, train_dataset=rows, processing_class=tokenizer, callbacks=[Judge()]).train()
    return epochs


print(json.dumps({"embed": embed, "step": step, "train": train}[sys.argv[1]]()))
