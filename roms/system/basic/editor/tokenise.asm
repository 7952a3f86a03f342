; From typed text to tokens.

TOKENISED_LENGTH = SCRATCH
; Not 0 while text is kept as typed. A quote, REM and DATA are each XORed into it to begin
; such a stretch; a second quote undoes the first, a colon undoes DATA, and nothing undoes REM.
VERBATIM         = SCRATCH_2

; ---- tokenise
; Tokenises the input buffer from the text pointer on, to the buffer's start.
; Out:   TOKENISED_LENGTH with the final 0; the text pointer just before the buffer
; Uses:  A, X, Y
tokenise:
    ldx TEXT_POINTER
    dex
    lda #0
    sta TOKENISED_LENGTH
.set_mode:
    sta VERBATIM
.next:
    inx
    lda INPUT_BUFFER,x
    ldy VERBATIM
    bne .emit
    cmp #" "
    beq .next
    jsr match_keyword
.emit:
    ldy TOKENISED_LENGTH
    inc TOKENISED_LENGTH
    sta INPUT_BUFFER,y
    cmp #QUOTE
    beq .toggle
    cmp #TOKEN_REM
    beq .toggle
    cmp #TOKEN_DATA
    beq .toggle
    cmp #0
    beq .end
    cmp #":"
    bne .next
    lda #TOKEN_DATA
    cmp VERBATIM
    bne .next
.toggle:
    eor VERBATIM
    bcs .set_mode               ; always
.end:
    sta INPUT_BUFFER + 2,y      ; a zero link, so that a direct command ends as a program does
    lda #<(INPUT_BUFFER - 1)
    sta TEXT_POINTER
    dec TEXT_POINTER + 1
    rts

#piece
; ---- match_keyword
; Looks for the first keyword that the buffer spells from X on, spaces aside.
; In:    A the character at X
; Out:   A its token and X at its last character; or A and X as they were
; Uses:  Y, LIST_INDEX
match_keyword:
    cmp #"?"
    bne .search
    lda #TOKEN_PRINT
.done:
    rts
.search:
    cmp #"&"                    ; spares the search for quotes, digits and the like
    bcc .done
    cmp #"0"
    bcc .first
    cmp #"<"
    bcc .done
.first:
    stx LIST_INDEX
    jsr first_keyword
.letter:
    lda INPUT_BUFFER,x
    inx
    cmp #" "
    beq .letter
    eor (KEYWORD_POINTER),y
    iny
    asl                         ; Z: the letters match; carry: more follow
    bne .mismatch
    bcs .letter
    lda KEYWORD_TOKEN
    cmp #TOKEN_AT
    bne .found
    ldy INPUT_BUFFER,x          ; ATN, and A TO, must not become AT
    cpy #"N"
    beq .mismatch
    cpy #"O"
    beq .mismatch
.found:
    dex
    rts
.mismatch:
    ldx LIST_INDEX
    jsr next_keyword
    bne .letter
    lda INPUT_BUFFER,x
    rts

#piece
; ---- first_keyword
; Out:   KEYWORD_POINTER and KEYWORD_TOKEN at END; Y = 0
; Uses:  Y
first_keyword:
    ldy #<keywords
    sty KEYWORD_POINTER
    ldy #>keywords
    sty KEYWORD_POINTER + 1
    ldy #$80
    sty KEYWORD_TOKEN
    ldy #0
    rts

#piece
; ---- next_keyword
; Out:   KEYWORD_POINTER and KEYWORD_TOKEN one keyword on; Y = 0; Z set past the last
; Uses:  A, Y
next_keyword:
    inc KEYWORD_TOKEN
    ldy #$FF
.skip:
    iny
    lda (KEYWORD_POINTER),y
    bmi .skip
    tya
    sec
    adc KEYWORD_POINTER
    sta KEYWORD_POINTER
    bcc .same_page
    inc KEYWORD_POINTER + 1
.same_page:
    ldy #0
    lda (KEYWORD_POINTER),y
    rts
