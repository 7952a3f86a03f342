; Making and releasing strings.
;
; A descriptor is a length and an address. A string that no variable owns has its descriptor
; on a stack of three in the zero page, where the collector can find it.

; ---- allocate_string (GETSPA, $E452)
; Takes bytes from the string space.
; In:    A their number
; Out:   their address in COPY_TO and Y:X; A and NEW_LENGTH the length
; Uses:  A, X, Y, STRINGS_START
#entry $E452 GETSPA
allocate_string:
    clc
    jsr find_string_space
    stx STRINGS_START
    sty STRINGS_START + 1
    lda NEW_LENGTH
    rts

#piece
; ---- find_string_space
; Finds free bytes below the strings, without taking them.
; In:    A their number; the carry set for one more
; Out:   their address in COPY_TO and Y:X; NEW_LENGTH = A
; Uses:  A, X, Y
find_string_space:
    sta NEW_LENGTH
    php
    ldx #0
    jsr need_bytes
    pla
    eor #1                      ; the carry that was pushed becomes a borrow
    lsr
    lda STRINGS_START
    sbc NEW_LENGTH
    sta COPY_TO
    tax
    lda STRINGS_START + 1
    sbc #0
    sta COPY_TO + 1
    tay
    rts

#piece
; ---- copy_to_new_string, finish_new_string, push_temporary
; The value becomes a temporary string of NEW_LENGTH bytes: those at COPY_FROM, copied to the space
; just allocated; that space as it is; or other text.
; In:    Y:X the text, at push_temporary
; Out:   DESCRIPTOR, VALUE_TYPE; raises FORMULA TOO COMPLEX
; Uses:  A, X, Y, TEMPORARIES_END
copy_to_new_string:
    ldy NEW_LENGTH
    jsr copy_bytes
finish_new_string:
    ldx STRINGS_START
    ldy STRINGS_START + 1
push_temporary:
    txa
    ldx TEMPORARIES_END
    cpx #TEMPORARIES + 9
    bcs .too_many
    sta 1,x
    sty 2,x
    lda NEW_LENGTH
    sta 0,x
    stx DESCRIPTOR
    txa
    adc #3
    sta TEMPORARIES_END
    ldx #0
    stx DESCRIPTOR + 1
    dex
    stx VALUE_TYPE
    rts
.too_many:
    ldx #ERROR_FORMULA_TOO_COMPLEX
    jmp raise_error

#piece
; ---- release_string (FRESTR, $E5FD), release_descriptor (FREFAC, $E600), locate_string
; Gives up the last value, which must be a string; or the string at DESCRIPTOR; or only looks at
; that. A temporary's space is free again at once if it is the lowest in use, though the text
; stays until the next allocation.
; Out:   A the length, with Z to match; the address in Y:X and COPY_FROM
; Uses:  A, X, Y, STRINGS_START, TEMPORARIES_END
#entry $E5FD FRESTR
release_string:
    jsr require_string
#entry $E600 FREFAC
release_descriptor:
    lda DESCRIPTOR + 1
    bne locate_string
    lda DESCRIPTOR
    sta TEMPORARIES_END
    jsr locate_string
    cpx STRINGS_START
    bne locate_string
    cpy STRINGS_START + 1
    bne locate_string
    clc
    adc STRINGS_START
    sta STRINGS_START
    bcc locate_string
    inc STRINGS_START + 1
locate_string:
    ldy #1
    lda (DESCRIPTOR),y
    sta COPY_FROM
    tax
    iny
    lda (DESCRIPTOR),y
    sta COPY_FROM + 1
    ldy #0
    lda (DESCRIPTOR),y
    ldy COPY_FROM + 1
    ora #0
    rts

#piece
; ---- read_quoted_string, read_string_after, read_string
; The value becomes the text from the text pointer on: after a quote, up to the next; after any
; byte; or from here. A 0 always ends it. Text in the input buffer is copied, and text in the
; program is used where it stands.
; In:    X another byte that ends it, but at read_quoted_string; A a third, at read_string
; Out:   the text pointer at the byte that ended it, or past a closing quote
; Uses:  A, X, Y, NEW_LENGTH, SCRATCH, SCRATCH_2
read_quoted_string:
    ldx #QUOTE
read_string_after:
    ldy #1
    jsr advance_text
    txa
read_string:
    sta SCRATCH
    stx SCRATCH_2
    ldy #$FF
.scan:
    iny
    lda (TEXT_POINTER),y
    beq .measured
    cmp SCRATCH
    beq .measured
    cmp SCRATCH_2
    bne .scan
.measured:
    sty NEW_LENGTH
    cmp #QUOTE
    bne .ended
    iny
.ended:
    ldx TEXT_POINTER
    lda TEXT_POINTER + 1
    pha
    jsr advance_text
    jsr CHRGOT
    pla
    tay
    cpy #>INPUT_BUFFER
    beq .copy
    jmp push_temporary
.copy:
    lda NEW_LENGTH
    ; falls through

; ---- copy_text
; The value becomes a new string, a copy of text that is outside the string space.
; In:    Y:X the text; A its length
; Uses:  A, X, Y, COPY_FROM
copy_text:
    stx COPY_FROM
    sty COPY_FROM + 1
    jsr allocate_string
    jmp copy_to_new_string

#piece
; ---- discard_value
; Releases the last value if it is a string.
; Uses:  A, X, Y
discard_value:
    lda VALUE_TYPE
    bne .string
    rts
.string:
    jmp release_string
