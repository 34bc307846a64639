package score

import "testing"

func TestASetHoldsEveryFeature(t *testing.T) {
	if most := 64 * len(Set{}); len(table) > most {
		t.Fatalf("%d features, and a Set holds %d", len(table), most)
	}
}

func TestAScoreIsTheSumOfItsParts(t *testing.T) {
	s := Of(InPlace, SameLetters, HadTwins)
	if want := "same letters +100, where the step says -1, it had twins -10"; s.Total() != 89 || s.String() != want {
		t.Errorf("got %d: %s", s.Total(), s)
	}
}

func TestNothingMakesUpForAVeto(t *testing.T) {
	s := Of(Negation)
	for f := range Negation {
		s.AddIf(f, f.Weight() > 0 && f > Synonym)
	}
	if s.Add(SameLetters); s.Total() >= None.Weight() {
		t.Errorf("%s makes %d", s, s.Total())
	}
}
