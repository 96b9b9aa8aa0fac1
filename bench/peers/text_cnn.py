"""The Text CNN in PyTorch, written from its description and sharing no code with Assay's."""
import torch
from torch import nn

WIDTHS = (3, 4, 5)


class TextCnn(nn.Module):
    def __init__(self, words, labels, embedding=100, filters=100, dropout=0.5):
        super().__init__()
        self.embedding = nn.Embedding(words, embedding, padding_idx=0)
        nn.init.uniform_(self.embedding.weight.data[1:], -0.1, 0.1)
        self.convolutions = nn.ModuleList(nn.Conv1d(embedding, filters, width) for width in WIDTHS)
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(len(WIDTHS) * filters, labels)

    def forward(self, ids):
        x = self.embedding(ids).transpose(1, 2).contiguous()
        # Pooling before ReLU gives the same result, and is quicker.
        pooled = torch.cat([convolution(x).max(dim=2).values for convolution in self.convolutions], dim=1)
        return self.output(self.dropout(pooled.relu()))


def pad_documents(documents):
    """Every document is followed by at least one whole window of padding."""
    batch = nn.utils.rnn.pad_sequence(documents, batch_first=True)
    return nn.functional.pad(batch, (0, max(WIDTHS)))
