package secrets

import (
	"path"
	"strings"

	"smol/internal/pathname"
)

var (
	// secretFiles are patterns for the last one or two elements of a path. Their only wildcard is *.
	secretFiles = strings.Fields(`.env .env.* .env-* *.env .envrc .dev.vars
		id_rsa* id_dsa* id_ecdsa* id_ed25519* ssh_host_*_key .ssh/* *.pem *.key *.p8 *.p12 *.pfx *.ppk *.jks *.keystore *.kdbx .gnupg/*
		.netrc _netrc .npmrc .pypirc .pgpass .my.cnf .htpasswd .git-credentials .vault-token .s3cfg
		.aws/credentials .gem/credentials .cargo/credentials .credentials.json credentials.json credentials.toml credentials.y*ml
		*_credentials.json oauth_creds.json auth.json client_secret*.json service-account*.json service_account*.json
		secrets.json secrets.toml secrets.y*ml *.tfstate *.tfstate.backup *.tfvars
		.docker/config.json .kube/config kubeconfig gh/hosts.yml`)
	// publicFiles are the exceptions.
	publicFiles = strings.Fields(`*.example *.sample *.template *.tmpl *.dist *.defaults *.schema *.example.* *.sample.* example.env sample.env
		*.pub *.md *.ts *.js .ssh/config .ssh/known_hosts* .ssh/authorized_keys`)
)

// IsFile reports whether a file's name says that it holds secrets: .env but
// not .env.example, private keys, and the credential files of common tools.
func IsFile(name string) bool {
	dir, base := path.Split(strings.ToLower(pathname.Slashed(name)))
	tail := path.Base(dir) + "/" + base
	matches := func(patterns []string) bool {
		for _, pattern := range patterns {
			// Looking for a literal piece is far quicker than matching, and the code map asks about thousands of files.
			piece, _, _ := strings.Cut(strings.TrimPrefix(pattern, "*"), "*")
			if !strings.Contains(tail, piece) {
				continue
			}
			subject := base
			if strings.Contains(pattern, "/") {
				subject = tail
			}
			if ok, _ := path.Match(pattern, subject); ok {
				return true
			}
		}
		return false
	}
	return matches(secretFiles) && !matches(publicFiles)
}
