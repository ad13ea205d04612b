package slot

const (
	sysSeccomp     = 317
	sysMemfdCreate = 319
)
