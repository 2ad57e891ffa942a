"""Bradley-Terry ratings for a tournament of all against all."""

import numpy as np
from scipy import special

from gamekit.study.estimate.statistics import ALPHA, Floats

ELO = 400 / np.log(10)
"""Rating points for one unit of log odds: a lead of 400 means ten wins to one."""


def bradley_terry(wins: Floats) -> tuple[Floats, Floats]:
    """Each player's rating, with 0 as their mean, and how far its 95% interval reaches to either side.

    `wins` has a row per seed and a column per player: its wins on that seed, in two games against each other player.
    The games of a seed share their start and their luck, so one seed is one observation. Each player is also given one
    imagined game, half won and half lost, spread over its opponents. That keeps ratings finite and intervals open.
    """
    seeds, players = wins.shape
    imagined = 1 / (players - 1)
    strength = np.zeros(players)
    for _ in range(1000):  # Newton's method, in steps too short to overshoot far
        chance = special.expit(strength[:, None] - strength)
        information = _laplacian((2 * seeds + imagined) * chance * chance.T)
        inverse = np.linalg.inv(information + 1 / players) - 1 / players  # among ratings whose mean is 0
        step = inverse @ (wins.sum(axis=0) + 0.5 - (2 * seeds + imagined) * (chance.sum(axis=1) - 0.5))
        strength += step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-8:
            break
    # The sandwich estimate. A single seed shows no spread, so there the two games of a pairing count as one.
    spread = seeds * np.cov(wins, rowvar=False) if seeds > 1 else 2 * information
    spread += _laplacian(imagined * (chance**2 + chance.T**2) / 2)
    # Close players may split nearly every seed. Two more uneven seeds allow for those too rare to have come up.
    spread += _laplacian(imagined * 2 * (4 * chance * chance.T))
    reach = special.stdtrit(max(seeds - 1, 1), 1 - ALPHA / 2) * np.sqrt(np.diag(inverse @ spread @ inverse))
    return np.round(ELO * strength, 6) + 0.0, ELO * reach  # equal players get equal ratings, and none gets -0


def _laplacian(by_pair: Floats) -> Floats:
    """The covariance of the players' totals, if each pair passes between them an amount with this variance."""
    covariance: Floats = np.diag(by_pair.sum(axis=1)) - by_pair
    return covariance
