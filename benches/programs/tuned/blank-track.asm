; Searches a track that was never formatted, as a copier does, or a loader that has lost its way.

start:
    ldx #SLOT
    lda MOTOR,x
    lda READING,x
    lda #0
    sta half_track
    lda #76
    jsr seek
.search:
    lda #0x96
    jsr find_mark
    jmp .search
