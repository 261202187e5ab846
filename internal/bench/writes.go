package main

import (
	"errors"
	"flag"
)

func writesSuite(*flag.FlagSet) func(*bench) error {
	return func(*bench) error { return errors.ErrUnsupported }
}
