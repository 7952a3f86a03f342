; Sixteen sprites bounce and collide. Each frame polls the keyboard, reads a paddle, and may click and score.

XS = 0x0300
YS = 0x0310
STEPS = 0x0320
which = 0xed

start:
    ldx #15
.place:
    jsr random
    and #0x1f
    sta XS,x
    jsr random
    and #0x7f
    sta YS,x
    and #2
    sec
    sbc #1
    sta STEPS,x
    dex
    bpl .place
frame:
    lda #15
    sta which
.each:
    jsr show
    jsr move
    jsr show
    jsr collide
    lda KEY
    bpl .no_key
    sta STROBE
.no_key:
    dec which
    bpl .each
    ldx #0
    jsr read_paddle
    tya
    lsr a
    lsr a
    lsr a
    sta XS
    lda #100
    ldy #8
    jsr pause
    jmp frame

show:
    ldx which
    lda XS,x
    sta column
    lda YS,x
    sta row
    txa
    ora #0xe0
    jmp sprite

move:
    ldx which
    lda YS,x
    clc
    adc STEPS,x
    cmp #170
    bcc .inside
    lda #0
    sec
    sbc STEPS,x
    sta STEPS,x
    rts
.inside:
    sta YS,x
    jsr random
    cmp #200
    bcc .done
    lda XS,x
    adc #0
    and #0x1f
    sta XS,x
.done:
    rts

collide:
    ldx which
    ldy #15
.other:
    cpy which
    beq .miss
    lda XS,x
    cmp XS,y
    bne .miss
    lda YS,x
    sbc YS,y
    cmp #6
    bcs .miss
    lda #0x25
    jsr add_score
    lda #20
    ldy #10
    jmp tone
.miss:
    dey
    bpl .other
    rts
