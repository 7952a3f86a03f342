; The tokeniser, worked through.
;
; Each keyword of a typed line becomes one byte, its token, and spaces go. That saves memory, and
; lets a running program choose a routine by indexing instead of by comparing text.
;
;     typed      I  F     A     T  H  E  N     P  R  I  N  T     "  T  O  "  0
;     stored    $AD $C5 H  E  N $BA "  T  O  "  0
;
; The tokeniser knows no grammar. At each place it takes the first keyword that fits, even across
; spaces and within names. So the line above, as in Applesoft, has become IF AT HEN PRINT "TO".
;
; Invariant: the output, of TOKENISED_LENGTH bytes, never reaches past the input's index X, since
; no token is longer than its keyword. So both can share the input buffer.

TOKENISED_LENGTH = SCRATCH
; Not 0 while text is kept as typed. A quote, REM and DATA are each XORed into it to begin
; such a stretch; a second quote undoes the first, a colon undoes DATA, and nothing undoes REM.
VERBATIM         = SCRATCH_2

; ---- tokenise
; Tokenises the input buffer from the text pointer on, to the buffer's start.
; Out:   TOKENISED_LENGTH with the final 0; the text pointer just before the buffer
; Uses:  A, X, Y, TEXT_POINTER, VERBATIM
tokenise:
    ldx TEXT_POINTER            ; the buffer begins a page, so this is an index
    dex
    lda #0
    sta TOKENISED_LENGTH
.set_mode:
    sta VERBATIM
.next:
    inx
    lda INPUT_BUFFER,x
    ldy VERBATIM
    bne .emit                   ; in a string, a remark or DATA, copy anything
    cmp #" "
    beq .next                   ; elsewhere drop a space,
    jsr match_keyword           ; and make a keyword its token
.emit:
    ldy TOKENISED_LENGTH
    inc TOKENISED_LENGTH
    sta INPUT_BUFFER,y
    cmp #QUOTE                  ; does this byte change the mode?
    beq .toggle
    cmp #TOKEN_REM              ; typed bytes are below $80, so only a real token matches
    beq .toggle
    cmp #TOKEN_DATA
    beq .toggle
    cmp #0
    beq .end
    cmp #":"
    bne .next
    lda #TOKEN_DATA             ; a colon ends DATA, unless a quote is open as well
    cmp VERBATIM
    bne .next
.toggle:
    eor VERBATIM
    bcs .set_mode               ; always: an equal comparison led here
.end:
    sta INPUT_BUFFER + 2,y      ; a zero link, so that a direct command ends as a program does
    lda #<(INPUT_BUFFER - 1)    ; the next CHRGET fetches the first token
    sta TEXT_POINTER
    dec TEXT_POINTER + 1
    rts

#piece
; ---- match_keyword
; Looks for the first keyword that the buffer spells from an index on, spaces aside.
; In:    X the index; A the character there
; Out:   A its token and X at its last character; or A and X as they were
; Uses:  A, X, Y, LIST_INDEX
match_keyword:
    cmp #"?"                    ; short for PRINT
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
    stx LIST_INDEX              ; each keyword is tried from this same place
    jsr first_keyword
.letter:
    lda INPUT_BUFFER,x
    inx
    cmp #" "
    beq .letter
    eor (KEYWORD_POINTER),y     ; equal letters leave only the table's bit 7
    iny
    asl                         ; Z: the letters match; carry: more follow
    bne .mismatch
    bcs .letter
    lda KEYWORD_TOKEN           ; the whole keyword has matched
    cmp #TOKEN_AT
    bne .found
    ldy INPUT_BUFFER,x          ; ATN, and A TO, must not become AT
    cpy #"N"
    beq .mismatch
    cpy #"O"
    beq .mismatch
.found:
    dex                         ; back to its last character
    rts
.mismatch:
    ldx LIST_INDEX
    jsr next_keyword
    bne .letter
    lda INPUT_BUFFER,x          ; none fits, so the character stands for itself
    rts

#piece
; ---- first_keyword
; Starts a walk through the keywords.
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
; Steps over a keyword.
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
