package board

func (b *Board) identifyBasic(*request) (done bool, err error) { return false, nil }
