"""For each case in a plan, prints what transformers makes of its texts: token ids, hidden states and one training step."""
import json
import math
import sys

import torch
import transformers


def compute_sketch(tensor):
    """Returns the norm of `tensor`, and its dot products with two fixed sinusoids."""
    values = tensor.detach().double().flatten()
    indices = torch.arange(len(values)).double()
    return [float(f"{number:.7g}") for number in (values.norm(), values @ indices.sin(), values @ (0.37 * indices).cos())]


def split_into_windows(ids, tokens):
    opening, *inner, closing = ids
    count = max(1, math.ceil(len(inner) / (tokens - 2)))
    edges = [math.floor(index * len(inner) / count + 0.5) for index in range(count + 1)]
    return [[opening, *inner[start:end], closing] for start, end in zip(edges, edges[1:])]


def run_case(case):
    directory, settings = case["folder"], case["settings"]
    tokenizer = transformers.AutoTokenizer.from_pretrained(directory, **case.get("tokenizer", {}))
    model = transformers.AutoModel.from_pretrained(directory, dtype=torch.float32).eval()
    head = torch.nn.Linear(model.config.hidden_size, 3)
    head.weight.data = 0.1 * torch.arange(head.weight.numel()).float().sin().view_as(head.weight)
    head.bias.data.zero_()

    ids = [tokenizer(text)["input_ids"] for text in case["texts"]]
    states = [[model(torch.tensor([window])).last_hidden_state[0] for window in split_into_windows(one, settings["tokens"])] for one in ids]
    by_window = [torch.stack([head(window.mean(0)) for window in windows]) for windows in states]
    logits = torch.stack([windows.logsumexp(0) - math.log(len(windows)) for windows in by_window])
    targets = torch.eye(3)[torch.arange(len(ids)) % 3]
    if case["multi"]:
        loss = torch.nn.functional.binary_cross_entropy_with_logits(logits, targets, reduction="sum") / len(ids)
    else:
        loss = torch.nn.functional.cross_entropy(logits, targets)
    loss.backward()

    depth = model.config.num_hidden_layers
    top = "" if settings["layers"] == "all" else tuple(f"encoder.layer.{depth - 1 - down}." for down in range(settings["layers"]))
    tuned = {f"tuned.{name}": one for name, one in model.named_parameters() if one.grad is not None and name.startswith(top)}
    learning = {**tuned, "head.weight": head.weight, "head.bias": head.bias}
    before = {name: one.detach().clone() for name, one in learning.items()}
    groups = [
        {"params": [one], "lr": settings["rate"] * (1 if name in tuned else case["headPace"]), "weight_decay": settings["weightDecay"] * (one.dim() > 1)}
        for name, one in learning.items()
    ]
    # In float32, the length of so many gradients would itself be off.
    length = sum(one.grad.double().square().sum() for one in learning.values()).sqrt().float()
    torch.nn.utils.clip_grads_with_norm_(learning.values(), 1, length)
    torch.optim.AdamW(groups).step()
    changes = {name: one - before[name] for name, one in learning.items()}
    for name, one in learning.items():
        if "word_embeddings" in name:
            # Assay leaves alone the words that a step does not read, where AdamW would decay them.
            changes[name] = changes[name] * one.grad.any(1, keepdim=True)
    return {
        "ids": ids,
        "states": [compute_sketch(windows[0]) for windows in states],
        "probabilities": (logits.sigmoid() if case["multi"] else logits.softmax(1)).flatten().tolist(),
        "loss": loss.item(),
        "gradients": {name: compute_sketch(one.grad) for name, one in learning.items()},
        "changes": {name: compute_sketch(change) for name, change in changes.items()},
    }


print(json.dumps([run_case(case) for case in json.loads(sys.argv[1])]))
