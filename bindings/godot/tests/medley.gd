extends "suite.gd"
## Calls at random, between frames and within signals.

const MORTAL = """
event die
event turn
machine M {
  task work()
  on die { despawn self }
  state A { on turn -> B; on fail -> B; do { work() } }
  state B { on turn -> A; on fail -> A; do { work() } }
}"""

var model = AnticsModel.compile(MORTAL)
var dice = RandomNumberGenerator.new()
var world = AnticsWorld.new()
var nodes = []
var tasks = {}
var saves = []
var is_calm = false


func add():
	var node = AnticsAgent.new()
	node.model = model
	node.show_state = true
	var id = node.get_instance_id()
	tasks[id] = []
	node.task_started.connect(func(_name, _args, task): tasks[id].append(task))
	for signal_name in ["task_started", "task_aborted", "state_changed", "despawned"]:
		var count = {"task_started": 3, "despawned": 0}.get(signal_name, 2)
		node.connect(signal_name, perhaps.unbind(count) if count > 0 else perhaps)
	nodes.append(node)
	home().add_child(node)


func home():
	return world if dice.randf() < 0.5 else self


func pick(items):
	return items[dice.randi() % items.size()]


func perhaps():
	if not is_calm and dice.randf() < 0.1:
		act()


func act():
	nodes = nodes.filter(is_instance_valid)
	if nodes.size() < 6:
		add()
		return
	var node = pick(nodes)
	var sim = node.get_sim()
	var move = func():
		if node.get_parent():
			node.get_parent().remove_child(node)
		if dice.randf() < 0.7:
			home().add_child(node)
	var disable = func(): node.process_mode = pick([PROCESS_MODE_INHERIT, PROCESS_MODE_DISABLED])
	var keep = func(): saves.append([sim.save(), sim.snapshot(), node.save()])
	var deeds = [move, disable, add, node.restart, world.restart, func(): node.free(), func(): node.free()]
	if sim:
		deeds += [keep, node.send.bind("die"), node.send.bind("turn"), sim.send_all.bind("M", "turn")]
		deeds += [sim.tick.bind(2), node.claim.bind("M#%d" % (dice.randi() % 6))]
	if sim and saves:
		var save = pick(saves)
		deeds += [sim.load_save.bind(save[0]), sim.restore.bind(save[1]), node.load_save.bind(save[2])]
	pick(deeds).call()


func check():
	var seen = {}
	for node in nodes.filter(is_instance_valid):
		if node.is_inside_tree() and node.can_process() and not node.states().is_empty():
			var key = [node.get_sim().state_hash(), node.get_sim().now(), node.get_parent(), node.get_agent_name()]
			var running = tasks[node.get_instance_id()].filter(func(task): return not task.is_aborted())
			same([seen.has(key), running.size()], [false, 1])
			seen[key] = true


func test_no_order_of_calls_gives_an_agent_two_nodes_or_two_tasks():
	dice.seed = 1
	world.model = model
	add_child(world)
	for turn in 400:
		is_calm = false
		for frame in 2:
			for deed in 3:
				act()
			await frames(1)
		is_calm = true
		await frames(2)
		check()
	for node in nodes.filter(is_instance_valid):
		node.free()
	heard.errors = heard.errors.filter(func(error): return not error.begins_with("Antics: "))
