import numpy as np

from dictation.speakers.clustering import cluster
from dictation.speakers.pieces import Break, Piece


def turn(voice, seconds):
    unit = np.float32(voice / np.linalg.norm(voice))
    return [Piece(3, 1.0, unit, Break.WORD if n else Break.SENTENCE) for n in range(seconds)]


def test_a_laugh_that_keeps_coming_is_no_speaker_but_one_long_question_is():
    ann, bo, guest, odd = np.eye(4)
    exchange = turn(ann, 8) + turn(0.5 * ann + odd, 1) + turn(bo, 6)
    labels = cluster(exchange * 100 + turn(guest, 8)).tolist()
    assert labels == ([0] * 9 + [1] * 6) * 100 + [2] * 8
