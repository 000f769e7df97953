extends SceneTree
## Times Antics beside the same rules in GDScript. The two take turns, and figures are medians.

const Body := preload("body.gd")
const PlainColony := preload("plain_colony.gd")
const PlainGuard := preload("plain_guard.gd")
const ROUNDS: int = 5
const TICKS: int = 200
const GUARDS: int = 2000
const FRAMES: int = 1200
const CALLS: int = 100_000
const MINDS: Array[String] = ["No mind", "GDScript `match`", "Antics, inputs bound", "Antics, inputs set on change"]

var _colony: AnticsModel = load("res://addons/antics/demos/colony.antics")
var _guard: AnticsModel = load("res://addons/antics/demos/guard.antics")


func _initialize() -> void:
	await process_frame
	print("| Ants | Antics, ns an ant-tick | GDScript | Times as fast | Deliveries |")
	print("|---|---|---|---|---|")
	for ants: int in [1000, 10_000, 100_000]:
		_time_colonies(ants)
	print("\n| 2,000 guards | ms a frame | Walks |\n|---|---|---|")
	var rounds: Array[Array] = []
	for _round: int in ROUNDS:
		rounds.append([])
		for mind: int in MINDS.size():
			rounds[-1].append(await _time_guards(mind))
	for mind: int in MINDS.size():
		var times := rounds.map(func(one: Array) -> float: return one[mind].x)
		print("| %s | %.2f | %d |" % [MINDS[mind], _median(times), rounds[0][mind].y])
	_time_calls()
	quit()


func _median(values: Array) -> float:
	values.sort()
	return values[values.size() >> 1]


func _micros(work: Callable, times: int) -> float:
	var start := Time.get_ticks_usec()
	for _time: int in times:
		work.call()
	return Time.get_ticks_usec() - start


func _time_colonies(ants: int) -> void:
	var side := int(sqrt(4.2 * ants))
	var params: Dictionary[String, int] = {"width": side, "height": side, "first_ants": 50, "max_ants": ants}
	var shares := {"nests": 0.02, "foods": 0.043, "waters": 0.0287, "poisons": 0.00046}
	var model := _colony
	for name: String in shares:
		params[name] = ceili(ants * shares[name])
	for name: String in params:
		model = model.with_param(name, params[name])
	var times: Array[Array] = [[], []]
	var deliveries: Array[int] = []
	for _round: int in ROUNDS:
		var sim := model.start(1)
		var plain := PlainColony.new(params)
		times[0].append(_micros(sim.tick, TICKS) * 1000.0 / TICKS / ants)
		times[1].append(_micros(plain.tick, TICKS) * 1000.0 / TICKS / ants)
		deliveries = [sim.metrics().deliveries, plain.deliveries]
	var figures := [ants, _median(times[0]), _median(times[1]), _median(times[1]) / _median(times[0])]
	print("| %d | %.1f | %.0f | %.0f | %d and %d |" % (figures + deliveries))


func _add_guard(mind: int, level: Node) -> Body:
	var body: Body = PlainGuard.new() if mind == 1 else Body.new()
	if mind >= 2:
		var agent := AnticsAgent.new()
		agent.model = _guard
		agent.set("inputs/route", body.route)
		if mind == 2:
			agent.set("bind_inputs/sees_player", "sees_player")
			agent.set("bind_inputs/player_at", "player_at")
		body.add_child(agent)
	level.add_child(body)
	return body


## Gives the milliseconds of a frame, and the walks. One guard in fifty sees the player, for five seconds.
func _time_guards(mind: int) -> Vector2:
	var level := Node.new()
	root.add_child(level)
	var bodies: Array[Body] = []
	for _guard_number: int in GUARDS:
		bodies.append(_add_guard(mind, level))
	var start := Time.get_ticks_usec()
	for frame: int in FRAMES:
		for index: int in range(floori(frame / 300.0), GUARDS, 50):
			var body := bodies[index]
			body.sees_player = frame % 300 < 299
			body.player_at = Vector2(frame, 7.5)
			if mind == 3:
				var agent: AnticsAgent = body.get_child(0)
				agent.set_input("sees_player", body.sees_player)
				agent.set_input("player_at", body.player_at)
		await physics_frame
	var figures := Vector2((Time.get_ticks_usec() - start) / 1000.0 / FRAMES, 0.0)
	for body: Body in bodies:
		figures.y += body.walks
	level.free()
	await create_timer(2.5).timeout
	return figures


func _time_calls() -> void:
	var body := _add_guard(3, root)
	var agent: AnticsAgent = body.get_child(0)
	var calls: Dictionary[String, Callable] = {
		"An empty GDScript function": func() -> void: pass,
		"`set_input`": agent.set_input.bind("player_at", Vector2.ONE),
		"`get_value`": agent.get_value.bind("hp"),
		"`is_in`": agent.is_in.bind("Calm"),
	}
	print("\n| One call | ns |\n|---|---|")
	for name: String in calls:
		print("| %s | %.0f |" % [name, _micros(calls[name], CALLS) * 1000.0 / CALLS])
	body.free()
