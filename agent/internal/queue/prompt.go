package queue

// MaxPrompt is the size of the largest prompt in bytes, about that of the largest context window.
const MaxPrompt = 4 << 20

// Delivery is what becomes of a prompt that is sent while the agent works.
type Delivery string

// The deliveries. The empty one stands for the user's setting.
const (
	Steer    Delivery = "steer"    // the model gets it before its next step
	FollowUp Delivery = "followUp" // the model gets it when it has finished
)

// Prompt is a message for the model.
type Prompt struct {
	Text     string   `json:"text"` // as it was typed
	Delivery Delivery `json:"delivery"`

	Expanded string `json:"-"` // what the model gets, if Text is a command
	Role     string `json:"-"` // who carries it out, if not the everyday agent
}

func (p Prompt) steers() bool { return p.Delivery == Steer }
