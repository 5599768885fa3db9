package table

import "slices"

// Role is an object's part in a table's pipeline. Its name is the table's name and then the role.
type Role string

// The roles.
const (
	Target     Role = ""
	History    Role = "_history"
	Masked     Role = "_masked"
	Raw        Role = "_raw"
	Rejects    Role = "_rejects"
	Positions  Role = "_positions"
	Versions   Role = "_versions"
	Displaced  Role = "_displaced"
	Partitions Role = "_partitions"
	Erased     Role = "_erased"
	Touched    Role = "_touched"
	Rows       Role = "_rows"
	Changes    Role = "_changes"
	Trimmed    Role = "_trimmed"
	Typed      Role = "_typed"
	Dedup      Role = "_dedup"
	Plan       Role = "_plan"
	Bookmark   Role = "_bookmark"
	Blanked    Role = "_blanked"
)

const (
	// MaxName is the longest name that every engine keeps whole.
	MaxName = 63
	// MaxTableName leaves room for the longest helper object or index name.
	MaxTableName = MaxName - len("_partitions")
	// OwnPrefix starts the names of the ledger, the functions and the work tables.
	OwnPrefix = "onceload_"
)

// ReservedColumns are names that generated SQL uses beside the declared columns, whatever the lineage renames.
var ReservedColumns = []string{
	"_file", "_row", "_load_id", "_loaded_at", "_checksum", "_deleted", "_valid_from", "_valid_to",
	"_file_id", "_extra", "_error", "_reason", "_is_delete", "_least", "_rank", "_action", "_place", "_status",
	"_current", "_merged", "_rows", "_starts", "_state", "_verdict", "_note", "_purged", "_snapshot", "_at",
}

// TimelineColumns are reserved only in a table that keeps a timeline.
var TimelineColumns = []string{"_cleared", "_truncates", "_fields"}

// Roles lists the objects that the table has.
func (t *Table) Roles() []Role {
	roles := []Role{Target, Raw, Rejects, Typed, Dedup}
	add := func(role Role, has bool) {
		if has {
			roles = append(roles, role)
		}
	}
	if t.Derived != nil {
		roles = []Role{Target}
		add(Rows, t.Derived.Grouped)
	}
	add(Touched, len(t.Dependents) > 0)
	add(Changes, t.ChangeLog)
	add(Trimmed, t.ChangeLog)
	add(Positions, t.RemembersPositions())
	add(History, t.History)
	add(Versions, t.History && !t.FullDumps() || t.KeepsTimeline())
	add(Displaced, t.KeepsDisplaced)
	add(Partitions, len(t.PartitionBy) > 0)
	add(Erased, t.Erases)
	add(Plan, t.Planned())
	add(Masked, t.HasPII())
	add(Bookmark, len(t.OrderBy) > 0 && t.Write == Upsert && !t.Planned())
	add(Blanked, t.BlanksValues())
	return roles
}

// RemembersPositions reports whether a stored key can outrank a row that arrives later.
// A full dump with hard deletes needs no such memory: the last snapshot alone decides.
func (t *Table) RemembersPositions() bool {
	return t.Keyed() && t.Derived == nil && !t.KeepsTimeline() && (!t.FullDumps() || t.SoftDeletes)
}

// CanKeepDisplaced reports whether a key's newest purged version is all that an unload needs of the purged files.
// Erasing some of a key's versions could uncover an older one.
func (t *Table) CanKeepDisplaced() bool {
	return t.RemembersPositions() && !t.Planned() && !t.ErasesVersions() && !t.ShedsRaw
}

// ForReaders reports whether the object lives beside the target rather than in the staging schema.
func (r Role) ForReaders() bool {
	return r == Target || r == History || r == Masked || r == Changes || r.IsChild()
}

// KeysStayInPartitions reports whether the key includes the partition, so that no key can move from one to another.
func (t *Table) KeysStayInPartitions() bool {
	return len(t.PartitionBy) > 0 && !slices.ContainsFunc(t.PartitionBy, func(name string) bool { return !slices.Contains(t.Key, name) })
}
