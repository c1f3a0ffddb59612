package tasks

// Terminal reports whether a task with this status has ended, and so never changes again.
func (s Status) Terminal() bool {
	return s == StatusCompleted || s == StatusFailed || s == StatusCancelled
}

// CanBecome reports whether a task with this status may next be seen with the
// other. One that has not ended may take any status. Any may stay as it is.
func (s Status) CanBecome(next Status) bool {
	return s.running() && (next.running() || next.Terminal()) || s.Terminal() && next == s
}

func (s Status) running() bool { return s == StatusWorking || s == StatusInputRequired }
