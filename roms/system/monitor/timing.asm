; Routines that count cycles: delays, the beep and the paddles.

; ---- delay (WAIT, $FCA8)
; Takes (26 + 27A + 5A^2) / 2 cycles, the JSR included: 11 + 5n for each n from A down to 1.
; Out:   A = 0
; Uses:  MONITOR_TEMP
#entry $FCA8 WAIT
delay:
    sec
.round:
    sta MONITOR_TEMP
.tick:
    sbc #1
    bne .tick
    byte $0D                ; ORA in its long form, for the extra cycle
    word MONITOR_TEMP
    sbc #1
    bne .round
    rts

; ---- beep (BELL1, $FBDD), beep_for (BELL2, $FBE4)
; Sounds about 1 kHz, for a tenth of a second or for Y half-cycles.
; Uses:  A, Y, MONITOR_TEMP
#piece
#entry $FBDD BELL1
beep:
    ldy #187
    bne beep_for            ; always

#piece
#entry $FBE4 BELL2
beep_for:
    bit SPEAKER
    lda #12
    jsr delay
    dey
    bne beep_for
    rts

; ---- read_paddle (PREAD, $FB1E)
; Times a paddle, at 11 cycles a count. Programs identify a II+ by the first opcode, $AD.
; In:    X = the paddle, 0 to 3
; Out:   Y = 0 to 255
; Uses:  A
#piece
paddle_at_limit:
    dey
    rts
#entry $FB1E PREAD
read_paddle:
    lda PADDLE_TRIGGER
    ldy #0
    beq .sample             ; always
.count:
    iny
    beq paddle_at_limit
.sample:
    lda PADDLES,x
    bmi .count
    rts
