// Package browserstack is what BrowserStack's App Automate needs beside WebDriver: an app is uploaded first, and a session is told its verdict.
package browserstack

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"tapfarm/internal/base/fault"
)

const (
	callLimit = 30 * time.Second
	// uploadLimit lets the largest app that BrowserStack takes, 1 GB, go at 1 MB a second.
	uploadLimit    = 20 * time.Minute
	maxAnswerBytes = 1 << 20
	maxReason      = 255 // characters, as the API has it
)

// Account calls the REST API at URL.
type Account struct{ URL, User, Key string }

// App returns the bs:// address of a build. It is uploaded unless the account has one with the same content.
func (a Account) App(ctx context.Context, path string, progress io.Writer) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", fault.Refused("the app for BrowserStack: %w", err)
	}
	defer file.Close()
	sum := sha256.New()
	size, err := io.Copy(sum, file)
	if err != nil {
		return "", fault.Refused("the app for BrowserStack: %w", err).Remedy("It takes an .apk, .aab, .xapk or .ipa file.")
	}
	id := fmt.Sprintf("tapfarm-%.16x", sum.Sum(nil))
	type app struct {
		URL string `json:"app_url"`
	}
	// With no such app the answer is no list. Whatever else is wrong, the upload says.
	var recent []app
	if a.call(ctx, callLimit, request{method: http.MethodGet, path: "recent_apps/" + id}, &recent) == nil && len(recent) > 0 && recent[0].URL != "" {
		return recent[0].URL, nil
	}
	fmt.Fprintf(progress, "Uploading %s to BrowserStack (%.1f MB)\n", filepath.Base(path), float64(size)/1e6)
	// The file is streamed between the form's two ends, which are written first so that the length is known.
	var ends bytes.Buffer
	form := multipart.NewWriter(&ends)
	_ = form.WriteField("custom_id", id) // a buffer takes every write
	_, _ = form.CreateFormFile("file", filepath.Base(path))
	head := ends.Len()
	_ = form.Close()
	body := io.MultiReader(bytes.NewReader(ends.Bytes()[:head]), io.NewSectionReader(file, 0, size), bytes.NewReader(ends.Bytes()[head:]))
	var uploaded app
	err = a.call(ctx, uploadLimit, request{http.MethodPost, "upload", form.FormDataContentType(), body, size + int64(ends.Len())}, &uploaded)
	if err == nil && uploaded.URL == "" {
		err = fault.Environment("BrowserStack took %s, and gave no app_url for it", filepath.Base(path))
	}
	return uploaded.URL, err
}

// Mark sets a session's status. reason says why it failed.
func (a Account) Mark(ctx context.Context, session string, passed bool, reason string) error {
	status := "failed"
	if passed {
		status = "passed"
	}
	body, err := json.Marshal(map[string]string{"status": status, "reason": fmt.Sprintf("%.*s", maxReason, reason)})
	if err != nil {
		return err
	}
	return a.call(ctx, callLimit, request{http.MethodPut, "sessions/" + url.PathEscape(session) + ".json", "application/json", bytes.NewReader(body), int64(len(body))}, new(any))
}

type request struct {
	method, path, contentType string
	body                      io.Reader
	length                    int64
}

// client follows no redirect, so that the key goes only where the config says.
var client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

func (a Account) call(ctx context.Context, limit time.Duration, r request, into any) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	sent, err := http.NewRequestWithContext(ctx, r.method, strings.TrimSuffix(a.URL, "/")+"/app-automate/"+r.path, r.body)
	if err != nil {
		return fault.Refused("BrowserStack's address: %w", err)
	}
	if sent.ContentLength = r.length; r.body != nil {
		sent.Header.Set("Content-Type", r.contentType)
	}
	sent.SetBasicAuth(a.User, a.Key)
	answer, err := client.Do(sent)
	if err != nil {
		return fault.Environment("BrowserStack did not answer: %w", err)
	}
	defer answer.Body.Close()
	data, err := io.ReadAll(io.LimitReader(answer.Body, maxAnswerBytes))
	switch {
	case answer.StatusCode == http.StatusUnauthorized:
		return fault.Environment("BrowserStack refused the user name or the access key").Remedy("Both are on the settings page of your BrowserStack account.")
	case answer.StatusCode != http.StatusOK:
		return fault.Environment("BrowserStack answered %s with %d: %s", r.path, answer.StatusCode, cmp.Or(problem(data), http.StatusText(answer.StatusCode)))
	case err == nil:
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		return fault.Environment("BrowserStack's answer to %s cannot be read: %w", r.path, err)
	}
	return nil
}

// problem is the message of an error, which the API gives as a text or in an object.
func problem(data []byte) string {
	var answer struct{ Error any }
	_ = json.Unmarshal(data, &answer) // a proxy's page has no message
	if object, ok := answer.Error.(map[string]any); ok {
		answer.Error = object["message"]
	}
	message, _ := answer.Error.(string)
	return message
}
