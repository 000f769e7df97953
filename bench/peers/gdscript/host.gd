extends RefCounted
## The game round the guards, as in bench/rules/src/host.rs.

const Run := preload("run.gd")
const Guard := preload("guard.gd")
const SIGHTS := 1800
const SEEN_FOR := 60
const NOISES := 3000
const HITS := 6000
const SCATTER := 7919
const SHORTEST_WALK := 60
const WALK_LENGTHS := 120
const WHEEL := SHORTEST_WALK + WALK_LENGTHS

var _now := 1
var _plays := 0
var _starts := 0
var _aborts := 0
var _guards: Array[Guard] = []
## Each is a guard, and the tick on which it loses sight of the player.
var _watching: Array[Vector2i] = []
## For each tick to come, pairs of a guard and the walk that ends then.
var _walks: Array[PackedInt32Array] = []


func play(run: Run) -> Dictionary[String, float]:
	_walks.resize(WHEEL)
	for x: int in run.params["guards"]:
		var guard := Guard.new()
		guard.route = [Vector2(x, 0), Vector2(x, 50), Vector2(x + 50, 50), Vector2(x + 50, 0)]
		guard.played.connect(_on_played)
		guard.walk_started.connect(_on_walk_started.bind(x))
		guard.walk_aborted.connect(_on_walk_aborted)
		guard.calm_down()
		_guards.append(guard)
	run.time(_tick)
	var count := float(_guards.size())
	var calm := _guards.filter(func(guard: Guard) -> bool: return guard.is_calm()).size()
	return {
		"plays": _plays / count, "starts": _starts / count, "aborts": _aborts / count, "calm": calm / count
	}


func _tick(now: int) -> int:
	_now = now
	var player := Vector2(now / 3.0, 7.5)
	while not _watching.is_empty() and _watching[0].y <= now:
		_guards[_watching.pop_front().x].sees_player = false
	for index: int in _at_phase(SIGHTS, SIGHTS / 6):
		_guards[index].sees_player = true
		_watching.append(Vector2i(index, now + SEEN_FOR))
	for watcher: Vector2i in _watching:
		_guards[watcher.x].player_at = player
	var due := _walks[now % WHEEL]
	for at: int in range(0, due.size(), 2):
		_guards[due[at]].finish(due[at + 1])
	due.clear()
	for index: int in _at_phase(NOISES, NOISES / 3):
		_guards[index].hear(player, now)
	for index: int in _at_phase(HITS, HITS / 12):
		_guards[index].hit(1)
	for guard: Guard in _guards:
		guard.tick(now)
	return _guards.size()


## Those that are so many ticks into a period.
func _at_phase(period: int, phase: int) -> PackedInt32Array:
	var indices := PackedInt32Array()
	for place: int in range(posmod(phase - _now, period), _guards.size(), period):
		indices.append(place * SCATTER % _guards.size())
	return indices


func _on_played() -> void:
	_plays += 1


func _on_walk_aborted() -> void:
	_aborts += 1


func _on_walk_started(walk: int, _goal: Vector2, guard: int) -> void:
	_starts += 1
	var due := _walks[(_now + SHORTEST_WALK + guard % WALK_LENGTHS) % WHEEL]
	due.append(guard)
	due.append(walk)
