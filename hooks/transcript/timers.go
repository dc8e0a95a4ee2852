package transcript

import (
	"slices"
	"strings"
	"time"
)

// timers works out, from rows given newest first, whether any is still to fire.
type timers struct {
	pending        bool
	fired, deleted []string
}

func (t *timers) note(r *row) {
	for _, b := range r.Message.Content {
		if b.Name == "CronDelete" {
			t.deleted = append(t.deleted, b.Input.ID)
		}
	}
	switch result := r.ToolUseResult; {
	case r.Subtype == "scheduled_task_fire":
		// Its creation may be out of reach. A timer for one time names a day and a month.
		fields := strings.Fields(r.Cron)
		repeats := len(fields) == 5 && (fields[2] == "*" || fields[3] == "*") && r.TaskKind != "loop"
		t.pending = t.pending || repeats && !slices.Contains(t.deleted, r.TaskID)
		t.fired = append(t.fired, r.TaskID)
	case result.HumanSchedule != "" && !slices.Contains(t.deleted, result.ID):
		t.pending = t.pending || result.Recurring || !slices.Contains(t.fired, result.ID)
	case result.ScheduledFor > 0:
		t.pending = t.pending || time.UnixMilli(int64(result.ScheduledFor)).After(time.Now())
	}
}
