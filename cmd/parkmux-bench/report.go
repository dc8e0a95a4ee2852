package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// figure is one row of the report. Less is better.
type figure struct {
	name, unit string
	target     target
	mean       mean
}

// target is the most that parkmux may take: times the best contender of a kind, plus a constant.
type target struct {
	times float64
	of    kind
	plus  float64
	// zero tells a limit of nothing from no target.
	zero bool
}

// mean names a geometric mean of ratios that a figure counts towards.
type mean struct {
	name   string
	target target
}

func (t target) String() string {
	switch {
	case t.of == "":
		return fmt.Sprintf("≤ %g", t.plus)
	case t.plus > 0:
		return fmt.Sprintf("≤ %s + %g", t.of, t.plus)
	default:
		return fmt.Sprintf("≤ %g × %s", t.times, t.of)
	}
}

// report prints a table, row by row as results come.
type report struct {
	out        io.Writer
	contenders []*contender
	ratios     map[mean][]float64
	met        int
	missed     []string
	failures   []error
}

const (
	nameColumn  = "%-38s"
	valueColumn = "%15s"
)

func newReport(out io.Writer, contenders []*contender) *report {
	fmt.Fprintf(out, nameColumn, "")
	for _, c := range contenders {
		fmt.Fprintf(out, valueColumn, c.name)
	}
	fmt.Fprintln(out)
	return &report{out: out, contenders: contenders, ratios: map[mean][]float64{}}
}

func (r *report) add(m measure, results []result) {
	for i, result := range results {
		if result.err != nil {
			r.failures = append(r.failures, fmt.Errorf("%s, %s: %w", m.name, r.contenders[i].name, result.err))
		}
	}
	for column, f := range m.figures {
		name := strings.TrimSpace(m.name + " " + f.name)
		fmt.Fprintf(r.out, nameColumn, name+", "+f.unit)
		best := map[kind]float64{}
		for i, result := range results {
			cell := "-"
			if result.err != nil {
				cell = "FAILED"
			} else if values := result.column(column); len(values) > 0 {
				median, k := quantile(values, 0.5), r.contenders[i].kind
				if other, has := best[k]; !has || median < other {
					best[k] = median
				}
				cell = summary(values)
			}
			fmt.Fprintf(r.out, valueColumn, cell)
		}
		fmt.Fprintln(r.out, r.compare(name, f, best))
	}
}

func (r result) column(figure int) (values []float64) {
	for _, sample := range r.samples {
		values = append(values, sample[figure])
	}
	return values
}

// compare sets parkmux's median against the best of each other kind, and against its target.
func (r *report) compare(name string, f figure, best map[kind]float64) (text string) {
	own, measured := best[parkmux]
	if !measured {
		return ""
	}
	for _, k := range []kind{tmux, zellij, bare} {
		if best[k] > 0 {
			text += fmt.Sprintf("  %.2f × %s", own/best[k], k)
		}
	}
	if base := best[f.mean.target.of]; base > 0 {
		r.ratios[f.mean] = append(r.ratios[f.mean], own/base)
	}
	base, hasBase := best[f.target.of]
	switch {
	case f.target == target{}:
		return text
	case f.target.of != "" && !hasBase:
		return text + "  not judged: " + f.target.String()
	}
	return text + r.judge(name, f.target, own <= f.target.times*base+f.target.plus)
}

func (r *report) judge(name string, t target, met bool) string {
	if met {
		r.met++
		return "  met: " + t.String()
	}
	r.missed = append(r.missed, name)
	return "  MISSED: " + t.String()
}

// finish prints the means and the tally. A missed target is a result; a trial
// that failed, by a wrong screen for one, is an error.
func (r *report) finish() error {
	fmt.Fprintln(r.out)
	for _, m := range slices.SortedFunc(maps.Keys(r.ratios), func(a, b mean) int { return strings.Compare(a.name, b.name) }) {
		ratio := geometricMean(r.ratios[m])
		fmt.Fprintf(r.out, "%s, geometric mean of %d: %.2f × %s%s\n",
			m.name, len(r.ratios[m]), ratio, m.target.of, r.judge(m.name, m.target, ratio <= m.target.times))
	}
	fmt.Fprintf(r.out, "Targets met: %d of %d.\n", r.met, r.met+len(r.missed))
	if len(r.missed) > 0 {
		fmt.Fprintf(r.out, "Missed: %s.\n", strings.Join(r.missed, "; "))
	}
	return errors.Join(r.failures...)
}

func summary(values []float64) string {
	median := quantile(values, 0.5)
	if median == 0 {
		return "0"
	}
	const significant = 3
	decimals := max(0, significant-1-int(math.Floor(math.Log10(math.Abs(median)))))
	text := strconv.FormatFloat(median, 'f', decimals, 64)
	if len(values) == 1 {
		return text
	}
	return fmt.Sprintf("%s ±%2.0f%%", text, 50*(slices.Max(values)-slices.Min(values))/math.Abs(median))
}

// quantile interpolates between the two nearest values.
func quantile(values []float64, q float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	rank := q * float64(len(sorted)-1)
	low, high := sorted[int(rank)], sorted[int(math.Ceil(rank))]
	return low + (high-low)*(rank-math.Floor(rank))
}

func geometricMean(values []float64) float64 {
	sum := 0.0
	for _, value := range values {
		sum += math.Log(value)
	}
	return math.Exp(sum / float64(len(values)))
}
