package program

import "testing"

func TestTheLineForABatchFile(t *testing.T) {
	got := batchLine(`C:\Zoë Ann\npx.cmd`, []string{"-y", "", `C:\R&D\`, `{"say":"\"hi\""}`})
	const want = `"C:\Zoë Ann\npx.cmd" -y "" "C:\R&D\\" "{""say"":""\\""hi\\""""}"`
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
