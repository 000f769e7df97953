extends RefCounted
## A home is an index into _groups, which has a rim of empty cells to spare the checks for edges.

const Run := preload("run.gd")
const VACANT := 0
const DENSITY := 0.8
const WISH := 0.4

var _side: int
var _moves := 0
var _around: PackedInt32Array
var _groups: PackedByteArray
var _homes: PackedInt32Array
var _is_leaving: PackedByteArray


func play(run: Run) -> Dictionary[String, float]:
	_side = run.params["side"]
	var pitch := _side + 2
	_around = [-pitch - 1, -pitch, -pitch + 1, -1, 1, pitch - 1, pitch, pitch + 1]
	_groups.resize(pitch * pitch)
	for number: int in _side * _side:
		if randf() < DENSITY:
			_groups[_house(number)] = 1 + randi() % 2
			_homes.append(_house(number))
	_is_leaving.resize(_homes.size())
	run.time(_tick)
	var total := 0.0
	for home: int in _homes:
		total += _likeness(home)
	return {"moves": _moves, "likeness": total / maxi(_homes.size(), 1)}


func _tick(_now: int) -> int:
	var movers: Array[int] = []
	for person: int in _homes.size():
		if _is_leaving[person]:
			_is_leaving[person] = 0
			movers.append(person)
		elif _likeness(_homes[person]) < WISH:
			_is_leaving[person] = 1
			_moves += 1
	if _homes.size() < _side * _side:
		movers.shuffle()
		for person: int in movers:
			_rehouse(person)
	return _homes.size()


func _house(number: int) -> int:
	return (number / _side + 1) * (_side + 2) + number % _side + 1


## The share of the eight neighbours who are of the same group; 0 with no neighbours.
func _likeness(home: int) -> float:
	var own := _groups[home]
	var like := 0
	var unlike := 0
	for way: int in _around:
		var group := _groups[home + way]
		if group == own:
			like += 1
		elif group != VACANT:
			unlike += 1
	return float(like) / maxi(like + unlike, 1)


func _rehouse(person: int) -> void:
	var old := _homes[person]
	var home := old
	while _groups[home] != VACANT:
		home = _house(randi() % (_side * _side))
	_groups[home] = _groups[old]
	_groups[old] = VACANT
	_homes[person] = home
