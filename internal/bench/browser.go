package main

import (
	"errors"
	"flag"
)

func browserSuite(*flag.FlagSet) func(*bench) error {
	return func(*bench) error { return errors.ErrUnsupported }
}
