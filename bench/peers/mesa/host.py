"""The game round the guards, as in bench/rules/src/host.rs."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Protocol

from protocol import Run, Statistics

type Point = tuple[float, float]

SIGHTS, SEEN_FOR, NOISES, HITS = 1800, 60, 3000, 6000
SCATTER = 7919
SHORTEST_WALK, WALK_LENGTHS = 60, 120


class Body(Protocol):
    sees_player: bool
    player_at: Point
    noise: Point | None
    hp: int

    def finish(self, walk: int) -> None: ...

    def is_calm(self) -> bool: ...


def route(guard: int) -> list[Point]:
    return [(guard, 0), (guard, 50), (guard + 50, 50), (guard + 50, 0)]


class Host:
    def __init__(self) -> None:
        self.now = 1
        self._plays = self._starts = self._aborts = 0
        self._walks: list[list[tuple[int, int]]] = [[] for _ in range(SHORTEST_WALK + WALK_LENGTHS)]

    def play(self) -> None:
        self._plays += 1

    def abort(self) -> None:
        self._aborts += 1

    def move_to(self, guard: int, walk: int, goal: Point) -> None:
        self._starts += 1
        self._walks[(self.now + SHORTEST_WALK + guard % WALK_LENGTHS) % len(self._walks)].append(
            (guard, walk)
        )

    def run(self, run: Run, guards: Sequence[Body], step: Callable[[], None]) -> Statistics:
        count = len(guards)
        watching: deque[tuple[Body, int]] = deque()

        def at_phase(period: int, phase: int) -> Iterator[Body]:
            return (
                guards[place * SCATTER % count] for place in range((phase - self.now) % period, count, period)
            )

        def tick(now: int) -> int:
            self.now, player = now, (now / 3, 7.5)
            while watching and watching[0][1] <= now:
                watching.popleft()[0].sees_player = False
            for guard in at_phase(SIGHTS, SIGHTS // 6):
                guard.sees_player = True
                watching.append((guard, now + SEEN_FOR))
            for guard, _ in watching:
                guard.player_at = player
            for guard in at_phase(NOISES, NOISES // 3):
                guard.noise = player
            for guard in at_phase(HITS, HITS // 12):
                guard.hp -= 1
            due = self._walks[now % len(self._walks)]
            for index, walk in due:
                guards[index].finish(walk)
            due.clear()
            step()
            return count

        run.time(tick)
        calm = sum(guard.is_calm() for guard in guards)
        totals = {"plays": self._plays, "starts": self._starts, "aborts": self._aborts, "calm": calm}
        return {name: total / count for name, total in totals.items()}
