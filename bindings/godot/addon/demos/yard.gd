extends NavigationRegion2D
## The guards' yard: its walls, and the ways between them.

const FLOOR: Rect2 = Rect2(0, 48, 1152, 600)
const WALLS: Array[Rect2] = [
	Rect2(200, 200, 150, 100),
	Rect2(160, 450, 300, 30),
	Rect2(500, 200, 30, 280),
	Rect2(700, 130, 200, 30),
	Rect2(860, 270, 100, 120),
	Rect2(700, 480, 200, 30),
]


func _ready() -> void:
	var ground := NavigationMeshSourceGeometryData2D.new()
	var body := StaticBody2D.new()
	ground.add_traversable_outline(_corners(FLOOR))
	for wall: Rect2 in WALLS + [FLOOR]:
		var shape := CollisionPolygon2D.new()
		shape.polygon = _corners(wall)
		body.add_child(shape)
		if wall == FLOOR:
			shape.build_mode = CollisionPolygon2D.BUILD_SEGMENTS
		else:
			ground.add_obstruction_outline(shape.polygon)
	add_child(body)
	var ways := NavigationPolygon.new()
	ways.agent_radius = 18.0
	NavigationServer2D.bake_from_source_geometry_data(ways, ground)
	navigation_polygon = ways


func _draw() -> void:
	draw_rect(FLOOR, Color("f2eddf"))
	for wall: Rect2 in WALLS:
		draw_rect(wall, Color("3d4350"))


func _corners(rect: Rect2) -> PackedVector2Array:
	var across := Vector2(rect.size.x, 0.0)
	return PackedVector2Array([rect.position, rect.position + across, rect.end, rect.end - across])
