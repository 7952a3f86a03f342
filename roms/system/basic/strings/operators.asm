; Joining and comparing strings.

; ---- apply_to_strings
; The value becomes LEFT_DESCRIPTOR operator DESCRIPTOR.
; In:    A the operator from read_operator, with N to match
; Uses:  A, X, Y, COPY_TO
apply_to_strings:
    bmi .join
    jmp compare_strings
.join:
    cmp #TOKEN_PLUS
    bne .mismatch
    ldy #0
    lda (LEFT_DESCRIPTOR),y
    pha
    clc
    adc (DESCRIPTOR),y
    bcs .too_long
    jsr allocate_string
    pla                         ; the right part goes first, since it must be released first
    clc
    adc COPY_TO
    sta COPY_TO
    bcc .right
    inc COPY_TO + 1
.right:
    jsr release_string
    tay
    jsr copy_bytes
    jsr release_left_string
    tay
    lda STRINGS_START
    sta COPY_TO
    lda STRINGS_START + 1
    sta COPY_TO + 1
    jsr copy_bytes
    jmp finish_new_string
.mismatch:
    jmp type_mismatch
.too_long:
    ldx #ERROR_STRING_TOO_LONG
    jmp raise_error

#piece
; ---- release_left_string
; As release_string, for the left operand.
; Uses:  A, X, Y, DESCRIPTOR
release_left_string:
    lda LEFT_DESCRIPTOR
    sta DESCRIPTOR
    lda LEFT_DESCRIPTOR + 1
    sta DESCRIPTOR + 1
    jmp release_string

#piece
; ---- compare_strings
; Compares LEFT_DESCRIPTOR with DESCRIPTOR. The first byte that differs decides, or else the
; lengths.
; In:    A the relation
; Out:   as judge_relation
; Uses:  A, X, Y, COPY_TO, SCRATCH, SCRATCH_2
compare_strings:
    pha
    jsr release_string
    sta SCRATCH_2
    stx COPY_TO
    sty COPY_TO + 1
    jsr release_left_string
    sta SCRATCH
    ldy #$FF
.byte:
    iny
    cpy SCRATCH
    beq .lengths
    cpy SCRATCH_2
    beq .lengths
    lda (COPY_FROM),y
    cmp (COPY_TO),y
    beq .byte
    bne .differ                 ; always
.lengths:
    lda SCRATCH
    sec
    sbc SCRATCH_2
    beq .judge
.differ:
    lda #1
    bcs .judge
    lda #$FF
.judge:
    jmp judge_relation
