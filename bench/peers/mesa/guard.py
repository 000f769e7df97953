from collections.abc import Callable
from typing import Any

from mesa import Agent, Model

from host import Host, Point, route
from protocol import Run, Statistics

# In ticks.
STEADY_LOOK, SEARCH_WALK, LOOK_AROUND, HUNT_WALK, LOST = 18, 480, 120, 30, 180


class Guard(Agent["Squad"]):
    """Its state is the method that runs at each tick."""

    state: Callable[[int], None]

    def __init__(self, model: "Squad", index: int) -> None:
        super().__init__(model)
        self.host, self.index, self.route = model.host, index, route(index)
        self.hp, self.sees_player = 30, False
        self.player_at: Point = (0, 0)
        self.noise: Point | None = None
        self.walk, self.is_walking = 0, False
        self.rests_until: int | None = None
        self.calm_down()

    def step(self) -> None:
        if self.hp <= 0 and self.state != self.dead:
            self.halt()
            self.host.play()
            self.state = self.dead
        self.state(self.host.now)
        self.noise = None

    def calm_down(self) -> None:
        self.state, self.seen, self.stop, self.rests_until = self.calm, 0, 0, None
        self.move_to(self.route[0])

    def calm(self, now: int) -> None:
        self.seen = self.seen + 1 if self.sees_player else 0
        if self.noise:
            self.start_search(self.noise, now)
        elif self.seen >= STEADY_LOOK:
            self.start_hunt(now)
        elif self.is_walking:
            pass
        elif self.rests_until is None:
            self.rests_until = now + self.random.randint(60, 180)
        elif now >= self.rests_until:
            self.stop, self.rests_until = (self.stop + 1) % len(self.route), None
            self.move_to(self.route[self.stop])

    def start_search(self, clue: Point, now: int) -> None:
        self.state, self.until, self.looks = self.search, now + SEARCH_WALK, False
        self.move_to(clue)

    def search(self, now: int) -> None:
        if self.noise:
            self.start_search(self.noise, now)
        elif self.sees_player:
            self.start_hunt(now)
        elif self.looks:
            if now > self.until:
                self.calm_down()
        elif not self.is_walking or now >= self.until:
            self.until, self.looks = now + LOOK_AROUND, True
            self.halt()
            self.host.play()

    def start_hunt(self, now: int) -> None:
        self.state, self.last_seen, self.unseen, self.until = self.hunt, self.player_at, 0, now + HUNT_WALK
        self.host.play()
        self.move_to(self.last_seen)

    def hunt(self, now: int) -> None:
        self.unseen += 1
        if self.sees_player:
            self.last_seen, self.unseen = self.player_at, 0
        if self.unseen >= LOST:
            self.start_search(self.last_seen, now)
        elif not self.is_walking or now >= self.until:
            self.until = now + HUNT_WALK
            self.move_to(self.last_seen)

    def dead(self, now: int) -> None:
        pass

    def halt(self) -> None:
        if self.is_walking:
            self.is_walking = False
            self.host.abort()

    def move_to(self, goal: Point) -> None:
        self.halt()
        self.walk, self.is_walking = self.walk + 1, True
        self.host.move_to(self.index, self.walk, goal)

    def finish(self, walk: int) -> None:
        if walk == self.walk:
            self.is_walking = False

    def is_calm(self) -> bool:
        return self.state == self.calm


class Squad(Model[Guard, Any]):
    def __init__(self, seed: int, guards: int) -> None:
        super().__init__(rng=seed)
        self.host = Host()
        self.guards = [Guard(self, index) for index in range(guards)]

    def step(self) -> None:
        self.agents.do("step")


def run(run: Run) -> Statistics:
    squad = Squad(run.seed, run.params["guards"])
    return squad.host.run(run, squad.guards, squad.step)
