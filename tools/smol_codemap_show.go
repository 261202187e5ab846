package tools

import (
	"fmt"
	"strconv"
	"strings"

	"smol/codemap"
	"smol/internal/text"
)

// ShownText words a symbol's whole source.
func ShownText(shown codemap.Shown) string {
	var reply strings.Builder
	for i, source := range shown.Sources {
		fmt.Fprintf(&reply, "%s:%s", source.Path, lineRange(source.Symbol))
		if i == 0 && len(shown.Others) > 0 {
			fmt.Fprintf(&reply, " (%s below)", text.Count(len(shown.Others), "other declaration"))
		}
		for _, line := range source.Lines {
			reply.WriteString("\n" + strings.TrimRight(strconv.Itoa(line.Number)+"\t"+line.Text, "\t"))
		}
		reply.WriteString("\n")
	}
	return strings.TrimSuffix(reply.String(), "\n") + declarationsText("Also declared (show one by PATH:LINE)", shown.Others)
}

// declarationsText is a heading and a line for each declaration, each after a line end. It is empty if there are none.
func declarationsText(heading string, declarations []codemap.Declaration) string {
	if len(declarations) == 0 {
		return ""
	}
	lines := []string{"", heading + ":"}
	for _, declaration := range declarations {
		lines = append(lines, declaration.Path+":"+symbolLine(declaration.Symbol))
	}
	return strings.Join(lines, "\n")
}
