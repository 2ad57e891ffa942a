from dataclasses import dataclass, replace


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

    def player(self, name):
        return {"random": anything, "perfect": perfect}[name]
