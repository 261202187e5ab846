//go:build tune

package sessions

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"smol/internal/config"
)

type tcase struct {
	Query string
	Gold  []string
}

func arch(home string) *Archive {
	return New(config.Env{Home: home, Dir: home, Now: time.Now, Vars: map[string]string{}})
}
func cpu() time.Duration {
	var r syscall.Rusage
	syscall.Getrusage(0, &r)
	return time.Duration(r.Utime.Nano() + r.Stime.Nano())
}

var archs = map[string]*Archive{}

func eval(files ...string) (h1, h5, mrr float64) {
	n := 0.0
	retune()
	for _, f := range files {
		home := f[:strings.LastIndex(f, "/")]
		a := archs[home]
		if a == nil {
			a = arch(home)
			archs[home] = a
			a.Index(context.Background(), nil)
		}
		var cs []tcase
		d, _ := os.ReadFile(f)
		json.Unmarshal(d, &cs)
		a.view(context.Background(), func(tx *sql.Tx, c *catalog) error {
			for _, k := range cs {
				s, _ := newSearch(&view{catalog: c, settings: &settings{}, shelf: shelf{tx: tx}}, Query{Text: k.Query, Limit: 5, Anonymous: true}, time.Now())
				found, err := s.run(context.Background())
				if len(found) == 0 && s.relax() {
					found, err = s.run(context.Background())
				}
				if err != nil {
					panic(err)
				}
				n++
				i := slices.IndexFunc(found, func(f finding) bool { return slices.Contains(k.Gold, f.ID) })
				if i == 0 {
					h1++
				}
				if i >= 0 {
					h5++
					mrr += 1 / float64(i+1)
				}
				if os.Getenv("V") != "" && i != 0 && len(found) > 0 {
					fmt.Println(i, k.Query, "\n      ", found[0].piece.Kind, s.hit(found[0]).Snippet)
					if i > 0 {
						fmt.Println("    G ", found[i].piece.Kind, s.hit(found[i]).Snippet)
					}
				}
			}
			return nil
		})
	}
	return 100 * h1 / n, 100 * h5 / n, 100 * mrr / n
}
func lo(ns ...int) (f []string) {
	for _, n := range ns {
		f = append(f, fmt.Sprintf("/tmp/peers/sets/dialogue/home%d/queries.json", n))
	}
	return
}

const cod = "/tmp/peers/sets/coding/home/"

func TestEval(t *testing.T) {
	for _, set := range strings.Split(os.Getenv("K"), ";") {
		Tuning = map[string]float64{}
		for _, kv := range strings.Fields(os.Getenv("B") + " " + set) {
			k, v, _ := strings.Cut(kv, "=")
			Tuning[k], _ = strconv.ParseFloat(v, 64)
		}
		c := cpu()
		a, b, m := eval(cod + "queries.json")
		c = cpu() - c
		fmt.Printf("%-28s cod %.1f %.1f %.1f (%v)", set, a, b, m, (c / 191).Round(100*time.Microsecond))
		if os.Getenv("NOLO") == "" {
			a, b, m = eval(lo(0, 2, 4, 6, 8)...)
			fmt.Printf(" | lo %.1f %.1f %.1f", a, b, m)
		}
		if os.Getenv("ERR") != "" {
			a, b, m = eval(cod + "errors.json")
			fmt.Printf(" | err %.1f %.1f %.1f", a, b, m)
		}
		a, b, _ = eval(cod + "rare.json")
		fmt.Printf(" | rare %.1f %.1f", a, b)
		a, b, _ = eval(cod + "lone.json")
		fmt.Printf(" lone %.1f %.1f", a, b)
		if os.Getenv("ASIDE") != "" {
			a, b, m = eval(cod + "aside.json")
			fmt.Printf(" || cod %.1f %.1f %.1f", a, b, m)
			a, b, m = eval(lo(1, 3, 5, 7, 9)...)
			fmt.Printf(" | lo %.1f %.1f %.1f", a, b, m)
		}
		fmt.Println()
	}
}
func TestCold(t *testing.T) {
	home := os.Getenv("H")
	os.RemoveAll(home + "/.smol")
	a := arch(home)
	db, _ := a.open(context.Background())
	for _, kv := range strings.Fields(os.Getenv("F")) {
		k, v, _ := strings.Cut(kv, "=")
		if _, err := db.Exec("insert into words(words,rank) values('" + k + "'," + v + ")"); err != nil {
			t.Fatal(err)
		}
	}
	c, w := cpu(), time.Now()
	fmt.Println(a.Index(context.Background(), nil))
	a.Close()
	i, _ := os.Stat(a.Path())
	fmt.Println("cpu", cpu()-c, "wall", time.Since(w), i.Size()>>10)
}

func TestOpt(t *testing.T) {
	grid := os.Getenv("G")
	for _, kv := range strings.Fields(os.Getenv("B")) {
		k, v, _ := strings.Cut(kv, "=")
		Tuning[k], _ = strconv.ParseFloat(v, 64)
	}
	var line string
	obj := func() float64 {
		a, b, m := eval(cod + "queries.json")
		c, d, n := eval(lo(0, 2, 4, 6, 8)...)
		line = fmt.Sprintf("cod %.1f %.1f %.1f | lo %.1f %.1f %.1f", a, b, m, c, d, n)
		return m + 0.3*b + n + 0.3*d
	}
	best := obj()
	fmt.Println(line)
	for _, g := range strings.Fields(grid) {
		k, vs, _ := strings.Cut(g, "=")
		for _, v := range strings.Split(vs, ",") {
			old, had := Tuning[k]
			Tuning[k], _ = strconv.ParseFloat(v, 64)
			if o := obj(); o > best+0.25 {
				best = o
				fmt.Println("+", k, v, line)
			} else {
				if os.Getenv("ALL") != "" {
					fmt.Println(" ", k, v, line)
				}
				if had {
					Tuning[k] = old
				} else {
					delete(Tuning, k)
				}
			}
		}
	}
	fmt.Println(Tuning)
	fmt.Println(eval(cod + "aside.json"))
	fmt.Println(eval(lo(1, 3, 5, 7, 9)...))
}

var Tuning = map[string]float64{}

func retune() {}
func TestQ(t *testing.T) {
	a := arch(os.Getenv("H"))
	a.Index(context.Background(), nil)
	var qs []string
	d, _ := os.ReadFile(os.Getenv("Q"))
	qs = strings.Split(strings.TrimSpace(string(d)), "\n")
	var ts []time.Duration
	for _, q := range qs {
		c := cpu()
		_, err := a.Search(context.Background(), Query{Text: q, Limit: 5})
		if err != nil {
			t.Fatal(err)
		}
		ts = append(ts, (cpu() - c).Round(time.Millisecond))
	}
	fmt.Println(ts[:12])
	slices.Sort(ts)
	fmt.Println(ts[len(ts)/2], ts[len(ts)*95/100])
}
