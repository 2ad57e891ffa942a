"""Prove who wins after each class of first moves in Tunnelz, and store that in data/solved/tunnelz.json."""

import argparse
import json
import time

from gamekit import tunnelz as tz
from gamekit.core import files
from gamekit.tunnelz import proofs


def main() -> None:
    parser = argparse.ArgumentParser(prog="python run.py prove", description=__doc__)
    parser.add_argument("--seconds", type=float, default=60, help="the most for each class (default: 60)")
    seconds, winners = parser.parse_args().seconds, {}

    for move in sorted({proofs.mirror_class(move) for move in tz.Game().legal_moves()}):
        game, start = tz.Game(moves=move), time.process_time()
        proof = tz.prove(game, seconds=seconds)
        winners[move] = game.colour_of(proof.winner) if proof.winner else None
        print(f"{move} {time.process_time() - start:6.1f} s  {proof}", flush=True)
    stored = {"format": proofs.FORMAT, "revision": tz.Rules.revision, "seconds": seconds, "winners": winners}
    files.write_text(proofs.STORED, json.dumps(stored, indent=1) + "\n", overwrite=True)


if __name__ == "__main__":
    main()
