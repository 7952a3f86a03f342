; Names and simple variables.
;
; A variable is its two-byte name and five bytes of value, in order of creation.
VARIABLE_SIZE = 7

; ---- read_name, read_name_from_letter
; Reads a name. Only its first two characters and its $ or % count.
; In:    A the byte at the text pointer, "A" or above, at read_name_from_letter
; Out:   VARIABLE_NAME, VALUE_TYPE; A the next byte of text
; Uses:  A, X
read_name:
    jsr CHRGOT
    cmp #"A"
    bcc read_name_from_letter.no_name
read_name_from_letter:
    cmp #"Z" + 1
    bcs .no_name
    sta VARIABLE_NAME
    ldx #0
    stx VALUE_TYPE
.more:
    jsr CHRGET
    bcc .in_name
    cmp #"Z" + 1
    bcs .plain
    cmp #"A"
    bcc .suffix
.in_name:
    cpx #0
    bne .more
    tax
    bne .more                   ; always
.suffix:
    cmp #"$"
    beq .string
    cmp #"%"
    beq .integer
.plain:
    stx VARIABLE_NAME + 1
    rts
.integer:
    asl VARIABLE_NAME
    sec
    ror VARIABLE_NAME
    skip2
.string:
    dec VALUE_TYPE
    txa
    ora #$80
    sta VARIABLE_NAME + 1
    jmp CHRGET
.no_name:
    jmp syntax_error

#piece
; ---- search_variables
; Looks for the simple variable VARIABLE_NAME. Y holds the low byte of the address under test.
; Out:   carry clear if found, with its value's address in Y:A and VARIABLE_POINTER
; Uses:  A, Y, VARIABLE_POINTER
search_variables:
    lda #0
    sta VARIABLE_POINTER
    lda VARIABLES_START + 1
    sta VARIABLE_POINTER + 1
    ldy VARIABLES_START
.entry:
    cpy ARRAYS_START
    bne .compare
    lda VARIABLE_POINTER + 1
    cmp ARRAYS_START + 1
    bcs .done
.compare:
    lda (VARIABLE_POINTER),y
    cmp VARIABLE_NAME
    beq .second_byte
.next:
    tya
    clc
    adc #VARIABLE_SIZE
    tay
    bcc .entry
    inc VARIABLE_POINTER + 1
    bcs .entry                  ; always
.second_byte:
    inc VARIABLE_POINTER
    lda (VARIABLE_POINTER),y
    dec VARIABLE_POINTER
    cmp VARIABLE_NAME + 1
    bne .next
    tya
    adc #2 - 1                  ; the carry is set
    sta VARIABLE_POINTER
    bcc .found
    inc VARIABLE_POINTER + 1
    clc
.found:
    ldy VARIABLE_POINTER + 1
.done:
    rts

#piece
; ---- find_variable
; Reads a variable's name and any subscripts, and creates the variable or array if need be.
; Out:   the value's address in Y:A and VARIABLE_POINTER; VARIABLE_NAME, VALUE_TYPE
; Uses:  A, X, Y
find_variable:
    jsr read_name
    cmp #"("
    beq .element
    jmp find_simple_variable
.element:
    jmp find_element

#piece
; ---- find_function, find_real_variable, find_simple_variable
; As find_variable: for the name after FN; for a name that must be real and simple, as in
; FOR; and for VARIABLE_NAME.
; Uses:  A, X, Y
find_function:
    lda #$80
    skip2
find_real_variable:
    lda #0
    pha
    jsr read_name
    jsr require_number
    pla
    bit VARIABLE_NAME
    bpl .real
    jmp syntax_error
.real:
    ora VARIABLE_NAME
    sta VARIABLE_NAME
find_simple_variable:
    jsr search_variables
    bcs .create
    rts
.create:
    jsr create_variable
    jmp search_variables

#piece
; ---- create_variable
; Adds the simple variable VARIABLE_NAME, with a value of zero. The arrays move up for it.
; Uses:  A, X, Y, ARRAYS_START, COPY_FROM
create_variable:
    lda ARRAYS_START
    sta COPY_FROM
    lda ARRAYS_START + 1
    sta COPY_FROM + 1
    lda #VARIABLE_SIZE
    jsr open_gap
    tay
.byte:
    lda #0
    cpy #3
    bcs .store
    lda VARIABLE_NAME - 1,y
.store:
    dey
    sta (COPY_FROM),y
    bne .byte
    lda COPY_TO
    sta ARRAYS_START
    lda COPY_TO + 1
    sta ARRAYS_START + 1
    rts
