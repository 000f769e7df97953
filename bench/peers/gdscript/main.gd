extends SceneTree
## A contender, as in bench/rules/src/lib.rs: godot --headless -s main.gd -- MODEL TICKS RUNS [PARAM=VALUE]...
## No agent is a node, since a call to _process for each would cost more than its rules.

const Run := preload("run.gd")
const MODELS: Dictionary[String, GDScript] = {
	"colony": preload("colony.gd"),
	"chase": preload("chase.gd"),
	"guard": preload("host.gd"),
	"wolves": preload("wolves.gd"),
	"schelling": preload("schelling.gd"),
}


func _init() -> void:
	# Asked for first, because after an error in a script Godot would run for ever.
	quit(2)
	var arguments := OS.get_cmdline_user_args()
	if arguments.size() < 3 or arguments[0] not in MODELS:
		printerr("usage: MODEL TICKS RUNS [PARAM=VALUE]...")
		return
	var run := Run.new()
	run.ticks = int(arguments[1])
	for param: String in arguments.slice(3):
		run.params[param.get_slice("=", 0)] = int(param.get_slice("=", 1))
	var runs := int(arguments[2])
	var sums: Dictionary[String, float] = {}
	for number: int in runs:
		seed(number + 1)
		var model: RefCounted = MODELS[arguments[0]].new()
		var statistics: Dictionary[String, float] = model.call("play", run)
		for name: String in statistics:
			sums[name] = sums.get(name, 0.0) + statistics[name]
	sums.sort()
	var line := "%.3f" % (run.microseconds * 1000.0 / run.work)
	for name: String in sums:
		line += " %s=%.6f" % [name, sums[name] / runs]
	print(line)
	quit()
