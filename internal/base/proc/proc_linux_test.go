package proc

import (
	"bufio"
	"context"
	"io"
	"strings"
	"testing"
)

func TestGrandchildrenEndWithTheirParent(t *testing.T) {
	for name, end := range map[string]func(context.CancelFunc, *Service){
		"cancelled": func(cancel context.CancelFunc, _ *Service) { cancel() },
		"stopped":   func(_ context.CancelFunc, s *Service) { s.Stop() },
	} {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			output, input := io.Pipe()
			cmd := Command(ctx, "sh", "-c", "sleep 600 & echo started; wait")
			cmd.Stdout, cmd.WaitDelay = input, 0 // Wait now lasts for as long as anything holds the pipe
			service, err := Start(cmd)
			if err != nil {
				t.Fatal(err)
			}
			if line, _ := bufio.NewReader(output).ReadString('\n'); line != "started\n" {
				t.Fatalf("read %q", line)
			}
			end(cancel, service)
			if <-service.Done(); service.Err() == nil {
				t.Error("the child ended by itself")
			}
		})
	}
}

func TestOutputQuotesStandardError(t *testing.T) {
	_, err := Output(Command(t.Context(), "sh", "-c", "echo no such device >&2; exit 1"))
	if err == nil || !strings.HasSuffix(err.Error(), "exit status 1: no such device") {
		t.Errorf("got %v", err)
	}
}
