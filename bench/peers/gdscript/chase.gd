extends RefCounted
## A packed array for each of a dot's variables.

enum Mood { CHASE, SCATTER, FLEE }

const Run := preload("run.gd")
const BOARD := Rect2(0, 0, 40, 22)
const SIDES: Array[Vector2] = [Vector2.RIGHT, Vector2.LEFT, Vector2.DOWN, Vector2.UP]

var _phase := 0.0
var _places: PackedVector2Array
var _moods: PackedByteArray
var _ticks_left: PackedInt32Array


func play(run: Run) -> Dictionary[String, float]:
	for _dot: int in run.params["dots"]:
		_places.append(BOARD.get_center())
		_moods.append(Mood.CHASE)
		_ticks_left.append(90)
	run.time(_tick)
	var x := 0.0
	var y := 0.0
	for place: Vector2 in _places:
		x += place.x
		y += place.y
	return {"x": x / _places.size(), "y": y / _places.size()}


func _tick(_now: int) -> int:
	_phase += 0.03
	var target := Vector2(_swing(sin(_phase), BOARD.size.x), _swing(cos(_phase * 0.7), BOARD.size.y))
	for dot: int in _places.size():
		_ticks_left[dot] -= 1
		if _ticks_left[dot] == 0:
			_moods[dot] = (_moods[dot] + 1) % 3
			_ticks_left[dot] = 80 if _moods[dot] == Mood.SCATTER else 120
		var mood := _moods[dot]
		var place := _places[dot]
		var best := place
		if mood == Mood.SCATTER:
			best = place + SIDES[randi() % 4]
			while not BOARD.has_point(best):
				best = place + SIDES[randi() % 4]
		else:
			var liking := 1.0 if mood == Mood.FLEE else -1.0
			var best_score := -INF
			for side: Vector2 in SIDES:
				var next := place + side
				var score := liking * next.distance_squared_to(target)
				if score > best_score and BOARD.has_point(next):
					best_score = score
					best = next
		_places[dot] = best
	return _places.size()


func _swing(wave: float, span: float) -> float:
	return floorf((wave * 0.5 + 0.5) * (span - 1))
