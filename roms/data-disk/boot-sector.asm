; The boot sector of an exported data disk, which has no DOS to load.

COUT             = $FDED
MOTOR_OFF        = $C088    ; plus 16 times the slot
BASIC_COLD_ENTRY = $E000

; ---- sector_count
; How many sectors the controller loads.
#at $0800
sector_count:
    byte 1

; ---- explain
; Says why the disk does not boot, and starts BASIC.
; In:    X 16 times the slot
; Uses:  A, Y
explain:
    lda MOTOR_OFF,x
    ldy #0
.character:
    lda .message,y
    beq .done
    ora #$80
    jsr COUT
    iny
    bne .character
.done:
    jmp BASIC_COLD_ENTRY
.message:
    #d "\rTHIS DISK HAS NO DOS. BOOT DOS 3.3,\rTHEN CATALOG IT.\r\0"
