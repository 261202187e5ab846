package query

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

const day = 24 * time.Hour

// A Period is a span of time. The zero Period is none, and one whose ends are equal is an instant.
type Period struct{ From, To time.Time }

// Near reports whether a session that ran between two times in Unix milliseconds took place in the
// period or just after it, when people tell of it.
func (p Period) Near(started, ended int64) bool {
	return !p.From.IsZero() && ended >= p.From.UnixMilli() && started < p.To.Add(3*day).UnixMilli()
}

// layouts are the ways to write a date or a time, with the span that each names.
var layouts = []struct {
	layout       string
	months, days int
}{
	{layout: "2006-1-2", days: 1},
	{layout: "2006/1/2", days: 1},
	{layout: "2006-01", months: 1},
	{layout: time.RFC3339},
	{layout: time.DateTime},
	{layout: "2006-01-02T15:04:05"},
	{layout: "2006-01-02T15:04"},
	{layout: "2006-01-02 15:04"},
}

var ageUnits = map[string]time.Duration{
	"min": time.Minute, "minute": time.Minute, "h": time.Hour, "hour": time.Hour, "d": day, "day": day,
	"w": 7 * day, "week": 7 * day, "mo": 30 * day, "month": 30 * day, "y": 365 * day, "year": 365 * day,
}

// ParseTime reads a date, a time, or an age such as 7d, and returns the span that it names: a whole
// day for a date, an instant otherwise. An empty value gives the zero Period.
func ParseTime(value string, now time.Time) (Period, error) {
	value = strings.TrimSpace(value)
	plain := strings.TrimSuffix(strings.ToLower(value), " ago")
	switch plain {
	case "":
		return Period{}, nil
	case "today":
		value = now.Format(time.DateOnly)
	case "yesterday":
		value = now.AddDate(0, 0, -1).Format(time.DateOnly)
	}
	for _, l := range layouts {
		if from, err := time.ParseInLocation(l.layout, value, now.Location()); err == nil {
			return Period{from, from.AddDate(0, l.months, l.days)}, nil
		}
	}
	unitName := strings.TrimLeft(plain, "0123456789")
	unit := ageUnits[strings.TrimSuffix(strings.TrimSpace(unitName), "s")]
	count, err := strconv.ParseUint(strings.TrimSuffix(plain, unitName), 10, 16)
	if err != nil || unit == 0 {
		return Period{}, fmt.Errorf("%.40q is neither a date such as %s nor an age such as 30min, 12h, 7d, 2w, 3mo or 1y",
			value, now.Format(time.DateOnly))
	}
	then := time.Unix(now.Unix()-int64(count)*int64(unit.Seconds()), 0) // In seconds, since 300 years overflow a Duration.
	return Period{then, then}, nil
}

var (
	writtenDate = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(?:(\d\d?)(?:st|nd|rd|th)? (?:of )?|(in ))?` +
			`(january|february|march|april|may|june|july|august|september|october|november|december)\b` +
			`(?: (\d\d?)(?:st|nd|rd|th)?\b)?,? ?(\d{4})?`)
	})
	relativeDate = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(?:yesterday|last week|last month|\d{4}-\d\d-\d\d)\b`)
	})
)

// namedPeriod finds "8 May 2023", "in June", "2027-01-02", "yesterday" or "last week" in a question.
func namedPeriod(question string, now time.Time) Period {
	for _, found := range writtenDate().FindAllStringSubmatch(question, -1) {
		date, _ := strconv.Atoi(found[1] + found[4])
		year, _ := strconv.Atoi(found[5])
		month, _ := time.Parse("January", found[3])
		if date > 0 || year > 0 || found[2] != "" { // Alone, "may" and "march" are verbs.
			return writtenPeriod(year, month.Month(), date, now)
		}
	}
	switch found := strings.ToLower(relativeDate().FindString(question)); found {
	case "last week":
		return Period{now.Add(-14 * day), now.Add(-4 * day)}
	case "last month":
		month := time.Date(now.Year(), now.Month(), 1, 0, 0, 0, 0, now.Location())
		return Period{month.AddDate(0, -1, 0), month}
	default:
		period, _ := ParseTime(found, now) // What is no date names no period.
		return period
	}
}

// writtenPeriod returns a day, or a month if date is 0. Without a year it is the latest such month.
func writtenPeriod(year int, month time.Month, date int, now time.Time) Period {
	if year == 0 {
		year = now.Year()
		if month > now.Month() {
			year--
		}
	}
	from := time.Date(year, month, max(date, 1), 0, 0, 0, 0, now.Location())
	if date == 0 {
		return Period{from, from.AddDate(0, 1, 0)}
	}
	return Period{from, from.AddDate(0, 0, 1)}
}

// IsDate reports whether a term is the month or a number of a query that names a period.
func (e *Expression) IsDate(t Term) bool {
	return !e.Period.From.IsZero() && (isMonth(t.Spelling) || t.IsNumber())
}

func isMonth(word string) bool {
	_, err := time.Parse("January", word)
	return err == nil
}
