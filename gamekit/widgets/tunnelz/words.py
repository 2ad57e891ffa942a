"""What the cube says."""

from collections.abc import Collection

import numpy as np

from gamekit.core import runtime
from gamekit.core.words import counted
from gamekit.tunnelz import SWAP, AlphaBeta, Block, Game, Move, Proof, Prover, Rules, winning_moves
from gamekit.tunnelz.cube import COLOURS
from gamekit.tunnelz.moves import cell_names
from gamekit.tunnelz.proofs import prove_with_effort
from gamekit.widgets.tunnelz.scene import urgent


def _where(block: Block) -> str:
    return cell_names(block.inside) + (", half sticking out" if len(block.inside) == 1 else "")


def preview(game: Game, move: Move) -> str:
    push = game.preview(move)
    shoves = "".join(f" A {block.colour} block is shoved to {_where(block)}." for block in push.shoved.values())
    return f"{move}: the new block ends on {_where(push.block)}.{shoves} Click the mouth again, or press Push."


def report(game: Game) -> str:
    """What the last move came to."""
    if not game.history:
        return "Click a mouth on any side to see what a push would do. Click it again to push."
    before, move = game.at(-1), game.history[-1]
    if move == SWAP:
        return "Seat 2 has swapped: it now plays White, and seat 1 plays Black."
    shoved, mover = len(before.preview(move).shoved), before.colour_to_move
    text = f"{mover.title()} played {move}" + (f" and shoved {counted(shoved, 'block')}." if shoved else ".")
    if winner := game.winning_colour:
        whose = "the" if winner == mover else f"{winner.title()}'s"
        return f"{text} That completes {whose} path {cell_names(game.winning_path)}."
    if game.is_over:
        return f"{text} All blocks are in, and there is no path."
    return f"{text} Seat 2 may now swap, and take over White." if SWAP in game.legal_moves() else text


def seat(game: Game, seat: int) -> str:
    """HTML for a seat's colour and the blocks that it has left."""
    colour = game.colour_of(seat)
    left = game.blocks_left(colour)
    blocks = f'<span class="gk-tz-{colour}" role="img" aria-label="{left} blocks left">{"<u></u>" * left}</span>'
    return f"<strong>{colour.title()}</strong>{{who}}{blocks}"


def facts(game: Game, highlights: Collection[str]) -> list[str]:
    """What each highlight shows."""
    mover, lines = game.colour_to_move, []
    if "groups" in highlights:
        lines.append(", ".join(f"{c.title()} has {counted(len(game.groups(c)), 'group')}" for c in COLOURS) + ".")
    if "threats" in highlights and not game.is_over:
        colour, moves = urgent(game)
        news = f"{colour.title()} {'can' if colour == mover else 'threatens to'} win in {counted(len(moves), 'way')}."
        lines.append(news if moves else "Nobody can win with one move.")
    if "path" in highlights and not game.is_over:
        to_go = game.cells_to_go(mover)
        lines.append(f"{mover.title()} " + (f"has {counted(to_go, 'cell')} to go." if to_go else "is walled off."))
    return lines


def opponent() -> Prover:
    """The strongest player that answers within a few seconds here."""
    return Prover() if runtime.compiles() else Prover(effort=10_000, depth=2)


def advice(game: Game, rng: np.random.Generator) -> tuple[Move, str]:
    """A good move, and why. This can take a moment, so it is for a thread."""
    depth = 4 if runtime.compiles() else 2
    if type(game.rules) is not Rules or type(game) is not Game:  # a user's own rules are searched on the slow model
        depth = 1
    move = AlphaBeta(depth=depth)(game, rng)
    after = game.play(move)
    if after.winners == (game.to_move,):
        return move, "wins at once"
    for moves in (2, 3):
        if depth >= 2 * moves - 2 and move in winning_moves(game, 2 * moves - 1):
            return move, f"forces a win in {moves} moves, whatever the reply"
    proof = Proof() if depth == 1 else prove_with_effort(game, opponent().effort)
    if proof.move:
        return proof.move, "is proved to win, whatever the reply"
    if depth == 4 and winning_moves(after, 3):
        return move, f"holds out longest, though {after.colour_to_move.title()} can force a win"
    threatened = game.threats(after.colour_to_move)
    reason = "stops the threat" if threatened else "looks best"
    if proof.winner:
        winner = f"seat {proof.winner}" if game.rules.swap else game.colour_of(proof.winner).title()
        return move, f"{reason}, though it is proved that {winner} can force a win"
    if proof.is_draw:
        return move, f"{reason}, and it is proved that perfect play ends in a draw"
    return move, reason if threatened else f"{reason}, as far ahead as the computer looks"
