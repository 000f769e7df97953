extends "body.gd"
## The rules of guard.antics, as a `match`.

enum State { CALM, SEARCH, HUNT, DEAD }

var hp: int = 30
var _state: State = State.CALM
var _seen: float = 0.0
var _unseen: float = 0.0
var _wait: float = 0.0
var _stop: int = 0
var _last_seen: Vector2


func _physics_process(delta: float) -> void:
	_seen = _seen + delta if sees_player else 0.0
	_unseen = 0.0 if sees_player else _unseen + delta
	_wait -= delta
	if hp <= 0:
		_state = State.DEAD
	match _state:
		State.CALM:
			if _seen >= 0.3:
				_hunt()
			elif _wait <= 0.0:
				move_to(route[_stop % route.size()], 60.0)
				_stop += 1
				_wait = 2.0 + randf_range(1.0, 3.0)
		State.SEARCH:
			if sees_player:
				_hunt()
			elif _wait <= 0.0:
				_state = State.CALM
		State.HUNT:
			if sees_player:
				_last_seen = player_at
			if _unseen >= 3.0:
				_state = State.SEARCH
				move_to(_last_seen, 90.0)
				_wait = 4.0
			elif _wait <= 0.0:
				move_to(_last_seen, 140.0)
				_wait = 0.5


func _hunt() -> void:
	_state = State.HUNT
	_wait = 0.0
