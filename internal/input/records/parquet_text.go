package records

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"time"

	"github.com/apache/arrow-go/v18/arrow/float16"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/schema"
	"github.com/google/uuid"
)

const (
	timeLayout = "15:04:05.999999999"
	// maxDecimalDigits is far above the 76 of the widest decimal in use.
	maxDecimalDigits = 1000
)

// printer appends the standard text of a Parquet value.
type printer[T any] func(dst []byte, value T) []byte

func integerPrinter[T int32 | int64](logical schema.LogicalType, bits int) printer[T] {
	switch t := logical.(type) {
	case schema.DecimalLogicalType:
		return func(dst []byte, v T) []byte {
			return placePoint(strconv.AppendInt(dst, int64(v), 10), len(dst), int(t.Scale()))
		}
	case schema.DateLogicalType:
		return func(dst []byte, v T) []byte {
			return time.Unix(int64(v)*24*60*60, 0).UTC().AppendFormat(dst, time.DateOnly)
		}
	case schema.TimeLogicalType:
		return func(dst []byte, v T) []byte {
			return printClock(dst, fromEpoch(int64(v), t.TimeUnit()).Sub(time.Unix(0, 0)))
		}
	case schema.TimestampLogicalType:
		return func(dst []byte, v T) []byte {
			dst = fromEpoch(int64(v), t.TimeUnit()).AppendFormat(dst, time.RFC3339Nano)
			if !t.IsAdjustedToUTC() {
				return dst[:len(dst)-len("Z")]
			}
			return dst
		}
	case schema.IntLogicalType:
		if !t.IsSigned() {
			return func(dst []byte, v T) []byte { return strconv.AppendUint(dst, uint64(v)<<(64-bits)>>(64-bits), 10) }
		}
	}
	return func(dst []byte, v T) []byte { return strconv.AppendInt(dst, int64(v), 10) }
}

func fromEpoch(n int64, unit schema.TimeUnitType) time.Time {
	switch unit {
	case schema.TimeUnitMillis:
		return time.UnixMilli(n).UTC()
	case schema.TimeUnitMicros:
		return time.UnixMicro(n).UTC()
	default:
		return time.Unix(0, n).UTC()
	}
}

// printClock lets the hours go past 23, so that a time which is none cannot pass for one.
func printClock(dst []byte, sinceMidnight time.Duration) []byte {
	if sinceMidnight < 0 {
		dst, sinceMidnight = append(dst, '-'), sinceMidnight.Abs()
	}
	dst = fmt.Appendf(dst, "%02d", int64(sinceMidnight/time.Hour))
	return time.Time{}.Add(sinceMidnight).AppendFormat(dst, timeLayout[2:])
}

func printInterval(dst []byte, months, days, milliseconds uint32) []byte {
	return fmt.Appendf(dst, "P%dM%dDT%d.%03dS", months, days, milliseconds/1000, milliseconds%1000)
}

func printInt96(dst []byte, v parquet.Int96) []byte {
	return v.ToTime().AppendFormat(dst, time.RFC3339Nano)
}

// printFloat gives the shortest text that reads back the same, with an exponent only for extremes.
func printFloat(dst []byte, v float64, bits int) []byte {
	switch size := math.Abs(v); {
	case math.IsInf(v, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(v, -1):
		return append(dst, "-Infinity"...)
	case size != 0 && size < 1e-6 || size >= 1e21:
		return strconv.AppendFloat(dst, v, 'e', -1, bits)
	default:
		return strconv.AppendFloat(dst, v, 'f', -1, bits)
	}
}

func bytesPrinter[T ~[]byte](logical schema.LogicalType) printer[T] {
	switch t := logical.(type) {
	case schema.DecimalLogicalType:
		return func(dst []byte, v T) []byte { return placePoint(appendBigEndian(dst, v), len(dst), int(t.Scale())) }
	case schema.UUIDLogicalType:
		return func(dst []byte, v T) []byte { return append(dst, uuid.UUID([]byte(v)).String()...) }
	case schema.Float16LogicalType:
		return func(dst []byte, v T) []byte { return printFloat(dst, halfFloat(binary.LittleEndian.Uint16(v)), 32) }
	case schema.IntervalLogicalType:
		return func(dst []byte, v T) []byte {
			part := func(i int) uint32 { return binary.LittleEndian.Uint32(v[4*i:]) }
			return printInterval(dst, part(0), part(1), part(2))
		}
	default:
		return func(dst []byte, v T) []byte { return append(dst, v...) }
	}
}

func halfFloat(bits uint16) float64 {
	v := float64(float16.FromBits(bits).Float32())
	if isSubnormal := bits&0x7c00 == 0; isSubnormal {
		return math.Copysign(math.Ldexp(float64(bits&0x3ff), -24), v) // The library gets these wrong.
	}
	return v
}

// appendBigEndian prints a two's complement integer of any length.
func appendBigEndian(dst, b []byte) []byte {
	var small int64
	if len(b) > 0 && b[0] >= 0x80 {
		small = -1
	}
	negative := small < 0
	for _, c := range b {
		if small<<8>>8 != small {
			n := new(big.Int).SetBytes(b)
			if negative {
				n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
			}
			return n.Append(dst, 10)
		}
		small = small<<8 | int64(c)
	}
	return strconv.AppendInt(dst, small, 10)
}

// placePoint divides the integer printed at dst[start:] by ten to the power of scale.
func placePoint(dst []byte, start, scale int) []byte {
	if scale <= 0 {
		return dst
	}
	if dst[start] == '-' {
		start++
	}
	for len(dst)-start <= scale {
		dst = slices.Insert(dst, start, '0')
	}
	return slices.Insert(dst, len(dst)-scale, '.')
}
