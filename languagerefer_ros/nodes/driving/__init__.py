"""The navigator's side of Nav2 and of `go_to`."""
