package main

import (
	"errors"
	"flag"
)

func callsSuite(*flag.FlagSet) func(*bench) error {
	return func(*bench) error { return errors.ErrUnsupported }
}
