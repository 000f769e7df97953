extends CharacterBody2D
## A guard's body: it sees and walks. What it wants is in guard.antics, which you can edit while this runs.

const SIGHT: float = 220.0
const HALF_CONE: float = 0.7
const COLORS: Dictionary = {
	"Calm": Color("0072b2"), "Search": Color("e69f00"), "Hunt": Color("d55e00"), "Dead": Color.GRAY
}

@export var player: Node2D
@export var route: PackedVector2Array

var sees_player: bool = false
var _facing: Vector2 = Vector2.RIGHT
var _color: Color = Color.GRAY

@onready var mind: AnticsAgent = $Mind
@onready var _navigator: NavigationAgent2D = $Navigator


func _physics_process(_delta: float) -> void:
	var way := player.global_position - global_position
	sees_player = way.length() < SIGHT and absf(_facing.angle_to(way)) < HALF_CONE
	sees_player = sees_player and _reach(way) == way
	queue_redraw()


func _draw() -> void:
	if not mind.is_in("Dead"):
		var cone := PackedVector2Array([Vector2.ZERO])
		for ray: int in range(-16, 17):
			cone.append(_reach(_facing.rotated(HALF_CONE * ray / 16.0) * SIGHT))
		draw_colored_polygon(cone, Color(_color, 0.18))
	draw_circle(Vector2.ZERO, 12.0, _color, true, -1.0, true)


## The model's task of the same name. False fails it.
func move_to(goal: Vector2, speed: float, task: AnticsTask) -> bool:
	_navigator.target_position = goal
	while not task.is_aborted() and is_inside_tree():
		if _navigator.is_navigation_finished():
			return _navigator.is_target_reached()
		velocity = global_position.direction_to(_navigator.get_next_path_position()) * speed
		if velocity != Vector2.ZERO:
			_facing = _facing.slerp(velocity.normalized(), 0.2)
		# The tree goes on with its frames while it is paused.
		if can_process():
			move_and_slide()
		await get_tree().physics_frame
	return false


## As much of a way as no wall hides.
func _reach(way: Vector2) -> Vector2:
	var ray := PhysicsRayQueryParameters2D.create(global_position, global_position + way)
	var hit := get_world_2d().direct_space_state.intersect_ray(ray)
	return way if hit.is_empty() else hit.position - global_position


func _on_command(_name: String, args: Array) -> void:
	if args[0] == "look_around":
		var start := _facing
		var turn := func(angle: float) -> void: _facing = start.rotated(angle)
		create_tween().tween_method(turn, 0.0, TAU, 1.8)


func _on_state_changed(_from: String, to: String) -> void:
	_color = COLORS.get(to, Color.PURPLE)
