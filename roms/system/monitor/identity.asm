; Bytes that programs look for, and the processor's vectors.

; ---- model_byte
; With revision_byte, and $AD at $FB1E, this says that the machine is a II+.
#at $FBB3
model_byte:
    byte $EA

#piece
; ---- revision_byte
; Tells later models apart.
#at $FBC0
revision_byte:
    byte $EA

#piece
; ---- machine_name
; Early versions of ProDOS are reported to refuse a machine without this name.
#at $FB09
machine_name:
    #d64 "APPLE ][" | 0x8080808080808080

#piece
; ---- processor_vectors
; Where the 6502 goes on an NMI, on Reset, and on an IRQ or BRK.
#at $FFFA
processor_vectors:
    word NMI_JUMP, reset, interrupt
