// Command bench times smol through the interfaces that users call, beside each
// peer that it is given or finds. It makes its own data in a scratch folder.
//
//	go run ./bench               every suite
//	go run ./bench SUITE -help   one suite's flags
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"slices"

	"smol/fixtures/isolate"
)

// A suite declares its flags and returns the function that runs it.
type suite struct {
	name    string
	prepare func(*flag.FlagSet) func(*bench) error
}

var suites = []suite{
	{"start", startSuite},
	{"calls", callsSuite},
	{"writes", writesSuite},
	{"search", searchSuite},
	{"sessions", sessionsSuite},
	{"hosts", hostsSuite},
	{"cursor", cursorSuite},
	{"archive", archiveSuite},
	{"blame", blameSuite},
	{"codemap", codemapSuite},
	{"secrets", secretsSuite},
	{"hooks", hooksSuite},
	{"hints", hintsSuite},
	{"agent", agentSuite},
	{"terminal", terminalSuite},
	{"browser", browserSuite},
}

func main() {
	log.SetFlags(0)
	if err := isolate.Network(); err != nil {
		log.Fatal("bench: peers run only where there is no network: ", err)
	}
	if err := run(os.Args[1:]); err != nil {
		log.Fatal("bench: ", err)
	}
}

func run(args []string) (err error) {
	chosen := suites
	if len(args) > 0 {
		i := slices.IndexFunc(suites, func(s suite) bool { return s.name == args[0] })
		if i < 0 {
			var names []string
			for _, s := range suites {
				names = append(names, s.name)
			}
			return fmt.Errorf("there is no suite %q; choose from %v", args[0], names)
		}
		chosen, args = suites[i:i+1], args[1:]
	}
	b, err := newBench()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.scratch)) }()
	for _, s := range chosen {
		flags := flag.NewFlagSet(s.name, flag.ContinueOnError)
		measure := s.prepare(flags)
		if err := flags.Parse(args); err != nil {
			return err
		}
		fmt.Printf("\n## %s\n", s.name)
		if err := measure(b); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
	}
	return nil
}
