package bigquery

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	bq "cloud.google.com/go/bigquery"
	"cloud.google.com/go/civil"

	"github.com/onceload/onceload/internal/run/engine"
)

const (
	// arrayType stands for the type of any repeated field.
	arrayType = "ARRAY"

	timeLayout  = "15:04:05.999999"
	clockLayout = time.DateOnly + " " + timeLayout
)

func kindOf(databaseType string) engine.Kind {
	switch bq.FieldType(databaseType) {
	case bq.IntegerFieldType, bq.FloatFieldType, bq.NumericFieldType, bq.BigNumericFieldType:
		return engine.Number
	case bq.BooleanFieldType:
		return engine.Boolean
	case bq.JSONFieldType, bq.RecordFieldType, arrayType:
		return engine.JSON
	}
	return engine.Text
}

// spell prints a value as the other engines do.
func spell(field *bq.FieldSchema, value bq.Value) string {
	switch value := value.(type) {
	case []bq.Value:
		return spellNested(field, value)
	case []byte:
		return `\x` + hex.EncodeToString(value)
	case float64:
		return spellFloat(value)
	case *big.Rat:
		digits, _ := value.FloatPrec()
		return value.FloatString(max(digits, int(field.Scale)))
	case time.Time:
		return value.UTC().Format(clockLayout + "-07")
	case civil.DateTime:
		return value.In(time.UTC).Format(clockLayout)
	case civil.Time:
		return civil.DateTime{Time: value}.In(time.UTC).Format(timeLayout)
	case *bq.RangeValue:
		ends := []string{"UNBOUNDED", "UNBOUNDED"}
		for i, end := range []bq.Value{value.Start, value.End} {
			if end != nil {
				ends[i] = spell(field, end)
			}
		}
		return "[" + strings.Join(ends, ", ") + ")"
	}
	return fmt.Sprint(value)
}

func spellFloat(value float64) string {
	switch size := math.Abs(value); {
	case math.IsInf(value, 1):
		return "Infinity"
	case math.IsInf(value, -1):
		return "-Infinity"
	case size != 0 && size < 1e-4 || size >= 1e15:
		return strconv.FormatFloat(value, 'e', -1, 64)
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

// spellNested prints an array or a struct as JSON.
func spellNested(field *bq.FieldSchema, values []bq.Value) string {
	items := make([]string, len(values))
	if field.Repeated {
		element := *field
		element.Repeated = false
		for i, value := range values {
			items[i] = spellJSON(&element, value)
		}
		return "[" + strings.Join(items, ",") + "]"
	}
	for i, value := range values {
		items[i] = jsonString(field.Schema[i].Name) + ":" + spellJSON(field.Schema[i], value)
	}
	return "{" + strings.Join(items, ",") + "}"
}

func spellJSON(field *bq.FieldSchema, value bq.Value) string {
	if value == nil {
		return "null"
	}
	text := spell(field, value)
	if field.Repeated || kindOf(string(field.Type)) != engine.Text && json.Valid([]byte(text)) {
		return text
	}
	return jsonString(text)
}

func jsonString(text string) string {
	quoted, _ := json.Marshal(text) // any string has a spelling
	return string(quoted)
}
