extends RefCounted
## One guard. It asks things of the game by signals.

signal played
signal walk_started(walk: int, goal: Vector2)
signal walk_aborted

enum State { PATROL, REST, APPROACH, LOOK_AROUND, HUNT, DEAD }

## In ticks.
const STEADY_LOOK := 18
const SEARCH_WALK := 480
const LOOK_AROUND := 120
const HUNT_WALK := 30
const LOST := 180

var sees_player := false
var player_at := Vector2.ZERO
var route: PackedVector2Array
var _state := State.PATROL
var _hp := 30
var _stop := 0
var _deadline := 0
## How long the player has been seen while calm, or unseen during a hunt.
var _streak := 0
var _last_seen := Vector2.ZERO
var _walk := 0
var _is_walking := false


func calm_down() -> void:
	_state = State.PATROL
	_streak = 0
	_stop = 0
	_move_to(route[0])


func is_calm() -> bool:
	return _state <= State.REST


func hear(at: Vector2, now: int) -> void:
	if _state < State.HUNT:
		_search(at, now)


func hit(damage: int) -> void:
	_hp -= damage
	if _hp <= 0 and _state != State.DEAD:
		_state = State.DEAD
		_halt()
		played.emit()


func finish(walk: int) -> void:
	if walk == _walk:
		_is_walking = false


func tick(now: int) -> void:
	if _state <= State.REST:
		_streak = _streak + 1 if sees_player else 0
		if _streak >= STEADY_LOOK:
			_hunt(now)
		elif _is_walking:
			return
		elif _state == State.PATROL:
			_state = State.REST
			_deadline = now + randi_range(60, 180)
		elif now >= _deadline:
			_state = State.PATROL
			_stop = (_stop + 1) % route.size()
			_move_to(route[_stop])
	elif _state == State.HUNT:
		_streak += 1
		if sees_player:
			_streak = 0
			_last_seen = player_at
		if _streak >= LOST:
			_search(_last_seen, now)
		elif not _is_walking or now >= _deadline:
			_deadline = now + HUNT_WALK
			_move_to(_last_seen)
	elif _state == State.DEAD:
		return
	elif sees_player:
		_hunt(now)
	elif _state == State.LOOK_AROUND:
		if now > _deadline:
			calm_down()
	elif not _is_walking or now >= _deadline:
		_state = State.LOOK_AROUND
		_deadline = now + LOOK_AROUND
		_halt()
		played.emit()


func _search(clue: Vector2, now: int) -> void:
	_state = State.APPROACH
	_deadline = now + SEARCH_WALK
	_move_to(clue)


func _hunt(now: int) -> void:
	_state = State.HUNT
	_streak = 0
	_deadline = now + HUNT_WALK
	_last_seen = player_at
	played.emit()
	_move_to(_last_seen)


func _halt() -> void:
	if _is_walking:
		_is_walking = false
		walk_aborted.emit()


func _move_to(goal: Vector2) -> void:
	_halt()
	_walk += 1
	_is_walking = true
	walk_started.emit(_walk, goal)
