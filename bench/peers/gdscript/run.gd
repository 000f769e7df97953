extends RefCounted
## What the runs are given, and what they have measured.

var ticks: int
var params: Dictionary[String, int] = {}
var microseconds := 0
var work := 0


## Each tick is given its number, from 1, and gives how many agents there are after it.
func time(tick: Callable) -> void:
	var began := Time.get_ticks_usec()
	for now: int in range(1, ticks + 1):
		work += tick.call(now)
	microseconds += Time.get_ticks_usec() - began
