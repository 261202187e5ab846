package secrets

import (
	"encoding/base64"
	"strings"
)

// findPrivateKey finds the body of a PEM block. The BEGIN and END lines stay.
func findPrivateKey(s *scan, _, end int) {
	title, _, ok := strings.Cut(s.text[end:min(len(s.text), end+64)], "-----")
	if ok && (strings.Contains(title, "PRIVATE KEY") || strings.HasPrefix(title, "OpenVPN Static")) {
		findKeyLines(s, end+len(title)+len("-----"))
	}
}

// findKeyLines finds lines of base64, which may be cut short, or have line numbers, quotes or escapes between them.
func findKeyLines(s *scan, at int) {
	const (
		firstGap = 120 // room for Proc-Type and Version headers
		lineGap  = 40
		lastLine = 2 * lineGap
	)
	var body []secret
	c := s.cursor(at)
	for limit := at + firstGap; c.at < min(limit, len(s.text)) && !c.sees("-----", "private-mac", Mark); {
		start := c.at
		line := c.skipAll(base64Char)
		if line == "" {
			c.step()
			continue
		}
		isFull := len(line) >= 40 || len(line) >= 12 && isRandom(line)
		isLast := body != nil && len(line)%4 == 0 && strings.Contains(s.text[c.at:min(len(s.text), c.at+lastLine)], "-----END")
		if !isFull && !isLast || digit.all(line) || body == nil && isStandIn(line) {
			continue
		}
		// A double quote between two lines stays, since it may end a JSON string.
		if last := len(body) - 1; last >= 0 && !strings.Contains(s.text[body[last].end:start], `"`) {
			body[last].end = c.at
		} else {
			body = append(body, secret{start: start, end: c.at})
		}
		if isFull {
			limit = c.at + lineGap
		}
	}
	for _, part := range body {
		s.add("a private key", part.start, part.end)
	}
}

// findPuttyKey finds the lines that follow their count in a .ppk file.
func findPuttyKey(s *scan, _, end int) {
	c := s.cursor(end)
	c.skip(digit)
	c.gap()
	findKeyLines(s, c.at)
}

// decodeStart decodes the first bytes of a value in base64.
func decodeStart(encoded string) string {
	const most = 96
	decoded, _ := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded[:min(len(encoded), most)], "="))
	return string(decoded)
}

// findEncodedPrivateKey finds a whole PEM block in base64, as a kubeconfig has it.
func findEncodedPrivateKey(s *scan, start, _ int) {
	c := s.cursor(start)
	if strings.Contains(decodeStart(c.skip(base64Char)), "PRIVATE") {
		c.skipAll(base64Char)
		s.add("a private key", start, c.at)
	}
}
