"""A record of a generator's noisy counts, from which its privacy loss on two datasets follows exactly."""

import numpy as np

from core.generators.synthesis import synthesise
from core.privacy.randomness import SeededRandomness


class NoiseTape(SeededRandomness):
    """With `replay`, answers as another run was answered, whatever the true counts."""

    def __init__(self, replay=None):
        super().__init__(0)
        self.asked, self.answers, self.replay = [], [], replay
        self.norm, self._plain = np.sum, SeededRandomness(1)

    def laplace_counts(self, counts, scale):
        noisy = self.replay.answers[len(self.asked)] if self.replay else super().laplace_counts(counts, scale)
        self.asked.append((np.array(counts), scale))
        self.answers.append(noisy.copy())
        return noisy.copy()

    def cube_counts(self, counts, scale):
        noisy = self.replay.answers[len(self.asked)] if self.replay else self._plain.cube_counts(counts, scale)
        self.asked.append((np.array(counts), scale))
        self.answers.append(noisy.copy())
        self.norm = np.max
        return noisy.copy()


def privacy_loss(first, second, setting):
    """The largest log-ratio of the outputs' probabilities. Fails if anything but noisy counts reaches the output."""
    tape = NoiseTape()
    output = synthesise(first, setting, tape).readings
    again = NoiseTape(replay=tape)
    assert synthesise(second, setting, again).readings.content_hash == output.content_hash
    assert [scale for _, scale in tape.asked] == [scale for _, scale in again.asked]
    pairs = zip(tape.asked, again.asked, strict=True)
    return sum(tape.norm(np.abs(one - other), initial=0) / scale for (one, scale), (other, _) in pairs)
