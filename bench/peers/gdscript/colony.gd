extends RefCounted
## A packed array for each of an ant's variables. A cell is an index into _tiles.

enum Tile { GROUND, WALL, NEST, FOOD, WATER, POISON }
enum Job { FORAGE, GO_HOME, THIRSTY }

const Run := preload("run.gd")

var _side: int
var _max_ants: int
var _deliveries := 0
var _ways: PackedInt32Array
var _tiles: PackedByteArray
var _jobs: PackedByteArray
var _cells: PackedInt32Array
var _homes: PackedInt32Array


func play(run: Run) -> Dictionary[String, float]:
	_side = run.params["width"]
	_max_ants = run.params["max_ants"]
	for way: int in 9:
		_ways.append(way % 3 - 1 + (way / 3 - 1) * _side)
	_tiles.resize(_side * _side)
	for at: int in _side:
		for cell: int in [at, at * _side, at * _side + _side - 1, _side * (_side - 1) + at]:
			_tiles[cell] = Tile.WALL
	for _nest: int in run.params["nests"]:
		var home := _place(Tile.NEST)
		for _ant: int in run.params["first_ants"]:
			_spawn(home)
	var params: Dictionary[int, String] = {Tile.FOOD: "foods", Tile.WATER: "waters", Tile.POISON: "poisons"}
	for tile: int in params:
		for _one: int in run.params[params[tile]]:
			_place(tile)
	run.time(_tick)
	return {"ants": _jobs.size(), "deliveries": _deliveries}


func _tick(_now: int) -> int:
	# Backwards, so that neither a birth nor a death disturbs those still to come.
	for ant: int in range(_jobs.size() - 1, -1, -1):
		var cell := _cells[ant]
		if _tiles[cell] != Tile.GROUND and not _survives(ant, cell):
			continue
		if _jobs[ant] == Job.GO_HOME:
			var home := _homes[ant]
			cell += signi(home % _side - cell % _side) + signi(home / _side - cell / _side) * _side
		else:
			cell += _ways[randi() % 9]
		if _tiles[cell] != Tile.WALL:
			_cells[ant] = cell
	return _jobs.size()


func _survives(ant: int, cell: int) -> bool:
	var here := _tiles[cell]
	var job := _jobs[ant]
	if here == Tile.POISON:
		_consume(cell)
		_despawn(ant)
		return false
	if here == Tile.FOOD and job == Job.FORAGE:
		_consume(cell)
		_jobs[ant] = Job.GO_HOME
	elif here == Tile.NEST and job == Job.GO_HOME:
		_deliveries += 1
		_jobs[ant] = Job.THIRSTY
		if _jobs.size() < _max_ants:
			_spawn(_homes[ant])
	elif here == Tile.WATER and job == Job.THIRSTY:
		_consume(cell)
		_jobs[ant] = Job.FORAGE
	return true


func _spawn(home: int) -> void:
	_jobs.append(Job.FORAGE)
	_cells.append(home)
	_homes.append(home)


func _despawn(ant: int) -> void:
	var last := _jobs.size() - 1
	_jobs[ant] = _jobs[last]
	_cells[ant] = _cells[last]
	_homes[ant] = _homes[last]
	_jobs.resize(last)
	_cells.resize(last)
	_homes.resize(last)


func _consume(cell: int) -> void:
	var used := _tiles[cell]
	_tiles[cell] = Tile.GROUND
	_place(used)


func _place(tile: int) -> int:
	var cell := randi() % _tiles.size()
	while _tiles[cell] != Tile.GROUND:
		cell = randi() % _tiles.size()
	_tiles[cell] = tile
	return cell
