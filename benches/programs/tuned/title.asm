; A title screen: a tune, a dissolve, and a long wait for a key.

start:
    lda #24
    sta count
.note:
    jsr random
    ora #0x20
    ldy #150
    jsr tone
    lda #120
    jsr 0xfca8
    dec count
    bne .note
    lda #0
    sta row
    lda #60
    sta column
.dissolve:
    jsr random
    tax
    lda ROW_LOW,x
    sta to
    lda ROW_HIGH,x
    sta to+1
    jsr random
    and #0x1f
    tay
    lda (to),y
    eor seed
    sta (to),y
    dec row
    bne .dissolve
    dec column
    bne .dissolve
    lda #4
    sta count
.wait:
    lda KEY
    bmi start
    inc row
    bne .wait
    inc column
    bne .wait
    dec count
    bne .wait
    beq start
