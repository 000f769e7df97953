extends "suite.gd"
## Which node has which agent: through loads, rewinds, pauses and times out of the tree.

const MORTAL = """
event die
machine M {
  input tag = 0
  var age = 0
  task work()
  tick { age += 1 }
  state Alive { on die { despawn self }; do { work() } }
}"""

var model = AnticsModel.compile(MORTAL)
var told = []


func mortal(tag, mode = PROCESS_MODE_INHERIT, claimed = ""):
	var agent = AnticsAgent.new()
	agent.model = model
	agent.process_mode = mode
	agent.set("inputs/tag", tag)
	agent.state_changed.connect(func(from, to): told.append("%d %s>%s" % [tag, from, to]))
	agent.task_started.connect(func(_name, _args, _task): told.append("%d starts" % tag))
	agent.task_aborted.connect(func(_name, _task): told.append("%d aborts" % tag))
	agent.despawned.connect(func(): told.append("%d ends" % tag))
	if claimed:
		agent.claim(claimed)
	add_child(agent)
	return agent


func values(agents, variable):
	return agents.map(func(it): return it.get_value(variable))


## What has been told in so many frames.
func news(count = 2):
	told.clear()
	await frames(count)
	return told.duplicate()


func test_a_load_gives_a_node_its_dead_agent_back():
	var agent = mortal(1)
	await frames(1)
	var save = agent.get_sim().save()
	agent.send("die")
	same(await news(), ["1 aborts", "1 ends"])
	agent.send("die")
	complained("M#0 has been despawned")
	agent.get_sim().load_save(save)
	same(agent.get_value("age"), 1)
	same(await news(), ["1 >Alive", "1 starts"])


func test_nodes_of_a_fresh_scene_claim_the_agents_of_a_save():
	var old = [mortal(1), mortal(2), mortal(3), mortal(4)]
	old[1].send("die")
	await frames(2)
	var save = old[0].get_sim().save()
	for agent in old:
		agent.free()
	var agents = [mortal(5), mortal(6), mortal(7, PROCESS_MODE_INHERIT, "M#3")]
	agents[0].get_sim().load_save(save)
	same([agents[0].claim("M#2"), agents[1].claim("M#0"), agents[1].claim("M#1")], [true, true, false])
	complained("M#1 has been despawned")
	same(values(agents, "tag"), [3, 1, 4])
	same(await news(), ["5 >Alive", "6 >Alive", "7 >Alive", "6 starts", "5 starts", "7 starts"])
	var thief = mortal(8)
	thief.claim("M#0")
	same(await news(), ["6 aborts", "8 >Alive", "8 starts", "6 ends"])
	same(thief.get_sim().agents("M"), ["M#0", "M#2", "M#3"])


func test_ticks_after_a_restore_start_a_task_once():
	var text = "machine N { task work(); state A { after 2 ticks -> B }; state B { do { work() } } }"
	var agent = character(text)
	agent.task_started.connect(func(_name, _args, _task): told.append("starts"))
	agent.state_changed.connect(func(from, to): told.append(from + ">" + to))
	await frames(1)
	var sim = agent.get_sim()
	sim.restore(sim.snapshot())
	sim.tick(5)
	same(await news(), ["A>B", "starts"])


func test_a_name_that_is_given_again_after_a_restore_has_one_node():
	var sim = mortal(1).get_sim()
	var snapshot = sim.snapshot()
	var undone = mortal(2)
	sim.restore(snapshot)
	var later = mortal(3)
	same(await news(), ["1 >Alive", "3 >Alive", "1 starts", "3 starts", "2 ends"])
	undone.free()
	await frames(1)
	same([later.get_agent_name(), later.get_value("tag")], ["M#1", 3])


func test_a_batch_whose_nodes_are_all_out_of_the_tree_rests_as_it_is():
	var agent = mortal(1)
	var sim = agent.get_sim()
	await frames(2)
	var before = sim.state_hash()
	remove_child(agent)
	same(await news(5), ["1 aborts"])
	add_child(agent)
	same([agent.get_sim().state_hash(), agent.get_agent_name()], [before, "M#0"])
	same([await news(), sim.now()], [["1 starts"], 4])


func test_no_time_passes_for_one_node_that_is_disabled_or_out_of_the_tree():
	var agents = [mortal(1), mortal(2), mortal(3)]
	await frames(2)
	var save = agents[0].get_sim().save()
	agents[1].process_mode = PROCESS_MODE_DISABLED
	remove_child(agents[2])
	same(await news(3), ["2 aborts", "3 aborts"])
	same([values(agents, "age"), agents[1].send("die")], [[5, 2, 2], false])
	complained("M#1 is dormant")
	agents[1].process_mode = PROCESS_MODE_INHERIT
	add_child(agents[2])
	same(await news(), ["2 >Alive", "3 >Alive", "2 starts", "3 starts"])
	same(values(agents, "age"), [7, 4, 4])
	agents[0].get_sim().load_save(save)
	same(agents.map(func(it): return it.get_agent_name()), ["M#0", "M#1", "M#2"])


func test_a_node_that_always_processes_keeps_no_other_running():
	var agents = [mortal(1), mortal(2), mortal(3, PROCESS_MODE_ALWAYS)]
	await frames(1)
	agents[1].process_mode = PROCESS_MODE_ALWAYS
	get_tree().paused = true
	await frames(3)
	get_tree().paused = false
	await frames(1)
	same(values(agents, "age"), [2, 2, 5])
	same(heard.warnings.filter(func(it): return "pauses with the rest" in it).size(), 1)


func test_a_save_is_checked_outside_the_tree_and_a_restart_forgets_it():
	var agent = mortal(1)
	await frames(3)
	var other = AnticsAgent.new()
	other.model = model
	other.task_started.connect(func(_name, _args, _task): pass)
	same(other.load_save(PackedByteArray([1, 2])), false)
	complained("not a save")
	same([other.load_save(agent.save()), other.get_value("age")], [true, 3])
	other.machine = "M"
	add_child(other)
	agent.restart()
	same(values([agent, other], "age"), [0, 0])
