package transcript

import (
	"strings"
	"testing"
)

func TestFilesThatACommandChanges(t *testing.T) {
	for command, want := range map[string]string{
		"go test ./... > out.txt 2>&1":                                  ``,
		"echo done; echo oops >&2; echo x > /dev/null":                  ``,
		`git commit -m "$(cat <<'EOF'` + "\necho a > b\nEOF\n)\"":       ``,
		`echo "rm a > b"; echo x > "$OUT"; rm *.o; git rm --cached a`:   ``,
		"cat > a.go <<'EOF'\nx := `\\$y`\nEOF":                          `written /w/a.go +"x := ` + "`\\\\$y`" + `\n"`,
		"cat <<EOF >> ../a.sh\necho \\$1 $HOME\nEOF":                    `written /a.sh +"echo $1 $HOME\n"`,
		"cd sub && cat <<'EOF' | sudo tee -a a b >/dev/null\nline\nEOF": `written /w/sub/a +"line\n"; written /w/sub/b +"line\n"`,
		`(cd sub; echo -n "a \"b\"" > a); echo -e 'c\td' >> 'my b'`:     `written /w/sub/a +"a \"b\""; written /w/my b +"c\td\n"`,
		`printf '%s\n' one two > a`:                                     `written /w/a +"one\ntwo\n"`,
		`if true; then { echo a; echo b; } > c; fi`:                     `written /w/c +"a\nb\n"`,
		`sed -i '' 's/a/b/' a.go; sed -n 1p b.go`:                       `written /w/a.go`,
		`git mv a b && mv c d/ && rm -rf e`:                             `moved /w/b -"/w/a"; moved /w/d/c -"/w/c"; deleted /w/e`,
		"apply_patch <<'EOF'\n*** Begin Patch\n*** Update File: a\n*** Move to: b\n@@\n same\n-old\n+new\n" +
			"*** Delete File: c\n*** End Patch\nEOF": `moved /w/b -"/w/a"; written /w/b +"new\n" -"old\n"; deleted /w/c`,
		"git apply <<'EOF'\n--- a/a\n+++ b/a\n@@ -1 +1 @@\n same\n-old\n+new\n" +
			"--- /dev/null\n+++ b/d/b\n@@ -0,0 +1 @@\n+b\nEOF": `written /w/a +"new\n" -"old\n"; written /w/d/b +"b\n"`,
		"patch -p0 <<'EOF'\n--- d/a\n+++ d/a\t2026\n@@ -0,0 +1 @@\n+new\nEOF":   `written /w/d/a +"new\n"`,
		"git apply --check <<'EOF'\n--- a/a\n+++ b/a\n@@ -0,0 +1 @@\n+new\nEOF": ``,
		"echo 'unclosed > a":                                   ``,
		"echo " + strings.Repeat("$(", maxScript/4):            ``,
		"echo a; " + strings.Repeat("if ", maxScript/4):        ``,
		"echo a; " + strings.Repeat("a|", maxScript/4) + "cat": ``,
	} {
		refs := commandRefs(command, "/w")
		if got := describeRefs(refs[1:]); got != want || refs[0] != (Ref{Kind: Command, Value: strings.TrimSpace(command)}) {
			t.Errorf("%.200s\n got %s\nwant %s", command, got, want)
		}
	}
}

func TestWhatAnOutputRefersTo(t *testing.T) {
	for output, want := range map[string]string{
		"hook ok\n[fix/x 1a2b3c4] Round\n 1 file changed":                "commit 1a2b3c4",
		"[main (root-commit) 1a2b3c4d] Start":                            "commit 1a2b3c4d",
		"[detached HEAD 1a2b3c4] Try":                                    "commit 1a2b3c4",
		"1a2b3c4 Round\n[INFO] deadbeef] x":                              "",
		"Creating pull request\nhttps://example.com/a/b/pull/7":          "pull request https://example.com/a/b/pull/7",
		"https://example.com/a/b/pull/7\nhttps://example.com/a/b/pull/8": "",
	} {
		if got := describeRefs(outputRefs(output)); got != want {
			t.Errorf("%q gives %q, want %q", output, got, want)
		}
	}
}

func TestPathsOfAnotherSystem(t *testing.T) {
	for _, c := range [][3]string{
		{`C:\w`, "src/a.go", `C:\w\src\a.go`}, {`C:\w`, `D:\a.go`, `D:\a.go`}, {"", "a.go", "a.go"},
		{`\\?\C:\w`, "a.go", `C:\w\a.go`}, {`\\files\w`, "a.go", `\\files\w\a.go`},
	} {
		if got := resolve(c[0], c[1]); got != c[2] {
			t.Errorf("%q gives %s", c, got)
		}
	}
}

func TestRefsOfText(t *testing.T) {
	for _, c := range []struct {
		kind       Kind
		text, want string
	}{
		{Call, "Bash rm a\ndescription: Remove a\ntimeout: 5", `command rm a; deleted a`},
		{Call, "shell bash -lc make all\ntimeout_ms: 1", `command make all`},
		{Call, "Read /a", ``},
		{Edit, "Edit replace_all: false\n/my a.go\nold_string: a\n\tb\nnew_string: c\n\nd", `written /my a.go +"c\n\nd" -"a\n\tb"`},
		{Edit, "edit newString: \noldString: a\na.go", `written a.go -"a"`},
		{Edit, "MultiEdit a\nold_string: 1\nnew_string: 2\nold_string: 3\nnew_string: 4", `written a +"2" -"1"; written a +"4" -"3"`},
		{Edit, "Write /w/.gitignore\nbin\n/dist", `written /w/.gitignore +"bin\n/dist"`},
		{Edit, "write package a\n\nvar x int\n\na.go", `written a.go +"package a\n\nvar x int\n"`},
		{Edit, "NotebookEdit notebook_path: a.ipynb\ncell_id: 1\nnew_source: x = 1", `written a.ipynb +"x = 1"`},
		{Edit, "replace a\ninstruction: Fix it\nold_string: 1\nnew_string: 2", `written a +"2" -"1"`},
		{Edit, "apply_patch patchText: *** Begin Patch\n*** Add File: a\n+1\n*** End Patch", `written a +"1\n"`},
		{Edit, "apply_patch /a\n@@ -1 +1 @@\n-1\n+2", `written /a +"2" -"1\n"`},
		{Edit, "apply_patch /a\npackage a", `written /a +"package a"`},
		{Output, "[main 1a2b3c4] Round", `commit 1a2b3c4`},
		{Title, "branch fix", `branch fix`},
	} {
		if got := describeRefs(RefsOfText(c.kind, c.text)); got != c.want {
			t.Errorf("%q\n got %s\nwant %s", c.text, got, c.want)
		}
	}
}
