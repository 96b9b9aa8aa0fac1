"""The loss and gradients of each network, under Assay's names and layouts.

Weights come from a formula, and a gradient is kept as its length and some evenly spaced elements, so the file stays small.
"""
import json

import torch
from eecan import Eecan
from text_cnn import WIDTHS, TextCnn, pad_documents
from torch.nn import functional as F

WORDS, LABELS, SAMPLES = 9, 3, 8
documents = [[3, 1, 4, 1, 5, 8, 2, 6], [7, 2], [], [2, 7, 1, 8, 2]]
tensors = [torch.tensor(ids, dtype=torch.long) for ids in documents]


def list_named_parameters(model):
    for name, parameter in model.named_parameters():
        for index, width in enumerate(WIDTHS):
            name = name.replace(f"convolutions.{index}", f"width {width}")
        for long, short in [("blocks.", "block"), ("attention.", "attention"), ("pooling.", "pooling")]:
            name = name.replace(long, short)
        yield name.removesuffix(".weight") if name in ("embedding.weight", "words.weight") else name, parameter


def to_assay_layout(tensor):
    """Assay keeps a convolution as [span, filters, channels]."""
    return tensor.permute(2, 0, 1) if tensor.dim() == 3 else tensor


def build_case(network, settings, model, classes, focus=0):
    model.double()
    for name, parameter in list_named_parameters(model):
        weights = to_assay_layout(parameter.data)
        index = torch.arange(weights.numel(), dtype=torch.double)
        weights.copy_(0.2 * torch.sin(index * index + sum(name.encode())).view(weights.shape))
    targets = torch.tensor([[label in answer for label in range(LABELS)] for answer in classes]).double()
    if network == "text-cnn":
        model.embedding.weight.data[0] = 0
        losses = F.cross_entropy(model(pad_documents(tensors)), targets, reduction="none")
    else:
        logits = model(torch.nn.utils.rnn.pad_sequence(tensors, batch_first=True))
        right = torch.where(targets == 1, logits.sigmoid(), 1 - logits.sigmoid())
        losses = -((1 - right) ** focus) * right.log()
    loss = losses.sum() / len(documents)
    loss.backward()

    gradients = {}
    for name, parameter in list_named_parameters(model):
        flat = to_assay_layout(parameter.grad.to_dense()).flatten()
        samples = [flat[index * len(flat) // SAMPLES] for index in range(SAMPLES)]
        gradients[name] = [float(f"{value:.6g}") for value in [flat.norm(), *samples]]
    return {"network": network, "settings": settings, "focus": focus, "classes": classes, "loss": loss.item(), "gradients": gradients}


several = [[0, 2], [1], [], [2]]
cases = [
    build_case("text-cnn", {}, TextCnn(WORDS, LABELS, dropout=0), [[0], [2], [1], [2]]),
    build_case("eecan", {"attention": "multi-layer"}, Eecan(WORDS, LABELS, "multi-layer"), several),
    build_case("eecan", {"attention": "sum-pooling"}, Eecan(WORDS, LABELS, "sum-pooling"), several, focus=2),
]
print(json.dumps({"words": WORDS, "labels": LABELS, "documents": documents, "cases": cases}))
