package main

import (
	"errors"
	"flag"
)

func searchSuite(*flag.FlagSet) func(*bench) error {
	return func(*bench) error { return errors.ErrUnsupported }
}
