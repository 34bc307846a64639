package ocr

import "image"

// outlined turns whatever differs from the middle tone around it into ink on white. One
// threshold for the whole picture would lose light text on a dark button beside dark text on a light page.
func outlined(gray *image.Gray) *image.Gray {
	const tile, contrast = 16, 48
	ink := image.NewGray(gray.Bounds())
	for y := 0; y < gray.Rect.Dy(); y += tile {
		for x := 0; x < gray.Rect.Dx(); x += tile {
			area := image.Rect(x, y, x+tile, y+tile).Intersect(gray.Rect)
			ground := commonestTone(gray, area.Inset(-tile).Intersect(gray.Rect))
			for py := area.Min.Y; py < area.Max.Y; py++ {
				for at := gray.PixOffset(area.Min.X, py); at < gray.PixOffset(area.Max.X, py); at++ {
					if difference := int(gray.Pix[at]) - ground; max(difference, -difference) < contrast {
						ink.Pix[at] = 0xff
					}
				}
			}
		}
	}
	return ink
}

func commonestTone(gray *image.Gray, area image.Rectangle) int {
	const band = 8
	var counts [256 / band]int
	best := 0
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for _, tone := range gray.Pix[gray.PixOffset(area.Min.X, y):gray.PixOffset(area.Max.X, y)] {
			if counts[tone/band]++; counts[tone/band] > counts[best] {
				best = int(tone / band)
			}
		}
	}
	return best*band + band/2
}

// withoutRules erases level lines longer than any letter's, since tesseract skips text that a frame encloses.
func withoutRules(ink *image.Gray) *image.Gray {
	const longestStroke = 100
	for y := range ink.Rect.Dy() {
		row, start := ink.Pix[y*ink.Stride:][:ink.Rect.Dx()], 0
		for x := 0; x <= len(row); x++ {
			if x < len(row) && row[x] == 0 {
				continue
			}
			for long := x-start > longestStroke; long && start < x; start++ {
				row[start] = 0xff
			}
			start = x + 1
		}
	}
	return ink
}
