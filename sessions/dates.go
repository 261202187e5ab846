package sessions

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

const day = 24 * time.Hour

// ParseTime reads a date, a time, or an age such as 7d, and returns the span that it names: a whole
// day for a date, an instant otherwise. An empty value gives zero times.
func ParseTime(value string, now time.Time) (start, end time.Time, err error) {
	if value = strings.TrimSpace(value); value == "" {
		return start, end, nil
	}
	plain := strings.TrimSuffix(strings.ToLower(value), " ago")
	switch plain {
	case "today":
		value = now.Format(time.DateOnly)
	case "yesterday":
		value = now.AddDate(0, 0, -1).Format(time.DateOnly)
	}
	for layout, length := range map[string][2]int{
		"2006-1-2": {0, 1}, "2006/1/2": {0, 1}, "2006-01": {1, 0},
		time.RFC3339: {}, time.DateTime: {}, "2006-01-02T15:04:05": {}, "2006-01-02T15:04": {}, "2006-01-02 15:04": {},
	} {
		if t, err := time.ParseInLocation(layout, value, now.Location()); err == nil {
			return t, t.AddDate(0, length[0], length[1]), nil
		}
	}
	unit := strings.TrimLeft(plain, "0123456789")
	count, err := strconv.ParseUint(strings.TrimSuffix(plain, unit), 10, 16)
	length := map[string]time.Duration{
		"min": time.Minute, "minute": time.Minute, "h": time.Hour, "hour": time.Hour, "d": day, "day": day, "w": 7 * day, "week": 7 * day,
		"mo": 30 * day, "month": 30 * day, "y": 365 * day, "year": 365 * day,
	}[strings.TrimSuffix(strings.TrimSpace(unit), "s")]
	if err != nil || length == 0 {
		return start, end, fmt.Errorf("%.40q is neither a date such as %s nor an age such as 30min, 12h, 7d, 2w, 3mo or 1y", value, now.Format(time.DateOnly))
	}
	start = time.Unix(now.Unix()-int64(count)*int64(length.Seconds()), 0)
	return start, start, nil
}

// SetPeriod bounds a query by two values that ParseTime reads. A date includes its whole day.
func (q *Query) SetPeriod(since, until string, now time.Time) (err error) {
	if q.Since, _, err = ParseTime(since, now); err != nil {
		return fmt.Errorf("since: %w", err)
	}
	if _, q.Until, err = ParseTime(until, now); err != nil {
		return fmt.Errorf("until: %w", err)
	}
	return nil
}

// A period is a time that a question names. The zero period is none.
type period struct{ from, to time.Time }

// near reports whether a session took place in the period or just after it, when people tell of it.
func (p period) near(from, to int64) bool {
	return !p.from.IsZero() && to >= p.from.UnixMilli() && from < p.to.Add(3*day).UnixMilli()
}

var periodPatterns = sync.OnceValue(func() (p struct{ written, relative *regexp.Regexp }) {
	p.written = regexp.MustCompile(`(?i)\b(?:(\d\d?)(?:st|nd|rd|th)? (?:of )?|(in ))?` +
		`(january|february|march|april|may|june|july|august|september|october|november|december)\b(?: (\d\d?)(?:st|nd|rd|th)?\b)?,? ?(\d{4})?`)
	p.relative = regexp.MustCompile(`(?i)\b(?:yesterday|last week|last month|\d{4}-\d\d-\d\d)\b`)
	return p
})

// namedPeriod finds "8 May 2023", "in June", "2027-01-02", "yesterday" or "last week" in a question.
func namedPeriod(question string, now time.Time) period {
	question = question[:min(len(question), maxQuery)]
	for _, found := range periodPatterns().written.FindAllStringSubmatch(question, -1) {
		date, _ := strconv.Atoi(found[1] + found[4])
		year, _ := strconv.Atoi(found[5])
		month, _ := time.Parse("January", found[3])
		if date == 0 && year == 0 && found[2] == "" { // "May" and "march" are verbs too.
			continue
		}
		if year == 0 {
			if year = now.Year(); month.Month() > now.Month() {
				year--
			}
		}
		from := time.Date(year, month.Month(), max(date, 1), 0, 0, 0, 0, now.Location())
		if date == 0 {
			return period{from, from.AddDate(0, 1, 0)}
		}
		return period{from, from.AddDate(0, 0, 1)}
	}
	switch found := strings.ToLower(periodPatterns().relative.FindString(question)); found {
	case "last week":
		return period{now.Add(-14 * day), now.Add(-4 * day)}
	case "last month":
		month := time.Date(now.Year(), now.Month(), 1, 0, 0, 0, 0, now.Location())
		return period{month.AddDate(0, -1, 0), month}
	default:
		from, to, _ := ParseTime(found, now) // What is no date names no period.
		return period{from, to}
	}
}
