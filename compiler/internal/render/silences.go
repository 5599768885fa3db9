package render

// This file serves templates/patterns/silences.tmpl.

// Carrying finds the keys that snapshots with bad rows say nothing about.
type Carrying struct {
	Name, Typed                   string
	Key                           Columns
	Dated                         bool
	Verdicts, Snapshots, Silences Work
}

// Silence is the key of a Row, from the snapshot after the one of some Rank.
type Silence struct {
	*Carrying
	Row, Rank string
}

// Of is the silence on a row's key.
func (c *Carrying) Of(row, rank string) Silence { return Silence{c, row, rank} }

func (m *model) carrying() *Carrying {
	if !m.CarriesKeys() {
		return nil
	}
	return &Carrying{m.name, m.typed, m.key, m.History, m.verdicts(), m.snapshots(), m.silences()}
}

func (m *model) snapshots() Work {
	var dated WorkColumns
	if m.History {
		dated = m.validFrom().as("_at")
	}
	return m.work("snapshots", m.r.integers("_place"), dated, m.r.flags("_read", "_starts"), m.r.integers("_rank", "_rows", "_least"))
}

func (m *model) silences() Work {
	return m.work("silences", m.key.work(), m.r.integers("_rank", "_rows"))
}
