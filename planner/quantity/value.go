package quantity

import (
	"math/big"
	"regexp"
	"strings"
)

var (
	oneComma    = regexp.MustCompile(`^[1-9]\d{0,2},\d{3}$`)
	onePoint    = regexp.MustCompile(`^[1-9]\d{0,2}\.\d{3}$`)
	byCommas    = regexp.MustCompile(`^[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}(?:\.\d+)?$`) // "1,20,000" is India's
	byPoints    = regexp.MustCompile(`^[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?$`)
	ungrouped   = regexp.MustCompile(`^(?:0|[1-9]\d*)?(?:[.,]\d+)?$`)
	twoDecimals = regexp.MustCompile(`\d[.,]\d\d$`)
)

// values lists what digits with points and commas can mean.
func values(digits string) []*big.Rat {
	without := func(mark string) *big.Rat {
		return rational(strings.Replace(strings.ReplaceAll(digits, mark, ""), ",", ".", 1))
	}
	switch {
	case len(digits) > mostDigits:
	case onePoint.MatchString(digits):
		return []*big.Rat{rational(digits), without(".")}
	case byCommas.MatchString(digits):
		return []*big.Rat{without(",")}
	case byPoints.MatchString(digits):
		return []*big.Rat{without(".")}
	case ungrouped.MatchString(digits):
		return []*big.Rat{rational(strings.Replace(digits, ",", ".", 1))}
	}
	return nil
}

func rational(decimal string) *big.Rat {
	value, _ := new(big.Rat).SetString(decimal)
	return value
}

var scales = map[string]struct {
	letter string
	times  int64
}{
	"k": {"k", 1e3}, "thousand": {"k", 1e3}, "lakh": {"lakh", 1e5}, "crore": {"crore", 1e7},
	"m": {"m", 1e6}, "mn": {"m", 1e6}, "million": {"m", 1e6},
	"b": {"b", 1e9}, "bn": {"b", 1e9}, "billion": {"b", 1e9},
	"万": {"万", 1e4}, "億": {"億", 1e8}, "亿": {"亿", 1e8},
}

// scaled multiplies by a scale. With no currency, "5m" may also be metres or minutes, and "5 B" bytes or a seat.
func scaled(all []*big.Rat, scale string, money bool) []*big.Rat {
	if scale == "" {
		return all
	}
	var times []*big.Rat
	for _, value := range all {
		times = append(times, new(big.Rat).Mul(value, big.NewRat(scales[strings.ToLower(scale)].times, 1)))
	}
	if !money && (scale == "m" || strings.EqualFold(scale, "b")) {
		return append(times, all...)
	}
	return times
}

// codesThatAreWords are currency codes, past ones too, that a screen more likely uses as words.
var codesThatAreWords = map[string]bool{
	"all": true, "top": true, "try": true, "cup": true, "pen": true, "mad": true, "bob": true, "gel": true, "sos": true,
	"mop": true, "rub": true, "cop": true, "bam": true, "ron": true, "php": true, "amd": true, "fri": true, "std": true,
	"bad": true, "ban": true, "bop": true, "che": true, "arm": true, "mac": true, "pes": true, "sit": true, "sur": true, "dem": true,
}
