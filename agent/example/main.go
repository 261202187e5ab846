// Command example is the agent with one more tool: go run ./agent/example "What time is it?"
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"smol/agent"
)

func main() {
	env, err := agent.ProcessEnv()
	if err != nil {
		log.Fatal(err)
	}
	clock := agent.Tool{
		Name: "clock", Description: "Tell the date and time.", ReadOnly: true,
		Run: func(context.Context, *agent.Call) (string, error) { return env.Now().String(), nil },
	}
	answer, err := agent.Run(context.Background(), agent.Options{Env: env, Tools: []agent.Tool{clock}}, strings.Join(os.Args[1:], " "))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answer)
}
