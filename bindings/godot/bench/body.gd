extends Node2D
## A guard's body, which a mind sends on walks. Each takes two seconds.

var sees_player: bool = false
var player_at: Vector2
var route := PackedVector2Array([Vector2(0, 0), Vector2(0, 50), Vector2(50, 50), Vector2(50, 0)])
var walks: int = 0


func move_to(_goal: Vector2, _speed: float) -> void:
	walks += 1
	await get_tree().create_timer(2.0, false, true).timeout
