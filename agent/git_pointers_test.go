package agent_test

import (
	"fmt"
	"testing"
)

// Each pointer looks as if it led to the repository itself, but git reads another folder in it, or could after a later command.
func TestGitsPointersAreReadAsGitReadsThem(t *testing.T) {
	r := newRig(t, nil)
	r.needSandbox()
	var steps []step
	for i, pointer := range []string{`gitdir:.`, ` .`, `\357\273\277.`, `link/..`, `other\0/..`} {
		line := fmt.Sprintf(`git init -q r%d && cd r%[1]d/.git && ln -s refs/heads link && printf '%s\n' > commondir`, i, pointer)
		steps = append(steps, step{bash(line), "commondir.unapproved"})
	}
	for i, pointer := range []string{` ../.git`, `link/../../.git`, `a/../../.git`, `up/.git`, `other\0/../../.git`} {
		line := fmt.Sprintf(`mkdir -p w%d/a/b/c && cd w%[1]d && ln -s a/b/c link && ln -s .. up && printf 'gitdir: %s\n' > .git`, i, pointer)
		steps = append(steps, step{bash(line), ".git.unapproved"})
	}
	const plain = `git init -q plain && printf '.\r\n' > plain/.git/commondir && mkdir tree && echo 'gitdir: ../plain/.git' > tree/.git`
	const worktree = `git -C plain -c user.name=Shop -c user.email=shop@example.com commit -q --allow-empty -m first && ` +
		`git -C plain worktree add -q ../second`
	r.play(r.open(), append(steps, step{bash(plain + " && " + worktree), "(no output)"})...)
}

// A relative pointer leads somewhere else once its folder has moved.
func TestAPointerIsCheckedAgainWhenAMoveChangesItsTarget(t *testing.T) {
	r := newRig(t, nil)
	r.needSandbox()
	const pointers = `mkdir -p from/tree from/same && echo 'gitdir: ../../safe/.git' | tee from/{tree,same}/.git >/dev/null`
	r.play(r.open(),
		step{bash(`git init -q safe && ` + pointers), "(no output)"},
		step{bash(`mv from/same from/renamed`), "(no output)"},
		step{bash(`mkdir -p a/b && mv from/tree a/b/tree`), ".git.unapproved"},
	)
}
