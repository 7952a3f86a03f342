; Routines that count cycles: delays, the beep and the paddles.

; ---- delay (WAIT, $FCA8)
; Takes (26 + 27A + 5A^2) / 2 cycles, the JSR included: 11 + 5n for each n from A down to 1.
; In:    A
; Out:   A = 0
; Uses:  A, MONITOR_TEMP
#entry $FCA8 WAIT
delay:
    sec
.round:
    sta MONITOR_TEMP
.tick:
    sbc #1
    bne .tick
    ora.long MONITOR_TEMP       ; for the extra cycle
    sbc #1
    bne .round
    rts

#piece
; ---- beep (BELL1, $FBDD), beep_for (BELL2, $FBE4)
; Sounds about 1 kHz, for a tenth of a second or for a number of half-cycles. The wait before
; beep_for's first click may have any length.
; In:    Y the half-cycles, and A any number, at beep_for
; Uses:  A, Y
#entry $FBDD BELL1
beep:
    ldy #186
    bit SPEAKER
.half_cycle:
    lda #103                    ; times 5 cycles
#entry $FBE4 BELL2
beep_for:
    sec
.tick:
    sbc #1
    bne .tick
    bit SPEAKER
    dey
    bne beep.half_cycle
    rts

#piece
; ---- paddle_at_limit
; The end of read_paddle, when the count has run over.
; In:    Y = 0
; Uses:  Y
paddle_at_limit:
    dey
    rts

; ---- read_paddle (PREAD, $FB1E)
; Times a paddle, at 11 cycles a count. Programs identify a II+ by the first opcode, $AD.
; In:    X the paddle, 0 to 3
; Out:   Y = 0 to 255
; Uses:  A, Y
#entry $FB1E PREAD
read_paddle:
    lda PADDLE_TRIGGER
    ldy #0
    beq .sample                 ; always
.count:
    iny
    beq paddle_at_limit
.sample:
    lda PADDLES,x
    bmi .count
    rts
