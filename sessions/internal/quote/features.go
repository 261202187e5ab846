package quote

// A feature is one sign that a sentence holds the answer. Shares are of the query's words, by their weight.
type feature int

const (
	// Of the sentence's session and message, known without reading it:
	scoreGap feature = iota // how far the session's score is below the best
	subagent                // the message is a subagent's
	prompt                  // it is of this kind
	answer
	reasoning
	summary
	call
	edit
	output
	continued    // it is a later part of a long message
	opening      // it is the session's first prompt, which says what the work is for
	conclusion   // it is the answer that ends a turn
	inMessage    // the share that it holds, discounted by its length
	inPrompt     // the share that it lacks, but the prompt of its turn holds
	afterMatch   // how closely it follows a message with a large share
	afterFailure // it ends the turn in which the query's error came up
	usersWords   // it is a prompt, and the query asks what the user said

	// Of the sentence itself:
	inSentence // the share that it holds
	inBefore   // the share that it lacks, but the text shortly before it holds
	inAfter    // and the text shortly after it
	depth      // how far into the message it stands: people lead with what matters
	length     // the logarithm of its length
	longPrompt // the user's words are asked for, but this prompt is long, as pasted plans are
	cause      // the query asks why, and the sentence has a word such as "because"
	remedy     // the query asks how, and the sentence has a word such as "fixed"
	code       // the query asks how, and the sentence quotes code
	idleLine   // it is a line of a call or its output, and has no word of the query
	aside      // it only announces the next step, or asks something
	featureCount
)

type features [featureCount]float64

// weights gives what each feature adds to the logarithm of a sentence's odds.
var weights = features{
	scoreGap: -0.5, subagent: -0.7,
	prompt: 1.2, answer: 1.2, reasoning: -1, summary: 0, call: -0.5, edit: -0.5, output: -1.2,
	continued: -1, opening: 0.5, conclusion: 0.4,
	inMessage: 2.7, inPrompt: 1.2, afterMatch: 2, afterFailure: 1.5, usersWords: 5.5,

	inSentence: 3, inBefore: 3.5, inAfter: 1.7, depth: -1, length: 1.5, longPrompt: -2.2,
	cause: 1.7, remedy: 1, code: 1.2, idleLine: -4.5, aside: -1.3,
}

func (f *features) score() (sum float64) {
	for i, value := range f {
		sum += value * weights[i]
	}
	return sum
}

func (f *features) set(feature feature, present bool) {
	if present {
		f[feature] = 1
	}
}
