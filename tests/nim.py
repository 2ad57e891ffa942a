from dataclasses import dataclass, replace

from gamekit import register_game


@dataclass(frozen=True)
class Nim:
    """Take one to three sticks. Whoever takes the last one wins."""

    sticks: int
    history: tuple = ()

    @property
    def to_move(self):
        return len(self.history) % 2 + 1

    @property
    def is_over(self):
        return self.sticks == 0

    @property
    def winners(self):
        return (3 - self.to_move,) if self.is_over else ()

    @property
    def scores(self):
        return tuple(int(seat in self.winners) for seat in (1, 2))

    def legal_moves(self):
        return range(1, min(3, self.sticks) + 1)

    def play(self, move):
        if int(move) not in self.legal_moves():
            raise ValueError(f"Take 1 to 3 of the {self.sticks} sticks, not {move}.")
        return replace(self, sticks=self.sticks - int(move), history=(*self.history, int(move)))


def anything(game, rng):
    return rng.choice(game.legal_moves())


def perfect(game, rng):
    return game.sticks % 4 or anything(game, rng)


@dataclass(frozen=True)
class NimRules:
    sticks: int = 10
    seats = 2

    def new_game(self, rng):
        return Nim(self.sticks)


def board():
    """You against the perfect player."""
    from ipywidgets import Button, HBox, Label

    game, status = Nim(10), Label("10 sticks are left.")

    def take(count):
        nonlocal game
        if count in game.legal_moves():
            game = game.play(count)
            game = game if game.is_over else game.play(game.sticks % 4 or 1)
            status.value = f"Seat {game.winners[0]} wins." if game.is_over else f"{game.sticks} sticks are left."

    buttons = [Button(description=f"Take {count}") for count in (1, 2, 3)]
    for count, button in enumerate(buttons, start=1):
        button.on_click(lambda _, count=count: take(count))
    return HBox([*buttons, status])


register_game(
    "nim",
    NimRules,
    players={"random": lambda: anything, "perfect": lambda: perfect},
    measures={"last take": lambda game: game.history[-1]},
    board=board,
)
