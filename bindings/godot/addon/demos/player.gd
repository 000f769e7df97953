extends CharacterBody2D
## The intruder.

const Guard := preload("guard.gd")
const SPEED: float = 170.0
const EARSHOT: float = 420.0
const REACH: float = 48.0


func _physics_process(_delta: float) -> void:
	velocity = Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down") * SPEED
	move_and_slide()
	if Input.is_action_just_pressed("ui_accept"):
		knock()


func _draw() -> void:
	draw_circle(Vector2.ZERO, 12.0, Color("009e73"), true, -1.0, true)


func knock() -> void:
	for guard: Guard in get_tree().get_nodes_in_group("guards"):
		var distance := global_position.distance_to(guard.global_position)
		if distance < REACH:
			guard.mind.send("hit", [10])
		if distance < EARSHOT:
			guard.mind.send("noise", [global_position])
