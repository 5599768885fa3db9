package render

// PlanView says which files count. Verdicts is its CTEs.
type PlanView struct {
	View, Verdicts string
	Dated, Carries bool
}

func (m *model) planVerdicts() (string, error) {
	if m.Source.Markers != "" {
		return m.r.set.Include("marker_verdicts", MarkerPlan{m.name, m.feed(), m.trialFeed(), m.r.literals(m.listedAs(m.Table)), m.Keyed()})
	}
	return m.r.set.Include("snapshot_verdicts", m.snapshotPlan())
}

// MarkerPlan judges files by the markers that list them under one of Names.
type MarkerPlan struct {
	Name, Feed, TrialFeed, Names string
	Keyed                        bool
}

// SnapshotPlan judges files as snapshots.
type SnapshotPlan struct {
	r *Renderer
	// Parts lists the templates of its CTEs.
	Parts                    []string
	Name, Partitions, Erased string
	SnapshotAt               *Column
	Partition                Columns
	MaxShrink                string

	Folders, AllowEmpty, Soft, History bool
	// Recursive is set if max_shrink sets any limit.
	Recursive bool
	// Beneath is the template that finds what a replaced part had displaced, if that can come back.
	Beneath string
	// ReadsAll, ReadsNeighbours and ReadsFolders say which files that are merged already a change reads again.
	ReadsAll, ReadsNeighbours, ReadsFolders bool
	// Carries means that a snapshot with bad rows builds on those before it.
	Carries bool
}

// Shrinks is the condition that a snapshot of this size is too small to follow one of that.
func (p SnapshotPlan) Shrinks(size, before string) (string, error) {
	return p.r.set.Include("shrinks", struct{ Size, Before, Limit string }{size, before, p.MaxShrink})
}

func (m *model) snapshotPlan() SnapshotPlan {
	partitioned := len(m.partition) > 0
	p := SnapshotPlan{
		r: m.r, Name: m.name, Partitions: m.partitions, Erased: m.erased, Partition: m.partition, MaxShrink: number(m.MaxShrink),
		Folders: m.FolderSnapshots, AllowEmpty: m.AllowEmpty, Soft: m.SoftDeletes, History: m.History, Recursive: m.MaxShrink < 100,
		ReadsAll: m.Keyed() && partitioned && !m.KeysStayInPartitions(), ReadsNeighbours: m.KeysStayInPartitions() && m.FolderSnapshots,
		// Soft deletes alone go by positions, which need no whole snapshot.
		ReadsFolders: m.Keyed() && !partitioned && m.FolderSnapshots && (m.History || !m.SoftDeletes || m.CarriesKeys()), Carries: m.CarriesKeys(),
	}
	if m.SnapshotAt != "" {
		p.SnapshotAt = m.column(m.SnapshotAt)
	}
	snapshots, parts, guard, last := "file_snapshots", "file_parts", "shrink_guard", "last_snapshot"
	if m.FolderSnapshots {
		snapshots, parts = "folder_snapshots", "folder_parts"
	}
	p.Parts = []string{snapshots, "whole_snapshots"}
	if partitioned {
		p.Parts, guard, last = append(p.Parts, "file_slices"), "partition_shrink_guard", "last_partitions"
	}
	if !p.Recursive {
		guard = "any_size"
	}
	p.Parts = append(p.Parts, guard, parts, last)
	if p.Carries {
		p.Parts = append(p.Parts, "snapshot_runs")
	}
	p.Parts = append(p.Parts, "snapshot_judged", "snapshot_reads")
	switch {
	case !m.FolderSnapshots:
	case partitioned:
		p.Beneath = "beneath_partitions"
	case m.SoftDeletes:
		p.Beneath = "beneath_keys"
	}
	return p
}
