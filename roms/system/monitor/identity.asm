; Single bytes that programs look for, and the processor's vectors.

; With $AD at $FB1E, these two say that the machine is a II+.
#at $FBB3
    byte $EA
#piece
#at $FBC0
    byte $EA

; Early versions of ProDOS are reported to refuse a machine without this name.
#piece optional
#at $FB09
machine_name:
    #d64 "APPLE ][" | 0x8080808080808080

; Cards call a known RTS to learn their slot from the stack. The other is at $FF58.
#piece
#entry $FE1F
    rts

#piece
#at $FFFA
    word NMI_JUMP, reset, interrupt
