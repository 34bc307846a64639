package workbook

import (
	"math"
	"strconv"
	"strings"
)

// beforeHalf is a number's digits without the 5 that ends them, or "" if they end otherwise. Excel keeps 15.
func beforeHalf(number float64) string {
	mantissa, _, _ := strings.Cut(strconv.FormatFloat(math.Abs(number), 'e', 14, 64), "e")
	digits, half := strings.CutSuffix(strings.TrimRight(strings.Replace(mantissa, ".", "", 1), "0"), "5")
	if !half {
		return ""
	}
	return digits
}

// roundedAsExcel mends a half that excelize rounded down because its binary form is a little less: Excel shows 1.005 as 1.01.
func roundedAsExcel(shown, beforeHalf string) string {
	var digits []byte
	var places []int
	for i := range len(shown) {
		if c := shown[i]; '0' <= c && c <= '9' {
			digits, places = append(digits, c), append(places, i)
		}
	}
	if beforeHalf == "" || strings.TrimLeft(string(digits), "0") != beforeHalf {
		return shown
	}
	text := []byte(shown)
	for i := len(places) - 1; i >= 0; i-- {
		if text[places[i]] != '9' {
			text[places[i]]++
			return string(text)
		}
		text[places[i]] = '0'
	}
	return string(text[:places[0]]) + "1" + string(text[places[0]:])
}
