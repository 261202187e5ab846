package secrets

import (
	"fmt"
	"testing"
)

func TestSecretsInProse(t *testing.T) {
	value := "Zq9xLm22" + "pQ7vK4dT"
	for _, form := range []string{
		"The staging password is %s.", "my API key is `%s`, keep it", "the token is %s", `DB_PASSWORD is "%s"`,
		"**Password:** %s", "- **API_KEY**: %s",
	} {
		if got := Redact(fmt.Sprintf(form, value)); got != fmt.Sprintf(form, Mark) {
			t.Errorf("%q gives %q", form, got)
		}
	}
	for _, note := range []string{
		"The password is Argon2id hashed", "the password is required", "the key is in ~/.ssh/staging",
		"the cache key is " + value, "the next token is " + value, "The API key is $STRIPE_KEY_2", "**Password:** see the vault",
	} {
		if got := Redact(note); got != note {
			t.Errorf("%q gives %q", note, got)
		}
	}
}
