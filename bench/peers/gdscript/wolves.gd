extends RefCounted
## A packed array for each of an animal's variables. A cell is an index into _grown_at.

enum Kind { SHEEP, WOLF, DEAD }

const Run := preload("run.gd")
const REGROWTH := 15
const NOBODY := -1
const MEALS: Array[int] = [6, 15]
const BIRTHS: Array[float] = [0.1, 0.08]
const AROUND_X: Array[int] = [-1, 0, 1, -1, 1, -1, 0, 1]
const AROUND_Y: Array[int] = [-1, -1, -1, 0, 0, 1, 1, 1]

var _side: int
var _totals: PackedInt64Array = [0, 0]
## A cell has grass from this tick on.
var _grown_at: PackedInt32Array
## With _next_sheep, a linked list of the sheep on each cell.
var _first_sheep: PackedInt32Array
var _next_sheep: PackedInt32Array
var _kinds: PackedByteArray
var _cells: PackedInt32Array
var _energies: PackedFloat64Array


func play(run: Run) -> Dictionary[String, float]:
	_side = run.params["side"]
	for _cell: int in _side * _side:
		_grown_at.append(randi_range(1, REGROWTH) if randf() < 0.5 else 0)
		_first_sheep.append(NOBODY)
	for kind: int in [Kind.SHEEP, Kind.WOLF]:
		for _animal: int in run.params["first_sheep" if kind == Kind.SHEEP else "first_wolves"]:
			_spawn(kind, randi() % _grown_at.size(), randi_range(1, 2 * MEALS[kind]))
	run.time(_tick)
	return {"sheep": float(_totals[Kind.SHEEP]) / run.ticks, "wolves": float(_totals[Kind.WOLF]) / run.ticks}


func _tick(now: int) -> int:
	var turns := range(_kinds.size())
	turns.shuffle()
	for animal: int in turns:
		var kind := _kinds[animal]
		if kind == Kind.DEAD:
			continue
		var cell := _cells[animal]
		var energy := _energies[animal]
		if kind == Kind.SHEEP:
			if _grown_at[cell] <= now:
				_grown_at[cell] = now + REGROWTH
				energy += MEALS[kind]
		elif _first_sheep[cell] != NOBODY and _hunt(cell):
			energy += MEALS[kind]
		if energy < 0.0:
			_kinds[animal] = Kind.DEAD
		elif randf() < BIRTHS[kind]:
			energy /= 2.0
			_spawn(kind, cell, energy)
		_energies[animal] = energy
	_wander()
	return _kinds.size()


func _hunt(cell: int) -> bool:
	var prey := NOBODY
	var seen := 0
	var sheep := _first_sheep[cell]
	while sheep != NOBODY:
		if _kinds[sheep] == Kind.SHEEP:
			seen += 1
			if randi() % seen == 0:
				prey = sheep
		sheep = _next_sheep[sheep]
	if prey != NOBODY:
		_kinds[prey] = Kind.DEAD
	return prey != NOBODY


## The same pass drops the dead and lists the sheep anew.
func _wander() -> void:
	_first_sheep.fill(NOBODY)
	var kept := 0
	for animal: int in _kinds.size():
		var kind := _kinds[animal]
		if kind == Kind.DEAD:
			continue
		var way := randi() % 8
		var cell := _cells[animal]
		cell = posmod(cell / _side + AROUND_Y[way], _side) * _side + posmod(cell + AROUND_X[way], _side)
		_kinds[kept] = kind
		_cells[kept] = cell
		_energies[kept] = _energies[animal] - 1.0
		if kind == Kind.SHEEP:
			_next_sheep[kept] = _first_sheep[cell]
			_first_sheep[cell] = kept
		_totals[kind] += 1
		kept += 1
	_kinds.resize(kept)
	_cells.resize(kept)
	_energies.resize(kept)
	_next_sheep.resize(kept)


func _spawn(kind: int, cell: int, energy: float) -> void:
	_next_sheep.append(_first_sheep[cell])
	if kind == Kind.SHEEP:
		_first_sheep[cell] = _kinds.size()
	_kinds.append(kind)
	_cells.append(cell)
	_energies.append(energy)
