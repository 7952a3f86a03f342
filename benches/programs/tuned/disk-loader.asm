; Loads every track of the disk in turn, for ever, and unpacks each sector's nibbles.

track = 0xed
left = 0xee

start:
    ldx #SLOT
    lda MOTOR,x
    lda READING,x
    lda #0
    sta half_track
    sta to
.disk:
    lda #0
    sta track
.track:
    lda track
    asl a
    jsr seek
    lda #16
    sta left
.sector:
    lda left
    ora #0x40
    sta to+1
    jsr read_sector
    ldy #0
.unpack:
    lda (to),y
    lsr temp
    rol a
    lsr temp
    rol a
    sta (to),y
    iny
    bne .unpack
    dec left
    bne .sector
    inc track
    lda track
    cmp #35
    bne .track
    beq .disk
