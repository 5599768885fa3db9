package main

import (
	"bufio"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"time"
)

const (
	header = "order_id,customer_id,order_ts,amount,quantity,status,is_gift,note\n"
	year   = 365 * 24 * 3600
	// The share of rows that repeat a key, in a first load and in a next batch.
	repeatedFirst, repeatedNext = 0.04, 0.5
)

var (
	firstDay = time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC)
	statuses = []string{"new", "paid", "shipped", "returned"}
)

type order struct {
	id, customer, seconds, cents, quantity int64
	status                                 string
	gift                                   bool
	note                                   []byte
}

func (o order) appendCSV(b []byte) []byte {
	b = append(strconv.AppendInt(b, o.id, 10), ",C"...)
	b = append(strconv.AppendInt(b, o.customer, 10), ',')
	b = append(firstDay.Add(time.Duration(o.seconds)*time.Second).AppendFormat(b, time.DateTime), ',')
	b = append(strconv.AppendInt(b, o.cents/100, 10), '.', byte('0'+o.cents/10%10), byte('0'+o.cents%10), ',')
	b = append(strconv.AppendInt(b, o.quantity, 10), ',')
	b = append(append(b, o.status...), ',')
	b = append(strconv.AppendBool(b, o.gift), ',')
	return append(append(b, o.note...), '\n')
}

// worth is the order's part in the sum of sql/digest.sql.
func (o order) worth() int64 {
	sum := o.customer + o.seconds + o.cents + o.quantity + int64(len(o.status))
	if o.gift {
		sum++
	}
	if o.note != nil {
		sum += int64(o.note[0]) + int64(len(o.note))
	}
	return (o.id%97 + 1) * sum
}

// digest stands for a table's content.
type digest struct{ Rows, Sum int64 }

// workload makes up orders, the same each time, and keeps track of what the table should hold.
// Its files must be named so that they sort in the order of their making.
type workload struct {
	folder string
	random *rand.Rand
	// winners has an entry for each key, from 1.
	winners []winner
	// want is the table after every file so far, and all the sum of every row.
	want, all digest
	// since is the start of the year in which the next orders fall.
	since int64
}

type winner struct{ seconds, worth int64 }

func newWorkload(folder string) *workload {
	return &workload{folder: folder, random: rand.New(rand.NewPCG(1, 2))}
}

func (w *workload) next(repeated float64) order {
	r := w.random
	o := order{
		id: w.want.Rows + 1, customer: r.Int64N(100_000), seconds: w.since + r.Int64N(year), cents: r.Int64N(100_000),
		quantity: 1 + r.Int64N(9), status: statuses[r.IntN(len(statuses))], gift: r.IntN(10) == 0,
	}
	if r.IntN(3) > 0 {
		var id [16]byte
		binary.LittleEndian.PutUint64(id[:], r.Uint64())
		binary.LittleEndian.PutUint64(id[8:], r.Uint64())
		o.note = append(hex.AppendEncode(make([]byte, 0, 38), id[:]), " notes"...)
	}
	if r.Float64() < repeated && w.want.Rows > 0 {
		o.id = 1 + r.Int64N(w.want.Rows)
	} else {
		w.winners = append(w.winners, winner{})
		w.want.Rows++
	}
	if old := &w.winners[o.id-1]; o.seconds >= old.seconds {
		w.want.Sum += o.worth() - old.worth
		*old = winner{o.seconds, o.worth()}
	}
	w.all = digest{w.all.Rows + 1, w.all.Sum + o.worth()}
	return o
}

// delivery is files to load, and the table that must result.
type delivery struct {
	folder, glob string
	want         digest
}

func (d delivery) path() string { return filepath.Join(d.folder, d.glob) }

// first spreads a first load over some files.
func (w *workload) first(rows, files int) (delivery, error) {
	for i := range files {
		name := "first-" + strconv.Itoa(1_000_000+i) + ".csv"
		if err := w.write(name, rows*(i+1)/files-rows*i/files, repeatedFirst); err != nil {
			return delivery{}, err
		}
		if files == 1 {
			return delivery{w.folder, name, w.want}, nil
		}
	}
	return delivery{w.folder, "first-*", w.want}, nil
}

// batch makes a next batch, whose orders are newer than all before.
func (w *workload) batch(rows int) (delivery, error) {
	w.since += year
	name := "next-" + strconv.FormatInt(1000+w.since/year, 10) + ".csv"
	err := w.write(name, rows, repeatedNext)
	return delivery{w.folder, name, w.want}, err
}

func (w *workload) write(name string, rows int, repeated float64) error {
	if err := os.MkdirAll(w.folder, 0o777); err != nil {
		return err
	}
	file, err := os.Create(filepath.Join(w.folder, name))
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(file, 1<<16)
	_, _ = out.WriteString(header) // Flush reports the first error
	for range rows {
		_, _ = out.Write(w.next(repeated).appendCSV(out.AvailableBuffer()))
	}
	return errors.Join(out.Flush(), file.Close())
}
