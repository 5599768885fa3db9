package records

import (
	"bytes"
	"math/big"
	"strings"
	"testing"
	"time"

	"github.com/twmb/avro"
	"github.com/twmb/avro/ocf"

	"github.com/onceload/onceload/internal/plan/manifest"
)

const eventSchema = `{"type": "record", "name": "Event", "namespace": "shop", "fields": [
	{"name": "Event_ID", "type": ["null", "long", "string"]},
	{"name": "before", "type": ["null", {"type": "record", "name": "Row", "fields": [
		{"name": "Body", "type": "bytes"}, {"name": "next", "type": ["null", "Row"]}]}]},
	{"name": "after", "type": ["null", "Row"]},
	{"name": "at", "type": ["null", {"type": "long", "logicalType": "local-timestamp-millis"}]},
	{"name": "prices", "type": {"type": "map", "values": {"type": "bytes", "logicalType": "decimal", "precision": 5, "scale": 2}}}
]}`

func events(t testing.TB, body string) string {
	var out bytes.Buffer
	w, err := ocf.NewWriter(&out, avro.MustParse(eventSchema))
	if err == nil {
		err = w.Encode(map[string]avroValue{
			"Event_ID": int64(7), "before": nil, "at": time.Date(2025, 1, 31, 9, 0, 0, 5e8, time.UTC),
			"after":  map[string]avroValue{"Body": []byte(body), "next": nil},
			"prices": map[string]avroValue{"b": big.NewRat(3, 2), "a": big.NewRat(-1, 100)},
		})
	}
	if err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestAvro(t *testing.T) {
	text, asBytes := source(manifest.Avro, "event_id!", "after.Body", "at", "prices.a"), source(manifest.Avro, "after.Body")
	asBytes.Fields[0].AsBytes = true
	const prices = `"prices":{"a":-0.01,"b":1.50}}`
	whole := events(t, "ab")
	play(t, []readCase{
		{name: "text", src: text, file: whole, rows: []string{`7|ab|2025-01-31T09:00:00.5|-0.01 +{"after":{"Body":"ab","next":null},` + prices}},
		{name: "bytes", src: asBytes, file: whole, rows: []string{`\x6162 +{"Event_ID":"7","after":{"Body":"\\x6162","next":null},"at":"2025-01-31T09:00:00.5",` + prices}},
		{name: "bytes as text", src: text, file: events(t, "\xff"), rows: []string{
			`!holds bytes that are not UTF-8 text in a declared field: {"event_id":"7","after":{"Body":"/w==","next":null},"at":"2025-01-31T09:00:00.5",` + prices,
		}},
		{name: "a required field lacks", src: source(manifest.Avro, "after.body!"), file: whole, fails: "no field"},
		{name: "cut off", src: text, file: whole[:len(whole)-20], fails: "cut off"},
		{name: "empty", src: text, file: "", fails: "cut off"},
		{name: "damaged", src: text, file: whole[:len(whole)-4] + "xxxx", fails: "damaged"},
		{name: "block too large", src: text, file: whole + "\x02\xfe\xff\xff\xff\x0f", fails: "64 MiB"},
		{name: "not Avro", src: text, file: "a,b\n1,2\n", fails: "not an Avro container"},
	})
}

func FuzzAvro(f *testing.F) {
	f.Add(events(f, "ab"))
	src := source(manifest.Avro, "event_id", "after.next.Body", "prices")
	f.Fuzz(func(t *testing.T, file string) { _, _, _ = readAll(t, src, "", strings.NewReader(file)) })
}
