package slot

const (
	sysSeccomp     = 277
	sysMemfdCreate = 279
)
