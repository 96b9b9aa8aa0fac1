"""EECAN in PyTorch, written from its description with PyTorch's own layers."""

import torch
from torch import nn
from torch.nn import functional as F

EMBEDDING = 100
WIDTHS = [128, 64, 64, 64]


class Block(nn.Module):
    def __init__(self, inputs, width):
        super().__init__()
        self.span1 = nn.Conv1d(inputs, width // 2, 1)
        self.span3 = nn.Conv1d(inputs, width // 4, 3, padding=1)
        self.span5 = nn.Conv1d(inputs, width // 4, 5, padding=2)
        for convolution in (self.span1, self.span3, self.span5):
            nn.init.kaiming_uniform_(convolution.weight, nonlinearity="linear")
        self.squeeze = nn.Linear(width, width // 4)
        self.excite = nn.Linear(width // 4, width)

    def forward(self, x, mask):
        h = F.relu(torch.cat([self.span1(x), self.span3(x), self.span5(x)], 1)) * mask
        mean = h.sum(2) / mask.sum(2).clamp(min=1)
        return h * torch.sigmoid(self.excite(F.relu(self.squeeze(mean))))[:, :, None]


class Eecan(nn.Module):
    def __init__(self, words, labels, attention="multi-layer", dropout=0.0, token_dropout=0.0):
        super().__init__()
        self.words = nn.Embedding(words, EMBEDDING, sparse=True)
        nn.init.uniform_(self.words.weight, -1, 1)
        self.labels = nn.Parameter(2 * torch.rand(labels, EMBEDDING) - 1)
        self.opening = nn.Parameter(torch.ones(1))
        self.dropout = nn.Dropout(dropout)
        self.token_dropout = nn.Dropout(token_dropout)
        self.blocks = nn.ModuleList(Block(*sizes) for sizes in zip([EMBEDDING, *WIDTHS], WIDTHS))
        pooled = attention == "sum-pooling"
        self.pooling = nn.ModuleList(nn.Linear(width, WIDTHS[0]) for width in WIDTHS if pooled)
        widths = WIDTHS[:1] if pooled else WIDTHS
        self.attention = nn.ModuleList(nn.Linear(EMBEDDING, width) for width in widths)
        self.output = nn.Linear(sum(widths), labels)

    def forward(self, ids):
        mask = (self.token_dropout((ids > 0).float()) > 0).float()[:, None]
        h = self.dropout(self.words(ids)).transpose(1, 2) * mask
        layers = [h := block(h, mask) for block in self.blocks]
        if self.pooling:
            layers = [sum(project(h.mT) for project, h in zip(self.pooling, layers)).mT * mask]
        prior = 3 * self.opening * torch.exp(-torch.arange(1, ids.shape[1] + 1, device=ids.device) / 10) + (mask - 1) * 1e9
        queries = [0.05 * project(self.labels) for project in self.attention]
        views = [torch.softmax(u @ h + prior, 2) @ h.mT for u, h in zip(queries, layers)]
        return 6 * (self.dropout(torch.cat(views, 2)) * self.output.weight).sum(2) + self.output.bias
