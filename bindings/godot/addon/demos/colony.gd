extends Node2D
## The ant colony on a tile map. The level is what is painted on the layer.

@onready var _world: AnticsWorld = $Layer/World
@onready var _layer: TileMapLayer = $Layer
@onready var _caption: Label = $Caption


func _ready() -> void:
	_world.ticked.connect(_show_metrics)
	get_viewport().size_changed.connect(_fit)
	_show_metrics()
	_fit()


func _unhandled_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	if click == null or not click.pressed or click.button_index > MOUSE_BUTTON_RIGHT:
		return
	var sim := _world.get_sim()
	var cell := _layer.local_to_map(_layer.to_local(click.position)) - _world.get_origin()
	if not Rect2i(Vector2i.ZERO, sim.size()).grow(-1).has_point(cell):
		return
	if click.button_index == MOUSE_BUTTON_RIGHT:
		sim.spawn_at("Ant", [], cell)
	elif sim.model().tiles()[sim.tiles()[cell.y * sim.size().x + cell.x]].name == "ground":
		sim.set_tile(cell, "food")


func _fit() -> void:
	var level := Vector2(_layer.get_used_rect().size * _layer.tile_set.tile_size)
	var room := (get_viewport_rect().size - _layer.position) / level
	_layer.scale = Vector2.ONE * minf(room.x, room.y)


func _show_metrics() -> void:
	var text := "{ants} ants, {deliveries} deliveries. Click for food; right-click for an ant."
	_caption.text = text.format(_world.get_sim().metrics())
