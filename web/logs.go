package web

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mxschmitt/playwright-go"

	"tapfarm/planner/screen"
)

const (
	maxLogEntries = 20_000
	maxLogText    = 16 << 10
)

// logs keeps the console and the network log.
type logs struct {
	mu      sync.Mutex
	entries []screen.LogEntry
}

func (l *logs) watch(session playwright.BrowserContext) {
	session.OnConsole(func(message playwright.ConsoleMessage) {
		l.add(screen.LogEntry{Source: screen.ConsoleLog, Level: consoleLevel(message.Type()), Text: message.Text()})
	})
	session.OnWebError(func(uncaught playwright.WebError) {
		text := uncaught.Error().Error()
		if thrown, ok := errors.AsType[*playwright.Error](uncaught.Error()); ok {
			if text = thrown.Stack; !strings.Contains(text, thrown.Message) || text == "" {
				text = thrown.Message
			}
		}
		l.add(screen.LogEntry{Source: screen.ConsoleLog, Level: "error", Text: "Uncaught " + text})
	})
	session.OnResponse(func(response playwright.Response) {
		level := "info"
		if response.Status() >= 400 {
			level = "error"
		}
		l.addRequest(response.Request(), level, response.Status(), fmt.Sprint(response.Status()))
	})
	session.OnRequestFailed(func(request playwright.Request) {
		level, reason := "error", fmt.Sprint(request.Failure())
		if strings.Contains(strings.ToLower(reason), "abort") || strings.Contains(reason, "cancel") {
			level = "info" // the page itself lost interest
		}
		l.addRequest(request, level, 0, reason)
	})
}

func consoleLevel(kind string) string {
	switch kind {
	case "error", "assert":
		return "error"
	case "warning", "debug":
		return kind
	}
	return "info"
}

func (l *logs) addRequest(request playwright.Request, level string, status int, outcome string) {
	l.add(screen.LogEntry{
		Source: screen.NetworkLog, Level: level, Method: request.Method(), URL: request.URL(), Status: status,
		Text: request.Method() + " " + request.URL() + " " + outcome,
	})
}

func (l *logs) add(entry screen.LogEntry) {
	entry.Time = time.Now()
	for _, text := range [...]*string{&entry.Text, &entry.URL} {
		if len(*text) > maxLogText {
			// A part of a secret would get past masking, so the cut falls between words.
			*text = (*text)[:max(0, strings.LastIndexAny((*text)[:maxLogText], " \n?&"))] + "…"
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.entries) == maxLogEntries {
		// Errors are what checks look for, so they are the last to go.
		dropped := 0
		l.entries = slices.DeleteFunc(l.entries, func(old screen.LogEntry) bool {
			if old.Level == "error" || dropped == maxLogEntries/2 {
				return false
			}
			dropped++
			return true
		})
		l.entries = l.entries[maxLogEntries/2-dropped:]
	}
	l.entries = append(l.entries, entry)
}

// Logs returns the console's messages, uncaught exceptions and requests, oldest first.
func (d *driver) Logs(context.Context) ([]screen.LogEntry, error) {
	d.logs.mu.Lock()
	defer d.logs.mu.Unlock()
	return append([]screen.LogEntry{}, d.logs.entries...), nil
}

func (l *logs) clear() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.entries = nil
}
