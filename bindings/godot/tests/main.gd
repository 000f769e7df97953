extends SceneTree
## Runs each `test_` method of the suites that are named after `--`.


class Listener:
	extends Logger
	var errors = []
	var warnings = []

	func _log_error(_function, _file, _line, code, rationale, _notify, type, _backtraces):
		(warnings if type == ERROR_TYPE_WARNING else errors).append(code + rationale)


func _initialize():
	var listener = Listener.new()
	OS.add_logger(listener)
	var counts = [0, 0]
	await process_frame
	for name in OS.get_cmdline_user_args():
		var script = load("res://tests/%s.gd" % name)
		for method in script.get_script_method_list():
			if not method.name.begins_with("test_"):
				continue
			var suite = script.new()
			suite.heard = listener
			root.add_child(suite)
			await suite.call(method.name)
			var checks = suite.checks
			suite.free()
			await physics_frame
			await process_frame
			var has_failed = checks == 0 or not listener.errors.is_empty()
			print("FAILED " if has_failed else "ok ", name, ": ", method.name)
			counts[int(has_failed)] += 1
			listener.errors.clear()
			listener.warnings.clear()
	print("%d passed, %d failed" % counts)
	OS.remove_logger(listener)
	quit(int(counts[1] > 0 or counts[0] == 0))
