package main

import (
	"errors"
	"flag"
)

func sessionsSuite(*flag.FlagSet) func(*bench) error {
	return func(*bench) error { return errors.ErrUnsupported }
}
