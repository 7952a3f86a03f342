; The functions that take or give a string.

; ---- take_substring
; LEFT$, RIGHT$ and MID$, from after the first argument.
; In:    A the token
; Uses:  A, X, Y, DESCRIPTOR, SCRATCH, SCRATCH_2
take_substring:
    pha
    jsr require_string
    lda DESCRIPTOR
    pha
    lda DESCRIPTOR + 1
    pha
    jsr evaluate_comma_byte
    tay
    txa
    beq .zero
    pha
    tsx
    lda STACK + 4,x
    ldx #255                    ; MID$ without a length takes the rest
    cmp #TOKEN_MID
    bne .close
    cpy #COMMA
    bne .close
    jsr evaluate_next_byte
.close:
    stx SCRATCH_2
    jsr expect_close
    pla
    sta SCRATCH
    tax
    pla
    sta DESCRIPTOR + 1
    pla
    sta DESCRIPTOR
    pla
    cmp #TOKEN_RIGHT
    beq .right
    dex
    txa
    bcs .copy
    inx
    stx SCRATCH_2
.from_start:
    tya                         ; Y is 0
.copy:
    jmp copy_substring
.right:
    lda (DESCRIPTOR),y
    sbc SCRATCH
    bcs .copy
    bcc .from_start             ; always
.zero:
    jmp illegal_quantity

#piece
; ---- duplicate_string, copy_substring
; The value becomes a new string: all of the old one, or part of it.
; In:    A the bytes to skip and SCRATCH_2 the most to take, at copy_substring
; Uses:  A, X, Y, COPY_FROM, SCRATCH
duplicate_string:
    lda #255
    sta SCRATCH_2
    lda #0
copy_substring:
    sta SCRATCH
    ldy #0
    lda (DESCRIPTOR),y
    sec
    sbc SCRATCH
    bcs .rest
    tya
.rest:
    cmp SCRATCH_2
    bcc .measured
    lda SCRATCH_2
.measured:
    jsr allocate_string
    jsr release_descriptor
    txa
    clc
    adc SCRATCH
    sta COPY_FROM
    bcc .copy
    inc COPY_FROM + 1
.copy:
    jmp copy_to_new_string

#piece
; ---- function_asc
; FAC = the code of the string's first character.
; Out:   raises ILLEGAL QUANTITY if it is empty
; Uses:  A, X, Y
function_asc:
    jsr release_string
    beq .empty
    ldy #0
    lda (COPY_FROM),y
    jmp float_byte
.empty:
    jmp illegal_quantity

#piece
; ---- function_len
; FAC = the string's length.
; Uses:  A, X, Y
function_len:
    jsr release_string
    ; falls through

; ---- float_byte
; FAC = an unsigned byte.
; In:    A the byte
; Uses:  A, X, Y
float_byte:
    tay
    jmp float_unsigned_byte

#piece
; ---- function_chr
; The value becomes the one character whose code is FAC.
; Uses:  A, X, Y
function_chr:
    jsr require_number
    jsr fac_to_byte
    lda #1
    jsr allocate_string
    lda INTEGER_LOW
    ldy #0
    sta (COPY_TO),y
    jmp finish_new_string

#piece
; ---- function_str
; The value becomes FAC, as PRINT would write it.
; Uses:  A, X, Y
function_str:
    jsr require_number
    jsr format_fac
    txa
    ldx #<NUMBER_TEXT
    ldy #>NUMBER_TEXT
    jmp copy_text

#piece
; ---- function_val
; FAC = the number that the string begins with. It reads a copy, which a 0 can end without harm to
; the string's neighbour. A long one goes in the free space; the usual short one stays out of that,
; which may lie in a hi-res page.
; Uses:  A, X, Y, COPY_TO, TEXT_POINTER
function_val:
    jsr require_string
    jsr locate_string
    ldx #<NUMBER_TEXT
    ldy #>NUMBER_TEXT
    cmp #16
    bcc .placed
    jsr find_string_space       ; the carry asks for the byte that the 0 needs
.placed:
    stx COPY_TO
    sty COPY_TO + 1
    lda TEXT_POINTER
    pha
    lda TEXT_POINTER + 1
    pha
    stx TEXT_POINTER
    sty TEXT_POINTER + 1
    jsr release_string
    tay
    lda #0
    sta (COPY_TO),y
    jsr copy_bytes
    jsr read_number
    pla
    sta TEXT_POINTER + 1
    pla
    sta TEXT_POINTER
    rts

#piece
; ---- function_fre
; Collects the strings; then FAC = the free bytes, as a signed word.
; Uses:  A, X, Y
function_fre:
    jsr discard_value
    jsr collect_strings
    lda STRINGS_START
    sec
    sbc ARRAYS_END
    tay
    lda STRINGS_START + 1
    sbc ARRAYS_END + 1
    jmp float_signed_word
