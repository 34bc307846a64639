package accessibility

type standard struct {
	name string
	// tags are axe-core's. Each marks only the rules that its level adds.
	tags string
	// smallestTarget is the least width and height of a phone's control, in
	// density-independent pixels: WCAG's 2.5.8, or its stricter 2.5.5.
	smallestTarget int
}

var standards = []standard{
	{"wcag2a", "wcag2a", 24},
	{"wcag2aa", "wcag2a wcag2aa", 24},
	{"wcag2aaa", "wcag2a wcag2aa wcag2aaa", 44},
	{"wcag21a", "wcag2a wcag21a", 24},
	{"wcag21aa", "wcag2a wcag2aa wcag21a wcag21aa", 24},
	{"wcag22aa", "wcag2a wcag2aa wcag21a wcag21aa wcag22aa", 24},
	{"best-practice", "wcag2a wcag2aa wcag21a wcag21aa wcag22aa best-practice", 44},
}
