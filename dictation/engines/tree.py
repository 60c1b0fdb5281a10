"""A stepper whose hypotheses share one cache, and which reads ahead along a draft.

A run of the decoder is bound by reading its weights, so a few more tokens cost little. Every token
that any hypothesis has tried has one slot in the cache, and a mask shows each only its own
ancestors. So nothing is reordered, and a step that was read ahead needs no run at all.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from dictation.engines.decoder import Decoder, EncoderOutput
from dictation.transcript import Floats

_AHEAD_OF_BEST = 12
# The other hypotheses mostly rejoin the best within a few tokens, and are dropped there.
_AHEAD_OF_OTHERS = 2


@dataclass(eq=False)
class _Node:
    slots: list[int]
    """Where the cache has this text, from the start of the prompt."""
    children: dict[int, "_Node"] = field(default_factory=dict)
    logits: Floats = field(init=False)


class TreeStepper:
    def __init__(
        self,
        decoder: Decoder,
        heard: EncoderOutput,
        prompt: Sequence[int],
        draft: Sequence[int],
        context_tokens: int,
    ) -> None:
        self._decoder = decoder
        self._heard = heard
        self._draft = draft
        self._prompt_length = len(prompt)
        self._context_tokens = context_tokens
        self._cache = decoder.empty_cache
        self._size = 0
        self._unread: list[tuple[int, _Node]] = []
        root = self._grow(_Node([]), prompt)
        self._grow(root, draft[:_AHEAD_OF_BEST])
        self._read(skipped=len(prompt) - 1)
        self._rows = [root]
        self.logits = root.logits[None]

    def advance(self, parents: Sequence[int], tokens: Sequence[int]) -> None:
        rows: list[_Node] = []
        for parent, token in zip(parents, tokens, strict=True):
            node = self._rows[parent]
            if token not in node.children:
                ahead = _AHEAD_OF_OTHERS if rows else _AHEAD_OF_BEST
                self._grow(node, [token, *self._drafted_after(node, token)[:ahead]])
            rows.append(node.children[token])
        if self._unread:
            self._read()
        self._rows = rows
        self.logits = np.stack([node.logits for node in rows])

    def _drafted_after(self, parent: _Node, token: int) -> Sequence[int]:
        """The rest of the draft, from the nearest place at which it has `token`."""
        place = len(parent.slots) - self._prompt_length
        matches = (index for index, drafted in enumerate(self._draft) if drafted == token)
        nearest = min(matches, key=lambda index: abs(index - place), default=len(self._draft))
        return self._draft[nearest + 1 :]

    def _grow(self, node: _Node, tokens: Sequence[int]) -> _Node:
        for token in tokens[: self._context_tokens - len(node.slots)]:
            child = node.children[token] = _Node([*node.slots, self._size])
            self._unread.append((token, child))
            self._size += 1
            node = child
        return node

    def _read(self, skipped: int = 0) -> None:
        """Run the decoder on the new nodes. The first `skipped` need no logits."""
        tokens, nodes = zip(*self._unread, strict=True)
        self._unread = []
        visible = np.zeros((len(nodes), self._size), np.bool_)
        for row, node in zip(visible, nodes, strict=True):
            row[node.slots] = True
        logits, self._cache = self._decoder.step(
            self._heard, self._cache, tokens, visible, wanted=len(nodes) - skipped
        )
        for node, row in zip(nodes[skipped:], logits, strict=True):
            node.logits = row[: self._decoder.text_tokens]
