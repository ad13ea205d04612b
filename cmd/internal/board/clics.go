package board

func (b *Board) clicsRoutes() []route { return nil }

func (b *Board) identifyBasic(*request) (done bool, err error) { return false, nil }
