package environ

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/parkmux/parkmux/hooks/launch"
)

func TestResume(t *testing.T) {
	dir := t.TempDir()
	for name, c := range map[string]struct{ was, now, want, differing string }{
		"a terminal's own variables": {"TERM_SESSION_ID=1 STARSHIP_SESSION_KEY=1 EDITOR=vi", "STARSHIP_SESSION_KEY=2 EDITOR=nano", "EDITOR=nano STARSHIP_SESSION_KEY=2", ""},
		"a cloud profile":            {"AWS_PROFILE=a", "AWS_PROFILE=b KUBECONFIG=b", "AWS_PROFILE=a", ""},
		"the same secret":            {"GH_TOKEN=a", "GH_TOKEN=a", "GH_TOKEN=a", ""},
		"other secrets":              {"ANTHROPIC_API_KEY=a GH_TOKEN=a", "ANTHROPIC_API_KEY=b DATABASE_URL=b", "ANTHROPIC_API_KEY=b DATABASE_URL=b", "ANTHROPIC_API_KEY DATABASE_URL GH_TOKEN"},
		"a virtual environment":      {"VIRTUAL_ENV=" + dir, "VIRTUAL_ENV=/b PATH=/b/bin:/bin", "PATH=" + dir + "/bin:/bin VIRTUAL_ENV=" + dir, ""},
		"one that is gone":           {"VIRTUAL_ENV=/no/such", "", "", "VIRTUAL_ENV"},
	} {
		was := Capture("/bin/claude", strings.Fields(c.was))
		for i, entry := range was.Marks { // with a fixed salt, two digests cannot agree by chance
			variable, _, _ := strings.Cut(entry, "=")
			was.Marks[i] = variable + "=" + mark("salt", launch.Getenv(strings.Fields(c.was), variable))
		}
		was.Salt = "salt"
		env, differing := Resume(was, strings.Fields(c.now), dir)
		got := strings.Join(slices.Sorted(slices.Values(launch.Unsetenv(env, "PWD"))), " ")
		if got != c.want || strings.Join(differing, " ") != c.differing {
			t.Errorf("%s: got %q, and %q differ", name, got, differing)
		}
	}
}

func TestNoSecretIsCaptured(t *testing.T) {
	captured := Capture("/bin/claude", []string{"DATABASE_URL=hunter2", "PGPASSWORD=hunter2", "APP_ENV=postgres://me:hunter2@db", "OTHER=hunter2"})
	if text := fmt.Sprint(captured); strings.Contains(text, "hunter2") || len(captured.Marks) != 3 {
		t.Errorf("captured %s", text)
	}
}

func TestAVirtualEnvironmentStaysInItsProject(t *testing.T) {
	env := []string{"VIRTUAL_ENV=/a/.venv", "PATH=/a/.venv/bin:/bin"}
	if got := Leave(env, "/a", "/a/docs"); !slices.Equal(got, env) {
		t.Errorf("within the project it became %q", got)
	}
	if got := Leave([]string{"VIRTUAL_ENV=/cache/a-py3", "PATH=/bin"}, "/a", "/b"); launch.Getenv(got, "VIRTUAL_ENV") != "" {
		t.Errorf("one that is kept elsewhere gave %q", got)
	}
	if got := Leave(env, "/a", "/ab"); !slices.Equal(got, []string{"PATH=/bin"}) {
		t.Errorf("in another project it became %q", got)
	}
}
