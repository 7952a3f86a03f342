; What the programs in tuned/ and untuned/ share. It comes first, at $0900, and jumps to their `start`.

KEY = 0xc000
STROBE = 0xc010
SPEAKER = 0xc030
GRAPHICS = 0xc050
PAGE_1 = 0xc054
HIRES = 0xc057
PADDLE = 0xc064
TRIGGER = 0xc070
CARD = 0xc080
PHASE = 0xc080
MOTOR = 0xc089
DRIVE = 0xc08a
SHIFT = 0xc08c
LOAD = 0xc08d
READING = 0xc08e
WRITING = 0xc08f
SLOT = 0x60

ROW_LOW = 0x1e00
ROW_HIGH = 0x1f00

seed = 0x06
from = 0x08
to = 0x1a
count = 0x1c
temp = 0x1d
row = 0x1e
column = 0x1f
half_track = 0xeb
sector = 0xec
score = 0xfa

#addr 0x0900
    lda #0x5a
    sta seed
    bit GRAPHICS
    bit HIRES
    ldx #0
.row:
    txa
    and #7
    asl a
    asl a
    sta temp
    txa
    lsr a
    lsr a
    lsr a
    lsr a
    and #3
    ora temp
    ora #0x20
    sta ROW_HIGH,x
    txa
    and #0xc0
    lsr a
    sta temp
    lsr a
    lsr a
    ora temp
    sta temp
    txa
    and #8
    beq .even
    lda #0x80
.even:
    ora temp
    sta ROW_LOW,x
    inx
    bne .row
    jmp start

; A = the next byte of a 16-bit shift register.
random:
    lda seed
    asl a
    rol seed+1
    bcc .kept
    eor #0x2d
.kept:
    sta seed
    eor seed+1
    rts

; Waits about 5 * A * Y cycles.
pause:
    tax
.spin:
    dex
    bne .spin
    dey
    bne pause
    rts

; Y clicks, A units apart.
tone:
    bit SPEAKER
    tax
.spin:
    dex
    bne .spin
    dey
    bne tone
    rts

; Y = the position of paddle X.
read_paddle:
    bit TRIGGER
    ldy #0
.count:
    lda PADDLE,x
    bpl .done
    iny
    bne .count
.done:
    rts

; Copies X pages from (from) to (to).
copy_pages:
    ldy #0
.byte:
    lda (from),y
    sta (to),y
    iny
    bne .byte
    inc from+1
    inc to+1
    dex
    bne .byte
    rts

; Adds A to the six decimal digits of the score.
add_score:
    sed
    clc
    adc score
    sta score
    lda score+1
    adc #0
    sta score+1
    lda score+2
    adc #0
    sta score+2
    cld
    rts

; Exclusive-ors 12 rows of 3 bytes, from page A of the ROM, at `row` and `column`. It sets its own operands.
sprite:
    sta .shape+2
    lda #12
    sta count
    ldx #0
.line:
    ldy row
    lda ROW_LOW,y
    sta to
    lda ROW_HIGH,y
    sta to+1
    ldy column
    lda #3
    sta temp
.shape:
    lda 0xd000,x
    beq .clear
    eor (to),y
    sta (to),y
.clear:
    inx
    iny
    dec temp
    bne .shape
    inc row
    dec count
    bne .line
    rts

; Steps the head to half-track A.
seek:
    sta count
.step:
    lda half_track
    cmp count
    beq .there
    bcc .inwards
    dec half_track
    dec half_track
.inwards:
    inc half_track
    lda half_track
    and #3
    asl a
    ora #SLOT
    tax
    stx temp
    lda PHASE+1,x
    lda #200
    ldy #10
    jsr pause
    ldx temp
    lda PHASE,x
    jmp .step
.there:
    ldx #SLOT
    rts

; Reads on to a mark that ends in A.
find_mark:
    sta temp
.first:
    lda SHIFT,x
    bpl .first
.again:
    cmp #0xd5
    bne .first
.second:
    lda SHIFT,x
    bpl .second
    cmp #0xaa
    bne .again
.third:
    lda SHIFT,x
    bpl .third
    cmp temp
    bne .again
    rts

; Reads the next address, leaving its third number in `sector`, and 256 nibbles of its data, chained, at (to).
read_sector:
    lda #0x96
    jsr find_mark
    ldy #3
.odd:
    lda SHIFT,x
    bpl .odd
    sec
    rol a
    sta sector
.even:
    lda SHIFT,x
    bpl .even
    and sector
    dey
    bne .odd
    sta sector
    lda #0xad
    jsr find_mark
    lda #0
.next:
    sty temp
.nibble:
    ldy SHIFT,x
    bpl .nibble
    eor ROW_LOW,y
    ldy temp
    sta (to),y
    iny
    bne .next
    rts
