; Records on cassette.
;
; A record is ten seconds of a 770 Hz tone, one short cycle, the bytes, and their XOR
; with $FF. A bit is one cycle, of 1 kHz for a 1 and 2 kHz for a 0, and the highest is first.

; ---- write_tape (WRITE, $FECD)
; Records RANGE_START to RANGE_END, and beeps.
; Uses:  A, X, Y, TAPE_SUM
#entry $FECD WRITE
write_tape:
    lda #60                     ; A:X counts half-cycles, and the low byte may start anywhere
.tone:
    ldy #128
    jsr write_half_cycle
    dex
    bne .tone
    sbc #1
    bpl .tone
    sta TAPE_SUM                ; $FF
    ldy #34
    jsr write_half_cycle
    jsr write_half_bit          ; the carry is clear
.byte:
    lda (RANGE_START,x)
    jsr write_tape_byte
    jsr step_range
    bcs .byte
    lda TAPE_SUM
    jsr write_tape_byte
    jmp print_bell

#piece
; ---- write_tape_byte
; Records a byte, and adds it to TAPE_SUM.
; In:    A the byte
; Uses:  A, Y
write_tape_byte:
    tay
    eor TAPE_SUM
    sta TAPE_SUM
    tya
    sec                         ; a marker, which is the last 1 to leave
    rol
.bit:
    jsr write_half_bit
    jsr write_half_bit
    asl
    bne .bit
    rts

#piece
; ---- write_half_bit
; As write_half_cycle, for the time that a bit asks.
; In:    the carry the bit, which is kept
; Uses:  Y
write_half_bit:
    ldy #95
    bcs .timed
    ldy #45
.timed:
    jmp write_half_cycle

#piece
; ---- write_half_cycle
; Waits, and flips the output.
; In:    Y the time, in units of 5 cycles
; Uses:  Y
write_half_cycle:
    dey
    bne write_half_cycle
    bit CASSETTE_OUT
    rts

#piece
; ---- read_tape (READ, $FEFD)
; Waits for a record and reads it into RANGE_START to RANGE_END. Beeps, after ERR if its sum is
; wrong.
; Uses:  A, X, Y, TAPE_SUM
#entry $FEFD READ
read_tape:
    lda #255                    ; 256 long half-cycles in a row are the tone, and not data or noise
.tone:
    jsr time_half_cycle
    cpy #47
    bcc read_tape
    sbc #1
    bcs .tone
    sta TAPE_SUM                ; $FF
.start:
    jsr time_half_cycle
    cpy #36
    bcs .start
    jsr time_half_cycle
.byte:
    jsr read_tape_byte
    ldx #0
    sta (RANGE_START,x)
    eor TAPE_SUM
    sta TAPE_SUM
    jsr step_range
    bcs .byte
    jsr read_tape_byte
    cmp TAPE_SUM
    beq print_bell              ; else falls through to print_err
#at $FF2D

#piece
; ---- read_tape_byte
; Reads eight bits.
; Out:   A the byte
; Uses:  A, X, Y
read_tape_byte:
    lda #1                      ; a marker that falls out after eight bits
.bit:
    jsr time_half_cycle
    jsr time_half_cycle.onwards
    cpy #59                     ; midway between a 0 and a 1
    rol
    bcc .bit
    rts

#piece
; ---- time_half_cycle
; Waits for the input to change. Entered at .onwards, it adds to the last time.
; Out:   Y the time, in units of 11 cycles
; Uses:  X, Y
; Keeps: A
time_half_cycle:
    ldy #0
.onwards:
    pha
    ldx CASSETTE_IN
.same:
    iny
    txa
    eor CASSETTE_IN
    bpl .same
    pla
    rts
