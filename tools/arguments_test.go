package tools

import (
	"context"
	"encoding/json"
	"strings"
	"testing"
)

func TestArgumentsAreTakenAsMeant(t *testing.T) {
	echo := Tool{
		Params: []Param{
			{Name: "query"},
			{Name: "limit", Type: Integer, Max: 10},
			{Name: "all", Type: Boolean},
			{Name: "sort", Enum: []string{"newest", "oldest"}},
			{Name: "roles", Type: List, Enum: []string{"user", "tool"}},
			{Name: "new_text", KeepEmpty: true},
			{Name: "steps", Type: Objects, Fields: []Param{{Name: "action", Required: true}, {Name: "n", Default: 5}}},
		},
		Call: func(_ context.Context, args map[string]any) (string, error) {
			data, err := json.Marshal(args)
			return string(data), err
		},
	}
	for sent, want := range map[string]string{
		`null`:           `{}`,
		`{"limit":"5"}`:  `{"limit":5}`,
		`{"limit":5.0}`:  `{"limit":5}`,
		`{"limit":1e99}`: `{"limit":10}`,
		`{"query":1.10}`: `{"query":"1.10"}`,
		`{"query":"[]"}`: `{"query":"[]"}`,
		`{"query":"","limit":null,"steps":[],"new_text":""}`: `{"new_text":""}`,
		`{"all":"True","sort":"NEWEST"}`:                     `{"all":true,"sort":"newest"}`,
		`{"roles":"User, tool"}`:                             `{"roles":["user","tool"]}`,
		`{"roles":["user"]}`:                                 `{"roles":["user"]}`,
		`{"steps":"[{\"action\":\"add\"}]"}`:                 `{"steps":[{"action":"add","n":5}]}`,
		`{"steps":{"action":"add"}}`:                         `{"steps":[{"action":"add","n":5}]}`,
		`"{\"query\":\"x\"}"`:                                `{"query":"x"}`,
		`{"wait_for_previous":true,"_session":"s"}`:          `{}`,

		`[1]`:             `Error: the arguments must be a JSON object`,
		`{"limit":2.5}`:   `Error: limit must be a whole number, not "2.5"`,
		`{"limit":-3}`:    `Error: limit must be a whole number that is not negative, not "-3"`,
		`{"limit":"NaN"}`: `Error: limit must be a whole number`,
		`{"all":"maybe"}`: `Error: all must be true or false`,
		`{"sort":"best"}`: `Error: sort must be one of newest, oldest, not "best"`,
		`{"query":["a"]}`: `Error: query must be a string`,
		`{"steps":[{}]}`:  `Error: steps, item 1: action is required`,
		`{"b":1,"a":2}`:   `Error: unknown argument "a", "b" (the arguments are query, limit, all,`,
	} {
		got, failed := echo.Run(t.Context(), []byte(sent))
		if !strings.HasPrefix(got, want) || failed != strings.HasPrefix(want, "Error") {
			t.Errorf("%s gives %s, want %s", sent, got, want)
		}
	}
}

func TestAPanicIsAResult(t *testing.T) {
	faulty := Tool{Name: "faulty", Call: func(context.Context, map[string]any) (string, error) { panic("oops") }}
	if reply, failed := faulty.Run(t.Context(), nil); !failed || !strings.Contains(reply, "stopped faulty: oops") {
		t.Errorf("got %q", reply)
	}
}

func TestEveryToolRefusesANegativeNumber(t *testing.T) {
	d := newDesk(t, nil)
	for _, tool := range d.List {
		for _, p := range tool.Params {
			if p.Type != Integer {
				continue
			}
			example := strings.Replace(tool.Example, "{", `{"`+p.Name+`":-1,`, 1)
			if reply, failed := tool.Run(t.Context(), []byte(example)); !failed || !strings.Contains(reply, p.Name+" must be") {
				t.Errorf("%s %s: %s", tool.Name, example, reply)
			}
		}
	}
}

func TestZeroIsTheDefaultWhereItMeansNothing(t *testing.T) {
	args, err := decodeArguments(newDesk(t, nil).webSearch().Params, []byte(`{"query":"x","maxResults":0}`))
	if err != nil || args["maxResults"] != webDefaultResults {
		t.Errorf("got %v, %v", args, err)
	}
}
