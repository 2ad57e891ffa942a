"""How each built-in player chooses a turn. All its luck comes from one number, the key."""

import math

from gamekit.core.compiled import helper, random_below, start_stream, uniform
from gamekit.tricky_ways.kernels.building import build_turn
from gamekit.tricky_ways.kernels.formats import (
    ALL_FILLED,
    CUBES,
    DEAD_END,
    FIRST,
    JUMP,
    LAST,
    MODIFICATION_BITS,
    NEVER,
    RANDOM,
    ROTATE,
    SECONDS_AT,
    SIDE_AT,
    SLIDE,
    SPOILER,
    TIMED,
    Record,
)
from gamekit.tricky_ways.kernels.model import (
    board_after,
    content,
    empty_cell,
    modification,
    modified,
    roll,
    time_cost,
)
from gamekit.tricky_ways.kernels.search import (
    ANY_PENALTY,
    ANY_SCORE,
    ask,
    cheapest_plan,
    lowest_bit,
    near_routes,
    score_of,
    shortlist,
)


@helper
def choose(
    tables: Record, player: Record, desk: Record, board: int, filled: int, blue: int, red: int, last: bool, key: int
) -> int:
    """The player's turn, with `blue` and `red` marbles in hand. `last` says whether the turn ends the game."""
    start_stream(desk.stream, key, 0, 0)
    if player.kind == RANDOM:
        return _random_turn(tables, desk, board, filled)
    ask(desk.search, board, filled, key, player.longest, player.strength)
    modifications = _find_best(tables, player, desk.search, blue, red)
    if player.kind == TIMED:
        return _timed_turn(tables, player, desk, modifications)
    chosen = desk.search.found[0]
    if player.kind == SPOILER and not last:
        chosen = desk.search.found[_most_spoiling(tables, player, desk, modifications)]
    return build_turn(tables, board, tables.routes[chosen.route], chosen.plan)


@helper
def _find_best(tables: Record, player: Record, search: Record, blue: int, red: int) -> int:
    """Decide on the joker. Return the number of modifications, and leave the best candidate in `search`."""
    may_spend = red > 0 and player.joker != NEVER and (player.joker != LAST or blue == 0)
    modifications = 4 if may_spend and player.joker == FIRST else 3
    while not shortlist(tables, search, modifications, 1, ANY_SCORE):
        search.noticed = max(2 * search.noticed, 2.0**-10)  # a novice who sees no turn at all looks harder
    if may_spend and modifications == 3:
        gain = player.min_gain if blue else 1  # with no blue marble left, the red one is spent anyway
        modifications += shortlist(tables, search, 4, 1, score_of(search.found[0]) + gain)
    return modifications


@helper
def _most_spoiling(tables: Record, player: Record, desk: Record, modifications: int) -> int:
    """Which of the best few candidates is worth most, once the next player's best answer counts against it."""
    search, choice, most = desk.search, 0, -math.inf
    for number in range(shortlist(tables, search, modifications, player.breadth, ANY_SCORE)):
        candidate = search.found[number]
        route = tables.routes[candidate.route]
        board, _ = board_after(tables, search.board, build_turn(tables, search.board, route, candidate.plan))
        filled = search.filled | 1 << route.goal
        ask(desk.reply, board, 0 if filled == ALL_FILLED else filled, 0, 0, 1.0)
        shortlist(tables, desk.reply, 3, 1, ANY_SCORE)
        worth = score_of(candidate) - player.weight * score_of(desk.reply.found[0])
        if worth > most:
            choice, most = number, worth
    return choice


@helper
def _timed_turn(tables: Record, player: Record, desk: Record, modifications: int) -> int:
    """Examine candidates in a random order until one is as good as any, or until the time is not worth it."""
    board, ideal = desk.search.board, score_of(desk.search.found[0])
    ideas, left, empty = desk.ideas, 0, empty_cell(board)
    for word in range(tables.words):
        near = near_routes(tables, board, desk.search.filled, modifications, word)
        while near:
            ideas[left] = 64 * word + lowest_bit(near)
            near &= near - 1
            left += 1

    clock, examined, best, best_route, best_plan = player.handling, 0, ANY_SCORE, 0, 0
    while best < ideal:
        drawn = random_below(desk.stream, left)
        number = ideas[drawn]
        left -= 1
        ideas[drawn] = ideas[left]
        plan = cheapest_plan(tables, board, empty, tables.routes[number], modifications, ANY_PENALTY)
        if plan < 0:
            continue
        done = clock - math.log(1 - uniform(desk.stream)) / player.rate
        deadline = _deadline(tables, player, int(clock), examined, ideal - best)
        if examined and done >= deadline + 1:
            clock = max(clock, deadline)
            break
        clock, examined = done, examined + 1
        score = tables.routes[number].points - tables.penalty[plan]
        if score > best:
            best, best_route, best_plan = score, number, plan
    seconds = min(int(clock), tables.most_seconds)
    return int(build_turn(tables, board, tables.routes[best_route], best_plan) | seconds << SECONDS_AT)


@helper
def _deadline(tables: Record, player: Record, now: int, examined: int, shortfall: int) -> int:
    """The last second that the player is willing to use, as things stand."""
    if tables.period:
        more = player.rate * tables.period  # the candidates that one more period would show
        chance_of_better = more / (examined + more)
        if player.optimism * chance_of_better * shortfall <= 1:  # not worth the point that it costs
            return int(min(player.patience, tables.free + tables.period * (time_cost(tables, now) + 1) - 1))
    return int(player.patience)


@helper
def _random_turn(tables: Record, desk: Record, start: int, filled: int) -> int:
    """Draw three legal modifications and a side, again and again until they make a legal turn."""
    while True:
        board, turn = start, 0
        for number in range(3):
            kind, cell, pose = _random_modification(tables, desk, board)
            board = modified(board, kind, cell, pose)
            turn |= modification(kind, cell, pose) << MODIFICATION_BITS * number
        turn |= random_below(desk.stream, 4) << SIDE_AT
        goal = roll(tables, board, turn)[0]
        if goal != DEAD_END and not filled >> goal & 1:
            return turn


@helper
def _random_modification(tables: Record, desk: Record, board: int) -> tuple[int, int, int]:
    """Any legal modification, each as likely as any other."""
    empty = empty_cell(board)
    while True:
        # Each cube has a ticket for a jump into each pose, and for a rotation into each. The ticket for a rotation
        # into its present pose stands for a slide.
        ticket = random_below(desk.stream, 2 * CUBES * tables.poses)
        jump, place, pose = ticket & 1, ticket >> 1 & 7, ticket >> 4
        cell = place + (place >= empty)
        if jump or pose != content(board, cell) & 7:
            return JUMP if jump else ROTATE, cell, pose
        if tables.neighbours[empty] >> cell & 1:
            return SLIDE, cell, 0
