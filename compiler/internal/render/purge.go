package render

import "github.com/onceload/onceload/internal/plan"

// Purging removes old raw and quarantined rows, but for the current files of the plan SparedBy.
type Purging struct {
	Name, Raw, Rejects, SparedBy string
	Retention                    *int64
	Expired                      Work
	// OnlyFlawed spares them only if they have bad rows.
	OnlyFlawed bool
	// Sheds means that loads remove raw rows themselves, and Erases that erasing may have to find quarantined rows.
	Sheds, Erases bool
}

func (p *pipeline) purging() Purging {
	v := Purging{
		Name: p.name, Raw: p.raw, Rejects: p.rejects, Retention: p.Retention, Expired: p.books.Stage.Expired, Sheds: p.ShedsRaw, Erases: p.Erases,
	}
	if p.FullDumps() && (p.FolderSnapshots || len(p.partition) > 0) {
		v.SparedBy = p.plan
	} else if p.CarriesKeys() {
		v.SparedBy, v.OnlyFlawed = p.plan, true
	}
	return v
}

func (p *pipeline) shedWork() Works {
	if !p.ShedsRaw {
		return nil
	}
	return Works{p.books.Stage.Expired}
}

func (p *pipeline) purgeScript() *script {
	s, v := p.script("purge.sql"), p.purging()
	s.add(forClients, "make_views", p.books)
	p.begin(s, v.Expired)
	s.add(plan.Expire, "expire", v)
	s.add(plan.Expire, "count_expired", v)
	if p.KeepsDisplaced {
		s.add(plan.Purge, "keep_expiring", p.displacing())
	}
	switch s.add(plan.Purge, "purge", v); {
	case p.KeepsDisplaced:
		s.add(plan.Purge, "prune_displaced", p.displacing())
	case p.KeepsTimeline() && !p.History:
		s.add(plan.Purge, "prune_timeline", p.timeline())
	}
	if p.ChangeLog {
		s.add(plan.Purge, "trim_log", p.trimming())
	}
	s.add(forClients, "commit", nil)
	return s
}
