package web

import (
	"cmp"
	"os/exec"

	"smol/agent"
	"smol/agent/workspace"
)

func shell(env agent.Env) *exec.Cmd { return exec.Command(cmp.Or(env.Vars["COMSPEC"], "cmd.exe")) }

func hangUp(shell *exec.Cmd) { workspace.KillGroup(shell) }

// killAll leaves it to the closing of the console, which ends all that is attached to it.
func killAll(*exec.Cmd) {}
