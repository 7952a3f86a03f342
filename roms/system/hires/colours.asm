; The eight hi-res colours.

; ---- hires_set_colour
; Chooses the colour of the next dot to be placed.
; In:    X the colour
; Out:   HIRES_COLOUR; raises ILLEGAL QUANTITY above 7
; Uses:  A
hires_set_colour:
    lda colour_patterns,x
    cpx #8
    bcs .illegal
    sta HIRES_COLOUR
    rts
.illegal:
    jmp illegal_quantity

#piece
; ---- colour_patterns
; Each colour's byte in an even column of bytes. Programs read this table.
#at $F6F6
colour_patterns:
    byte 0, 42, 85, 127, 128, 170, 213, 255
