// Parkmux-bench measures parkmux beside tmux, zellij and no multiplexer.
//
// It treats each as a black box on a pty. Contenders take turns within a run,
// so a change in the machine's load falls on all of them. Each file of measures
// adds its rows to the list in [allMeasures].
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"runtime"
	"slices"
	"syscall"

	"github.com/parkmux/parkmux/cmd/rig/api"
)

// measure is one experiment, which gives one or more figures.
type measure struct {
	name    string
	figures []figure
	// kinds take part; none means all.
	kinds []kind
	// samples turns -runs into a number of samples; nil keeps it.
	samples func(runs int) int
	// take returns one value for each figure.
	take func(*trial) ([]float64, error)
}

func thrice(runs int) int { return 3 * runs }

func allMeasures() []measure {
	return slices.Concat(floodMeasures(), streamMeasures(), echoMeasures(), startMeasures(),
		memoryMeasures(), navigationMeasures(), claudeMeasures(), storeMeasures())
}

type settings struct {
	parkmux    string
	only, with *regexp.Regexp
	runs       int
	seed       uint64
	floodBytes int
}

// bench is what all trials share.
type bench struct {
	settings
	ctx        context.Context
	api        *api.Server
	contenders []*contender
	// contents holds what stand-ins play, by name.
	contents map[string]*content
}

func main() {
	run := runBenchmarks
	if os.Getenv(standInVariable) != "" {
		run = runStandIn
	}
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "parkmux-bench:", err)
		os.Exit(1)
	}
}

func runBenchmarks() error {
	s := settings{only: regexp.MustCompile(""), with: regexp.MustCompile("")}
	flag.StringVar(&s.parkmux, "parkmux", "", "the parkmux `binary` to measure (default: build one)")
	flag.TextVar(s.only, "only", s.only, "run the measures whose names match this `regexp`")
	flag.TextVar(s.with, "with", s.with, "run the contenders whose names match this `regexp`")
	flag.IntVar(&s.runs, "runs", 3, "samples of each measure; quick ones take three times as many")
	flag.Uint64Var(&s.seed, "seed", 1, "the seed of the content")
	floodMB := flag.Int("flood-mb", 16, "the size of a flood")
	soakFor := flag.Duration("soak", 0, "in place of the measures, keep 20 sessions streaming, parking and waking for this `long`")
	list := flag.Bool("list", false, "print the names of the measures")
	flag.Parse()
	if flag.NArg() > 0 || s.runs < 1 || *floodMB < 1 || *floodMB > 256 {
		return errors.New("give only flags, with -runs at least 1 and -flood-mb from 1 to 256")
	}
	s.floodBytes = *floodMB << 20

	measures := slices.DeleteFunc(allMeasures(), func(m measure) bool { return !s.only.MatchString(m.name) })
	if len(measures) == 0 {
		return fmt.Errorf("no measure matches -only %s; -list names them", s.only)
	}
	if *list {
		for _, m := range measures {
			fmt.Println(m.name)
		}
		return nil
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	b, err := newBench(ctx, s)
	if err != nil {
		return err
	}
	defer b.close()
	if *soakFor > 0 {
		return b.soak(*soakFor)
	}
	fmt.Printf("%s/%s, %d cores, seed %d, %d runs. Each figure is a median ± half the range.\n\n",
		runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), s.seed, s.runs)
	report := newReport(os.Stdout, b.contenders)
	for _, m := range measures {
		results := b.run(m)
		if ctx.Err() != nil {
			return errors.New("interrupted")
		}
		report.add(m, results)
	}
	return report.finish()
}

func newBench(ctx context.Context, s settings) (*bench, error) {
	server, err := api.Start()
	if err != nil {
		return nil, err
	}
	b := &bench{settings: s, ctx: ctx, api: server, contents: map[string]*content{}}
	if err := b.findContenders(); err != nil {
		b.close()
		return nil, err
	}
	return b, nil
}

func (b *bench) close() {
	for _, c := range b.contenders {
		if err := c.box.Close(); err != nil {
			fmt.Fprintln(os.Stderr, "parkmux-bench:", err)
		}
	}
	b.api.Close()
}

// result is what one contender gave for one measure.
type result struct {
	// samples is indexed by sample, then figure.
	samples [][]float64
	err     error
}

// run takes a measure's samples, and returns a result for each contender.
func (b *bench) run(m measure) []result {
	samples := b.runs
	if m.samples != nil {
		samples = m.samples(b.runs)
	}
	results := make([]result, len(b.contenders))
	for sample := range samples {
		for turn := range b.contenders {
			i := (turn + sample) % len(b.contenders) // Nobody always goes first.
			c, r := b.contenders[i], &results[i]
			if r.err != nil || b.ctx.Err() != nil || m.kinds != nil && !slices.Contains(m.kinds, c.kind) {
				continue
			}
			var values []float64
			if values, r.err = b.try(c, m.take); r.err == nil {
				r.samples = append(r.samples, values)
			}
		}
	}
	return results
}
