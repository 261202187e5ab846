package main

import (
	"errors"
	"flag"
)

func agentSuite(*flag.FlagSet) func(*bench) error {
	return func(*bench) error { return errors.ErrUnsupported }
}
