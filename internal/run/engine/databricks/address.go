package databricks

import (
	"cmp"
	"errors"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"strings"
)

// errAddress does not repeat the address, which may hold a token.
var errAddress = errors.New("a Databricks address is databricks://token:TOKEN@HOST/sql/1.0/warehouses/ID?catalog=CATALOG&schema=SCHEMA")

var name = regexp.MustCompile(`^[\w-]+$`)

// ownVolume is in the address's schema, and is made when it is first needed.
const ownVolume = "onceload_work"

type address struct {
	// source is what the vendor's driver takes.
	source, catalog, schema string
	// work is a folder in a volume, or empty for ownVolume.
	work, landing string
}

func parseAddress(text string) (a address, err error) {
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || len(u.Path) < 2 {
		return a, errAddress
	}
	settings, err := url.ParseQuery(u.RawQuery)
	if err != nil {
		return a, errAddress
	}
	// The driver would fetch large results from cloud storage, and report on its use if the server asks.
	passed := url.Values{"enableTelemetry": {"false"}, "useCloudFetch": {"false"}, "userAgentEntry": {"onceload"}, "timezone": {"UTC"}, "ansi_mode": {"true"}}
	u.Scheme = "https"
	for key := range settings {
		switch value := settings.Get(key); key {
		case "catalog":
			a.catalog = value
		case "schema":
			a.schema = value
		case "work":
			a.work = strings.TrimSuffix(value, "/")
		case "landing_on_server":
			a.landing = value
		case "client_id":
			passed.Set("clientId", value)
		case "client_secret":
			passed.Set("clientSecret", value)
		case "use_ssl":
			if host, err := netip.ParseAddr(u.Hostname()); value != "false" || err != nil || !host.IsLoopback() {
				return a, errors.New("use_ssl in the Databricks address can only be false, and only for a loopback address")
			}
			u.Scheme = "http"
		default:
			return a, errors.New("the Databricks address has an unknown setting; it takes catalog, schema, work, landing_on_server, client_id and client_secret")
		}
	}
	token, _ := u.User.Password()
	switch {
	case !name.MatchString(a.catalog) || !name.MatchString(a.schema):
		return a, errAddress
	case (u.User.Username() == "token" && token != "") == (passed.Has("clientId") && passed.Has("clientSecret")):
		return a, errors.New("the Databricks address needs either token:TOKEN@ before its host, or client_id and client_secret")
	case a.work != "" && !strings.HasPrefix(a.work, "/Volumes/"):
		return a, errors.New("work in the Databricks address must be a folder in a volume, as /Volumes/CATALOG/SCHEMA/VOLUME")
	}
	u.Host, u.RawQuery = net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), "443")), passed.Encode()
	a.source = u.String()
	return a, nil
}
