"""A small encoder of Whisper's design, with random weights, made of PyTorch's own layers."""

import torch
from torch import nn
from torch.nn import functional

from voxcue_train.default_anger import whisper

WIDTH = 128


class Encoder(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv1 = nn.Conv1d(80, WIDTH, 3, padding=1)
        self.conv2 = nn.Conv1d(WIDTH, WIDTH, 3, stride=2, padding=1)
        self.embed_positions = nn.Embedding(1500, WIDTH)
        self.blocks = [
            nn.TransformerEncoderLayer(WIDTH, 2, 256, 0.0, "gelu", batch_first=True, norm_first=True) for _ in range(2)
        ]
        for block in self.blocks:
            for parameter in block.parameters():
                parameter.data += 0.05 * torch.randn_like(parameter)

    def forward(self, samples):
        spectrum = torch.stft(
            samples - samples.mean(), 200, 80, window=torch.hann_window(200), pad_mode="constant", return_complex=True
        )
        bels = (torch.tensor(whisper._slaney_filters()).float() @ spectrum.abs() ** 2 + 1e-14).log10()
        mel = (bels - bels.max()).clamp(min=-6.5) / 4 + 1.2
        frames = functional.gelu(self.conv2(functional.gelu(self.conv1(mel)))).T
        frames, means = frames + self.embed_positions.weight[: len(frames)], []
        for block in self.blocks:
            frames = block(frames)
            means.append(functional.layer_norm(frames, [WIDTH]).mean(0))
        return torch.cat(means)

    def under_whisper_s_names(self):
        weights = dict(self.state_dict())
        names = {"norm1": "self_attn_layer_norm", "norm2": "final_layer_norm", "linear1": "fc1", "linear2": "fc2"}
        for number, block in enumerate(self.blocks):
            for name, value in block.state_dict().items():
                part, _, kind = name.rpartition(".")
                if kind.startswith("in_proj_"):
                    for letter, third in zip("qkv", value.chunk(3), strict=True):
                        weights[f"layers.{number}.self_attn.{letter}_proj.{kind.removeprefix('in_proj_')}"] = third
                else:
                    weights[f"layers.{number}.{names.get(part, part)}.{kind}"] = value
        return {name: value.numpy() for name, value in weights.items()}
