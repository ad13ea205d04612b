#include "textflag.h"

// CALL_AT_BX makes the system call that BX points to.
#define CALL_AT_BX \
	MOVQ 0(BX), AX   \
	MOVQ 8(BX), DI   \
	MOVQ 16(BX), SI  \
	MOVQ 24(BX), DX  \
	MOVQ 32(BX), R10 \
	MOVQ 40(BX), R8  \
	MOVQ 48(BX), R9  \
	SYSCALL

// func vfork(calls *call, failed *failure) int
TEXT ·vfork(SB), NOSPLIT|NOFRAME, $0-24
	MOVQ  calls+0(FP), BX
	MOVQ  failed+8(FP), R12
	XORQ  R13, R13
	CALL_AT_BX
	TESTQ AX, AX
	JZ    child
	MOVQ  AX, ret+16(FP)
	RET

child:
	INCQ R13
	ADDQ $56, BX
	CALL_AT_BX
	CMPQ AX, $-4095
	JCS  child
	NEGQ AX
	MOVQ R13, 0(R12)
	MOVQ AX, 8(R12)
	MOVQ $231, AX // exit_group
	MOVQ $127, DI
	SYSCALL
	INT  $3
