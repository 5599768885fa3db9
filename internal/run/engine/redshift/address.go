package redshift

import (
	"errors"
	"net"
	"net/url"
	"regexp"
	"strings"
)

const defaultPort = "5439"

// address is what a redshift:// URL says.
type address struct {
	// server is the URL as PostgreSQL's driver takes it.
	server string
	// schema is the session's, if it is not the user's default.
	schema string
	// work is an s3:// URL from which COPY reads large batches, as role.
	work *url.URL
	role string
}

// None of these repeats the address, which may hold a password.
var (
	errAddress = errors.New("the Redshift address cannot be read; write redshift://USER:PASSWORD@HOST:PORT/DATABASE, " +
		"with special characters percent-encoded, and check the options after ?")
	errSchema = errors.New("schema in the Redshift address must be a lower-case name")
	errWork   = errors.New("work in the Redshift address must be an s3:// URL without credentials")
	errRole   = errors.New("iam_role in the Redshift address must be a role's ARN, and needs work")
)

var (
	schemaName = regexp.MustCompile(`^[a-z0-9_]*$`)
	roleName   = regexp.MustCompile(`^arn:[\w:/+=,.@-]+$`)
)

func parseAddress(text string) (a address, err error) {
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" {
		return a, errAddress
	}
	options, err := url.ParseQuery(u.RawQuery)
	if err != nil {
		return a, errAddress
	}
	take := func(name string) string {
		defer options.Del(name)
		return options.Get(name)
	}
	if a.schema = take("schema"); !schemaName.MatchString(a.schema) {
		return a, errSchema
	}
	if work := take("work"); work != "" {
		if a.work, err = url.Parse(work); err != nil || a.work.Scheme != "s3" || a.work.Host == "" || a.work.User != nil {
			return a, errWork
		}
		a.work.Path = strings.Trim(a.work.Path, "/")
	}
	if a.role = take("iam_role"); a.role != "" && (a.work == nil || !roleName.MatchString(a.role)) {
		return a, errRole
	}
	if u.Port() == "" {
		u.Host = net.JoinHostPort(u.Hostname(), defaultPort)
	}
	u.Scheme, u.RawQuery = "postgres", options.Encode()
	a.server = u.String()
	return a, nil
}
