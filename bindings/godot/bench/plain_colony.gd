extends RefCounted
## The rules of colony.antics, in typed GDScript over packed arrays.

enum Tile { GROUND, WALL, NEST, FOOD, WATER, POISON }
enum State { FORAGE, GO_HOME, THIRSTY, DEAD }

var deliveries: int = 0
var _side: int
var _most: int
var _tiles: PackedByteArray
var _states: PackedByteArray
var _cells: PackedInt32Array
var _homes: PackedInt32Array


func _init(params: Dictionary[String, int]) -> void:
	_side = params.width
	_most = params.max_ants
	_tiles.resize(_side * _side)
	for at: int in _side:
		for cell: int in [at, at * _side, at * _side + _side - 1, _side * (_side - 1) + at]:
			_tiles[cell] = Tile.WALL
	for _nest: int in params.nests:
		var home := _place(Tile.NEST)
		for _ant: int in params.first_ants:
			_spawn(home)
	var counts := {Tile.FOOD: params.foods, Tile.WATER: params.waters, Tile.POISON: params.poisons}
	for tile: Tile in counts:
		for _one: int in counts[tile]:
			_place(tile)


func tick() -> void:
	for ant: int in range(_states.size() - 1, -1, -1):
		var state := _states[ant]
		var cell := _cells[ant]
		var here := _tiles[cell]
		if state == State.DEAD:
			_despawn(ant)
			continue
		if here == Tile.POISON:
			_consume(cell)
			_states[ant] = State.DEAD
			continue
		match state:
			State.FORAGE when here == Tile.FOOD:
				_consume(cell)
				state = State.GO_HOME
			State.GO_HOME when here == Tile.NEST:
				if _states.size() < _most:
					_spawn(_homes[ant])
				deliveries += 1
				state = State.THIRSTY
			State.THIRSTY when here == Tile.WATER:
				_consume(cell)
				state = State.FORAGE
		_states[ant] = state
		var next := cell
		if state == State.GO_HOME:
			var home := _homes[ant]
			@warning_ignore("integer_division")
			next += signi(home % _side - cell % _side) + signi(home / _side - cell / _side) * _side
		else:
			next += randi() % 3 - 1 + (randi() % 3 - 1) * _side
		if _tiles[next] != Tile.WALL:
			_cells[ant] = next


func _spawn(home: int) -> void:
	_states.append(State.FORAGE)
	_cells.append(home)
	_homes.append(home)


func _despawn(ant: int) -> void:
	var last := _states.size() - 1
	_states[ant] = _states[last]
	_cells[ant] = _cells[last]
	_homes[ant] = _homes[last]
	_states.resize(last)
	_cells.resize(last)
	_homes.resize(last)


func _consume(cell: int) -> void:
	var used := _tiles[cell] as Tile
	_tiles[cell] = Tile.GROUND
	_place(used)


func _place(tile: Tile) -> int:
	var cell := randi() % _tiles.size()
	while _tiles[cell] != Tile.GROUND:
		cell = randi() % _tiles.size()
	_tiles[cell] = tile
	return cell
