; The functions that take or give a string.

; ---- take_substring
; LEFT$, RIGHT$ and MID$, from after the first argument.
; In:    A the token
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
; The value becomes a new string: all of the old one; or, skipping A bytes, at most SCRATCH_2.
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
function_len:
    jsr release_string
    ; falls through

; ---- float_byte
; FAC = A, unsigned.
float_byte:
    tay
    jmp float_unsigned_byte

#piece
; ---- function_chr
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
function_str:
    jsr require_number
    jsr format_fac
    txa
    ldx #<NUMBER_TEXT
    ldy #>NUMBER_TEXT
    jmp copy_text

#piece
; ---- function_val
; Reads a copy, which a 0 can end without harm to the string's neighbour. A long one goes in
; the free space; the usual short one stays out of that, which may lie in a hi-res page.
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
