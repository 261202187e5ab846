package main

import (
	"errors"
	"flag"
)

func terminalSuite(*flag.FlagSet) func(*bench) error {
	return func(*bench) error { return errors.ErrUnsupported }
}
