; Records on cassette.
;
; A record is ten seconds of a 770 Hz tone, one short cycle, the bytes, and their XOR
; with $FF. A bit is one cycle, of 1 kHz for a 1 and 2 kHz for a 0, and the highest is first.

; ---- write_tape (WRITE, $FECD)
; Records RANGE_START to RANGE_END, and beeps.
; Uses:  A, X, Y, RANGE_START, TAPE_SUM
#entry $FECD WRITE
write_tape:
    lda #60                 ; times 256 half-cycles
    sta TAPE_SUM
    ldx #0
.tone:
    ldy #128
    jsr write_half_cycle
    dex
    bne .tone
    dec TAPE_SUM
    bne .tone
    dec TAPE_SUM            ; from 0 to $FF
    ldy #34
    jsr write_half_cycle
    ldy #47
    jsr write_half_cycle
    jmp write_tape_bytes

#piece
write_tape_bytes:
    lda (RANGE_START,x)
    jsr write_tape_byte
    jsr step_range
    bcs write_tape_bytes
    lda TAPE_SUM
    jsr write_tape_byte
    jmp print_bell

; ---- write_tape_byte
; In:    A = the byte, which is also added to TAPE_SUM
; Uses:  A, Y
#piece
write_tape_byte:
    tay
    eor TAPE_SUM
    sta TAPE_SUM
    tya
    sec                     ; a marker, which is the last 1 to leave
    rol
.bit:
    jsr .half
    jsr .half
    asl
    bne .bit
    rts
.half:
    ldy #96
    bcs write_half_cycle
    ldy #46                 ; falls through

; ---- write_half_cycle
; Waits 5Y cycles and flips the output. Keeps the carry.
write_half_cycle:
    dey
    bne write_half_cycle
    bit CASSETTE_OUT
    rts

; ---- read_tape (READ, $FEFD)
; Waits for a record and reads it into RANGE_START to RANGE_END. Beeps, after ERR if its sum is wrong.
; Uses:  A, X, Y, RANGE_START, TAPE_SUM
#piece
#entry $FEFD READ
read_tape:
    ldx #0
.tone:                      ; 256 long half-cycles in a row are the tone, and not data or noise
    jsr time_half_cycle
    cpy #58
    bcc read_tape
    dex
    bne .tone
.start:
    jsr time_half_cycle
    cpy #45
    bcs .start
    jsr time_half_cycle
    lda #$FF
    sta TAPE_SUM
    jmp read_tape_bytes

#piece
read_tape_bytes:
    jsr read_tape_byte
    sta (RANGE_START,x)
    eor TAPE_SUM
    sta TAPE_SUM
    jsr step_range
    bcs read_tape_bytes
    jsr read_tape_byte
    cmp TAPE_SUM
    beq .good
    jmp print_err
.good:
    jmp print_bell

; ---- read_tape_byte
; Out:   A
; Uses:  Y
#piece
read_tape_byte:
    lda #1                  ; a marker that falls out after eight bits
.bit:
    jsr time_half_cycle
    jsr time_half_cycle.onwards
    cpy #76                 ; midway between a 0 and a 1
    rol
    bcc .bit
    rts

; ---- time_half_cycle
; Waits for the input to change.
; Out:   Y = the time, in units of 9 cycles
#piece
time_half_cycle:
    ldy #0
.onwards:
    bit CASSETTE_IN
    bmi .high
.low:
    iny
    bit CASSETTE_IN
    bpl .low
    rts
.high:
    iny
    bit CASSETTE_IN
    bmi .high
    rts
