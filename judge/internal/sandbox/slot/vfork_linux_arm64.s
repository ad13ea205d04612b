#include "textflag.h"

// CALL_AT_R9 makes the system call that R9 points to.
#define CALL_AT_R9 \
	MOVD 0(R9), R8  \
	MOVD 8(R9), R0  \
	MOVD 16(R9), R1 \
	MOVD 24(R9), R2 \
	MOVD 32(R9), R3 \
	MOVD 40(R9), R4 \
	MOVD 48(R9), R5 \
	SVC

// func vfork(calls *call, failed *failure) int
TEXT ·vfork(SB), NOSPLIT|NOFRAME, $0-24
	MOVD calls+0(FP), R9
	MOVD failed+8(FP), R10
	MOVD ZR, R11
	CALL_AT_R9
	CBZ  R0, child
	MOVD R0, ret+16(FP)
	RET

child:
	ADD  $1, R11
	ADD  $56, R9
	CALL_AT_R9
	CMN  $4095, R0
	BCC  child
	NEG  R0, R0
	MOVD R11, 0(R10)
	MOVD R0, 8(R10)
	MOVD $94, R8 // exit_group
	MOVD $127, R0
	SVC
	BRK
