package secrets

// calls are functions that take a secret by position. A longer name that ends the same counts too.
var calls = []struct {
	names    string // separated by commas, with what opens the arguments
	position int
}{
	{"fernet(,secretkeyspec(,hmac.new(,aes.new(", 1},
	{"auth(,auth=(,auth = (,auth: (,credential(,credentials(,credentials.create(,credentials.basic(,authentication(", 2},
	{"login(,authenticate(,userpassword(,simple_bind_s(,signin(,wifi.begin(", 2},
	{"jwt.sign(,jwt.verify(,jwt.encode(,jwt.decode(,createhmac(", 2},
	{"getconnection(,smtp.plainauth(,mysqli(,connect(,pdo(", 3},
}

func callRules() []rule {
	var rules []rule
	for _, call := range calls {
		rules = append(rules, rulesFor(call.names, func(s *scan, _, end int) {
			wanted := need{mixed, 6}
			if call.position == 1 {
				wanted = randomToken
			}
			s.check("a password in a call", nthString(s.cursor(end), call.position), wanted)
		})...)
	}
	return rules
}

// nthString returns the argument at a position, counted from 1, if it is a string.
func nthString(c cursor, position int) value {
	depth := 0
	for limit := c.at + reach; position > 1; {
		b := c.peek()
		switch {
		case c.at > limit || b == 0 || depth < 0:
			return value{}
		case quoteChar[b] && c.stringValue().delimited:
			continue
		case b == '(' || b == '{' || b == '[':
			depth++
		case b == ')' || b == '}' || b == ']':
			depth--
		case b == ',' && depth == 0:
			position--
		}
		c.step()
	}
	c.gap()
	return c.stringValue()
}
