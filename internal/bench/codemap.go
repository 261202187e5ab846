package main

import (
	"errors"
	"flag"
)

func codemapSuite(*flag.FlagSet) func(*bench) error {
	return func(*bench) error { return errors.ErrUnsupported }
}
