package main

import (
	"errors"
	"flag"
)

func hooksSuite(*flag.FlagSet) func(*bench) error {
	return func(*bench) error { return errors.ErrUnsupported }
}
