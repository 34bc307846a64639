// Package ocr reads the parts of a screen that have no tree, such as a canvas, with tesseract.
package ocr

import (
	"bytes"
	"context"
	"crypto/sha256"
	"image"
	"image/png"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"golang.org/x/image/draw"

	"tapfarm/internal/base/proc"
	"tapfarm/planner/screen"
)

const (
	readLimit = time.Minute
	// tesseract reads poorly below about twice a desktop's resolution.
	leastWidth = 1000
	// leastConfidence drops the letters that tesseract sees in icons and textures.
	leastConfidence = 60
)

// Installed reports whether there is a tesseract to run.
func Installed() bool {
	_, err := exec.LookPath("tesseract")
	return err == nil
}

// Phrase is words that stand together on one line.
type Phrase struct {
	Text   string
	Bounds screen.Rect
}

// Reader remembers its last picture, so that polling a still screen reads it once.
type Reader struct {
	last    [sha256.Size]byte
	phrases []Phrase
}

// Read finds the text in a PNG that shows viewport, and places it in viewport's coordinates.
func (r *Reader) Read(ctx context.Context, screenshot []byte, viewport screen.Rect) ([]Phrase, error) {
	sum := sha256.Sum256(screenshot)
	if sum == r.last {
		return r.phrases, nil
	}
	picture, err := png.Decode(bytes.NewReader(screenshot))
	if err != nil {
		return nil, err
	}
	size := picture.Bounds().Size()
	if size.X <= viewport.Width() && min(size.X, size.Y) < leastWidth {
		size = size.Mul(2)
	}
	gray := image.NewGray(image.Rectangle{Max: size})
	draw.BiLinear.Scale(gray, gray.Bounds(), picture, picture.Bounds(), draw.Src, nil)
	table, err := tesseract(ctx, withoutRules(outlined(gray)))
	if err != nil {
		return nil, err
	}
	r.last, r.phrases = sum, phrases(table, viewport, float64(viewport.Width())/float64(size.X))
	return r.phrases, nil
}

func tesseract(ctx context.Context, picture image.Image) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, readLimit)
	defer cancel()
	var encoded bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, picture); err != nil {
		return "", err
	}
	// Mode 11 looks for scattered text, with no page layout.
	cmd := proc.Command(ctx, "tesseract", "stdin", "stdout", "--psm", "11", "tsv")
	cmd.Stdin, cmd.Env = &encoded, append(os.Environ(), "OMP_THREAD_LIMIT=1")
	table, err := proc.Output(cmd)
	return string(table), err
}

// phrases joins the words of tesseract's table. A gap wider than a line is high starts a new phrase.
func phrases(table string, viewport screen.Rect, scale float64) (found []Phrase) {
	lastLine := ""
	for row := range strings.Lines(table) {
		// level page block paragraph line word left top width height confidence text
		cells := strings.Split(strings.TrimRight(row, "\r\n"), "\t")
		if len(cells) != 12 || strings.TrimSpace(cells[11]) == "" {
			continue
		}
		var n [5]float64
		for i := range n {
			n[i], _ = strconv.ParseFloat(cells[6+i], 64) // the heading's 0 confidence drops it
		}
		if n[4] < leastConfidence {
			continue
		}
		left, top := viewport.Left+int(n[0]*scale), viewport.Top+int(n[1]*scale)
		box, line := screen.Rect{Left: left, Top: top, Right: left + int(n[2]*scale), Bottom: top + int(n[3]*scale)}, strings.Join(cells[2:5], " ")
		if last := len(found) - 1; line == lastLine && box.Left-found[last].Bounds.Right <= max(box.Height(), found[last].Bounds.Height()) {
			joined := &found[last]
			joined.Text += " " + cells[11]
			joined.Bounds = screen.Rect{Left: joined.Bounds.Left, Top: min(joined.Bounds.Top, top), Right: box.Right, Bottom: max(joined.Bounds.Bottom, box.Bottom)}
		} else {
			found = append(found, Phrase{cells[11], box})
		}
		lastLine = line
	}
	return found
}
