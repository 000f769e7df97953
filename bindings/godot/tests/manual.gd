extends "suite.gd"
## The examples in godot.md.


func blocks(language):
	var page = FileAccess.get_file_as_string("res://godot.md")
	var parts = Array(page.split("```%s\n" % language)).slice(1)
	return parts.map(func(part): return part.get_slice("```", 0))


func scripted(node, code):
	var script = GDScript.new()
	script.source_code = code
	same(script.reload(), OK)
	node.set_script(script)
	return node


func test_the_first_steps_give_a_character_that_changes_state():
	write("res://cat.antics", blocks("antics")[0])
	var body = Sprite2D.new()
	character(load("res://cat.antics"), body, {"show_state": true})
	await until(func(): return body.get_child(-1, true).get("text") == "Nap")
	await until(func(): return body.get_child(-1, true).get("text") == "Roam")


func test_the_characters_script_walks():
	var body = scripted(CharacterBody2D.new(), blocks("gdscript")[0])
	var agent = character(load(GUARD), body, {"name": "Mind", "bind_inputs/sees_player": "sees_player"})
	body.hear(Vector2(30, 40))
	await until(func(): return body.position == Vector2(30, 40))
	body.sees_player = true
	await until(func(): return agent.is_in("Hunt"))


func test_the_script_with_no_nodes_runs():
	write("res://guard.antics", FileAccess.get_file_as_string(GUARD))
	var node = scripted(Node.new(), blocks("gdscript")[1])
	add_child(node)
	await until(func(): return node.sim.is_in("Guard#0", "Search"))
	await until(func(): return node.sim.is_in("Guard#0", "Calm"))
