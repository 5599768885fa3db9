package plan

// Scope is the most that a load can involve. A statement that belongs to a wider scope would find nothing to do, and is not sent.
type Scope int

// The scopes. Each takes in those before it.
const (
	// Clean is a run in which no file fails or is tried again, and no row is bad.
	Clean Scope = iota
	// Reuse is such a run on work tables that it has not just made, and so must empty.
	Reuse
	// Faults is any run on new files.
	Faults
	// Repairs is a load that may read again or withdraw a file that has loaded.
	Repairs
)

// scopeNames is how templates and the manifest name them.
var scopeNames = [...]string{Clean: "", Reuse: "reuse", Faults: "faults", Repairs: "repairs"}

func (s Scope) String() string { return scopeNames[s] }

// ScopeNamed finds a scope.
func ScopeNamed(name string) (Scope, bool) {
	for scope, known := range scopeNames {
		if known == name {
			return Scope(scope), true
		}
	}
	return Clean, false
}
