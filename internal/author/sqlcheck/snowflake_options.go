package sqlcheck

import (
	"fmt"
	"maps"
	"strings"
)

// options holds what a Snowflake statement may set, and the values of each, from the vendor's reference.
type options map[string]lazyPattern

func values(alternatives string) lazyPattern { return pattern(`^(?:` + alternatives + `)$`) }

var (
	flag        = values(`TRUE|FALSE`)
	anyText     = values(`<text>`)
	textList    = values(`\((?:<text>(?:, <text>)*)?\)`)
	character   = values(`NONE|'(?:[^']|''|\\\\)'`)
	delimiter   = values(`NONE|'(?:[^'\\]|''|\\[\\nt]|\\x[0-9A-Fa-f]{2}){1,20}'`)
	compression = values(`AUTO|GZIP|BZ2|BROTLI|ZSTD|DEFLATE|RAW_DEFLATE|NONE`)

	everyFormat   = options{"TRIM_SPACE": flag, "NULL_IF": textList, "REPLACE_INVALID_CHARACTERS": flag}
	textFormat    = everyFormat.with(options{"COMPRESSION": compression, "MULTI_LINE": flag, "SKIP_BYTE_ORDER_MARK": flag})
	formatOptions = map[string]options{
		"CSV": textFormat.with(options{
			"RECORD_DELIMITER": delimiter, "FIELD_DELIMITER": delimiter, "ESCAPE": character, "ESCAPE_UNENCLOSED_FIELD": character,
			"FIELD_OPTIONALLY_ENCLOSED_BY": values(`NONE|'"'|''''`), "PARSE_HEADER": flag, "SKIP_HEADER": values(`\d+`),
			"SKIP_BLANK_LINES": flag, "EMPTY_FIELD_AS_NULL": flag, "ERROR_ON_COLUMN_COUNT_MISMATCH": flag,
			"ENCODING": values(`'(?:UTF8|UTF16[BL]E|BIG5|EUCJP|EUCKR|GB18030|KOI8R|SHIFTJIS|ISO8859(?:[125-9]|15)|WINDOWS125[0-6])'`),
		}),
		"JSON": textFormat.with(options{"ENABLE_OCTAL": flag, "ALLOW_DUPLICATE": flag, "STRIP_OUTER_ARRAY": flag, "STRIP_NULL_VALUES": flag}),
		"PARQUET": everyFormat.with(options{
			"COMPRESSION": values(`AUTO|LZO|SNAPPY|NONE`), "BINARY_AS_TEXT": flag, "USE_LOGICAL_TYPE": flag, "USE_VECTORIZED_SCANNER": flag,
		}),
	}

	pipeCopyOptions = options{"PATTERN": anyText, "FILE_FORMAT": values(`\(FORMAT_NAME = <text>\)`), "ON_ERROR": values(`CONTINUE|SKIP_FILE`)}
	bulkOptions     = pipeCopyOptions.with(options{
		"ON_ERROR": values(`CONTINUE|SKIP_FILE|ABORT_STATEMENT`), "LOAD_UNCERTAIN_FILES": flag, "FORCE": flag, "PURGE": flag,
		"VALIDATION_MODE": values(`RETURN_ERRORS|RETURN_ALL_ERRORS`),
	})
	pipeOptions   = options{"AUTO_INGEST": flag, "INTEGRATION": values(`'[A-Z0-9_]+'`)}
	streamOptions = options{"APPEND_ONLY": flag, "SHOW_INITIAL_ROWS": flag}

	taskSession    = options{"AUTOCOMMIT": flag, "TIMEZONE": anyText, "USE_CACHED_RESULT": flag, "LOCK_TIMEOUT": values(`\d+`), "QUERY_TAG": anyText}
	sessionOptions = taskSession.with(options{
		"TRANSACTION_ABORT_ON_ERROR": flag, "DATE_OUTPUT_FORMAT": anyText,
		"TIMESTAMP_NTZ_OUTPUT_FORMAT": anyText, "TIMESTAMP_LTZ_OUTPUT_FORMAT": anyText, "TIMESTAMP_TZ_OUTPUT_FORMAT": anyText,
	})
	taskOptions = taskSession.with(options{
		"WAREHOUSE": values(`<name>`), "SCHEDULE": values(`'(?:\d+ (?:SECONDS|MINUTES|HOURS)|USING CRON(?: [\d*]+){5} UTC)'`),
		"TARGET_COMPLETION_INTERVAL":               values(`'\d+ MINUTES'`),
		"SUSPEND_TASK_AFTER_NUM_FAILURES":          values(`\d+`),
		"USER_TASK_MANAGED_INITIAL_WAREHOUSE_SIZE": values(`'(?:XSMALL|SMALL|MEDIUM|LARGE|X{1,2}LARGE)'`),
	})
)

func (o options) with(more options) options {
	all := maps.Clone(o)
	maps.Copy(all, more)
	return all
}

var setting = pattern(`^(\w+) = (<text>|\((?:<text>|[^')])*\)|[\w"]+),?\s*`)

func (o options) check(text string) error {
	seen := map[string]bool{}
	for text = strings.TrimSpace(text); text != ""; {
		m := setting().FindStringSubmatch(text)
		switch {
		case m == nil:
			return fmt.Errorf("expected NAME = value at %.30q", text)
		case o[m[1]] == nil:
			return fmt.Errorf("%s is not an option here", m[1])
		case seen[m[1]]:
			return fmt.Errorf("%s is set twice", m[1])
		case !o[m[1]]().MatchString(m[2]):
			return fmt.Errorf("%s cannot be %s", m[1], m[2])
		}
		seen[m[1]], text = true, text[len(m[0]):]
	}
	return nil
}
