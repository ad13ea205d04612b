package judge

// Paths returns the files and folders that the problem names: its main file, and
// those of its cases and its programs. They may lie outside Dir.
func (p *Problem) Paths() []string { return p.spec.Paths() }
