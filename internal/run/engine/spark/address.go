package spark

import (
	"cmp"
	"context"
	"errors"
	"math"
	"net"
	"net/url"
	"regexp"
	"strings"

	"github.com/google/uuid"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
)

// errAddress does not repeat the address, which may hold a token.
var errAddress = errors.New("a Spark address is sc://HOST:PORT/SCHEMA, and takes its settings after a ?, as in ?work=/shared/onceload")

var schemaName = regexp.MustCompile(`^\w+(\.\w+)?$`)

// address is where the server is. It is the client library's channel.Builder.
type address struct {
	server, schema, user, token string
	secure                      bool
	// work is a place that the server can read, under the name serverWork. It is empty for the temporary folder.
	work, serverWork string
	// landing is the server's name for the landing place, if it is to read from there.
	landing string
	channel *grpc.ClientConn
}

func parseAddress(text string) (*address, error) {
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || u.User != nil {
		return nil, errAddress
	}
	a := &address{server: net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), "15002")), schema: strings.TrimPrefix(u.Path, "/"), user: "onceload"}
	settings, err := url.ParseQuery(u.RawQuery)
	if err != nil || !schemaName.MatchString(a.schema) {
		return nil, errAddress
	}
	for name := range settings {
		switch value := settings.Get(name); name {
		case "work":
			a.work = value
		case "work_on_server":
			a.serverWork = value
		case "landing_on_server":
			a.landing = value
		case "user_id":
			a.user = value
		case "token":
			a.token = value
		case "use_ssl":
			if a.secure = value == "true"; !a.secure && value != "false" {
				return nil, errors.New("use_ssl in the Spark address must be true or false")
			}
		default:
			return nil, errors.New("the Spark address has an unknown setting; it takes work, work_on_server, landing_on_server, user_id, token and use_ssl")
		}
	}
	return a, a.checkWork()
}

// dial connects to nothing yet. A token never travels without TLS.
func (a *address) dial() (err error) {
	transport := insecure.NewCredentials()
	if a.secure || a.token != "" {
		transport = credentials.NewTLS(nil)
	}
	a.channel, err = grpc.NewClient(a.server, grpc.WithTransportCredentials(transport), grpc.WithDisableServiceConfig(),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)))
	return err
}

func (a *address) Build(context.Context) (*grpc.ClientConn, error) { return a.channel, nil }
func (a *address) User() string                                    { return a.user }
func (a *address) UserAgent() string                               { return "onceload" }
func (a *address) SessionId() string                               { return uuid.NewString() } //nolint:revive // the library's spelling

func (a *address) Headers() map[string]string {
	if a.token == "" {
		return nil
	}
	return map[string]string{"authorization": "Bearer " + a.token}
}
