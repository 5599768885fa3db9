package bigquery

import (
	"errors"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"strings"

	"google.golang.org/api/option"
)

// errAddress does not repeat the address, in which someone may have put a key.
var errAddress = errors.New("a BigQuery address is bigquery://PROJECT/DATASET, with ?location=LOCATION if wanted; credentials are Google's Application Default Credentials")

var (
	hyphenated  = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9-]*$`)
	datasetName = regexp.MustCompile(`^\w+$`)
)

type address struct {
	project, dataset, location string
	// endpoint is empty for Google's.
	endpoint string
}

func parseAddress(text string) (a address, err error) {
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "bigquery" || u.User != nil || u.Fragment != "" {
		return a, errAddress
	}
	a.project, a.dataset = u.Host, strings.TrimPrefix(u.Path, "/")
	settings, err := url.ParseQuery(u.RawQuery)
	if err != nil || !hyphenated.MatchString(a.project) || !datasetName.MatchString(a.dataset) {
		return a, errAddress
	}
	for key, values := range settings {
		switch {
		case len(values) > 1:
			return a, errors.New("the BigQuery address has a setting twice; keep one")
		case key == "location":
			if a.location = values[0]; !hyphenated.MatchString(a.location) {
				return a, errors.New("location in the BigQuery address must name one, such as EU or us-east1")
			}
		case key == "endpoint":
			if a.endpoint = strings.TrimSuffix(values[0], "/"); !onLoopback(a.endpoint) {
				return a, errors.New("endpoint in the BigQuery address is for an emulator on a loopback address, as http://127.0.0.1:PORT")
			}
		default:
			return a, errors.New("the BigQuery address has an unknown setting; it takes location and endpoint")
		}
	}
	return a, nil
}

func onLoopback(endpoint string) bool {
	rest, isHTTP := strings.CutPrefix(endpoint, "http://")
	host, err := netip.ParseAddrPort(rest)
	return isHTTP && err == nil && host.Addr().IsLoopback()
}

func (a address) clientOptions() []option.ClientOption {
	if a.endpoint == "" {
		return []option.ClientOption{option.WithTelemetryDisabled()}
	}
	return []option.ClientOption{option.WithEndpoint(a.endpoint + "/bigquery/v2/"), option.WithoutAuthentication(), option.WithHTTPClient(&http.Client{})}
}
